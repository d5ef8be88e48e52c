// A program that makes ever new snippets.
#include "runtime/context/context_state.hpp"
#include "support.hpp"

namespace clsplice::test {
namespace {

struct CachesFixture : FreshContextFixture {
  std::shared_ptr<detail::ContextState> state = detail::ContextState::of(context());
};

struct Dummy {
  struct Spec {
    std::vector<cl::Device> devices;
  };
  Dummy(detail::ContextState& /*state*/, const Spec& /*spec*/) {}
};

}  // namespace

TEST_SUITE_BEGIN("runtime");

TEST_CASE("what has gone unused for longest makes way, by weight") {
  detail::RecentlyUsed<std::string, int> kept(10);
  kept.insert("a", 1, 4);
  kept.insert("b", 2, 4);
  CHECK(*kept.find("a") == 1);
  CHECK(kept.insert("c", 3, 4) == Ints{2});
  CHECK(kept.insert("c", 4, 6) == Ints{3});
  CHECK(kept.insert("huge", 5, 11) == Ints{1, 4});
  CHECK(kept.contains("huge"));
  CHECK_FALSE(kept.contains("a"));
}

TEST_CASE_FIXTURE(CachesFixture, "shared algorithms are bounded, and one that is used often stays") {
  const auto shared = [&](const std::string& name) {
    return std::weak_ptr(state->shared<Dummy>(device(), name, [] { return Dummy::Spec(); }));
  };
  const auto favourite = shared("favourite");
  std::vector<std::weak_ptr<const Dummy>> others;
  for (int index = 0; index < 1000; ++index) {
    others.push_back(shared(std::to_string(index)));
    shared("favourite");
  }
  CHECK_FALSE(favourite.expired());
  CHECK(std::ranges::count(others, false, &std::weak_ptr<const Dummy>::expired) == detail::TypedCache::capacity - 1);
}

TEST_CASE("the cache tells apart keys and values of different types") {
  detail::TypedCache cache;
  const auto make = [](auto value) { return [value] { return std::make_shared<decltype(value)>(value); }; };
  CHECK(*cache.get<int>(1, make(10)) == 10);
  CHECK(*cache.get<int>(1L, make(11)) == 11);
  CHECK(*cache.get<float>(1, make(12.0F)) == 12);
  CHECK(*cache.get<int>(1, make(13)) == 10);
}

TEST_CASE("two callers that miss the cache at once get the same object") {
  detail::TypedCache cache;
  std::shared_ptr<const int> faster;
  const auto slower = cache.get<int>(1, [&] {
    faster = cache.get<int>(1, [] { return std::make_shared<int>(10); });
    return std::make_shared<int>(11);
  });
  CHECK(slower == faster);
  CHECK(*cache.get<int>(1, [] { return std::make_shared<int>(12); }) == 10);
}

TEST_CASE_FIXTURE(CachesFixture, "spare programs are bounded, and neither held ones nor failures count") {
  int builds = 0;
  bool fails = false;
  state->programs.supplier = [&](const detail::ProgramRequest&) {
    if (fails) throw Error("no good");
    ++builds;
    return detail::Program();
  };
  const auto make = [&](int value) {
    return ElementwiseKernel(context, {.arguments = "int* x", .operation = "x[i] = " + std::to_string(value)});
  };
  const auto is_kept = [&](int value) {
    const int before = builds;
    make(value);
    return builds == before;
  };
  constexpr int most = detail::ProgramCache::most_spare_programs;
  const ElementwiseKernel held = make(-1);
  for (int value = 0; value <= most; ++value) make(value);
  fails = true;
  for (int value = 0; value < 10; ++value) CHECK_FAILS(Error, "no good", make(1000 + value));
  fails = false;
  CHECK(is_kept(-1));
  CHECK(is_kept(2));
  CHECK_FALSE(is_kept(0));
}

TEST_CASE_FIXTURE(CachesFixture, "arguments that fit only a plain call are refused by the first counted one") {
  state->programs.wants_both_dispatches = true;
  state->devices[0].max_parameter_bytes = 190;
  const ElementwiseKernel set(context, {.arguments = "int* x, int value", .operation = "x[i] = value"});
  const Array x = empty<int>(queue, 1);
  set(x, 7);
  CHECK_REFUSED("allows 190", set(x, x));
  CHECK(x.item<int>() == 7);
}

TEST_SUITE_END();
}  // namespace clsplice::test
