#pragma once

#include <cstdint>
#include <set>
#include <vector>

#include <jarnevon/tune/detail/failure_status.hpp>
#include <jarnevon/tune/detail/race.hpp>

// Which failures are a candidate's own. Only those are stored as failures.
namespace jarnevon::detail {

/// Judges the failures on one problem.
///
/// A wrong result is the candidate's at once. A refusal is, if another candidate works. A crash or a timeout is, if it
/// happens twice and another candidate works afterwards.
class Blame {
 public:
  enum class Verdict : std::uint8_t {
    store,   ///< It is the candidate's.
    retry,   ///< Try the candidate once more, in a fresh process if there can be one.
    hold,    ///< Try it no more. `succeeded` gives the failure back if it proves to be the candidate's.
    forget,  ///< It says nothing of the candidate, which a later run tries again.
  };

  Verdict failed(Measurement const& failure) {
    if (failure.status == RowStatus::wrong) return Verdict::store;
    if (!is_failure(failure.status) || is_missing_code(failure.note)) return Verdict::forget;
    if (is_breakdown(failure.status) && retried_.insert(failure.candidate).second) return Verdict::retry;
    bool const another_works = working_.size() > working_.count(failure.candidate);
    if (!is_breakdown(failure.status) && another_works) return Verdict::store;
    held_.push_back(failure);
    return Verdict::hold;
  }

  /// Notes a launch that worked. Returns the failures of other candidates that are to be stored now.
  std::vector<Measurement> succeeded(int candidate) {
    working_.insert(candidate);
    std::vector<Measurement> proven;
    std::erase_if(held_, [&](Measurement const& failure) {
      if (failure.candidate != candidate) proven.push_back(failure);
      return failure.candidate != candidate;
    });
    return proven;
  }

  /// The failures that still await another candidate's success. If none comes, they are not stored.
  std::vector<Measurement> const& held() const { return held_; }

 private:
  std::set<int> working_;
  std::set<int> retried_;
  std::vector<Measurement> held_;
};

}  // namespace jarnevon::detail
