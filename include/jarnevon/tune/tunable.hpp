#pragma once

#include <functional>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>

#include <jarnevon/core/decision.hpp>
#include <jarnevon/tune/detail/device_trial.hpp>
#include <jarnevon/tune/random.hpp>

namespace jarnevon {

/// Launches a decision on a fixture's buffers. Name it as a return type where several lambdas must share one.
template <class Op>
using Launcher = std::function<Status(Decision<Op> const&, Workspace, backend::Stream)>;

/// Makes an operation tunable.
///
/// `prepare(workload, fixture)` puts inputs and expected outputs into the fixture, and returns a launcher: a callable
/// that takes `(decision, workspace, stream)`, and returns `Status` or nothing. It throws `InputError` to decline.
template <class Op, class Prepare>
Tunable tunable(Prepare prepare) {
  using Workload = detail::WorkloadOf<Op>;
  Tunable result{&detail::operation_info<Op>,
                 {JARNEVON_GPU == 1, backend::device_count, backend::device, detail::driver::use_device,
                  detail::driver::toolchain, detail::driver::identify}};
  result.prepare = [prepare](detail::Problem const& problem, Device const& device,
                             detail::TrialOptions const& options) {
    auto const workload = detail::decode<Workload>(problem.words);
    auto const prepare_launch = [&](Fixture& fixture) -> detail::DeviceTrial::Launch {
      return [launch = prepare(workload, fixture), workload, device](detail::Choice const& choice, Workspace workspace,
                                                                     backend::Stream stream) {
        Decision<Op> const decision{choice, workload, device, {}};
        if constexpr (std::is_void_v<decltype(launch(decision, workspace, stream))>) {
          launch(decision, workspace, stream);
          return detail::driver::last_launch_status();
        } else {
          return launch(decision, workspace, stream);
        }
      };
    };
    return std::make_unique<detail::DeviceTrial>(detail::operation_info<Op>, problem, device, options, prepare_launch);
  };
  return result;
}

/// The same, for an operation whose problems may come from a file (`--matrix`). `describe(workload, path)` returns the
/// workload with the fields that the file determines, and `prepare` finds the path in `Fixture::file()`.
template <class Op, class Prepare, class Describe>
Tunable tunable(Prepare prepare, Describe describe) {
  auto result = tunable<Op>(std::move(prepare));
  result.describe_file = [describe](detail::Problem& problem) {
    auto const words = detail::encode(describe(detail::decode<detail::WorkloadOf<Op>>(problem.words), problem.file));
    problem.words.assign(words.begin(), words.end());
  };
  return result;
}

}  // namespace jarnevon
