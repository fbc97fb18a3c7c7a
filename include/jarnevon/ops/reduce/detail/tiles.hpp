#pragma once

#include <algorithm>
#include <cstdint>

#include <jarnevon/core/cost.hpp>
#include <jarnevon/core/score.hpp>
#include <jarnevon/ops/detail/workgroup_load.hpp>
#include <jarnevon/ops/detail/workgroup_reduce.hpp>
#include <jarnevon/ops/reduce/workload.hpp>

// The kernel and the cost model that all of our reduction strategies share.
namespace jarnevon::detail {

inline constexpr int vector_bytes = 16;

/// Each workgroup reduces every `workgroups()`th tile of the input to one value. A lone workgroup writes the result.
/// Values are combined as `T`.
template <class In, class T, class Out, class Combine, int Size, int Items, bool VectorLoads, bool Shuffles>
struct ReduceTilesKernel {
  static constexpr int workgroup_size = Size;
  static constexpr int tile = Size * Items;
  static constexpr int fits_vector = vector_bytes % sizeof(In) == 0 ? vector_bytes / static_cast<int>(sizeof(In)) : 1;
  static constexpr int per_load = !VectorLoads ? 1 : fits_vector < Items ? fits_vector : Items;
  using Load = Packet<In, per_load>;
  using Shared = WorkgroupReduce<T, Size, Shuffles>;

  struct {
    In const* input;
    std::int64_t n;
    Out* output;
    T initial;
    Combine combine;
  } arguments;

  JARNEVON_DEVICE T reduce_tile(backend::Thread const& thread, In const* first) const {
    Load loads[Items / per_load];
    load_strided<Size>(thread, reinterpret_cast<Load const*>(first), loads);
    auto value = static_cast<T>(loads[0].values[0]);
    JARNEVON_UNROLL
    for (int i = 1; i < Items; ++i)
      value = arguments.combine(value, static_cast<T>(loads[i / per_load].values[i % per_load]));
    return value;
  }

  /// The thread's share of the first `count` values, which must not be empty.
  JARNEVON_DEVICE T reduce_part(backend::Thread const& thread, In const* first, int count) const {
    In loaded[Items];
    load_strided<Size>(thread, first, count, loaded);
    auto value = static_cast<T>(loaded[0]);
    JARNEVON_UNROLL
    for (int i = 1; i < Items; ++i) {
      if (i * Size + thread.index() < count) value = arguments.combine(value, static_cast<T>(loaded[i]));
    }
    return value;
  }

  JARNEVON_DEVICE void operator()(backend::Thread const& thread, Shared& shared) const {
    auto const& combine = arguments.combine;
    std::int64_t const n = arguments.n;
    std::int64_t at = thread.workgroup() * tile;
    int const active = n - at < Size ? static_cast<int>(n - at) : Size;

    T value = arguments.initial;  // A placeholder, until `started`.
    bool started = false;
    for (; at + tile <= n; at += thread.workgroups() * tile) {
      T const next = reduce_tile(thread, arguments.input + at);
      value = started ? combine(value, next) : next;
      started = true;
    }
    if (at + thread.index() < n) {
      T const next = reduce_part(thread, arguments.input + at, static_cast<int>(n - at));
      value = started ? combine(value, next) : next;
    }

    value = shared(thread, value, combine, active);
    if (thread.index() != 0) return;
    if (thread.workgroups() == 1 && n > 0) value = combine(arguments.initial, value);
    arguments.output[thread.workgroup()] = static_cast<Out>(value);
  }
};

/// How a strategy cuts up the input.
struct Tiling {
  int workgroup_size;
  int items_per_thread;
  bool vector_loads;
  bool shuffles;
  std::int64_t max_workgroups;

