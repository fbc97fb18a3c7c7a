#include <jarnevon/table/detail/classes/reader.hpp>

#include "support/sweep.hpp"
#include "tools/evaluate/evaluate.hpp"

namespace sweep {

namespace {

/// Each device has its own winner, and "fair" is a close second on all.
detail::Table disagreeing_devices() {
  detail::Table table;
  for (std::string const on : {"a", "b", "c"}) {
    for (int n = 8; n < 100'000; n *= 8) {
      for (std::string const candidate : {"a", "b", "c"})
        add_imported(table, "n=" + std::to_string(n), candidate, candidate == on ? 10 : 30, on);
      add_imported(table, "n=" + std::to_string(n), "fair", 11, on);
    }
  }
  table.normalize();
  return table;
}

detail::Table lent_to_new(detail::Table table, detail::Table const& others) {
  jv::tools::fit({}, table, {.others = &others, .device = "new"});
  return table;
}

}  // namespace

TEST_CASE("lenders that disagree give the candidate that suits them all") {
  auto const others = disagreeing_devices();
  auto const ranked = rank_imported(lent_to_new(others, others), "n=1000", "new");
  REQUIRE(ranked.size() == 4);
  CHECK(ranked[0].id == "fair");
  CHECK(ranked[3].source == jv::Source::classes);

  for (auto const& study : jv::tools::evaluate({}, others, {.leave_device_out = true})) {
    CHECK(study.borrowed_curve.at(0).shapes == 0);
    CHECK(study.borrowed_curve.at(0).efficiency == test::Approx(10.0 / 11));
  }
}

TEST_CASE("a refit keeps the classes of a device without rows, and what was wrong on its lenders") {
  auto others = disagreeing_devices();
  add_imported(others, "n=77", "fair", 0, "b", detail::RowStatus::wrong);
  others.normalize();
  for (auto const& table : {lent_to_new(others, others), with_classes(lent_to_new(others, others))}) {
    auto const ranked = rank_imported(table, "n=1000", "new");
    CHECK(ranked.front().source == jv::Source::classes);
    CHECK(ranked.back().id == "fair");
  }
}

TEST_CASE("a device is not tested on rows that it lends to itself") {
  jv::Random random;
  detail::Table table;
  for (int n = 1; n <= 30; ++n) {
    bool const heads = random.integer(0, 1) == 0;
    add_imported(table, "n=" + std::to_string(n * n * n), "heads", heads ? 1 : 2);
    add_imported(table, "n=" + std::to_string(n * n * n), "tails", heads ? 2 : 1);
  }
  table.normalize();
  auto const others = table;
  auto const fitted = jv::tools::fit({}, table, {.others = &others}).at(0);
  CHECK(!fitted.has_lenders);
  CHECK(fitted.forecast.efficiency < 0.85);
}

TEST_CASE("classes from another table offer no candidate beside a type that it never ran with") {
  detail::Table others;
  for (int n = 8; n < 100'000; n *= 8) {
    auto const size = "n=" + std::to_string(n);
    add_imported(others, size + ";type=f8", "huge", 1);
    for (auto const* const type : {";type=f8", ";type=f16"}) add_imported(others, size + type, "modest", 9);
  }
  others.normalize();
  detail::Table table;
  for (auto const* const workload : {"n=1;type=f8", "n=2;type=f16"}) add_imported(table, workload, "own", 1, "old");
  auto const ranked = rank_imported(lent_to_new(table, others), "n=1000;type=f16", "new");
  CHECK(ranked.at(0).id == "modest");
  CHECK(std::ranges::count(ranked, "huge", &jv::Ranked::id) == 0);
}

TEST_CASE("only the groups that are asked for are fitted again") {
  auto table = with_classes(disagreeing_devices());
  for (std::string const on : {"a", "b"}) add_imported(table, "n=1", "fair", 1, on);
  jv::tools::fit({}, table, {.only = {{detail::RowKind::imported, "other", "a"}}});
  auto const sets = detail::read_classes(table);
  REQUIRE(sets.size() == 3);
  for (auto const& set : sets) CHECK(set.workloads == (set.group.device == "a" ? 6 : 5));
}

}  // namespace sweep
