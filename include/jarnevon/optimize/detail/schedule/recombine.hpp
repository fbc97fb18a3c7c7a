#pragma once

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include <jarnevon/optimize/detail/program.hpp>
#include <jarnevon/optimize/detail/schedule/model.hpp>
#include <jarnevon/optimize/detail/schedule/placement.hpp>

/// Plans put together from block schedules that were found for different placements.
namespace jarnevon::detail::planning {

/// The placement's program with a binary for each schedule known, at that schedule's cost.
inline milp::Program choose_among_studies(Placement const& placement, Model const& model,
                                          std::vector<double> const& start) {
  milp::Program program = placement.program();
  program.start = start;
  for (Model::Block const& block : model.blocks()) {
    Contents const current = block.model.contents(start);
    std::vector<milp::Term> choices;
    std::map<milp::VariableIndex, std::vector<milp::Term>> implied;
    for (auto const& [contents, study] : block.studies) {
      choices.push_back({program.add_binary("schedule", model.scale() * block.frequency * study.result.best.length)});
      program.start.push_back(contents == current ? 1 : 0);
      for (milp::Term const binary : block.model.binaries(contents)) {
        implied[binary.variable].push_back({choices.back().variable, binary.coefficient});
      }
    }
    program.require("one schedule", choices, milp::Relation::equal, 1);
    for (auto& [variable, terms] : implied) {
      terms.push_back({variable, -1});
      program.require("contents", terms, milp::Relation::equal, 0);
    }
  }
  return program;
}

/// Turns a program that minimises cost into one that keeps its starting cost and moves and runs as little as it can.
inline milp::Program fewest_moves(Placement const& placement, milp::Program program) {
  std::vector<milp::Term> costs;
  double const cost = program.objective(program.start);
  for (milp::VariableIndex i = 0; i < std::ssize(program.variables); ++i) {
    costs.push_back({i, std::exchange(program.variables[i].cost, 0)});
  }
  program.require("cost", costs, milp::Relation::at_most, cost * (1 + precision));
  for (BlockId const block : placement.tasks().graph().block_order()) {
    for (Copy const& copy : placement.copies(block)) {
      bool const stays = copy.phase == Phase::home && !placement.tasks()[copy.task].hoisted;
      program.variables[copy.chosen].cost += stays ? 1 : 2;
    }
  }
  return program;
}

}  // namespace jarnevon::detail::planning
