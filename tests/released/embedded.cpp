#include "released/table.inc"  // As the first release's `embed` wrote it from table.csv.
#include "support/toy.hpp"

namespace released {

static_assert(jv::select_from<toy::Op>(table, {.n = 10}, toy::device).source() == jv::Source::measured);
static_assert(jv::select_from<toy::Op>(table, {.n = 30}, toy::device).id() == "tile;size=2");
static_assert(jv::select_from<toy::Op>(table, {.n = 9000}, toy::device).id() == "tile;size=4");
static_assert(jv::kept_in<toy::Op>(table).size() == 3);

TEST_CASE("a header of the first release answers as its table does") {
  auto const embedded = toy::selector({.tables = {table}});
  auto const loaded = toy::selector({.tables = {jv::load_table(JARNEVON_TESTS_DIR "/released/table.csv")}});
  for (std::int64_t n = 0; n < 10'000'000; n += 1 + n / 20) {
    CHECK(to_string(embedded.select({.n = n})) == to_string(loaded.select({.n = n})));
  }
  auto const ranking = embedded.rank({.n = 10});
  REQUIRE(ranking.refusals().size() == 1);
  CHECK(ranking.refusals()[0].id == "tile;size=8");
}

}  // namespace released
