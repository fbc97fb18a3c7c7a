#pragma once

#include <algorithm>
#include <cstdint>
#include <string>

#include <jarnevon/tune/detail/campaign.hpp>

#include "context.hpp"

namespace jarnevon::cli {

/// What `tune` prints: each winner as it is found, and the totals.
class TuneReport {
 public:
  explicit TuneReport(Context const& context) : context_(context) {}

  void tuned(std::string const& name, std::uint64_t calls, detail::OperationInfo const& operation,
             detail::TunedProblem const& problem) {
    using namespace detail;
    auto const& results = problem.measurements;
    if (results.empty()) {
      ++skipped_;
      return;
    }
    for (auto const& result : results) {
      if (result.status != RowStatus::ok) {
        context_.notice(concat(operation[result.candidate].id, ": ", spelled(result.status), ": ", result.fault));
      }
    }
    auto const& winner = results.front();
    if (winner.status != RowStatus::ok) return not_tuned(name, "every candidate failed");
    ++tuned_;
    auto const& heuristic = *std::find_if(results.begin(), results.end(), [&](Measurement const& result) {
      return result.candidate == problem.heuristic;
    });
    auto const rate = [&](double amount, char const* unit) {
      return amount > 0 ? concat(", ", format_fixed(amount / winner.time_us / 1000, 2), unit) : "";
    };
    auto line = concat(name, "\n  ", operation[winner.candidate].id, ": ", format_fixed(winner.time_us, 2), " us",
                       rate(problem.work.bytes, " GB/s"), rate(problem.work.flops, " GFLOP/s"));
    if (heuristic.status == RowStatus::ok) {
      line += concat(", ", format_fixed(heuristic.time_us / winner.time_us, 2), "x gain over the heuristic's choice");
      heuristic_us_ += static_cast<double>(calls) * heuristic.time_us;
      tuned_us_ += static_cast<double>(calls) * winner.time_us;
    } else {
      line += ", where the heuristic's choice failed";
    }
    context_.out << line + "\n" << std::flush;
  }

  void not_tuned(std::string const& name, std::string const& cause) {
    ++failed_;
    context_.notice(detail::concat("cannot tune ", name, ": ", cause));
  }

  void left_for_later() { ++left_; }

  /// Returns the exit status.
  int finish() const {
    auto line = "tuned " + std::to_string(tuned_);
    if (skipped_ > 0) line += ", skipped " + std::to_string(skipped_) + " with valid rows (--force measures again)";
    if (failed_ > 0) line += ", could not tune " + std::to_string(failed_);
    if (left_ > 0) line += ", left " + std::to_string(left_) + " when the budget ran out";
    if (tuned_us_ > 0) {
      line +=
          "; gain over the heuristic, weighted by calls: " + detail::format_fixed(heuristic_us_ / tuned_us_, 2) + "x";
    }
    context_.out << line + "\n";
    return failed_ > 0 ? 1 : 0;
  }

 private:
  Context const& context_;
  int tuned_ = 0;
  int skipped_ = 0;
  int failed_ = 0;
  int left_ = 0;
  double heuristic_us_ = 0;
  double tuned_us_ = 0;
};

}  // namespace jarnevon::cli
