#include "gpu/comparison.hpp"

#include <array>
#include <set>

#include <jarnevon/core/detail/workload_text.hpp>
#include <jarnevon/core/presets.hpp>
#include <jarnevon/table/detail/lookup/full_ranking.hpp>

#include "gpu/suites.hpp"
#include "support/catch.hpp"

namespace comparison_test {

using jv::detail::Measurement;

/// Candidate i takes `first_us + i` microseconds.
struct Clockwork final : jv::detail::Trial {
  double first_us;

  explicit Clockwork(double of_first) : first_us(of_first) {}
  std::string verify(int /*candidate*/) override { return ""; }
  double time_us(int candidate, int /*launches*/) override { return first_us + candidate; }
};

TEST_CASE("each role goes to the right candidate") {
  auto const& reduce = *jv::builtin::reduce_tunable().operation;
  int const cub = reduce.find("cub");
  int const own = reduce.find("fixed-order");
  int const other = reduce.find("one-workgroup");
  Clockwork trial{100};
  Clockwork library{7};

  auto const vendor_wins =
      *bench::compare(reduce, trial, {cub, other, own}, std::vector<Measurement>{{cub}, {own}, {other}}, nullptr);
  CHECK(vendor_wins.tuned_id == "fixed-order");
  CHECK(vendor_wins.heuristic_us == 100 + other);
  CHECK(vendor_wins.tuned_us == 100 + own);
  CHECK(vendor_wins.vendor_us == 100 + cub);
  CHECK(vendor_wins.allowed_us == 100 + cub);
  CHECK(bench::compare(reduce, trial, {cub, own}, std::vector<Measurement>{{own}, {cub}}, nullptr)->allowed_us ==
        100 + own);

  Measurement const wrong{other, jv::detail::RowStatus::wrong};
  auto const with_baseline =
      *bench::compare(reduce, trial, {other, own}, std::vector<Measurement>{{own}, wrong}, &library);
  CHECK(with_baseline.heuristic_us == 100 + own);
  CHECK(with_baseline.vendor_us == 7);
  CHECK_FALSE(with_baseline.allowed_us);
  CHECK_FALSE(bench::compare(reduce, trial, {other, cub}, std::vector<Measurement>{{cub}, wrong}, nullptr));
}

TEST_CASE("the summary is in ratios of speed") {
  std::array<bench::Comparison, 3> const shapes{{{"", 20, 10, 40, 10}, {"", 40, 10, 10, 20}, {"", 10, 10}}};
  auto const summary = bench::summarise(shapes);
  CHECK(*summary.tuned_to_vendor == test::Approx(2));
  CHECK(*summary.heuristic_to_tuned == test::Approx(0.5));
  CHECK(*summary.worst_allowed_to_vendor == test::Approx(0.5));
  CHECK_FALSE(bench::summarise({}).heuristic_to_tuned);
}

TEST_CASE("on each vendor's GPU, the workloads are valid and reach every candidate that could run there") {
  auto const suites = bench::suites();
  for (auto const& tunable : jv::builtin::operations()) {
    auto const& operation = *tunable.operation;
    auto const suite =
        std::find_if(suites.begin(), suites.end(), [&](auto const& one) { return one.operation == operation.name; });
    REQUIRE(suite != suites.end());
    std::set<int> captured;
    for (auto const& device : {jv::devices::mi300x, jv::devices::h100}) {
      auto const candidates_for = [&](std::string const& workload) {
        auto const words = jv::detail::or_throw(parse_workload(operation.fields, workload));
        return candidates_by_score(operation, {words, device});
      };
      for (auto const& workload : suite->shapes) CHECK(candidates_for(workload).size() > 1);
      for (auto const& workload : suite->checks) {
        for (int const candidate : candidates_for(workload)) captured.insert(candidate);
      }
    }
    for (int candidate = 0; candidate < operation.size(); ++candidate) {
      INFO(operation[candidate].id);
      CHECK((captured.contains(candidate) || operation[candidate].id.ends_with("blas")));  // A build may lack those.
    }
  }
}

}  // namespace comparison_test
