#pragma once

#include <chrono>
#include <functional>
#include <limits>
#include <utility>

namespace jarnevon::detail {

/// Every long loop asks it whether to stop, which also makes it the place to report progress.
class Deadline {
 public:
  explicit Deadline(double seconds = std::numeric_limits<double>::infinity()) : seconds_(seconds) {}

  void each_second(std::function<void()> report) { report_ = std::move(report); }

  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  }

  [[nodiscard]] double left() const {
    double const now = elapsed();
    if (report_ && now >= reported_at_ + 1) {
      reported_at_ = now;
      report_();
    }
    return seconds_ - now;
  }

  [[nodiscard]] bool passed() const { return left() <= 0; }

 private:
  double seconds_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
  std::function<void()> report_;
  mutable double reported_at_ = 0;
};

}  // namespace jarnevon::detail
