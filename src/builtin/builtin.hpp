#pragma once

#include <string_view>
#include <vector>

#include <jarnevon/tune/detail/trial.hpp>

/// The built-in operations with their inputs and references. Each is compiled once, for the program and the tests.
namespace jarnevon::builtin {

Tunable fft_tunable();
Tunable gemm_tunable();
Tunable reduce_tunable();
Tunable sort_tunable();
Tunable spmv_tunable();

inline std::vector<Tunable> operations() {
  return {
      reduce_tunable(), spmv_tunable(), fft_tunable(), sort_tunable(), gemm_tunable(),
  };
}

inline bool is_vendor_library(std::string_view candidate_id) {
  auto const strategy = detail::strategy_of(candidate_id);
  return strategy == "rocprim" || strategy == "cub" || strategy == "rocblas" || strategy == "cublas";
}

}  // namespace jarnevon::builtin
