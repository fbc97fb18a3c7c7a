#pragma once

#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <memory>
#include <string>
#include <vector>

#include <jarnevon/io/error.hpp>
#include <jarnevon/optimize/detail/cbc.hpp>

namespace jarnevon::detail::milp {

/// The program in the CPLEX LP format, which CBC, HiGHS, GLPK, SCIP and Gurobi read.
inline std::string format_lp(Program program) {
  // Readers disagree on a constant in the objective, so the offset is the cost of a variable fixed at one.
  program.add({.name = "one", .lower = 1, .upper = 1, .cost = program.offset});
  OsiClpSolverInterface solver;
  solver.messageHandler()->setLogLevel(0);
  load(solver, program);

  // The prefix and number make each name unique, and never a keyword.
  auto const plain = [](char prefix, std::size_t index, std::string name) {
    std::replace_if(name.begin(), name.end(), [](unsigned char c) { return std::isalnum(c) == 0 || c > 127; }, '_');
    return prefix + std::to_string(index) + '_' + name.substr(0, 80);
  };
  std::vector<std::string> names;
  for (auto const& variable : program.variables) names.push_back(plain('x', names.size(), variable.name));
  for (std::size_t i = 0; i < program.rows.size(); ++i) names.push_back(plain('r', i, program.rows[i].name));
  names.emplace_back("objective");
  std::vector<char const*> pointers;
  for (auto const& name : names) pointers.push_back(name.c_str());
  while (solver.getNumRows() > std::ssize(program.rows)) {
    int const filler = solver.getNumRows() - 1;
    solver.deleteRows(1, &filler);
  }

  char* bytes = nullptr;
  std::size_t size = 0;
  std::FILE* const stream = open_memstream(&bytes, &size);
  if (stream == nullptr) throw std::bad_alloc{};
  solver.writeLpNative(stream, &pointers[program.variables.size()], pointers.data(), 1e-15, 4, 15);
  std::fclose(stream);
  std::unique_ptr<char, void (*)(void*)> const owner{bytes, std::free};
  return {bytes, size};
}

}  // namespace jarnevon::detail::milp
