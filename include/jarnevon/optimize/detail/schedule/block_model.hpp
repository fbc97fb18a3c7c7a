#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include <jarnevon/graph/graph.hpp>
#include <jarnevon/optimize/detail/deadline.hpp>
#include <jarnevon/optimize/detail/program.hpp>
#include <jarnevon/optimize/detail/schedule/block_problem.hpp>
#include <jarnevon/optimize/detail/schedule/placement.hpp>
#include <jarnevon/optimize/detail/schedule/rivals.hpp>

namespace jarnevon::detail::planning {

/// What a placement gives one block: which of its copies run, and which of the set-ups that they could use.
struct Contents {
  std::vector<int> copies{};
  std::vector<OperationId> setups{};

  auto operator<=>(Contents const&) const = default;
};

/// A block is at least this long, under any placement.
struct LengthCut {
  std::vector<milp::Term> terms{};
  double constant = 0;

  [[nodiscard]] double at(std::vector<double> const& values) const {
    double length = constant;
    for (milp::Term const term : terms) length += term.coefficient * values[term.variable];
    return length;
  }
};

/// One block of the integer program: the problem that a placement leaves it, and the rows that solving it teaches.
class BlockModel {
 public:
  BlockModel(Placement const& placement, BlockId block)
      : placement_(&placement), copies_(&placement.copies(block)), rivals_{.limits = graph().limits()} {
    std::size_t const count = copies_->size();
    rivals_.apart.assign(count, std::vector<bool>(count));
    std::vector<std::vector<bool>> after = rivals_.apart;
    for (std::size_t b = 0; b < count; ++b) {
      rivals_.modes.push_back(useful_modes(graph(), task(b).operation));
      for (std::size_t a = 0; a < b; ++a) {
        if (!tasks().conflict(copy(a).task, copy(b).task)) continue;
        after[b][a] = true;
        // A task between two others of a block is there too, unless plans can do without it.
        for (std::size_t c = 0; c < a && !task(a).optional; ++c) after[b][c] = after[b][c] || after[a][c];
      }
      for (std::size_t a = 0; a < b; ++a) {
        rivals_.apart[a][b] = rivals_.apart[b][a] = after[b][a] || task(a).operation == task(b).operation;
      }
      for (Mode const& mode : rivals_.modes[b]) {
        if (mode.setup && !has(setups_, *mode.setup)) setups_.push_back(*mode.setup);
      }
    }
  }

  [[nodiscard]] Contents contents(std::vector<double> const& values) const {
    Contents contents;
    for (int i = 0; i < std::ssize(*copies_); ++i) {
      if (values[copy(i).chosen] > 0.5) contents.copies.push_back(i);
    }
    for (OperationId const setup : setups_) {
      if (values[placement_->runs(setup)] > 0.5) contents.setups.push_back(setup);
    }
    return contents;
  }

  /// Each binary that the contents depend on, with its value in them.
  [[nodiscard]] std::vector<milp::Term> binaries(Contents const& contents) const {
    std::vector<milp::Term> values;
    for (int i = 0; i < std::ssize(*copies_); ++i) {
      values.push_back({copy(i).chosen, has(contents.copies, i) ? 1.0 : 0.0});
    }
    for (OperationId const id : setups_) values.push_back({placement_->runs(id), has(contents.setups, id) ? 1.0 : 0.0});
    return values;
  }

  [[nodiscard]] BlockProblem problem(Contents const& contents) const {
    BlockProblem problem{.limits = graph().limits()};
    for (int const own : contents.copies) {
      Job job{.operation = task(own).operation, .modes = rivals_.modes[own]};
      std::erase_if(job.modes, [&](Mode const& mode) { return !allows(contents, mode); });
      for (int j = 0; j < problem.size(); ++j) {
        job.after[j] = tasks().conflict(copy(contents.copies[j]).task, copy(own).task);
      }
      problem.jobs.push_back(std::move(job));
    }
    problem.close();
    return problem;
  }

