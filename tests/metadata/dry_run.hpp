#pragma once

#include <string>
#include <vector>

// This program is linked so that its calls to the GPU runtime reach dry_run.cpp: memory is the host's, and a launch
// only notes its kernel. So it sees which kernels a candidate really launches, with or without a GPU.
namespace test {

/// The mangled names of the kernels launched since the last call.
std::vector<std::string> take_launches();

/// Launches a kernel that has `faulty_lds_bytes` of LDS, and an array in scratch memory.
void launch_faulty_kernel();
inline constexpr int faulty_lds_bytes = 1236;

}  // namespace test
