#pragma once

#include <chrono>
#include <limits>

namespace jarnevon::detail::portfolio {

class Deadline {
 public:
  explicit Deadline(double seconds = std::numeric_limits<double>::infinity()) : seconds_(seconds) {}

  double elapsed() const { return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count(); }
  double left() const { return seconds_ - elapsed(); }
  bool passed() const { return left() <= 0; }

 private:
  double seconds_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace jarnevon::detail::portfolio
