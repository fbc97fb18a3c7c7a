#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/hash.hpp>
#include <jarnevon/optimize/detail/program.hpp>

#include "tools/prune/portfolio/model.hpp"

namespace jarnevon::detail::portfolio {

/// The program states losses in these parts of one, which keeps its costs clear of solvers' tolerances.
inline constexpr double loss_scale = 1e4;

enum class Minimise : std::uint8_t { loss, candidates, bytes };

/// Which program to make of a model.
struct Scope {
  Budget budget = {};
  Minimise minimise = Minimise::loss;
  std::optional<double> max_loss = {};
  std::vector<char> excluded = {};    ///< For each candidate, or empty.
  std::vector<double> ceilings = {};  ///< For each need, or empty: it is charged no more, which relaxes the program.
};

/// A binary for each candidate. For each prefix of a ranking, a variable that is 1 if none of the prefix is kept, and
/// then costs the step to the next option. Workloads that have a prefix in common, in any order, share its variable.
class Formulation {
 public:
  Formulation(Model const& model, Scope const& scope) : model_(model), keeps_(model.size(), absent) {
    add_candidates(scope);
    for (std::size_t i = 0; i < model.needs.size(); ++i) {
      auto const& need = model.needs[i];
      if (need.is_constraint()) {
        add_constraint(need);
      } else if (scope.minimise == Minimise::loss || scope.max_loss) {
        add_ranking(need, scope.ceilings.empty() ? need.charge : scope.ceilings[i]);
      }
    }
    if (scope.max_loss) {
      program_.require("efficiency", losses_, milp::Relation::at_most, *scope.max_loss * loss_scale - fixed_loss_);
    }
    if (scope.minimise == Minimise::loss) {
      program_.offset = fixed_loss_;
      for (auto const& term : losses_) program_.variables[term.variable].cost = term.coefficient;
    }
  }

  milp::Program const& program() const { return program_; }

  /// `set` must be feasible, and have no excluded member.
  void start_from(Set const& set) {
    auto& values = program_.start;
    values.assign(program_.variables.size(), 0);
    for (int const member : set) {
      values[keeps_[member]] = 1;
      for (int const kernel : model_.kernels_of[member]) {
        if (!ships_.empty()) values[ships_[kernel]] = 1;
      }
    }
    for (auto const& prefix : prefixes_) {
      bool const missed = (prefix.shorter == absent || values[prefix.shorter] == 1) && values[prefix.last] == 0;
      values[prefix.missed] = missed ? 1 : 0;
    }
  }

  /// Rules out `set` and every set that holds it.
  void forbid(Set const& set) {
    std::vector<milp::Term> terms;
    for (int const member : set) terms.push_back({keeps_[member]});
    program_.require("forbidden", std::move(terms), milp::Relation::at_most, static_cast<double>(set.size()) - 1);
  }

  Set set_of(milp::Solution const& solution) const {
    Set set;
    for (int candidate = 0; candidate < std::ssize(keeps_); ++candidate) {
      if (keeps_[candidate] != absent && solution.is_set(keeps_[candidate])) set.push_back(candidate);
    }
    return set;
  }

 private:
  static constexpr milp::VariableIndex absent = -1;

  /// `missed >= shorter - last`: three terms a row, where summing the whole prefix would give the same bound.
  struct Prefix {
    milp::VariableIndex missed;
    milp::VariableIndex shorter;
    milp::VariableIndex last;
  };

  void add_candidates(Scope const& scope) {
    std::vector<milp::Term> count;
    for (int candidate = 0; candidate < std::ssize(keeps_); ++candidate) {
      if (!scope.excluded.empty() && scope.excluded[candidate] != 0) continue;
      keeps_[candidate] = program_.add_binary(model_.ids[candidate], scope.minimise == Minimise::candidates ? 1 : 0);
      count.push_back({keeps_[candidate]});
    }
    for (int const member : model_.required) program_.variables[keeps_[member]].lower = 1;
    auto const& [keep, bytes] = scope.budget;
    if (keep) program_.require("keep", std::move(count), milp::Relation::at_most, static_cast<double>(*keep));
    if (!bytes && scope.minimise != Minimise::bytes) return;

    std::vector<milp::Term> code;
    for (auto const kernel_bytes : model_.kernel_bytes) {
      auto const size = static_cast<double>(kernel_bytes);
      ships_.push_back(
          program_.add({.name = "kernel", .upper = 1, .cost = scope.minimise == Minimise::bytes ? size : 0}));
      code.push_back({ships_.back(), size});
    }
    for (int candidate = 0; candidate < std::ssize(keeps_); ++candidate) {
      if (keeps_[candidate] == absent) continue;
      for (int const kernel : model_.kernels_of[candidate]) {
        program_.require("uses", {{ships_[kernel]}, {keeps_[candidate], -1}}, milp::Relation::at_least, 0);
      }
    }
    if (bytes) program_.require("bytes", std::move(code), milp::Relation::at_most, static_cast<double>(*bytes));
  }

  void add_constraint(Need const& need) {
    std::vector<milp::Term> terms;
    for (auto const& option : need.options) {
      if (keeps_[option.candidate] != absent) terms.push_back({keeps_[option.candidate]});
    }
    program_.require(concat(need.purpose == Purpose::floor ? "floor " : "serve ", need.name), std::move(terms),
                     milp::Relation::at_least, 1);
  }

  void add_ranking(Need const& need, double ceiling) {
    std::vector<Option> options;
    for (auto const& option : need.options) {
      if (option.loss < ceiling && keeps_[option.candidate] != absent) options.push_back(option);
    }
    options.push_back({no_candidate, ceiling});
    fixed_loss_ += options.front().loss * loss_scale;
    Fingerprint members{};
    auto shorter = absent;
    for (std::size_t i = 0; i + 1 < options.size(); ++i) {
      auto const last = keeps_[options[i].candidate];
      members = {members.first + scramble(2 * last + 1), members.second + scramble(2 * last + 2)};
      auto const [known, is_new] = positions_.try_emplace(members, prefixes_.size());
      if (is_new) add_prefix(shorter, last);
      shorter = prefixes_[known->second].missed;
      losses_[known->second].coefficient += (options[i + 1].loss - options[i].loss) * loss_scale;
    }
  }

  void add_prefix(milp::VariableIndex shorter, milp::VariableIndex last) {
    auto const missed = program_.add({});
    std::vector<milp::Term> terms{{missed}, {last}};
    if (shorter != absent) terms.push_back({shorter, -1});
    program_.require("", std::move(terms), milp::Relation::at_least, shorter == absent ? 1 : 0);
    prefixes_.push_back({missed, shorter, last});
    losses_.push_back({missed, 0});
  }

  /// 128 bits that stand for a set of candidates.
  using Fingerprint = std::pair<std::uint64_t, std::uint64_t>;

  Model const& model_;
  milp::Program program_;
  std::vector<milp::VariableIndex> keeps_;  ///< For each candidate.
  std::vector<milp::VariableIndex> ships_;  ///< For each kernel, if bytes matter.
  std::vector<Prefix> prefixes_;
  std::vector<milp::Term> losses_;  ///< For each prefix.
  std::map<Fingerprint, std::size_t> positions_;
  double fixed_loss_ = 0;
};

/// The whole request as one program, for another solver.
inline milp::Program whole_program(Model const& model, Request const& request) {
  Scope scope{request.budget};
  if (request.efficiency) {
    scope.minimise = Minimise::candidates;
    scope.max_loss = model.loss_at(*request.efficiency) + resolution;
  }
  return Formulation{model, scope}.program();
}

}  // namespace jarnevon::detail::portfolio
