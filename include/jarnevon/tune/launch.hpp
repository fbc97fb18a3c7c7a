#pragma once

#include <cstddef>
#include <cstdint>
#include <tuple>
#include <utility>

#include <jarnevon/core/lift.hpp>
#include <jarnevon/ops/workspace.hpp>
#include <jarnevon/tune/detail/launch_status.hpp>

// Launches a decision by its operation's own `launch`. Applications, the tuner and the Autotuner all come through here.
namespace jarnevon {

namespace detail {

template <class Workload>
struct CallOf {
  Workload workload;
  Device const& device;
  backend::Stream stream;
  Workspace workspace;  ///< At least what the configuration's `workspace_bytes` asks for.

  constexpr Workload const* operator->() const { return &workload; }
};

}  // namespace detail

/// What an operation's `launch` is told of a call. `call->field` is `call.workload.field`.
template <class Op>
using Call = detail::CallOf<typename Op::Workload>;

namespace detail {

/// Not a lambda, in which nvcc cannot expand two packs.
template <class Op, class C, class... Tags, class Arguments, std::size_t... Index>
auto call_launch(C const& candidate, std::tuple<Tags...> /*tags*/, Call<Op> const& call, Arguments const& arguments,
                 std::index_sequence<Index...> /*indices*/) {
  return Op::launch(candidate, Tags{}..., call, std::get<Index>(arguments)...);
}

/// For `watch_launch`, which stands outside the dispatch so that it is compiled once for all kernels.
template <class Op, class C, class Arguments>
Status launch_candidate(C const& candidate, Call<Op> const& call, Arguments const& arguments, int& error) {
  using Indices = std::make_index_sequence<std::tuple_size_v<Arguments>>;
  auto visit = [&](C const& /*candidate*/, auto... lifted) -> Status {
    auto const tags = std::make_tuple(lifted...);
    return run_launch([&] { return call_launch<Op>(candidate, tags, call, arguments, Indices{}); }, error);
  };
  using Walk = LiftWalk<C, typename Op::Workload>;
  if constexpr (requires { Op::lifted; }) {
    auto const walk = [&](auto... lifts) {
      return Walk::template run<Status>(candidate, call.workload, lifts..., visit);
    };
    return std::apply(walk, Op::lifted);
  } else {
    return Walk::template run<Status>(candidate, call.workload, visit);
  }
}

template <Declared Op, std::uint64_t Edition>
JARNEVON_INLINE Status launch_decision(Decision<Op, Edition> const& decision, backend::Stream stream,
                                       Workspace workspace, ArgumentsOf<Op> const& arguments) {
  if (workspace.size() < decision.workspace_bytes()) {
    return {StatusCode::workspace_too_small, "the workspace is smaller than the decision's workspace_bytes()"};
  }
  Call<Op> const call{decision.workload(), decision.device(), stream, workspace};
  return watch_launch([&](int& error) JARNEVON_INLINE_LAMBDA {
    return dispatch(decision,
                    [&](auto const& candidate) { return launch_candidate<Op>(candidate, call, arguments, error); });
  });
}

/// Calls `use(workspace)` with memory from the stream's pool, which gets it back in the stream's order.
template <class Use>
JARNEVON_INLINE Status with_workspace(std::size_t bytes, backend::Stream stream, Use const& use) {
  std::byte* memory = nullptr;
  if (bytes != 0) JARNEVON_TRY(driver::allocate_async(memory, bytes, stream));
  Status const used = use(Workspace{memory, bytes});
  Status const released = bytes != 0 ? driver::release_async(memory, stream) : Status{};
  return used ? released : used;
}

template <Declared Op, std::uint64_t Edition>
JARNEVON_INLINE Status launch_decision(Decision<Op, Edition> const& decision, backend::Stream stream,
                                       ArgumentsOf<Op> const& arguments) {
  return with_workspace(decision.workspace_bytes(), stream, [&](Workspace workspace) JARNEVON_INLINE_LAMBDA {
    return launch_decision(decision, stream, workspace, arguments);
  });
}

template <class Op, class... Arguments>
concept TakesArguments = Declared<Op> && std::is_convertible_v<std::tuple<Arguments const&...>, ArgumentsOf<Op>>;

}  // namespace detail

/// Calls the operation's `launch` for the chosen configuration, and returns the launch's error.
template <class Op, std::uint64_t Edition, class... Arguments>
  requires detail::TakesArguments<Op, Arguments...>
Status launch(Decision<Op, Edition> const& decision, backend::Stream stream, Workspace workspace,
              Arguments const&... arguments) {
  return detail::launch_decision(decision, stream, workspace, detail::ArgumentsOf<Op>{arguments...});
}

/// The same, with a workspace from the stream's pool if the configuration needs one.
template <class Op, std::uint64_t Edition, class... Arguments>
  requires detail::TakesArguments<Op, Arguments...>
Status launch(Decision<Op, Edition> const& decision, backend::Stream stream, Arguments const&... arguments) {
  return detail::launch_decision(decision, stream, detail::ArgumentsOf<Op>{arguments...});
}

}  // namespace jarnevon
