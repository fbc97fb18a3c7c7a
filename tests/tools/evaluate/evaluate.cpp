#include <jarnevon/table/detail/classes/reader.hpp>

#include "support/sweep.hpp"
#include "tools/evaluate/cross_validation.hpp"
#include "tools/evaluate/next_shapes.hpp"

namespace sweep {

TEST_CASE("a summary is the geometric mean, the 5th percentile and the worst") {
  std::vector<double> efficiencies(21, 1);
  efficiencies[7] = 0.25;
  efficiencies[3] = 0.5;
  auto const summary = detail::summarise(efficiencies);
  CHECK(summary.geomean == test::Approx(std::pow(0.125, 1.0 / 21)));
  CHECK(summary.p5 == test::Approx(0.5));
  CHECK(summary.worst == 0.25);
}

TEST_CASE("evaluation orders the selectors, and its classes are those of a selector that lacks the fold") {
  auto const timings = detail::all_timings(fitted(), known).at(0);
  auto const evaluation = detail::cross_validate(source_of(fitted()), 5);
  auto const geomean = [&](std::size_t i) {
    return detail::summarise(evaluation.selectors.at(i).efficiencies()).geomean;
  };
  double logs = 0;
  for (std::size_t i = 0; i < timings.size(); ++i) logs += std::log(timings.best(i) / timings.time(i, 1));
  CHECK(geomean(0) == test::Approx(std::exp(logs / 200)));
  CHECK(geomean(1) < geomean(2));
  CHECK(geomean(2) < geomean(3));

  auto const fold = detail::make_fold(timings, 2, 5);
  REQUIRE(fold.held_out.size() == 40);
  auto rest = fitted();
  for (auto const i : fold.held_out) {
    rest.remove_if([&](auto const& row) { return row.workload == timings.workloads[i]; });
  }
  auto const selector = selector_for(with_classes(rest));
  for (auto const i : fold.held_out) {
    CHECK(selector.select(detail::decode<Shape>(timings.words(i))).id() ==
          chosen_id(timings, *evaluation.classes().outcomes[i]));
  }
}

TEST_CASE("no selector learns times that are pure noise") {
  jv::Random random;
  detail::Table table;
  for (int n = 1; n <= 200; ++n) {
    bool const heads = random.integer(0, 1) == 0;
    add_imported(table, "n=" + std::to_string(n), "heads", heads ? 1 : 2);
    add_imported(table, "n=" + std::to_string(n), "tails", heads ? 2 : 1);
  }
  table = with_classes(table);
  auto const evaluation = detail::cross_validate(source_of(table), 5);
  CHECK(evaluation.heuristic() == nullptr);
  for (auto const& selector : evaluation.selectors) CHECK(detail::summarise(selector.efficiencies()).geomean < 0.78);

  double promised = 0;
  double classes = 0;
  auto const stored = detail::read_classes(table);
  for (auto const& evidence : stored.at(0).model.evidence) {
    promised += evidence.permille;
    classes += evidence.workloads > 0 ? 1 : 0;
  }
  CHECK(promised / classes < 800);
}

TEST_CASE("the nearest workload is the one that comparing with each would give") {
  auto const timings = detail::all_timings(fitted(), known).at(0);
  auto const fold = detail::make_fold(timings, 0, 3);
  detail::Neighbours const neighbours{timings};
  detail::NearestSearch const search{neighbours, fold.training};
  for (auto const workload : fold.held_out) {
    auto const distance = [&](std::size_t other) {
      std::int64_t sum = 0;
      for (std::size_t i = 0; i < neighbours.dimensions(); ++i) {
        sum += neighbours.squared_gap(i, neighbours.place(workload, i), neighbours.place(other, i));
      }
      return sum;
    };
    CHECK(search.nearest(workload) == std::ranges::min(fold.training, {}, distance));
  }
}

TEST_CASE("next to measure are hot shapes, then those where the winner changes") {
  detail::Table table;
  for (std::int64_t const mean : {1, 4, 16, 64}) measure(table, {4096, 4096 * mean});
  table.normalize();
  auto const timings = detail::all_timings(table, known).at(0);
  std::vector<detail::Demand> const demand{{"rows=4096;nnz=4096;type=f32", 75}, {"rows=7;nnz=9;type=f32", 25}};
  auto const next = detail::next_shapes(timings, detail::cross_validate(source_of(table), 5), demand, 5);
  REQUIRE(next.size() >= 3);
  CHECK(next[0].workload == "rows=7;nnz=9;type=f32");
  CHECK(next[0].reason == "has 25.0% of the calls");
  for (auto const& shape : std::span{next}.subspan(1)) {
    auto const nnz = detail::parse_workload(known[0]->fields, shape.workload)->at(1);
    CHECK((nnz == 8192 || nnz == 32'768 || nnz == 131'072));
  }
}

}  // namespace sweep
