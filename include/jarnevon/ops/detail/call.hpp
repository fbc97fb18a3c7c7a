#pragma once

#include <bit>
#include <cstdint>

#include <jarnevon/backend/backend.hpp>
#include <jarnevon/core/dispatch.hpp>
#include <jarnevon/ops/workspace.hpp>

// What every entry point does between its arguments and a strategy's `launch`.
namespace jarnevon::detail {

/// What a workgroup may have on every GPU, without opting in to more.
inline constexpr int portable_lds_bytes = 48 << 10;

/// What a strategy's `launch` gets beside the operation's arguments.
template <class Workload>
struct StrategyCall {
  Workload const& workload;
  Device const& device;
  Workspace workspace;
  backend::Stream stream;

  template <class Kernel>
  Status launch(std::int64_t workgroups, Kernel const& kernel) const {
    return backend::launch(device, stream, workgroups, kernel);
  }
  template <class T>
  T* workspace_as() const {
    return reinterpret_cast<T*>(workspace.data());
  }
};

/// The largest power of two, up to 16, that divides the address.
template <class T>
int alignment_of(T const* pointer) {
  return 1 << std::countr_zero(reinterpret_cast<std::uintptr_t>(pointer) | 16U);
}

/// Checks that the decision serves the `actual` workload of the arguments, and that the workspace does. The decision
/// keeps its hints, but its candidate must support the arguments' own alignment and aliasing.
template <class Op, std::uint64_t Edition>
Status check_call(Decision<Op, Edition> const& decision, typename Op::Workload const& actual, Workspace workspace) {
  if (!decision) return {StatusCode::no_candidate, choice_of(decision).reason};
  auto const& fields = Catalog<Op>::fields;
  auto const decided = encode(decision.workload());
  auto words = encode(actual);
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (fields[i].is_hint && words[i] == absent_word) words[i] = decided[i];
    if (fields[i].in_key() && words[i] != decided[i]) {
      return {StatusCode::invalid_argument, "the arguments are not the workload that the decision was made for"};
    }
  }
  auto needed = decision.workspace_bytes();
  if (words != decided) {
    auto const fitness = Catalog<Op>::check(choice_of(decision).index, {words, decision.device()});
    if (!fitness.support) return {StatusCode::invalid_argument, fitness.support.refusal};
    needed = fitness.workspace_bytes;
  }
  if (needed == 0) return {};
  if (workspace.data() == nullptr || workspace.size() < needed) {
    return {StatusCode::workspace_too_small, "the workspace is smaller than decision.workspace_bytes()"};
  }
  if (alignment_of(workspace.data()) < 16) {
    return {StatusCode::invalid_argument, "the workspace is not aligned to 16 bytes"};
  }
  return {};
}

/// Checks the call, then runs the chosen `Strategy::launch<Candidate>(call, arguments)`.
template <class Op, std::uint64_t Edition, class Arguments>
Status run_decision(Decision<Op, Edition> const& decision, typename Op::Workload const& actual,
                    Arguments const& arguments, Workspace workspace, backend::Stream stream) {
  JARNEVON_TRY(check_call(decision, actual, workspace));
  StrategyCall<typename Op::Workload> const call{decision.workload(), decision.device(), workspace, stream};
  return dispatch(decision, [&]<class C>(C) { return C::Strategy::template launch<C>(call, arguments); });
}

/// Calls a vendor's `run(storage, bytes)` twice, as rocPRIM and CUB ask: first for the size, and then to run.
template <class Run>
Status with_vendor_storage(Workspace workspace, Run const& run) {
  std::size_t bytes = 0;
  JARNEVON_TRY(run(nullptr, bytes));
  if (bytes <= workspace.size()) return run(workspace.data(), bytes);
  return {StatusCode::workspace_too_small, "this release of the vendor's library needs more workspace than expected"};
}

}  // namespace jarnevon::detail
