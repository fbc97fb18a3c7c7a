#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <list>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include <jarnevon/runtime/selector.hpp>
#include <jarnevon/table/detail/file/device_row.hpp>
#include <jarnevon/table/detail/lookup/tiers.hpp>
#include <jarnevon/tune/autotuner_options.hpp>
#include <jarnevon/tune/detail/journal.hpp>
#include <jarnevon/tune/detail/online/event_pairs.hpp>
#include <jarnevon/tune/detail/online/explorer.hpp>
#include <jarnevon/tune/detail/problem_rows.hpp>

namespace jarnevon::detail {

/// An `Autotuner` without types. Calls that are decided are answered by a memo, and all others take a lock.
class LiveTuner {
 public:
  LiveTuner(OperationInfo const& operation, Device const& device, AutotunerOptions options)
      : operation_(operation),
        device_(device),
        options_(std::move(options)),
        explorer_(operation.fields, options_.share) {
    if (!options_.table.empty()) {
      std::error_code ignored;
      options_.table = std::filesystem::absolute(options_.table, ignored);  // The program may change its folder.
      start_ = read_table(options_.table).table;
      start_.normalize();
    }
    renew_engine();
  }

  Device const& device() const { return device_; }
  JARNEVON_INLINE Memo const& decided() const { return *decided_.load(std::memory_order_acquire); }

  /// One call's candidate, and the events to put around its launch if it is timed.
  struct Plan {
    Choice choice;
    EventPair* events = nullptr;
    bool is_trial = false;
  };

  /// `key` is the workload's words, and then `requirements_word`.
  Plan plan(Words key, Requirements const& requirements, backend::Stream stream) {
    bool const is_capturing = driver::is_capturing(stream);
    std::lock_guard const lock{mutex_};
    if (!is_capturing) collect();
    auto const [selected, shape] = look_up(key, requirements, false);
    if (shape == nullptr) return {selected};
    auto const step = explorer_.next(*shape, !is_capturing && !is_frozen_ && events_.has_spare());
    Query const query{key.first(key.size() - 1), device_, requirements};
    Plan plan{choice_for(step.candidate, *shape, query, selected)};
    if (step.is_timed && plan.choice.index != step.candidate) {
      explorer_.abandon(*shape, step.candidate);  // It runs some values of a bucket, but not this one.
    } else if (step.is_timed) {
      plan.events = &events_.take();
      plan.events->shape = shape;
      plan.events->candidate = step.candidate;
      plan.is_trial = step.candidate != shape->leader;
    } else if (shape->is_decided || is_frozen_) {
      remember(key, requirements, plan.choice);
    }
    return plan;
  }

  /// After the launch of a timed plan.
  void finish(EventPair& events, bool succeeded) {
    std::lock_guard const lock{mutex_};
    if (succeeded) return events_.await(events);
    explorer_.abandon(*events.shape, events.candidate);
    events_.put_back(events);
  }

  /// Races every eligible candidate now. `time_us(choice, launches)` is 0 for one that cannot run.
  Choice warm_up(Words key, Requirements const& requirements, bool can_prepare,
                 std::function<double(Choice const&, int)> const& time_us) {
    std::unique_lock lock{mutex_};
    auto const [selected, shape] = look_up(key, requirements, can_prepare);
    if (shape == nullptr) return selected;
    Query const query{key.first(key.size() - 1), device_, requirements};
    ++shape->in_flight;
    while (!shape->is_decided && !is_frozen_) {
      int const due = shape->due_for_a_sample();
      int const candidate = due != no_candidate || shape->untried.empty() ? due : shape->untried.front();
      shape->is_decided = candidate == no_candidate;
      if (shape->is_decided) break;
      constexpr int launches = 2;
      auto const choice = choice_for(candidate, *shape, query, selected);
      lock.unlock();  // Other threads go on launching.
      double const time = choice.index == candidate ? time_us(choice, launches) : 0;
      lock.lock();
      if (time <= 0 && candidate == shape->leader) break;
      time > 0 ? shape->record(candidate, time, launches) : shape->exclude(candidate);
    }
    --shape->in_flight;
    return choice_for(shape->leader, *shape, query, selected);
  }

  void freeze() {
    std::lock_guard const lock{mutex_};
    is_frozen_ = true;
  }

  Result<void> adopt(std::string_view text) {
    auto read = parse_table(text);
    if (!read.error.empty()) return Error{read.error};
    if (!read.malformed.empty())
      return Error{located("the results", read.malformed.front().line, read.malformed.front().cause)};
    std::lock_guard const lock{mutex_};
    start_ = std::move(read.table);
    start_.normalize();
    is_frozen_ = has_adopted_ = true;
    renew_engine();
    return {};
  }

  /// The table that the tuner started from, with what it has found.
  std::string results() {
    std::lock_guard const lock{mutex_};
    auto table = found();
    auto const is_replaced = [&](Row const& old) {
      return std::ranges::any_of(table.rows_of(old), [&](Row const& fresh) {
        return fresh.candidate == old.candidate && replaces(fresh, old);
      });
    };
    auto kept = start_;
    kept.remove_if(is_replaced);
    table.add(kept);
    return format_table(std::move(table));
  }

  Result<void> save() {
    std::lock_guard const lock{mutex_};
    auto const rows = found();
    if (options_.table.empty() || rows.rows().empty()) return {};
    Journal journal{options_.table};
    if (auto const opened = journal.open(); !opened) return Error{opened.error()};
    return journal.add(rows);
  }

  std::uint64_t trials() {
    std::lock_guard const lock{mutex_};
    return explorer_.trials();
  }

