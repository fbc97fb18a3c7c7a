#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <jarnevon/backend/backend.hpp>
#include <jarnevon/runtime/selector.hpp>
#include <jarnevon/table/detail/file/write.hpp>
#include <jarnevon/table/detail/lookup/tiers.hpp>
#include <jarnevon/tune/detail/online/shape_map.hpp>
#include <jarnevon/tune/detail/problem_rows.hpp>

namespace jarnevon::detail {

/// One call of an `Autotuner`.
struct LiveQuery {
  Words key;  ///< The workload's words, and then one for the requirements.
  Requirements requirements;
  bool is_checked = true;
  bool is_warm_up = false;
  bool can_prepare = false;
  int prepared = no_candidate;  ///< What the shape's last warm-up has prepared.

  Words workload() const { return key.first(key.size() - 1); }
};

inline ProblemRows rows_for(OperationInfo const& operation, Device const& device, Words workload) {
  return {operation, to_string(device), format_workload(operation.fields, workload), driver::toolchain()};
}

/// What is known before anything is timed: a selector's choices, and the rows of the `Autotuner`'s own table.
class StartingPoint {
 public:
  StartingPoint(OperationInfo const& operation, Device const& device, SelectorOptions options, Table table)
      : operation_(operation), table_(std::move(table)) {
    table_.normalize();
    auto const text = format_table(table_);
    options.tables.insert(options.tables.begin(), load_table(std::as_bytes(std::span{text})));
    options_ = options;
    engines_.push_back(make_engine(operation, device, std::move(options)));
  }

  Table const& table() const { return table_; }
  EngineFront& engine() const { return *engines_.back(); }

  /// Starts an empty memo. The old one stays, because other threads may still read it.
  void renew_engine() { engines_.push_back(make_engine(operation_, engine().device(), SelectorOptions{options_})); }

  Choice select(LiveQuery const& call) const {
    std::vector<std::uint8_t> scratch(static_cast<std::size_t>(operation_.size()));
    return engine().work_out({call.workload(), engine().device(), call.requirements}, scratch);
  }

  /// A shape that trusts the selector's choice. If that is the winner of an earlier run, the shape trusts the scorers'
  /// choice instead, since a kernel may have been edited, and takes the earlier times over.
  std::shared_ptr<LiveShape> start(LiveQuery const& call, Choice const& selected, bool may_explore) const {
    auto const* const own = own_row(call, selected.index);
    bool const is_tuned_elsewhere = selected.source == Source::measured && !selected.is_borrowed && own == nullptr;
    bool const is_open = may_explore && !is_tuned_elsewhere && call.requirements.determinism == Determinism::none;
    bool const is_doubted = own != nullptr && (is_open || !counts(*own, call));
    auto const shape =
        std::make_shared<LiveShape>(call.workload(), trusted(call, selected, is_doubted), call.is_checked);
    shape->selected = selected;
    shape->is_open = is_open;
    shape->is_decided = !is_open;
    shape->is_warmed_up = call.is_warm_up;
    if (is_open && own != nullptr) {
      list(*shape, call);
      recall(*shape, call);
    }
    return shape;
  }

  /// Enters the rivals.
  void list(LiveShape& shape, LiveQuery const& call) const {
    if (std::exchange(shape.is_listed, true)) return;
    constexpr std::size_t most_entrants = 128;
    for (int const candidate : eligible(call, shape.selected)) {
      if (shape.entrants().size() < most_entrants) shape.enter(candidate, may_launch(candidate, call));
    }
  }

  /// The selector's choice, or the next that is safe to launch. Failing that, the caller has prepared the selector's.
  int trusted(LiveQuery const& call, Choice const& selected, bool by_score) const {
    if (!by_score && may_launch(selected.index, call)) return selected.index;
    auto candidates = eligible(call, selected);
    std::erase_if(candidates, [&](int candidate) { return !may_launch(candidate, call); });
    if (candidates.empty()) return selected.index;
    std::vector<std::uint8_t> excluded(static_cast<std::size_t>(operation_.size()), CandidateState::closed);
    for (int const candidate : candidates) excluded[static_cast<std::size_t>(candidate)] = CandidateState::open;
    return by_score ? operation_.best(query_of(call), excluded).index : candidates.front();
  }

  bool may_launch(int candidate, LiveQuery const& call) const {
    return !operation_[candidate].needs_preparation || call.can_prepare || candidate == call.prepared;
  }

  /// A choice without a candidate if it cannot run this very call, as with some values of a bucket.
  Choice choice_of(int candidate, LiveQuery const& call, Choice const& selected) const {
    auto const fitness = operation_.check(candidate, query_of(call));
    if (!fitness.support || !has_room(fitness.workspace_bytes, call, selected) || !may_launch(candidate, call))
      return {};
    return {.index = candidate, .workspace_bytes = fitness.workspace_bytes};
  }

  /// The row with a time that the table has for today's code of a candidate, or null.
  Row const* own_row(LiveQuery const& call, int candidate) const {
    if (table_.rows().empty()) return nullptr;
    auto const problem = rows_for(operation_, engine().device(), call.workload());
    for (auto const& row : problem.in(table_)) {
      if (has_time(row.status) && problem.current(row) == candidate) return &row;
    }
    return nullptr;
  }

 private:
  Query query_of(LiveQuery const& call) const { return {call.workload(), engine().device(), call.requirements}; }

  /// A call that is checked takes nothing on trust from one that was not.
  static bool counts(Row const& row, LiveQuery const& call) { return row.status == RowStatus::ok || !call.is_checked; }

  /// Without a stated limit, the caller may have no more workspace than the selector's choice needs.
  static bool has_room(std::size_t workspace_bytes, LiveQuery const& call, Choice const& selected) {
    bool const has_limit = call.requirements.max_workspace_bytes != Requirements{}.max_workspace_bytes;
    return has_limit || workspace_bytes <= selected.workspace_bytes;
  }

  /// In the selector's order.
  std::vector<int> eligible(LiveQuery const& call, Choice const& selected) const {
    auto const count = static_cast<std::size_t>(operation_.size());
    std::vector<Ranked> ranked(count);
    std::vector<Refusal> refused(count);
    std::vector<std::uint8_t> scratch(count);
    RankingSink sink{ranked, refused};
    engine().rank(query_of(call), scratch, sink);
    std::vector<int> candidates;
    for (auto const& one : std::span{ranked}.first(sink.ranked_count)) {
      if (one.reason != wrong_reason && has_room(one.workspace_bytes, call, selected))
        candidates.push_back(operation_.find(one.id));
    }
    return candidates;
  }

  void recall(LiveShape& shape, LiveQuery const& call) const {
    auto const problem = rows_for(operation_, engine().device(), call.workload());
    for (auto const& row : problem.in(table_)) {
      int const candidate = problem.current(row);
      if (!has_time(row.status) || !counts(row, call) || !shape.has(candidate)) continue;
      bool const is_same_code = !row.fingerprint.empty() && !operation_.fingerprint().empty();
      shape.recall(candidate, row, is_same_code);
    }
  }

  OperationInfo const& operation_;
  Table table_;
  SelectorOptions options_;
  std::vector<std::unique_ptr<EngineFront>> engines_;
};

}  // namespace jarnevon::detail
