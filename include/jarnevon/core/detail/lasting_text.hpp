#pragma once

#include <forward_list>
#include <mutex>
#include <string>

#include <jarnevon/core/detail/attributes.hpp>

namespace jarnevon::detail {

/// A copy that lasts until the process ends, as a decision's reason must. Each distinct text is kept once.
JARNEVON_LOCAL JARNEVON_COLD inline char const* lasting(std::string const& text) {
  static std::mutex mutex;
  static auto* const texts = new std::forward_list<std::string>;  // There are few.
  std::lock_guard const lock{mutex};
  for (auto const& known : *texts) {
    if (known == text) return known.c_str();
  }
  return texts->emplace_front(text).c_str();
}

}  // namespace jarnevon::detail
