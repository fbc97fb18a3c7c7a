#pragma once

#include <vector>

#include <jarnevon/tune/detail/trial.hpp>

namespace bench {

jarnevon::Tunable fft_baseline();
jarnevon::Tunable spmv_baseline();

/// The vendor libraries that this build found and that are not candidates. Each has the name and the workload of the
/// operation that it is compared with, and one candidate.
inline std::vector<jarnevon::Tunable> baselines() {
  return {
#if defined(JARNEVON_FFT_BASELINE)
      fft_baseline(),
#endif
#if defined(JARNEVON_SPMV_BASELINE)
      spmv_baseline(),
#endif
  };
}

}  // namespace bench
