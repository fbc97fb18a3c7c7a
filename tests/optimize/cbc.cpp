#include <fstream>

#include <jarnevon/optimize/detail/cbc.hpp>
#include <jarnevon/tune/random.hpp>

#include "support/catch.hpp"
#include "tools/prune/lp_file.hpp"

namespace cbc_test {

namespace milp = jv::detail::milp;

milp::Program knapsacks(int items, int sacks, unsigned seed) {
  jv::Random random{seed};
  milp::Program program{.offset = 5};
  for (int i = 0; i < items; ++i) program.add_binary("item <= end", -random.real(1, 100));
  for (int sack = 0; sack < sacks; ++sack) {
    std::vector<milp::Term> terms;
    for (int i = 0; i < items; ++i) {
      terms.push_back({static_cast<int>(random.integer(0, items - 1)), random.real(1, 100)});
    }
    program.require("sack", terms, milp::Relation::at_most, 15.0 * items);
  }
  return program;
}

double brute_force(milp::Program const& program) {
  double best = milp::infinity;
  std::vector<double> values(program.variables.size());
  for (unsigned bits = 0; bits < 1U << values.size(); ++bits) {
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = bits >> i & 1U;
    if (is_feasible(program, values)) best = std::min(best, program.objective(values));
  }
  return best;
}

TEST_CASE("the solver agrees with brute force, and so does its LP file") {
  test::TemporaryFolder const folder;
  for (unsigned seed = 1; seed <= 20; ++seed) {
    milp::Program program = knapsacks(10, 3, seed);
    if (seed % 2 == 0) program.start.resize(10);
    double const best = brute_force(program);
    auto const solution = solve(program);
    CHECK(solution.outcome == milp::Outcome::optimal);
    CHECK(solution.objective == test::Approx(best));
    CHECK(solution.bound == test::Approx(best));

    folder.write("p.lp", format_lp(program));
    OsiClpSolverInterface reader;
    reader.messageHandler()->setLogLevel(0);
    reader.readLp(folder.path("p.lp").c_str());
    CbcModel model{reader};
    model.setLogLevel(0);
    model.branchAndBound();
    CHECK(model.getObjValue() == test::Approx(best));
  }
}

TEST_CASE("the solver takes programs of one or two rows") {
  for (unsigned seed = 0; seed < 600; ++seed) {
    CAPTURE(seed);
    jv::Random random{seed};
    milp::Program program;
    for (int i = 0; i < 2; ++i) program.add_binary("x", random.real(-1, 1));
    for (auto left = random.integer(1, 2); left > 0; --left) {
      std::vector<milp::Term> terms;
      for (int i = 0; i < 2; ++i) {
        if (random.integer(0, 3) > 0) terms.push_back({i, random.real(-1, 1)});
      }
      program.require("row", terms, milp::Relation::at_most, random.real(0, 1));
    }
    CHECK(solve(program, {.cuts = seed % 2 == 0, .heuristics = seed % 3 == 0}).objective ==
          test::Approx(brute_force(program)));
  }
}

TEST_CASE("the solver tells infeasible from out of time") {
  milp::Program program = knapsacks(100, 30, 1);
  program.start.resize(100);
  auto const stopped = solve(program, {.nodes = 10, .cuts = false, .heuristics = false});
  CHECK(stopped.outcome == milp::Outcome::time_limit);
  CHECK(stopped.bound < stopped.objective);
  CHECK(solve(program, {.seconds = 0}).values == program.start);

  program.require("half an item", {{0, 2}}, milp::Relation::equal, 1);
  CHECK(solve(program).outcome == milp::Outcome::infeasible);
  CHECK(solve(program, {.seconds = 0}).outcome == milp::Outcome::time_limit);
}

TEST_CASE("a variable that only lazy rows hold up is not fixed") {
  milp::Program program = knapsacks(10, 3, 1);
  double const best = brute_force(program);
  auto const toll = program.add({.cost = 1});
  milp::Limits const limits{.cuts = false, .heuristics = false, .lazy_rows = [&](std::vector<double> const& values) {
                              return values[toll] > 0.5
                                         ? std::vector<milp::Row>{}
                                         : std::vector{milp::Row{"", {{toll}}, milp::Relation::at_least, 1}};
                            }};
  // The solution may or may not meet a lazy row, but there is one.
  CHECK(solve(program, limits).objective == test::Approx(best + 0.5).margin(0.501));
}

TEST_CASE("whole numbers in the first rows do not make CBC pass over gains below 1") {
  milp::Program program;
  auto const choice = program.add_binary("choice", 0);
  auto const toll = program.add({.cost = 1});
  program.require("first toll", {{toll}, {choice, -10}}, milp::Relation::at_least, 0);
  auto const least_gain = [&](milp::Limits const& limits) {
    OsiClpSolverInterface relaxation;
    load(relaxation, program);
    CbcModel model{relaxation};
    configure(model, program, limits);
    model.analyzeObjective();
    return model.getCutoffIncrement();
  };
  CHECK(least_gain({}) > 0.9);
  CHECK(least_gain({.lazy_rows = [](std::vector<double> const&) { return std::vector<milp::Row>{}; }}) < 1e-6);
}

}  // namespace cbc_test