  constexpr std::int64_t tiles(ReduceShape const& shape) const {
    return cost::ceil_div(shape.n, std::int64_t{workgroup_size} * items_per_thread);
  }
  constexpr std::int64_t workgroups(ReduceShape const& shape) const {
    return std::clamp<std::int64_t>(tiles(shape), 1, max_workgroups);
  }
  constexpr int lds_bytes(ReduceShape const& shape) const {
    int const threads = workgroups(shape) > 1 ? std::max(workgroup_size, 256) : workgroup_size;  // Of either pass.
    return partial_size(shape) * (shuffles ? threads / 32 : threads);
  }
  constexpr std::int64_t workspace_bytes(ReduceShape const& shape) const {
    return workgroups(shape) > 1 ? workgroups(shape) * partial_size(shape) : 0;
  }

  constexpr Support supports(ReduceShape const& shape) const {
    // The second pass has 256 threads, whatever the first has.
    if (element_size(shape) * (shuffles ? 8 : 256) > portable_lds_bytes) {
      return unsupported("the elements are too large for LDS");
    }
    if (!vector_loads) return supported;
    if (element_size(shape) == vector_bytes || vector_bytes % element_size(shape) != 0) {
      return unsupported("the elements do not pack into 16-byte loads");
    }
    return supported_if(shape.alignment >= vector_bytes, "vector loads need an input aligned to 16 bytes");
  }

  constexpr std::int64_t estimate_ns(ReduceShape const& shape, Device const& device) const {
    int const bytes_per_thread = items_per_thread * element_size(shape);
    int const loads = vector_loads ? std::max(bytes_per_thread / vector_bytes, 1) : items_per_thread;
    auto const grid = workgroups(shape);
    auto const tile_ns = cost::memory_latency_ns + std::int64_t{10} * loads;
    auto const finish_ns = workgroup_reduce_ns(workgroup_size, device.subgroup_size, shuffles);
    auto const chain_ns = cost::times(cost::ceil_div(tiles(shape), grid), tile_ns);
    auto const stream_ns = cost::transfer_ns(device, cost::times(shape.n, element_size(shape)));
    // Each partial result is written into a sector of its own, which memory must read and write back.
    auto const partials_ns = cost::transfer_ns(device, 2 * cost::bytes_moved(grid, element_size(shape)));
    auto const second_pass_ns = cost::launch_ns + partials_ns + cost::ceil_div(grid, 2048) * cost::memory_latency_ns +
                                workgroup_reduce_ns(256, device.subgroup_size, shuffles);
    // Narrow loads and small tiles spend a little more of the memory system on each byte.
    auto const overhead_ns =
        stream_ns * loads / bytes_per_thread / 8 + stream_ns * 64 / (std::int64_t{workgroup_size} * bytes_per_thread);
    return cost::launch_ns + std::max(chain_ns, stream_ns + overhead_ns) + finish_ns + (grid > 1 ? second_pass_ns : 0);
  }
};

/// One pass if one workgroup is enough; otherwise partial results in the workspace, and a second pass over those.
template <int Size, int Items, bool VectorLoads, bool Shuffles, class T, class Combine>
Status reduce_tiles(StrategyCall<ReduceShape> const& call, std::int64_t workgroups,
                    ReduceArguments<T, Combine> const& arguments) {
  using Partial = std::conditional_t<sums_in_float<T, Combine>, float, T>;
  using Alone = ReduceTilesKernel<T, Partial, T, Combine, Size, Items, VectorLoads, Shuffles>;
  using First = ReduceTilesKernel<T, Partial, Partial, Combine, Size, Items, VectorLoads, Shuffles>;
  using Second = ReduceTilesKernel<Partial, Partial, T, Combine, 256, 8, false, Shuffles>;
  if constexpr (sizeof(typename Second::Shared) > portable_lds_bytes) {
    return {StatusCode::invalid_argument, "the elements are too large for LDS"};
  } else {
    auto const initial = static_cast<Partial>(arguments.initial);
    if (workgroups == 1)
      return call.launch(1, Alone{{arguments.input, arguments.n, arguments.output, initial, arguments.combine}});
    auto* const partials = call.workspace_as<Partial>();
    JARNEVON_TRY(call.launch(workgroups, First{{arguments.input, arguments.n, partials, initial, arguments.combine}}));
    return call.launch(1, Second{{partials, workgroups, arguments.output, initial, arguments.combine}});
  }
}

}  // namespace jarnevon::detail
