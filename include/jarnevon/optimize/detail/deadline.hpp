#pragma once

#include <chrono>
#include <limits>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon::detail {

class Deadline {
 public:
  explicit Deadline(double seconds = std::numeric_limits<double>::infinity()) : seconds_(seconds) {}

  [[nodiscard]] double elapsed() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count();
  }

  [[nodiscard]] double left() const { return seconds_ - elapsed(); }
  [[nodiscard]] bool passed() const { return left() <= 0; }

 private:
  double seconds_;
  std::chrono::steady_clock::time_point started_ = std::chrono::steady_clock::now();
};

}  // namespace jarnevon::detail
