#pragma once

#include <string_view>
#include <vector>

#include <jarnevon/tune/detail/trial.hpp>

/// The built-in operations with their inputs and references. Each is compiled once, for the program and the tests.
namespace jarnevon::builtin {

// Each NAME here has a folder beside this file, whose sources define `NAME_tunable`.
#define JARNEVON_EACH_OPERATION(with) with(reduce) with(spmv) with(fft) with(sort) with(gemm)

#define JARNEVON_DECLARE(name) Tunable name##_tunable();
JARNEVON_EACH_OPERATION(JARNEVON_DECLARE)
#undef JARNEVON_DECLARE

#define JARNEVON_LIST(name) name##_tunable(),
inline std::vector<Tunable> operations() { return {JARNEVON_EACH_OPERATION(JARNEVON_LIST)}; }
#undef JARNEVON_LIST

inline bool is_vendor_library(std::string_view candidate_id) {
  auto const strategy = detail::strategy_of(candidate_id);
  return strategy == "rocprim" || strategy == "cub" || strategy == "rocblas" || strategy == "cublas";
}

}  // namespace jarnevon::builtin