 private:
  /// Other threads may still read the old memo, so it stays.
  void renew_engine() {
    auto options = options_.selector;
    auto const text = format_table(start_);
    options.tables.insert(options.tables.begin(), load_table(std::as_bytes(std::span{text})));
    engine_ = make_engine(operation_, device_, std::move(options));
    decided_.store(&memos_.emplace_back(operation_.fields.size() + 1, options_.selector.memo_capacity),
                   std::memory_order_release);
  }

  void collect() {
    events_.collect(
        [&](EventPair const& pair, double time_us) { explorer_.record(*pair.shape, pair.candidate, time_us); });
  }

  void remember(Words key, Requirements const& requirements, Choice const& choice) {
    if (requirements.candidate.empty() && memos_.back().find(key) == Memo::none) memos_.back().add(key, choice);
  }

  ProblemRows rows_for(Words workload) const {
    return {operation_, model_key(device_), format_workload(operation_.fields, workload), driver::toolchain()};
  }

  struct Found {
    Choice selected;
    ShapeRace* shape = nullptr;  ///< Null if there is nothing to explore.
  };

  Found look_up(Words key, Requirements const& requirements, bool can_prepare) {
    auto const workload = key.first(key.size() - 1);
    std::vector<std::uint8_t> scratch(static_cast<std::size_t>(operation_.size()));
    auto const* const recalled = requirements.candidate.empty() ? engine_->recall(key) : nullptr;
    std::vector<Word> own_key{key.begin(), key.end()};
    if (!requirements.candidate.empty())
      own_key.back() = requirements_word(requirements, engine_->named(requirements.candidate));
    auto const selected = recalled != nullptr ? *recalled : engine_->decide(own_key, requirements, scratch);
    for (std::size_t i = 0; i < workload.size(); ++i) own_key[i] = operation_.fields[i].keyed(own_key[i]);
    if (auto* const shape = has_adopted_ ? nullptr : explorer_.find(own_key)) return {selected, shape};

    auto const earlier = rows_for(workload).in(start_);
    bool const is_settled =
        selected.index == no_candidate || selected.source == Source::pinned || is_frozen_ ||
        requirements.determinism != Determinism::none ||
        (selected.source == Source::measured && std::ranges::none_of(earlier, &Row::is_provisional));
    if (is_settled) remember(key, requirements, selected);
    // Another candidate could overwrite what the caller has prepared for this one.
    if (is_settled || (operation_[selected.index].needs_preparation && !can_prepare) || !explorer_.make_room())
      return {selected};

    auto& shape = explorer_.add(own_key, workload, eligible({workload, device_, requirements}, selected, can_prepare));
    for (auto const& row : earlier) {
      int const candidate = rows_for(workload).current(row);
      bool const is_open = candidate == shape.leader || std::ranges::count(shape.untried, candidate) > 0;
      if (has_time(row.status) && is_open) shape.record(candidate, row.time_us, 2);
    }
    return {selected, &shape};
  }

  /// Without a stated limit, the caller may have no more workspace than the selector's choice needs.
  std::vector<int> eligible(Query const& query, Choice const& selected, bool can_prepare) const {
    bool const has_limit = query.requirements.max_workspace_bytes != Requirements{}.max_workspace_bytes;
    auto const count = static_cast<std::size_t>(operation_.size());
    std::vector<Ranked> ranked(count);
    std::vector<Refusal> refused(count);
    std::vector<std::uint8_t> scratch(count);
    RankingSink sink{ranked, refused};
    engine_->rank(query, scratch, sink);
    constexpr std::size_t most_candidates = 128;
    std::vector<int> candidates{selected.index};
    for (auto const& one : std::span{ranked}.first(sink.ranked_count)) {
      int const index = operation_.find(one.id);
      if (index == selected.index || one.reason == wrong_reason ||
          (operation_[index].needs_preparation && !can_prepare))
        continue;
      if ((has_limit || one.workspace_bytes <= selected.workspace_bytes) && candidates.size() < most_candidates)
        candidates.push_back(index);
    }
    return candidates;
  }

  /// The selector's choice, if the candidate cannot run this very call.
  Choice choice_for(int candidate, ShapeRace const& shape, Query const& query, Choice const& selected) const {
    auto const fitness = operation_.check(candidate, query);
    if (!fitness.support || shape.times_us.empty()) return selected;
    if (candidate != shape.leader)
      return {.index = candidate, .workspace_bytes = fitness.workspace_bytes, .reason = "the autotuner is trying it"};
    return {.index = candidate,
            .source = Source::measured,
            .score = -std::llround(shape.leader_us() * 1000),
            .workspace_bytes = fitness.workspace_bytes,
            .reason = "the fastest that the autotuner has timed"};
  }

  Table found() {
    collect();
    Table table;
    for (auto const& entry : explorer_.shapes()) {
      auto const& shape = entry.second;
      if (has_adopted_ || shape.times_us.size() < (shape.is_decided ? 1U : 2U)) continue;
      for (auto result : shape.results()) {
        result.status = RowStatus::unchecked;
        result.note = shape.is_decided ? "" : provisional_data;
        rows_for(shape.words).add(table, result);
      }
    }
    table.normalize();
    return table;
  }

  OperationInfo const& operation_;
  Device device_;
  AutotunerOptions options_;
  std::atomic<Memo const*> decided_;
  std::mutex mutex_;  ///< For all that follows.
  Table start_;
  std::unique_ptr<EngineFront> engine_;
  std::list<Memo> memos_;
  Explorer explorer_;
  EventPairs events_;
  bool is_frozen_ = false;
  bool has_adopted_ = false;
};

}  // namespace jarnevon::detail
