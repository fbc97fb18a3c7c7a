#pragma once

#include <array>
#include <string>
#include <vector>

#include "wave.hpp"

namespace simulator {

/// The values that an arithmetic instruction works on. A scalar one uses only lane 0.
struct Values {
  std::array<Lanes<U64>, 3> sources;
  Lanes<U64> results;  ///< They start as the destination's old values, if the operation reads those.
  Lanes<bool> carries;
};

/// What an arithmetic instruction computes, apart from where its operands come from.
struct Operation {
  Type result;
  std::vector<Type> sources;
  bool reads_destination = false;
  bool uses_carry = false;
  bool tests_result = false;  ///< A scalar instruction that sets SCC if its result is not zero.
  void (*apply)(Values&, int lanes) = nullptr;
};

/// Null if there is none of that name.
Operation const* find_operation(std::string const& name);

}  // namespace simulator
