#pragma once

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/profile/detail/file.hpp>
#include <jarnevon/runtime/detail/call_counts.hpp>
#include <jarnevon/runtime/detail/start_folder.hpp>
#include <jarnevon/runtime/detail/variables.hpp>
#include <jarnevon/runtime/log.hpp>

namespace jarnevon::detail {

/// Gathers the counts of a process into the profile that JARNEVON_RECORD names.
class JARNEVON_LOCAL Recorder {
 public:
  /// A relative `path` starts at `folder`.
  JARNEVON_COLD Recorder(std::string folder, std::string path, std::string const& sample)
      : folder_(std::move(folder)),
        path_(std::move(path)),
        period_(sample.empty() ? 1 : parse_number<std::uint32_t>(sample).value_or(0)) {
    if (period_ == 0) {
      log(concat("jarnevon: JARNEVON_SAMPLE must be a whole number above 0, not ", in_quotes(sample),
                 "; counting every call"));
    }
    period_ = std::max<std::uint32_t>(period_, 1);
  }

  bool is_on() const { return !path_.empty(); }
  std::uint32_t period() const { return period_; }

  void add_selector(CallCounts const& counts) {
    std::lock_guard const lock{mutex_};
    live_.push_back(&counts);
  }

  void remove_selector(CallCounts const& counts) {
    std::lock_guard const lock{mutex_};
    collect(counts);
    std::erase(live_, &counts);
  }

  enum class When : bool { always, if_new_calls };

  /// Counts calls that no selector has counted. `key` starts with the workload.
  void add(OperationInfo const& operation, Words key, std::uint64_t calls) {
    std::lock_guard const lock{mutex_};
    note(operation, key, calls);
  }

  /// Adds the calls since the last flush to the file.
  JARNEVON_COLD void flush(When when = When::always) {
    if (!is_on()) return;
    std::lock_guard const lock{mutex_};
    for (auto const* const counts : live_) collect(*counts);
    if (!std::exchange(has_news_, false) && lost_ == 0 && when == When::if_new_calls) return;
    profile_.flavour = period_ == 1 ? ProfileFlavour::counted : ProfileFlavour::sampled;
    auto const saved = accumulate_profile(path_from(folder_, expand_path(path_)), profile_);
    if (saved) profile_.shapes.clear();
    if (!saved) log("jarnevon: the profile was not saved: " + saved.error());
    if (auto const lost = std::exchange(lost_, 0); lost > 0) {
      log(concat("jarnevon: the profile lacks ", std::to_string(lost),
                 " calls of shapes that found no room in a selector's memo"));
    }
  }

  /// Around `fork`. The child forgets the calls so far, which are the parent's to report.
  void before_fork() { mutex_.lock(); }
  void after_fork(bool in_child) {
    if (in_child) {
      for (auto const* const counts : live_) collect(*counts);
      profile_.shapes.clear();
      lost_ = 0;
    }
    mutex_.unlock();
  }

 private:
  JARNEVON_COLD void collect(CallCounts const& counts) {
    lost_ += counts.take(0);
    counts.memo.for_each([&](std::uint32_t entry, Words key) {
      if (auto const calls = counts.take(entry); calls > 0) note(counts.operation, key, calls);
    });
  }

  JARNEVON_COLD void note(OperationInfo const& operation, Words key, std::uint64_t calls) {
    has_news_ = true;
    if (!add_usage(profile_, {std::string{operation.name}, format_workload(operation.fields, key)}, {calls, calls}))
      lost_ += calls;
  }

  std::string folder_;
  std::string path_;
  std::uint32_t period_;
  std::mutex mutex_;
  std::vector<CallCounts const*> live_;
  Profile profile_;
  std::uint64_t lost_ = 0;
  bool has_news_ = false;  ///< Calls have been noted since the last flush.
};

}  // namespace jarnevon::detail
