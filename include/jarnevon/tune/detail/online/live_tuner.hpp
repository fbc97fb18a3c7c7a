#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/tune/autotuner_options.hpp>
#include <jarnevon/tune/detail/online/explorer.hpp>
#include <jarnevon/tune/detail/online/findings.hpp>
#include <jarnevon/tune/detail/online/notices.hpp>
#include <jarnevon/tune/detail/online/own_gpus.hpp>
#include <jarnevon/tune/detail/online/turn.hpp>

namespace jarnevon::detail {

/// What a call allows.
struct Occasion {
  bool can_observe = false;  ///< Not during a capture, nor while the application has an error to read.
  std::size_t copied_bytes = 0;
  bool reads_outputs = false;
};

/// An `Autotuner`'s state. The selector's memo answers the calls that are decided, and all others take a lock here.
class LiveTuner {
 public:
  LiveTuner(OperationInfo const& operation, Device const& device, AutotunerOptions options)
      : operation_(operation),
        device_(device),
        options_(std::move(options)),
        explorer_(operation.fields, options_.share),
        probes_(options_.check_bytes),
        notices_(operation.name) {
    std::error_code ignored;  // The program may change its folder.
    if (!options_.table.empty()) options_.table = std::filesystem::absolute(options_.table, ignored);
    start_from(options_.table.empty() ? Table{} : read_table(options_.table).table);
  }

  Device const& device() const { return device_; }
  JARNEVON_INLINE EngineFront const& engine() const { return *engine_.load(std::memory_order_acquire); }

  /// Each turn must be followed by `end`.
  Turn begin(LiveQuery& call, Occasion const& occasion) {
    std::lock_guard const lock{mutex_};
    if (!call.is_warm_up) start().engine().record(call.key);
    if (occasion.can_observe) collect();
    auto turn = look_up(call);
    if (turn.shape == nullptr || call.is_warm_up) return turn;

    auto& shape = *turn.shape;
    if (!shape.is_decided && !is_frozen_) shapes_.count_call(shape);
    if (shapes_.never_repeat()) notices_.shapes_never_repeat();
    // Another candidate could overwrite what was prepared for the leader.
    bool const may_explore = occasion.can_observe && !is_frozen_ && !operation_[shape.leader()].needs_preparation &&
                             !(shape.calls == 0 && shapes_.never_repeat()) && !shape.is_decided &&
                             own_gpus_.has_current();
    // The first call only times the leader, and does without the rivals.
    if (may_explore && shape.leader_us() > 0) start().list(shape, call);
    auto const step = explorer_.next(shape, may_explore);
    if (step.is_observed()) take_probe(turn, step, call, occasion);
    return turn;
  }

  /// Opens the shape to every candidate that the warm-up can launch.
  void begin_warm_up(Turn const& turn, LiveQuery const& call) {
    std::lock_guard const lock{mutex_};
    auto& shape = *turn.shape;
    shape.is_warmed_up = true;
    shape.is_blank = false;
    shape.forgive(shape.trusted());
    if (shape.is_open && !is_frozen_) start().list(shape, call);
    shape.is_decided = !shape.is_open || shape.is_unrepeatable();
    mark_prepared(shape, call);
  }

  /// Makes `turn` the warm-up's next step. Without a probe, the warm-up is over and the turn is the winner's.
  void continue_warm_up(Turn& turn, LiveQuery const& call, Occasion const& occasion) {
    std::lock_guard const lock{mutex_};
    collect();
    auto& shape = *turn.shape;
    for (turn.probe = nullptr; turn.probe == nullptr;) {
      turn.choice = serving(start(), turn, call);
      if (shape.is_blank) notices_.outputs_are_blank();
      if (is_frozen_ || shape.is_blank || shape[shape.trusted()].failures >= ShapeRace::most_failures ||
          !own_gpus_.has_current())
        return;
      auto const step = explorer_.next_at_any_cost(shape);
      if (!step) return;
      take_probe(turn, step, call, occasion);
      if (turn.probe == nullptr && !shape[step.candidate].is_out()) return;
    }
  }

  /// From now on `winner` is the one candidate that is prepared for the shape.
  void end_warm_up(Turn const& turn, LiveQuery& call, int winner) {
    std::lock_guard const lock{mutex_};
    if (std::exchange(call.can_prepare, false)) {
      bool const is_prepared = winner != no_candidate && operation_[winner].needs_preparation;
      int const before = std::exchange(call.prepared, is_prepared ? winner : no_candidate);
      prepared_[shape_key(call)] = call.prepared;
      if (before != no_candidate && before != call.prepared) renew_memo();
      mark_prepared(*turn.shape, call);
    }
    if (turn.shape->remembered != no_candidate && turn.shape->remembered != turn.shape->leader()) renew_memo();
  }

