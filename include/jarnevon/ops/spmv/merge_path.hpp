#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

#include <jarnevon/ops/detail/call.hpp>
#include <jarnevon/ops/spmv/detail/merge_path_kernels.hpp>
#include <jarnevon/ops/spmv/detail/row_cost.hpp>

namespace jarnevon::csr {

/// Every thread takes the same number of entries and rows together, so no row length can slow it down. Its set-up finds
/// where each workgroup starts.
struct MergePath {
  static constexpr std::string_view name = "merge-path";
  static constexpr bool needs_preparation = true;
  int workgroup_size;
  int items_per_thread;

  constexpr int tile_steps() const { return workgroup_size * items_per_thread; }
  constexpr std::int64_t tiles(CsrShape const& shape) const {
    return cost::ceil_div(shape.rows + shape.nnz, tile_steps());
  }
  constexpr int lds_bytes(Scalar type) const {
    return static_cast<int>(
        cost::round_up((tile_steps() + workgroup_size / 32) * (size_of(type) + 2) + 16, size_of(type)));
  }

  constexpr Support supports(CsrShape const& shape, Device const& /*device*/) const {
    return supported_if(tiles(shape) <= detail::max_grid(workgroup_size),
                        "the matrix has more tiles than a grid can hold");
  }
  constexpr Determinism determinism(CsrShape const& /*shape*/) const { return Determinism::run_to_run; }
  constexpr std::int64_t workspace_bytes(CsrShape const& shape, Device const& /*device*/) const {
    return (tiles(shape) + 1) * (8 + size_of(shape.type));
  }
  constexpr Score score(CsrShape const& shape, Device const& device) const {
    // A workgroup waits for its first row, its entries and x, and then works in LDS.
    auto const tile_ns = 3 * cost::memory_latency_ns + 400 + std::int64_t{40} * items_per_thread;
    cost::Resources const resources{workgroup_size, 24 + 4 * items_per_thread, lds_bytes(shape.type)};
    // It has no loads in flight meanwhile, so memory is not quite kept busy.
    auto const bytes = detail::streamed_bytes(shape) + detail::streamed_bytes(shape) / 16;
    auto const walk_ns = cost::estimate_ns(device, {resources, tiles(shape), bytes, tile_ns});
    auto const carry_batches = detail::longest_row(shape) / (tile_steps() * 32 * detail::entries_in_flight);
    auto const carries_ns = tiles(shape) > 1 ? cost::launch_ns + (3 + carry_batches) * cost::memory_latency_ns : 0;
    // The first half of a binary search stays in the caches.
    auto const search_steps = static_cast<std::int64_t>(std::bit_width(static_cast<std::uint64_t>(shape.rows))) / 2;
    auto const set_up_ns = cost::launch_ns + search_steps * cost::memory_latency_ns;
    return predicted_ns(walk_ns + carries_ns + detail::per_product(shape, set_up_ns),
                        "equal shares of the entries keep long rows from holding up the device");
  }
  constexpr Details details(CsrShape const& shape, Device const& /*device*/) const {
    return {{"workgroups", tiles(shape)}, {"lds_bytes", lds_bytes(shape.type)}};
  }

  template <class C, class T, class Index>
  static Status set_up(detail::StrategyCall<CsrShape> const& call, CsrView<T, Index> const& matrix) {
    using Kernel = detail::CutPathKernel<T, Index>;
    auto const path = C::config.template path_in<T>(call);
    return call.launch(path.count / Kernel::workgroup_size + 1, Kernel{matrix, path, C::config.tile_steps()});
  }

  template <class C, class T, class Index>
  static Status launch(detail::StrategyCall<CsrShape> const& call, SpmvArguments<T, Index> const& arguments) {
    using Walk = detail::WalkPathKernel<T, Index, C::config.workgroup_size, C::config.items_per_thread>;
    using Carries = detail::AddCarriesKernel<T, Index>;
    static_assert(sizeof(typename Walk::Shared) == C::config.lds_bytes(scalar_of<T>));
    if (!arguments.prepared) JARNEVON_TRY(set_up<C>(call, arguments.matrix));
    auto const path = C::config.template path_in<T>(call);
    JARNEVON_TRY(call.launch(path.count, Walk{arguments, path}));
    if (path.count <= 1) return {};
    return call.launch(cost::ceil_div(path.count, Carries::workgroup_size / Carries::lanes),
                       Carries{arguments, path, Walk::tile_steps});
  }

  template <class T>
  detail::PathTiles<T> path_in(detail::StrategyCall<CsrShape> const& call) const {
    auto const count = tiles(call.workload);
    auto* const first_rows = call.workspace_as<std::int64_t>();
    return {count, first_rows, reinterpret_cast<T*>(first_rows + count + 1)};
  }
};

}  // namespace jarnevon::csr

BOOST_HANA_ADAPT_STRUCT(jarnevon::csr::MergePath, workgroup_size, items_per_thread);
