#pragma once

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
      reduce_tunable(),
      spmv_tunable(),
      fft_tunable(),
      sort_tunable(),
      gemm_tunable(),
  };
}

}  // namespace jarnevon::builtin
