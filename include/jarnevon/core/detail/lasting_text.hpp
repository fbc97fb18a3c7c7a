#pragma once

#include <mutex>
#include <set>
#include <string>

#include <jarnevon/core/detail/attributes.hpp>

namespace jarnevon::detail {

/// A copy that lasts until the process ends, as a decision's reason must. Each distinct text is kept once.
JARNEVON_LOCAL inline char const* lasting(std::string const& text) {
  static std::mutex mutex;
  static auto* const texts = new std::set<std::string>;
  std::lock_guard const lock{mutex};
  return texts->insert(text).first->c_str();
}

}  // namespace jarnevon::detail
