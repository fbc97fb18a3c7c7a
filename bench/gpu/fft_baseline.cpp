#include <memory>

#include "baselines.hpp"
#include "program/fft/problem.hpp"
#include "vendor_fft.hpp"

namespace bench {

struct FftBaseline {
  static constexpr std::string_view name = "fft";
  using Workload = jv::FftShape;
  static constexpr auto candidates = jv::only(Library{});
};

template <class T>
jv::Launcher<FftBaseline> prepare_fft(jv::FftShape const& shape, jv::Fixture& fixture) {
  jv::builtin::FftProblem<T> const problem{shape, fixture};
  return
      [problem, plan = std::make_shared<VendorFft<T>>(shape)](auto const&, jv::Workspace, jv::backend::Stream stream) {
        plan->run(problem.arguments(), stream);
        return jv::Status{};
      };
}

jv::Tunable fft_baseline() {
  return jv::tunable<FftBaseline>([](jv::FftShape const& shape, jv::Fixture& fixture) {
    return shape.type == jv::Scalar::f32 ? prepare_fft<float>(shape, fixture) : prepare_fft<double>(shape, fixture);
  });
}

}  // namespace bench
