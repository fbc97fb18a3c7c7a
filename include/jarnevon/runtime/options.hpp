#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <jarnevon/table/borrow.hpp>
#include <jarnevon/table/loaded.hpp>

namespace jarnevon {

struct SelectorOptions {
  /// Loaded or embedded tables. Those of JARNEVON_TABLE come before them, and the first with a usable row decides.
  std::vector<LoadedTable> tables = {};

  /// Patterns as in JARNEVON_PIN and JARNEVON_BAN, which add to them.
  std::string pins = {};
  std::string bans = {};

  /// Whether rows of the same architecture with another number of compute units may serve, after the device's own.
  bool siblings = false;

  /// Distinct calls that are remembered, at most 2^20 - 1. Further ones are worked out each time, with the same answer.
  /// While recording it is eight times this, because only remembered calls can be counted.
  std::size_t memo_capacity = std::size_t{1} << 15;

  /// Lets other devices' rows and classes serve, nearest device first, where this one's have no answer.
  Borrow borrow = Borrow::none;
  /// A preset, or a device as a table names it, that lends before those. It may be of any vendor.
  std::string borrow_from = {};
};

}  // namespace jarnevon