  void record_launch(Turn const& turn, int candidate, Status status, bool is_callers) {
    std::lock_guard const lock{mutex_};
    auto& shape = *turn.shape;
    if (!shape.has(candidate)) return;
    if (status) return shape.record_launch(candidate);
    shape.record_failure({candidate, is_callers ? RowStatus::left_out : row_status_of(status), status.message});
  }

  /// Before a failure is recorded: if the trusted candidate is refused, there must be another to trust.
  void list_rivals(Turn const& turn, LiveQuery const& call) {
    std::lock_guard const lock{mutex_};
    start().list(*turn.shape, call);
  }

  /// Who serves a call that another has failed.
  Choice trusted(Turn const& turn, LiveQuery const& call) {
    std::lock_guard const lock{mutex_};
    return choice_for(start(), turn.shape->trusted(), turn, call);
  }

  /// The same for a call that the memo has answered.
  Choice trusted(LiveQuery call) {
    std::lock_guard const lock{mutex_};
    auto const turn = look_up(call);
    return turn.shape == nullptr ? Choice{} : choice_for(start(), turn.shape->trusted(), turn, call);
  }

  /// `served` is the candidate whose result the caller got, if any.
  void end(Turn const& turn, LiveQuery const& call, bool is_recorded, int served) {
    std::lock_guard const lock{mutex_};
    auto& shape = *turn.shape;
    shape.forgive(served);
    if (turn.probe != nullptr && is_recorded) {
      turn.probe->is_recorded = true;
    } else if (turn.probe != nullptr) {
      Explorer::abandon(shape);
      probes_.put_back(*turn.probe);
    } else if (served == turn.choice.index && (shape.is_decided || is_frozen_) && shape.leader() == shape.serving()) {
      // The look-up is repeated, because another thread may have warmed the shape up or adopted results meanwhile.
      remember(shape, call);
    }
  }

  void note_unread_error(Status error) {
    std::lock_guard const lock{mutex_};
    notices_.error_is_unread(error);
  }

  void freeze() {
    std::lock_guard const lock{mutex_};
    is_frozen_ = true;
  }

  /// Freezes, and touches no event again, for the runtime may be gone.
  void let_go_of_runtime() {
    std::lock_guard const lock{mutex_};
    is_frozen_ = true;
    has_runtime_ = false;
  }

  Result<void> adopt(std::string_view text) {
    auto read = parse_table(text);
    if (!read.error.empty()) return Error{read.error};
    if (!read.malformed.empty())
      return Error{located("the results", read.malformed.front().line, read.malformed.front().cause)};
    std::lock_guard const lock{mutex_};
    collect();
    before_adopting_.add(shapes_);
    // What was wrong here stays out, even if this rank then chooses otherwise.
    add_wrong_rows(read.table, before_adopting_.rows());
    add_wrong_rows(read.table, start().table());
    shapes_ = {};
    is_frozen_ = has_adopted_ = true;
    start_from(std::move(read.table));
    return {};
  }

  /// The table that the tuner started from, with what it has found.
  std::string results() {
    std::unique_lock lock{mutex_};
    collect();
    Findings found{operation_, device_};
    found.add(shapes_);
    auto const& from = start();
    lock.unlock();
    Table table;
    table.add(from.table());
    add_measurements(table, found.rows());
    return format_table(std::move(table));
  }

  /// Calls go on while it writes.
  Result<void> save() {
    if (options_.table.empty()) return {};
    std::lock_guard const one_writer{save_mutex_};
    std::unique_lock lock{mutex_};
    collect();
    auto found = before_adopting_;
    found.add(shapes_);
    lock.unlock();
    return found.save(options_.table);
  }

  std::uint64_t trials() const { return trials_; }

 private:
  StartingPoint& start() { return starts_.back(); }

  /// Other threads may still read the old memo, so it stays.
  void start_from(Table table) {
    engine_.store(&starts_.emplace_back(operation_, device_, options_.selector, std::move(table)).engine(),
                  std::memory_order_release);
  }

  void renew_memo() {
    start().renew_engine();
    engine_.store(&start().engine(), std::memory_order_release);
    for (auto const& entry : shapes_) entry.second->remembered = no_candidate;
  }

  /// With each value rounded to its bucket.
  ShapeMap::Key shape_key(LiveQuery const& call) const {
    ShapeMap::Key key{call.key.begin(), call.key.end()};
    for (std::size_t i = 0; i + 1 < key.size(); ++i) key[i] = operation_.fields[i].keyed(key[i]);
    return key;
  }

