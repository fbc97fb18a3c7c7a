#pragma once

#include <map>
#include <string>
#include <string_view>

namespace test {

/// What the compiler recorded for one kernel on one target.
struct KernelUse {
  int lds_bytes = 0;
  int scratch_bytes = 0;  ///< For each thread: spills, and arrays that could not stay in registers.
  int registers = 0;
};

/// By mangled name.
using Kernels = std::map<std::string, KernelUse>;

/// The kernels in every GPU code object that `program` embeds without compression, by target ("gfx90a", "sm_90").
std::map<std::string, Kernels> read_code_objects(std::string_view program);

}  // namespace test
