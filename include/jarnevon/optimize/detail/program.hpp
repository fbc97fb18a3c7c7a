#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <functional>
#include <limits>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/language.hpp>
#include <jarnevon/core/detail/sort.hpp>

/// A mixed integer linear program as plain data, and what a solver says about it.
namespace jarnevon::detail::milp {

inline constexpr double infinity = std::numeric_limits<double>::infinity();

/// A position in `Program::variables`.
using VariableIndex = int;

struct Variable {
  std::string name{};
  double lower = 0;
  double upper = infinity;
  double cost = 0;
  bool integer = false;
  /// The search branches on higher priorities first.
  int priority = 0;
};

struct Term {
  VariableIndex variable = 0;
  double coefficient = 1;
};

enum class Relation { at_most, at_least, equal };

/// One constraint. A variable may appear in several terms, which then add up. Leave out coefficients that are only
/// rounding error: with one of 1e-14 beside others near 1, CBC has called a wrong solution optimal.
struct Row {
  std::string name{};
  std::vector<Term> terms{};
  Relation relation = Relation::at_most;
  double constant = 0;
};

/// Minimise `offset` plus the sum of each variable times its cost, subject to the rows.
struct Program {
  std::vector<Variable> variables{};
  std::vector<Row> rows{};
  double offset = 0;
  /// A feasible value for every variable, or empty. The solver returns nothing worse.
  std::vector<double> start{};

  VariableIndex add(Variable variable) {
    variables.push_back(std::move(variable));
    return static_cast<VariableIndex>(variables.size()) - 1;
  }

  VariableIndex add_binary(std::string name, double cost = 0) {
    return add({.name = std::move(name), .upper = 1, .cost = cost, .integer = true});
  }

  void require(std::string name, std::vector<Term> terms, Relation relation, double constant) {
    rows.push_back({std::move(name), std::move(terms), relation, constant});
  }

  [[nodiscard]] double objective(std::vector<double> const& values) const {
    double sum = offset;
    for (std::size_t i = 0; i < variables.size(); ++i) sum += variables[i].cost * values[i];
    return sum;
  }
};

/// The row's terms in order of variable, with each variable once and no zero.
inline std::vector<Term> merged_terms(Row const& row) {
  std::vector<Term> sorted = row.terms;
  sort_by_key(sorted, [](Term term) { return term.variable; });
  std::vector<Term> merged;
  for (Term const term : sorted) {
    if (merged.empty() || merged.back().variable != term.variable) merged.push_back({term.variable, 0});
    merged.back().coefficient += term.coefficient;
  }
  std::erase_if(merged, [](Term term) { return term.coefficient == 0; });
  return merged;
}

/// Whether `values` meet every bound, row and integrality requirement.
inline bool is_feasible(Program const& program, std::vector<double> const& values) {
  constexpr double tolerance = 1e-5;
  if (values.size() != program.variables.size()) return false;
  for (std::size_t i = 0; i < values.size(); ++i) {
    Variable const& variable = program.variables[i];
    if (!(values[i] >= variable.lower - tolerance && values[i] <= variable.upper + tolerance)) return false;
    if (variable.integer && std::abs(values[i] - std::round(values[i])) > tolerance) return false;
  }
  return std::all_of(program.rows.begin(), program.rows.end(), [&](Row const& row) {
    double excess = -row.constant;
    double scale = 1;
    for (Term const term : row.terms) {
      excess += term.coefficient * values[term.variable];
      scale = std::max(scale, std::abs(term.coefficient));
    }
    return (row.relation == Relation::at_least || excess <= tolerance * scale) &&
           (row.relation == Relation::at_most || excess >= -tolerance * scale);
  });
}

struct Limits {
  /// Wall-clock time.
  double seconds = infinity;
  /// Nodes of the search tree. Running out ends like the time limit, but at the same place on every run.
  int nodes = std::numeric_limits<int>::max();
  /// Stop, as optimal, once objective minus bound is at most this fraction of the objective.
  double relative_gap = 0;
  /// Cutting planes and the solver's own heuristics. A tight model with a good start is often faster without.
  bool cuts = true;
  bool heuristics = true;
  /// Rows left out of the program that a relaxed solution violates. They are asked for at each node of the search, but
  /// the solution returned may still violate some.
  std::function<std::vector<Row>(std::vector<double> const& values)> lazy_rows{};
  /// Called about once a second with the best objective and bound so far.
  std::function<void(double objective, double bound)> progress{};
};

enum class Outcome { optimal, infeasible, time_limit };

struct Solution {
  Outcome outcome = Outcome::time_limit;
  /// Empty if no solution was found. Integer variables are rounded.
  std::vector<double> values{};
  double objective = infinity;
  /// No solution is lower. Minus infinity if time ran out before anything was proved.
  double bound = -infinity;

  [[nodiscard]] bool found() const { return objective < infinity; }
  [[nodiscard]] bool is_set(VariableIndex binary) const { return values[binary] > 0.5; }
};

}  // namespace jarnevon::detail::milp
