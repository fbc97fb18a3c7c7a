#pragma once

#include <cmath>
#include <cstddef>
#include <cstring>
#include <functional>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon {

/// What an output buffer must hold after a launch.
template <class T>
struct Expected {
  std::size_t count = 0;
  std::function<bool(std::size_t index, T const& actual)> accepts;
};

/// Equal values.
template <class T>
Expected<T> exactly(std::vector<T> reference) {
  auto const count = reference.size();
  return {count,
          [values = std::move(reference)](std::size_t index, T const& actual) { return actual == values[index]; }};
}

/// Within an absolute tolerance: one for all elements, or one for each. NaN and infinities must match.
template <class T>
Expected<T> within(std::vector<T> reference, std::vector<double> tolerances) {
  auto const count = reference.size();
  return {count, [values = std::move(reference), limits = std::move(tolerances)](std::size_t index, T const& actual) {
            auto const wanted = static_cast<double>(values[index]);
            auto const found = static_cast<double>(actual);
            if (std::isnan(wanted)) return std::isnan(found);
            if (std::isinf(wanted) || std::isinf(found)) return found == wanted;
            return std::abs(found - wanted) <= limits[limits.size() == 1 ? 0 : index];
          }};
}

}  // namespace jarnevon
