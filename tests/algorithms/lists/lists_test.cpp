#include "algorithms/lists/builder.hpp"
#include "support.hpp"

namespace clsplice::test {
namespace {

struct HostList {
  Ints starts{0};
  Ints entries;

  void close() { starts.push_back(static_cast<int>(entries.size())); }
};

void check_list(const BuiltList& built, const HostList& expected) {
  CHECK(built.count == expected.entries.size());
  CHECK_SAME(built.starts, expected.starts);
  CHECK_SAME(built.lists, expected.entries);
}

struct ListsFixture : DeviceFixture {
  /// Each object appends its index `times[i]` times.
  static ListBuilderSpec repeating() {
    return {.arguments = "const int* times",
            .lists = {{"own", "int"}},
            .generate = R"(void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {
                             for (int k = 0; k < times[i]; ++k) APPEND_own(i);
                           })"};
  }

  /// A mother, her child, and a third list, through a function of the user's.
  static ListBuilderSpec family() {
    return {.arguments = "const int* x, int n",
            .lists = {{"place", "Spot"}, {"steps", "T"}, {"odd", "int"}},
            .generate = R"(
              void walk(LIST_ARG_DECL USER_ARG_DECL int count) {
                for (int j = 0; j < count;) {
                  APPEND_steps(j++);
                  APPEND_place((Spot)(count, n));
                }
              }
              void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {
                walk(LIST_ARGS USER_ARGS x[i]);
                if (x[i] % 2) APPEND_odd(i); else if (x[i] < 0) APPEND_odd(-1);
              })",
            .count_sharing = {{"place", "steps"}},
            .preamble = "typedef int2 Spot;\n#define lists 1",
            .type_aliases = {{"T", "int"}}};
  }

  /// Its second pass appends `more` entries to object 1's two, and adds `shift` to the values of object 2.
  static ListBuilderSpec fickle() {
    return {.arguments = "int* visits, int more, int shift",
            .lists = {{"own", "int"}},
            .generate = R"(void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {
                             const int pass = visits[i]++;
                             for (int k = 0; k < 2 + (i == 1) * pass * more; ++k) APPEND_own(i + (i == 2) * pass * shift);
                           })"};
  }
};

}  // namespace

TEST_SUITE_BEGIN("lists");

TEST_CASE_FIXTURE(ListsFixture, "lists match the host on both sides of each boundary") {
  ListBuilderSpec spec = family();
  SUBCASE("twice") {}
  SUBCASE("stashed") { spec.complex_kernel = true; }
  const ListOfListsBuilder builder(context, spec);
  const std::size_t map_tile = detail::lists_policy(target, spec.complex_kernel).tile_size();
  const std::size_t scan_tile = detail::scan_policy(target, "uint", false).tile_size();
  for (const std::size_t n : lengths_around({map_tile - 1, map_tile, scan_tile - 1, 3 * scan_tile})) {
    CAPTURE(n);
    Ints x = random_values(n, 1, 0, 4);
    // A stash holds 64 places and 128 steps.
    for (std::size_t i = 1; i < n; i += 37) x[i] = std::array{63, 64, 65, 127, 128, 129}[i % 6];
    HostList steps;
    HostList odd;
    std::vector<cl_int2> places;
    for (std::size_t i = 0; i < n; ++i) {
      for (int j = 0; j < x[i]; ++j) {
        steps.entries.push_back(j);
        places.push_back({{x[i], 7}});
      }
      if (x[i] % 2 != 0) odd.entries.push_back(static_cast<int>(i));
      steps.close();
      odd.close();
    }
    const auto [lists, event] = builder(n, offset_view(x), 7);
    check_list(lists.at("steps"), steps);
    check_list(lists.at("odd"), odd);
    CHECK(lists.at("place").count == places.size());
    CHECK_SAME(lists.at("place").starts, steps.starts);
    CHECK_SAME(lists.at("place").lists, places);
  }
}

