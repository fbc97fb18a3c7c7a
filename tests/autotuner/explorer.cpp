#include <jarnevon/tune/detail/online/explorer.hpp>
#include <jarnevon/tune/detail/online/shape_map.hpp>

#include "support/catch.hpp"

namespace explorer_test {

using jv::detail::Explorer;
using jv::detail::ShapeRace;

/// A shape whose calls are only reckoned. The first candidate is trusted, and a check's copies take 50.
struct Reckoned {
  explicit Reckoned(std::vector<double> of_candidates, std::vector<jv::detail::Word> const& sizes = {})
      : times(std::move(of_candidates)), race(std::make_shared<ShapeRace>(sizes, 0, true)) {
    for (std::size_t i = 1; i < times.size(); ++i) race->enter(static_cast<int>(i));
  }

  void call(Explorer& explorer) {
    auto const step = explorer.next(*race, true);
    double time = times[static_cast<std::size_t>(step.candidate)];
    if (step.candidate == 1 && ++launches_of_second == stalled_launch) time = stall;
    double const whole = time + (step.is_check() ? times[static_cast<std::size_t>(step.reference)] + 50 : 0);
    if (step.is_observed()) explorer.record(race, step, {time, whole});
    total += whole;
  }

  std::vector<double> times;
  std::shared_ptr<ShapeRace> race;
  int stalled_launch = 0;
  double stall = 0;
  int launches_of_second = 0;
  double total = 0;
};

TEST_CASE("no stall of one launch decides a shape, however long it is") {
  Reckoned shape{{100, 25}};
  shape.stalled_launch = GENERATE(1, 2, 3);
  shape.stall = GENERATE(130, 400, 30'000);
  Explorer explorer{{}, 0.05};
  for (int call = 0; call < 100'000 && !shape.race->is_decided; ++call) shape.call(explorer);
  CHECK(shape.race->is_decided);
  CHECK(shape.race->leader() == 1);
}

TEST_CASE("checks count in the share") {
  // The rivals are as fast as the leader, so only their checks cost anything.
  double const share = GENERATE(0.0, 0.002, 0.02);
  Reckoned shape{std::vector<double>(100, 100)};
  Explorer explorer{{}, share};
  constexpr int calls = 2000;
  for (int call = 0; call < calls; ++call) shape.call(explorer);
  double const added = shape.total / (100 * calls) - 1;
  CHECK(added <= 1.2 * share);
  CHECK(added >= 0.5 * share);
}

TEST_CASE("a shape first tries what won on a shape like it") {
  std::vector<double> times(20, 150);
  times[0] = 100;
  times[17] = 40;
  Explorer explorer{{}, 0.05};
  Reckoned first{times};
  for (int call = 0; call < 5000; ++call) first.call(explorer);
  Reckoned second{times};
  for (int call = 0; call < 2; ++call) second.call(explorer);
  CHECK(second.race->leader() == 17);
}

TEST_CASE("a costly shape does not try a candidate whose loss grows with a size that is far larger there") {
  // The second candidate usually wins, but gives each row to one thread. The third always wins a little.
  auto const matrix = [](jv::detail::Word entries, jv::detail::Word longest_row) {
    double const usual = 30 + 1e-4 * static_cast<double>(entries);
    return Reckoned{{usual, 0.7 * usual + 0.2 * static_cast<double>(longest_row), 0.8 * usual}, {entries, longest_row}};
  };
  std::array<jv::detail::Field, 2> const fields{};
  Explorer explorer{fields, 0.05};
  std::array usual{matrix(100'000, 5), matrix(1'000'000, 10), matrix(3'000'000, 20), matrix(200'000, 2000)};
  auto skewed = matrix(100'000'000, 50'000'000);
  for (int call = 1; call <= 20'000; ++call) {
    for (auto& shape : usual) shape.call(explorer);
    if (call % 50 == 0) skewed.call(explorer);
  }
  CHECK(usual[2].race->leader() == 1);
  CHECK(skewed.launches_of_second == 0);
  CHECK(skewed.race->leader() == 2);
}

TEST_CASE("shapes that never repeat take bounded memory, and make way for one that does") {
  jv::detail::ShapeMap shapes;
  auto const call = [&](jv::detail::Word n) {
    auto shape = shapes.find({n});
    if (shape == nullptr)
      shapes.add({n}, shape = std::make_shared<jv::detail::LiveShape>(jv::detail::Words{}, 0, true));
    ++shape->calls;
  };
  for (jv::detail::Word n = 0; n < 12'000; ++n) {
    call(n);
    if (n > 5000) call(-1);
  }
  CHECK(std::distance(shapes.begin(), shapes.end()) <= 4096);
  CHECK(shapes.find({-1}) != nullptr);
}

}  // namespace explorer_test
