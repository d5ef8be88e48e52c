// The known answers here and in fill_test.cpp are the Tandem project's (https://github.com/tandem-rng), or were
// computed by another implementation that reproduces all of those.
#include <bit>
#include <sstream>

#include "algorithms/random/tandem.hpp"
#include "support.hpp"

namespace clsplice::test {
namespace {

std::uint32_t bits_of(float value) { return std::bit_cast<std::uint32_t>(value); }
std::uint64_t bits_of(double value) { return std::bit_cast<std::uint64_t>(value); }

Rng seed_42_at(std::uint64_t position) { return Rng::from_key(Rng(42).key(), position); }

Rng restored_at(const std::string& position) {
  return Rng::restore("tandem8x32:1:00000001:00000002:00000003:00000004:32:" + position);
}

std::vector<std::uint64_t> columns_of(const ChoiceTable& table) {
  std::vector<std::uint64_t> words{table.capacity()};
  for (std::size_t column = 0; column < table.size(); ++column)
    words.insert(words.end(), {table.cut(column), table.alias(column)});
  return words;
}

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("seeds and children have Tandem's keys") {
  CHECK(Rng(42).key() == Rng::Key{0x421d21eb, 0x32d31777, 0x62e7564b, 0xdf2bdf82});
  CHECK(Rng(2026, 7, 4).key() == Rng::Key{0x2e25d570, 0x16aed62b, 0x3ecbb2c7, 0x0c03725c});
  Rng parent = Rng::from_key({1, 2, 3, 4}, 5, 8);
  CHECK(parent.split(0) == Rng::from_key({0xe256e9a1, 0x5020f806, 0x3bd3f7dc, 0x5328763d}, 0, 8));
  CHECK(parent.split(1).key() == Rng::Key{0xa9ea3f0b, 0x47f97af0, 0xd1844c53, 0x97e9cee2});
  CHECK(parent.sub(7).key() == Rng::Key{0x8048398f, 0x1678e814, 0xd8823983, 0xc4b1045c});
  CHECK(parent.fork(1).at(0).key() == Rng::Key{0x67fd37c5, 0x9dc0b8c6, 0x4e3bd55e, 0xaf3f2216});
  CHECK(parent.position() == 128);
}

TEST_CASE("mixed draws on one generator have the known values") {
  Rng rng(42);
  CHECK(std::array{rng.bit(), rng.bit(), rng.bit()} == std::array{false, false, true});
  CHECK(rng.bits(8) == 0x0c);
  CHECK(!rng.bit());
  CHECK(rng.urand64() == 0x9dd11cb2fe46c5b3);
  CHECK(rng.bits(16) == 0xdb66);
  CHECK(bits_of(rng.frand()) == 0x3ef48710);
  CHECK(bits_of(rng.at_drand(1000)) == 0x3fe39bb0f9a50b9c);
  CHECK(rng.at_urand(0) == 0x5c442425);
  CHECK(bits_of(rng.drand()) == 0x3fb3b4774e5c4420);
  CHECK(bits_of(rng.normalf()) == 0x3fd52ca6);
  CHECK(std::bit_cast<std::array<std::uint64_t, 2>>(rng.normal2()) ==
        std::array<std::uint64_t, 2>{0xbff0505c85ae26aa, 0x3fd52997e0eb818a});
  CHECK(bits_of(rng.exponentialf()) == 0x3efbfe7c);
  CHECK(rng.urand(3221225473) == 0xa8fc99ac);
  CHECK(rng.below(3221225473) == 0x09730e47);
  const ChoiceTable table({5, 5, 1, 5, 0, -0.0, 4, 1, 5});
  CHECK(std::array{rng.choice(table), rng.choice(table)} == std::array{0U, 6U});
  CHECK(rng.position() == 704);
  CHECK(rng.fork(3).at(2).key() == Rng::Key{0x367c3e4d, 0xbe587fa9, 0x1953377b, 0x10af49d0});
  CHECK(rng.fork(0).empty());
  CHECK(rng.position() == 896);
}

TEST_CASE("a normal that is not inside its layer has the known value, and uses one draw") {
  for (const auto& [start, expected] : {std::pair<std::uint64_t, std::uint64_t>{4673, 0x3fbc20350f01bac9},  // A wedge.
                                        {17345, 0x3fb94237a1ce5e45},       // One that fails.
                                        {2914241, 0xc01062a2f79af178}}) {  // The tail.
    Rng rng = seed_42_at(start + 20 * 64UL);
    CHECK(bits_of(rng.normal()) == expected);
    CHECK(rng.position() == start + 63 + 21 * 64UL);
  }
}

TEST_CASE("a bounded draw's width follows its name, or else its range") {
  const Rng start = seed_42_at(1);
  CHECK(Rng(start).urand(1000) == 0x3d6);
  CHECK(Rng(start).below(1000) == 0x3d6);
  CHECK(Rng(start).urand64(1000) == static_cast<std::uint64_t>(Rng(start).drand() * 1000));
  CHECK(Rng(start).below(1ULL << 32) == Rng(start).urand());
  CHECK(Rng(start).below((1ULL << 32) + 1) == Rng(start).urand64((1ULL << 32) + 1));
  Rng rng = start;
  CHECK(rng.below(0) == 0);
  CHECK(rng.position() == 64);
  CHECK(Rng(start).rand(-10, 990) == 0x3d6 - 10);
  CHECK(Rng(start).rand64(INT64_MIN, INT64_MAX) ==
        static_cast<std::int64_t>(Rng(start).urand64(UINT64_MAX) + (1ULL << 63)));
  CHECK(Rng(start).rand() == static_cast<int>(Rng(start).urand() >> 1));
  CHECK(Rng(start).frand(2, 6) == 2 + 4 * Rng(start).frand());
  CHECK(Rng(start).drand(8) == 8 * Rng(start).drand());
  CHECK(Rng(start).normal(1, 2) == 1 + 2 * Rng(start).normal());
}

TEST_CASE("an alias table has Tandem's columns, for huge and subnormal weights too") {
  using Words = std::vector<std::uint64_t>;
  CHECK(columns_of(ChoiceTable({1, 2, 3, 4})) ==
        Words{20ULL << 56, 8ULL << 56, 2, 16ULL << 56, 3, 12ULL << 56, 3, 20ULL << 56, 3});
  CHECK(columns_of(ChoiceTable({0x1p-1074, 0x3p-1074, 0})) ==
        Words{0x1555555555555556, 1ULL << 60, 1, 0x1555555555555556, 1, 0, 1});
  CHECK(columns_of(ChoiceTable({1e308, 1, std::numeric_limits<double>::max()})) ==
        Words{0x21334d03f285bf56, 0x02669a07e50b80ab, 2, 1, 0, 0x21334d03f285bf56, 2});
  Words cascade{14ULL << 56};
  for (std::uint64_t column = 0; column < 7; ++column)
    cascade.insert(cascade.end(), {(column + 1) << 57, std::min(column + 1, 6UL)});
  cascade.insert(cascade.end(), {0, 0});
  CHECK(columns_of(ChoiceTable(Ints{4, 4, 4, 4, 4, 4, 4, 0})) == cascade);

  CHECK_REFUSED("there are 0 weights", ChoiceTable(std::vector<double>()));
  CHECK_REFUSED("weight 1 is -1", ChoiceTable({1, -1}));
  CHECK_REFUSED("weight 0 is inf", ChoiceTable({INFINITY}));
  CHECK_REFUSED("weight 2 is nan", ChoiceTable({1, 1, NAN}));
  CHECK_REFUSED("all weights are zero", ChoiceTable({0, -0.0}));
  CHECK_REFUSED("no column 1", ChoiceTable({1}).cut(1));
}

TEST_CASE("bits that are all zero or all one give uniforms in [0, 1)") {
  CHECK(detail::tandem::tandem_float_of(0) == 0);
  CHECK(detail::tandem::tandem_float_of(~0U) == std::nextafter(1.0F, 0.0F));
  CHECK(detail::tandem::tandem_double_of(0) == 0);
  CHECK(detail::tandem::tandem_double_of(~0UL) == std::nextafter(1.0, 0.0));
}

TEST_CASE("a generator stays within the stream's limits") {
  constexpr std::uint64_t half_way = 1ULL << 63;
  Rng rng(1, 0, 0);
  CHECK(rng.chunk_length() == 32);
  CHECK(rng.set_position(half_way - 1));
  CHECK(!rng.set_position(half_way));
  rng.urand64();
  CHECK(rng.position() == half_way + 64);
  CHECK_REFUSED("must be below 2^63", Rng::from_key({}, half_way));
  CHECK_REFUSED("the chunk length is 48", Rng(1, 0, 48));
  CHECK_REFUSED("the chunk length is 131072", Rng::from_key({}, 0, 1 << 17));
  CHECK_REFUSED("at most 2^33 children", rng.fork((1ULL << 33) + 1));
  CHECK_REFUSED("got -6", rng.rand(-6));
  CHECK_REFUSED("from 0 to 4294967295, got 4294967302", rng.urand((1ULL << 32) + 6));
  CHECK_REFUSED("got 4294967296", Rng(1, 0, 1ULL << 32));
  CHECK_REFUSED("not 7", rng.bits(7));
  CHECK_REFUSED("the stream's end", rng.at_urand64(1ULL << 57));

  Rng last = restored_at(std::to_string(UINT64_MAX - 63));
  const Rng before = last;
  CHECK_REFUSED("the stream's end", last.urand64());
  CHECK_REFUSED("the stream's end", last.normalf());
  CHECK_REFUSED("the stream's end", last.fork(1));
  CHECK(last == before);
}

TEST_CASE("a saved state resumes, and a damaged one is refused") {
  Rng rng = restored_at("32\n");  // Version 1 of the format.
  CHECK(rng.urand() == 0x6dfe98bc);
  std::stringstream text;
  text << rng << " tandem8x32:1:12";
  Rng resumed;
  CHECK(static_cast<bool>(text >> resumed));
  CHECK(!(text >> resumed));
  CHECK(resumed.urand() == 0x9612198a);
  for (const char* position : {"", "-1", "1x", "18446744073709551616", "1:2"})
    CHECK_REFUSED("it is damaged", restored_at(position));
  CHECK_REFUSED("this release reads version 1", Rng::restore("tandem8x32:2:"));
  CHECK_REFUSED("no saved state", Rng::restore(""));
}

TEST_CASE("a generator serves the standard library") {
  static_assert(std::uniform_random_bit_generator<Rng> && std::is_trivially_copyable_v<Rng>);
  CHECK(sizeof(Rng) == dtype_of<Rng>().size());
  CHECK(Rng(42)() == Rng(42).urand64());
  Ints shuffled = counting(100);
  std::ranges::shuffle(shuffled, Rng(42));
  CHECK(shuffled != counting(100));
}

TEST_SUITE_END();

}  // namespace clsplice::test
