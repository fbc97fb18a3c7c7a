#pragma once

#include <string>

#include <jarnevon/runtime/options.hpp>

namespace jarnevon {

struct AutotunerOptions {
  /// The table that it starts from and saves to. It need not exist. Without one, nothing is kept.
  std::string table = {};

  /// The part of all kernel time that may be lost to trying slower candidates.
  double share = 0.05;

  /// For the selector whose choices it starts from.
  SelectorOptions selector = {};
};

}  // namespace jarnevon