  /// The weights of these contents, extended to every copy that the block could hold.
  [[nodiscard]] LengthCut load_cut(Contents const& contents, BlockProblem const& problem, Weights const& own,
                                   Deadline const& deadline) const {
    Weights weights = rivals_.weigh([](std::size_t /*job*/, Mode const& /*mode*/) { return 0.0; });
    for (std::size_t job = 0; job < own.size(); ++job) {
      int const i = contents.copies[job];
      // Its weight does not hold if it is kept from an earlier job only by one that a plan can do without.
      bool holds = true;
      for (std::size_t j = 0; j < job; ++j) {
        holds = holds && (!problem.jobs[job].after[j] || rivals_.apart[i][contents.copies[j]]);
      }
      auto next = own[job].begin();
      for (std::size_t m = 0; m < weights[i].size(); ++m) {
        if (holds && allows(contents, rivals_.modes[i][m])) weights[i][m] = *next++;
      }
    }
    for (int const i : contents.copies) {
      for (std::size_t m = 0; m < weights[i].size(); ++m) {
        Mode const& mode = rivals_.modes[i][m];
        if (!allows(contents, mode)) weights[i][m] = std::max(0.0, 1 - rivals_.company(weights, i, mode).weight);
      }
    }
    LengthCut cut;
    for (int i = 0; i < std::ssize(*copies_); ++i) {
      if (!has(contents.copies, i) && !deadline.passed()) rivals_.strengthen(weights, i);
      add_load(cut, contents, i, weights[i]);
    }
    return cut;
  }

  /// Adding a copy never shortens a block. Taking one out saves at most its fastest time, since it could run alone
  /// before or after the others. A set-up that is switched on may save anything.
  [[nodiscard]] LengthCut length_cut(Contents const& contents, BlockProblem const& problem, double bound) const {
    LengthCut cut{.constant = bound};
    for (int job = 0; job < problem.size(); ++job) {
      int const i = contents.copies[job];
      double const saving = breaks_chain(contents, problem, job) ? bound : std::min(bound, problem.jobs[job].fastest());
      cut.terms.push_back({copy(i).chosen, saving});
      cut.constant -= saving;
    }
    for (OperationId const setup : setups_) {
      auto const could_use = [&](int i) {
        return std::any_of(rivals_.modes[i].begin(), rivals_.modes[i].end(),
                           [&](Mode const& mode) { return mode.setup == setup; });
      };
      bool const matters = std::any_of(contents.copies.begin(), contents.copies.end(), could_use);
      if (matters && !has(contents.setups, setup)) cut.terms.push_back({placement_->runs(setup), -bound});
    }
    return cut;
  }

 private:
  [[nodiscard]] Tasks const& tasks() const { return placement_->tasks(); }
  [[nodiscard]] Graph const& graph() const { return tasks().graph(); }
  [[nodiscard]] Copy const& copy(std::size_t i) const { return (*copies_)[i]; }
  [[nodiscard]] Task const& task(std::size_t i) const { return tasks()[copy(i).task]; }

  static bool allows(Contents const& contents, Mode const& mode) {
    return !mode.setup || has(contents.setups, *mode.setup);
  }

  /// Whether the job can go while jobs on both sides of it stay.
  [[nodiscard]] bool breaks_chain(Contents const& contents, BlockProblem const& problem, int job) const {
    return task(contents.copies[job]).optional && problem.jobs[job].after.any() &&
           std::any_of(problem.jobs.begin(), problem.jobs.end(), [&](Job const& other) { return other.after[job]; });
  }

  /// A copy counts as much as its lightest mode that the contents allow, less what each other set-up would save.
  void add_load(LengthCut& cut, Contents const& contents, int i, std::vector<double> const& weights) const {
    auto const& modes = rivals_.modes[i];
    double load = never;
    for (std::size_t m = 0; m < modes.size(); ++m) {
      if (allows(contents, modes[m])) load = std::min(load, modes[m].time * weights[m]);
    }
    if (load == never) return;
    cut.terms.push_back({copy(i).chosen, load});
    for (std::size_t m = 0; m < modes.size(); ++m) {
      double const saving = load - (modes[m].time * weights[m]);
      if (saving > precision * load) cut.terms.push_back({placement_->runs(*modes[m].setup), -saving});
    }
  }

  Placement const* placement_;
  std::vector<Copy> const* copies_;
  Rivals rivals_;
  std::vector<OperationId> setups_;
};

}  // namespace jarnevon::detail::planning