TEST_CASE_FIXTURE(ListsFixture,
                  "stashed lists may be omitted or cut short, and a generate that writes still runs twice") {
  ListBuilderSpec spec = family();
  spec.complex_kernel = true;
  const Array x = ints({2, 0, 200, 1, 5}).first(ints({4}));
  const BuiltLists built = ListOfListsBuilder(context, spec)({.omit_lists = {"place"}, .capacity = 5}, x, x, 7);
  CHECK_SAME(built.lists.at("steps").starts, Ints{0, 2, 2, 202, 203});
  CHECK_SAME(built.lists.at("steps").lists, Ints{0, 1, 0, 1, 2});
  CHECK_SAME(built.lists.at("odd").lists, Ints{3});

  std::size_t taken = 0;
  const Allocator arena = [&](std::size_t bytes) {
    return taken += bytes, cl::Buffer(context, CL_MEM_READ_WRITE, bytes);
  };
  check_list(ListOfListsBuilder(context, spec)({.allocator = arena}, 2, x.resolve(), 7).lists.at("steps"),
             {{0, 2, 2}, {0, 1}});
  CHECK(taken < 512);

  spec = fickle();
  spec.complex_kernel = true;
  const Array visits = zeros<int>(queue, 3);
  check_list(ListOfListsBuilder(context, spec)(3, visits, 0, 5).lists.at("own"), {{0, 2, 4, 6}, {0, 0, 1, 1, 7, 7}});
  CHECK_SAME(visits, Ints{2, 2, 2});
}

TEST_CASE_FIXTURE(ListsFixture, "any list may be omitted, with no rebuild") {
  const ListOfListsBuilder builder(context, family());
  const Array x = ints({2, 1});
  builder(2, x, 7);
  const std::uint64_t builds = runtime.statistics().source_builds;

  const BuiltLists child = builder({.omit_lists = {"steps", "odd"}}, 2, x, 7);
  REQUIRE(child.lists.size() == 1);
  CHECK_SAME(child.lists.at("place").starts, Ints{0, 2, 3});
  CHECK_SAME(child.lists.at("place").lists, std::vector<cl_int2>{{{2, 7}}, {{2, 7}}, {{1, 7}}});
  const BuiltLists mother = builder({.omit_lists = {"place"}}, 2, x, 7);
  CHECK_REFUSED("no list 'place' was built, only 'odd', 'steps'", mother.lists.at("place"));
  check_list(mother.lists.at("steps"), {{0, 2, 3}, {0, 1, 0}});
  CHECK(builder({.omit_lists = {"place", "steps", "odd"}}, 2, x, 7).lists.empty());
  CHECK(runtime.statistics().source_builds == builds);
  CHECK_REFUSED("omit_lists: there is no list 'even', only 'place', 'steps', 'odd'",
                builder({.omit_lists = {"even"}}, 2, x, 7));
}

