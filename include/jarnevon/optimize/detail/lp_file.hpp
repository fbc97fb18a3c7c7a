#pragma once

#include <array>
#include <charconv>
#include <cmath>
#include <cstddef>
#include <ostream>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/optimize/detail/program.hpp>

namespace jarnevon::detail::milp {

/// A name that every reader of the LP format accepts. The prefix and index make it unique, and never a keyword.
inline std::string lp_name(char prefix, std::size_t index, std::string_view name) {
  constexpr std::size_t longest = 80;
  std::string text = prefix + std::to_string(index);
  if (!name.empty()) text += '_';
  for (char const c : name.substr(0, longest)) {
    bool const plain = (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9');
    text += plain ? c : '_';
  }
  return text;
}

/// The shortest text that reads back as the same number, in any locale.
inline std::string lp_number(double value) {
  if (std::isinf(value)) return value < 0 ? "-inf" : "+inf";
  std::array<char, 32> text{};
  return {text.data(), std::to_chars(text.data(), text.data() + text.size(), value).ptr};
}

/// Writes the program in the CPLEX LP format, which CBC, HiGHS, GLPK, SCIP and Gurobi read.
inline void write_lp(std::ostream& out, Program const& program) {
  // Readers disagree on a constant in the objective, so the offset is the cost of a variable fixed at one.
  std::vector<Variable> variables = program.variables;
  auto const one = static_cast<VariableIndex>(variables.size());
  variables.push_back({.name = "one", .lower = 1, .upper = 1, .cost = program.offset});
  auto const name = [&](VariableIndex i) { return lp_name('x', i, variables[i].name); };
  auto const write_sum = [&](std::vector<Term> const& terms) {
    constexpr std::size_t terms_per_line = 4;
    if (terms.empty()) out << " 0 " << name(one);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      if (i > 0 && i % terms_per_line == 0) out << "\n ";
      out << (terms[i].coefficient < 0 ? " - " : " + ") << lp_number(std::abs(terms[i].coefficient)) << ' '
          << name(terms[i].variable);
    }
  };

  std::vector<Term> objective;
  for (VariableIndex i = 0; i <= one; ++i) objective.push_back({i, variables[i].cost});
  out << "Minimize\n objective:";
  write_sum(objective);

  out << "\nSubject To\n";
  for (std::size_t i = 0; i < program.rows.size(); ++i) {
    Row const& row = program.rows[i];
    out << ' ' << lp_name('r', i, row.name) << ':';
    write_sum(merged_terms(row));
    switch (row.relation) {
      case Relation::at_most: out << " <= "; break;
      case Relation::at_least: out << " >= "; break;
      case Relation::equal: out << " = "; break;
    }
    out << lp_number(row.constant) << '\n';
  }

  out << "Bounds\n";
  for (VariableIndex i = 0; i <= one; ++i) {
    out << ' ' << lp_number(variables[i].lower) << " <= " << name(i) << " <= " << lp_number(variables[i].upper) << '\n';
  }
  out << "Generals\n";
  for (VariableIndex i = 0; i <= one; ++i) {
    if (variables[i].integer) out << ' ' << name(i) << '\n';
  }
  out << "End\n";
}

}  // namespace jarnevon::detail::milp