  Turn look_up(LiveQuery& call) {
    if (!call.requirements.candidate.empty()) return {start().select(call)};
    auto key = shape_key(call);
    call.prepared = prepared_.contains(key) ? prepared_.at(key) : no_candidate;
    Turn turn{.choice = {}, .shape = shapes_.find(key)};
    bool const is_same_call = turn.shape != nullptr && std::ranges::equal(turn.shape->words(), call.workload());
    turn.selected = is_same_call ? turn.shape->selected : start().select(call);
    if (turn.selected.index == no_candidate || turn.selected.source == Source::pinned) {
      start().engine().remember(call.key, turn.selected);
      return {turn.selected};
    }
    if (turn.shape == nullptr) {
      turn.shape = start().start(call, turn.selected, !has_adopted_);
      // A shape that finds no room lasts for this call.
      if (!shapes_.add(std::move(key), turn.shape)) turn.shape->next_plan = UINT64_MAX;
    }
    turn.choice = serving(start(), turn, call);
    return turn;
  }

  void remember(LiveShape& shape, LiveQuery call) {
    auto const now = look_up(call);
    if (now.shape.get() != &shape && shape.is_open) return;
    start().engine().remember(call.key, now.choice);
    shape.remembered = shape.leader();
  }

  /// Makes the turn the step's, or abandons the step.
  void take_probe(Turn& turn, Step const& step, LiveQuery const& call, Occasion const& occasion) {
    auto& shape = *turn.shape;
    auto const choice = choice_for(start(), step.candidate, turn, call);
    auto const reference = step.is_check() ? choice_for(start(), step.reference, turn, call) : choice;
    bool const is_trial = step.candidate != shape.leader();
    // A launch that fails halfway may have changed what the next one reads.
    bool const is_risky = is_trial || step.is_warm_up || !shape[step.candidate].has_launched;
    bool const fits = occasion.copied_bytes <= options_.check_bytes;
    bool const copies =
        step.is_check() || (occasion.reads_outputs && is_risky && (fits || is_trial || step.is_warm_up));
    if (choice.index != no_candidate && reference.index != no_candidate)
      turn.probe = probes_.take(turn.shape, step, copies ? occasion.copied_bytes : 0);
    if (turn.probe != nullptr) {
      turn.choice = choice;
      turn.reference = reference;
      trials_ += is_trial && !step.is_warm_up && step.candidate != step.reference ? 1 : 0;
      return;
    }
    // A saved winner waits for its check.
    if (step.is_check() && !is_trial && fits && reference.index != no_candidate) turn.choice = reference;
    Explorer::abandon(shape);
    if (choice.index == no_candidate && is_trial) shape.drop(step.candidate);
    if (copies && !fits) {
      notices_.outputs_are_too_large(occasion.copied_bytes);
      shape.is_decided = true;
    }
  }

  void mark_prepared(ShapeRace& shape, LiveQuery const& call) {
    for (auto const& entrant : shape.entrants()) {
      if (operation_[entrant.candidate].needs_preparation)
        shape.set_prepared(entrant.candidate, start().may_launch(entrant.candidate, call));
    }
  }

  void collect() {
    if (!has_runtime_) return;
    probes_.collect([&](Probe const& probe) {
      explorer_.record(probe.shape, probe.step, probe.read());
      if (probe.step.is_check()) report_check(*probe.shape);
      if (probe.shape->is_blank && probe.shape->is_decided) notices_.outputs_are_blank();
    });
  }

  void report_check(ShapeRace const& shape) {
    for (auto const& entrant : shape.entrants()) {
      if (entrant.state == Entrant::State::wrong)
        notices_.outputs_differ(operation_[entrant.candidate].id, operation_[shape.trusted()].id);
    }
    if (shape.is_unrepeatable()) notices_.outputs_do_not_repeat();
  }

  OperationInfo const& operation_;
  Device device_;
  AutotunerOptions options_;
  std::atomic<EngineFront const*> engine_;
  std::atomic<std::uint64_t> trials_ = 0;
  std::mutex save_mutex_;
  std::mutex mutex_;  ///< For all that follows.
  std::list<StartingPoint> starts_;
  ShapeMap shapes_;
  std::map<ShapeMap::Key, int> prepared_;
  Findings before_adopting_{operation_, device_};
  Explorer explorer_;
  Probes probes_;
  Notices notices_;
  OwnGpus own_gpus_{device_};
  bool is_frozen_ = false;
  bool has_adopted_ = false;
  bool has_runtime_ = true;
};

}  // namespace jarnevon::detail
