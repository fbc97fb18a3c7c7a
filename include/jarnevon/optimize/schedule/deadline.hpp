#pragma once

#include <chrono>

namespace jarnevon::detail::planning {

class Deadline {
 public:
  explicit Deadline(double seconds) : seconds_(seconds) {}

  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  }
  [[nodiscard]] double left() const { return seconds_ - elapsed(); }
  [[nodiscard]] bool passed() const { return left() <= 0; }

 private:
  double seconds_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace jarnevon::detail::planning