TEST_CASE_FIXTURE(ListsFixture, "empty lists are dropped where the spec says so") {
  ListBuilderSpec spec = repeating();
  const BuiltLists whole = ListOfListsBuilder(context, spec)(4, ints({2, 0, 1, 0}));
  check_list(whole.lists.at("own"), {{0, 2, 2, 3, 3}, {0, 0, 2}});
  CHECK_REFUSED("not among the spec's eliminate_empty_output_lists", whole.num_nonempty_lists("own"));
  CHECK_REFUSED("no list 'other' was built", whole.nonempty_indices("other"));

  spec.eliminate_empty_output_lists = {"own"};
  spec.complex_kernel = true;
  const ListOfListsBuilder builder(context, spec);
  for (const Ints& times : {Ints{2, 0, 1, 0}, Ints{}, Ints{0, 0}, random_values(40'000, 2, -2, 2)}) {
    HostList own;
    Ints nonempty;
    Ints compressed{0};
    for (int i = 0; const int count : times) {
      if (count > 0) {
        own.entries.insert(own.entries.end(), static_cast<std::size_t>(count), i);
        own.close();
        nonempty.push_back(i);
      }
      compressed.push_back(static_cast<int>(nonempty.size()));
      ++i;
    }
    const BuiltLists result = builder(times.size(), ints(times));
    check_list(result.lists.at("own"), own);
    CHECK(result.num_nonempty_lists("own") == nonempty.size());
    CHECK_SAME(result.nonempty_indices("own"), nonempty);
    CHECK_SAME(result.compressed_indices("own"), compressed);
  }
}

TEST_CASE_FIXTURE(ListsFixture, "a generate that changes its mind stays within its own list, and debug reports it") {
  ListBuilderSpec spec = fickle();
  check_list(ListOfListsBuilder(context, spec)(3, zeros<int>(queue, 3), 1000, 0).lists.at("own"),
             {{0, 2, 4, 6}, {0, 0, 1, 1, 2, 2}});
  // With the next list left unwritten, an overrun would show in it.
  const auto filled = [&](std::size_t bytes) { return ints(Ints(bytes / sizeof(int) + 2, -1)).buffer(); };
  const Array last =
      ListOfListsBuilder(context, spec)({.allocator = filled}, 2, zeros<int>(queue, 2), 2, 0).lists.at("own").lists;
  CHECK_SAME(wrap<int>(queue, last.buffer(), 6), Ints{0, 0, 1, 1, -1, -1});

  spec.debug = true;
  const ListOfListsBuilder checked(context, spec);
  check_list(checked(3, zeros<int>(queue, 3), 0, 0).lists.at("own"), {{0, 2, 4, 6}, {0, 0, 1, 1, 2, 2}});
  CHECK_REFUSED("appended differently for object 1", checked(3, zeros<int>(queue, 3), 1, 0));
  CHECK_REFUSED("appended differently for object 1", checked(3, zeros<int>(queue, 3), -1, 0));
  CHECK_REFUSED("appended differently for object 2", checked(3, zeros<int>(queue, 3), 0, 256));
}

TEST_SUITE_END();
TEST_SUITE_BEGIN("calls");

TEST_CASE_FIXTURE(ListsFixture, "index_dtype types the starts, and a total too large for it is an error") {
  ListBuilderSpec spec = repeating();
  spec.index_dtype = "long";
  CHECK_SAME(ListOfListsBuilder(context, spec)(2, ints({2, 1})).lists.at("own").starts, std::vector<cl_long>{0, 2, 3});
  spec.index_dtype = "char";
  const ListOfListsBuilder narrow(context, spec);
  CHECK_SAME(narrow(2, ints({100, 27})).lists.at("own").starts, std::vector<cl_char>{0, 100, 127});
  CHECK_REFUSED("the list 'own' has 128 entries, too many for the index_dtype char", narrow(2, ints({100, 28})));
  CHECK_REFUSED("the list 'own' has 257 entries", narrow(2, ints({256, 1})));
  CHECK_REFUSED("the size 128 is too large", narrow(128, zeros<int>(queue, 128)));

  // These counts would wrap round to a total of 1. Each stands in for a billion appends, which would take seconds.
  const ListOfListsBuilder huge(context, {.lists = {{"own", "int"}}, .generate = R"(
      void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) { cls_state->cls_appended[0] = (1 << 30) + (i == 0); })"});
  CHECK_REFUSED("has at least 4294967295 entries, too many for the index_dtype int", huge({.queue = queue}, 4));
}

TEST_CASE_FIXTURE(ListsFixture, "a wrong list builder is refused with its cause") {
  const auto changed = [&](auto change) {
    ListBuilderSpec spec = family();
    change(spec);
    return ListOfListsBuilder(context, spec);
  };
  using Spec = ListBuilderSpec;
  CHECK_REFUSED("lists is missing", changed([](Spec& spec) { spec.lists.clear(); }));
  CHECK_REFUSED("'odd' is named twice", changed([](Spec& spec) { spec.lists.push_back({"odd", "int"}); }));
  CHECK_REFUSED("'a b' is not a C identifier", changed([](Spec& spec) { spec.lists.push_back({"a b", "int"}); }));
  CHECK_REFUSED("list 'more': unknown type 'innt'", changed([](Spec& spec) {
                  spec.lists.push_back({"more", "innt"});
                }));
  CHECK_REFUSED("count_sharing: there is no list 'step'", changed([](Spec& spec) {
                  spec.count_sharing = {{"odd", "step"}};
                }));
  CHECK_REFUSED("'place' is both a mother and a child",
                changed([](Spec& spec) { spec.count_sharing["odd"] = "place"; }));
  CHECK_REFUSED("'place' shares its starts with 'steps'",
                changed([](Spec& spec) { spec.eliminate_empty_output_lists = {"place"}; }));
  CHECK_REFUSED("there is no list 'x'", changed([](Spec& spec) { spec.eliminate_empty_output_lists = {"x"}; }));
  CHECK_REFUSED("the lists come first", changed([](Spec& spec) {
                  spec.generate = "void generate(USER_ARG_DECL LIST_ARG_DECL index_type i) {}";
                }));
  CHECK_FAILS(BuildError, "generate, line 2", changed([](Spec& spec) {
                spec.generate = "void generate(LIST_ARG_DECL USER_ARG_DECL index_type i) {\nAPPEND_even(i); }";
              }));
}

TEST_SUITE_END();

}  // namespace clsplice::test
