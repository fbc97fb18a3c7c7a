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

namespace detail {

/// `bind(workload, fixture, operation, options)` gives a `DeviceTrial::Launch`.
template <class Op, class Bind>
Tunable make_tunable(Bind bind) {
  Tunable result{&operation_info<Op>,
                 {JARNEVON_GPU == 1, backend::device_count, backend::device, driver::use_device, driver::toolchain,
                  driver::identify}};
  result.prepare = [bind](Problem const& problem, Device const& device, TrialOptions const& options) {
    auto const& operation = options.widened != nullptr ? *options.widened : operation_info<Op>;
    return std::make_unique<DeviceTrial>(operation, problem, device, options, [&](Fixture& fixture) {
      return DeviceTrial::Launch{bind(decode<WorkloadOf<Op>>(problem.words), fixture, operation, options)};
    });
  };
  return result;
}

}  // namespace detail

/// Makes an operation tunable.
///
/// `prepare(workload, fixture)` puts inputs and expected outputs into the fixture, and returns a launcher: a callable
/// that takes `(decision, workspace, stream)`, and returns `Status`, `hipError_t` or nothing. `prepare` throws
/// `InputError` to decline a workload. A launcher declines a configuration with `declined` or `hipErrorNotSupported`.
template <class Op, class Prepare>
Tunable tunable(Prepare prepare) {
  return detail::make_tunable<Op>([prepare](auto const& workload, Fixture& fixture, auto const&, auto const&) {
    return [launch = prepare(workload, fixture), workload, device = fixture.device()](
               detail::Choice const& choice, Workspace workspace, backend::Stream stream) {
      Decision<Op> const decision{choice, workload, device, {}};
      return detail::status_of_launch([&] { return launch(decision, workspace, stream); });
    };
  });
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
