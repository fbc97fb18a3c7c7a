#pragma once

#include <functional>
#include <memory>
#include <string>
#include <tuple>
#include <type_traits>
#include <utility>

#include <jarnevon/core/decision.hpp>
#include <jarnevon/tune/detail/device_trial.hpp>
#include <jarnevon/tune/detail/loaded_kernels.hpp>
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
  result.is_declared = Declared<Op>;
  result.prepare = [bind](Problem const& problem, Device const& device, TrialOptions const& options) {
    auto const& operation = options.widened != nullptr ? *options.widened : operation_info<Op>;
    return std::make_unique<DeviceTrial>(operation, problem, device, options, [&](Fixture& fixture) {
      return DeviceTrial::Launch{bind(decode<WorkloadOf<Op>>(problem.words), fixture, operation, options)};
    });
  };
  return result;
}

template <class T>
T* argument_now(FixtureBuffer<T> const& buffer) {
  return buffer.data();
}
auto argument_now(auto const& value) { return value; }

/// Tunes by the operation's own `launch`. `prepare(workload, fixture)` gives a function of the workspace and the stream
/// that makes its arguments.
template <class Op, class Prepare>
Tunable tunable_by_launch(Prepare prepare) {
  auto result = make_tunable<Op>(
      [prepare](auto const& workload, Fixture& fixture, OperationInfo const& operation, TrialOptions const& options) {
        return [arguments_for = prepare(workload, fixture), workload, device = fixture.device(),
                kernels = std::make_shared<LoadedKernels<Op>>(operation, options.kernel_folder)](
                   Choice const& choice, Workspace workspace, backend::Stream stream) {
          return kernels->launch(choice, {workload, device, stream, workspace}, arguments_for(workspace, stream));
        };
      });
  if constexpr (Searchable<Op>) result.recipe.type_name = cpp_name<Op>();
#ifdef JARNEVON_COMPILE_COMMAND
  result.recipe.command_file = JARNEVON_COMPILE_COMMAND;
#endif
  return result;
}

template <class Op, class Prepare>
concept GivesArguments =
    requires { std::tuple_size<std::invoke_result_t<Prepare const&, WorkloadOf<Op> const&, Fixture&>>::value; };

}  // namespace detail

/// Makes an operation tunable with a fixture of your own. `prepare(workload, fixture)` puts inputs and expected outputs
/// into the fixture, or throws `InputError` to decline the workload.
///
/// It returns a tuple of the arguments of the operation's `launch`, with a `FixtureBuffer` for each pointer. For an
/// operation without a `launch` it returns a launcher: a callable that takes `(decision, workspace, stream)`.
///
/// Either returns `Status`, `hipError_t` or nothing, and declines a configuration with `declined` or
/// `hipErrorNotSupported`.
template <class Op, class Prepare>
Tunable tunable(Prepare prepare) {
  if constexpr (detail::GivesArguments<Op, Prepare>) {
    return detail::tunable_by_launch<Op>([prepare](auto const& workload, Fixture& fixture) {
      return [arguments = prepare(workload, fixture)](Workspace, backend::Stream) {
        return std::apply([](auto const&... one) { return detail::ArgumentsOf<Op>{detail::argument_now(one)...}; },
                          arguments);
      };
    });
  } else {
    return detail::make_tunable<Op>([prepare](auto const& workload, Fixture& fixture, auto const&, auto const&) {
      return [launch = prepare(workload, fixture), workload, device = fixture.device()](
                 detail::Choice const& choice, Workspace workspace, backend::Stream stream) {
        Decision<Op> const decision{choice, workload, device, {}};
        return detail::status_of_launch([&] { return launch(decision, workspace, stream); });
      };
    });
  }
}

/// Makes an operation tunable by its `buffers` and `launch` alone.
template <detail::Declared Op>
Tunable tunable() {
  return tunable<Op>([](typename Op::Workload const& workload, Fixture& fixture) {
    auto const make = [&]<class One>(One const& one) {
      if constexpr (detail::is_buffer<One>) {
        return fixture.declared(one);
      } else {
        return one;
      }
    };
    return std::apply([&](auto const&... one) { return std::tuple<decltype(make(one))...>{make(one)...}; },
                      Op::buffers(workload));
  });
}

/// With a fixture, for an operation whose problems may come from a file (`--matrix`). `describe(workload, path)`
/// returns the workload with the fields that the file determines, and `prepare` finds the path in `Fixture::file()`.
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
