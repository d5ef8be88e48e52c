// Where a snippet runs: at the flat index `i`, which is number `j` of its segment. A hook takes these three first.
typedef struct {
  long segment, j, i;
} cls_place;

#define CLS_AT(place) (place).segment, (place).j, (place).i

CLS_INLINE cls_place cls_further(cls_place place, long distance) {
  return (cls_place){place.segment, place.j + distance, place.i + distance};
}

// A scan may read an element twice. Its direct path evaluates the snippets again; the staged path must not.
typedef enum { CLS_ONLY_VISIT, CLS_FIRST_VISIT, CLS_SECOND_VISIT } cls_visit;
