// Keys that are out of order, or a snippet that is no strict weak order, can make cuts disagree, so that a merge would
// lose some keys and repeat others. Whoever sees that raises the *alarm*, and a last launch then copies the input as
// it is. The alarm is a tile state that a call's launches share, so it needs no clearing.
#include "block/tile_states.cl"

typedef cls_tile_states cls_alarm;

CLS_INLINE ulong cls_alarm_word(cls_alarm alarm) { return (ulong)(alarm.epoch * CLS_STATUSES) << 32; }
CLS_INLINE void cls_raise(cls_alarm alarm) { alarm.words[1] = cls_alarm_word(alarm); }
CLS_INLINE bool cls_is_raised(cls_alarm alarm) { return alarm.words[1] == cls_alarm_word(alarm); }
