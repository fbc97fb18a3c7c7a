#pragma once

#include <algorithm>
#include <functional>
#include <string_view>

#include <jarnevon/ops/detail/call.hpp>
#include <jarnevon/ops/detail/workgroup_reduce.hpp>
#include <jarnevon/ops/spmv/detail/row_cost.hpp>

namespace jarnevon::detail {

/// Each workgroup adds up one of a row's `parts` equal stretches.
template <class T, class Index>
struct RowPartsKernel {
  static constexpr int workgroup_size = 256;
  using Shared = WorkgroupReduce<T, workgroup_size>;
  SpmvArguments<T, Index> arguments;
  int parts;
  T* partials;

  JARNEVON_DEVICE void operator()(backend::Thread const& thread, Shared& reduce) const {
    for (auto task = thread.workgroup(); task < arguments.matrix.rows * parts; task += thread.workgroups()) {
      if (task != thread.workgroup()) thread.barrier();
      std::int64_t const row = task / parts;
      std::int64_t const row_begin = arguments.matrix.row_offsets[row];
      std::int64_t const row_end = arguments.matrix.row_offsets[row + 1];
      std::int64_t const stretch = (row_end - row_begin + parts - 1) / parts;
      std::int64_t const begin = row_begin + (task - row * parts) * stretch;
      std::int64_t const end = begin + stretch < row_end ? begin + stretch : row_end;
      T const sum = reduce(thread, partial_dot<workgroup_size>(arguments, begin + thread.index(), end), std::plus<>{});
      if (thread.index() == 0) partials[task] = sum;
    }
  }
};

/// 32 lanes add up the parts of each row.
template <class T, class Index>
struct CombinePartsKernel {
  static constexpr int workgroup_size = 64;
  static constexpr int lanes = 32;
  SpmvArguments<T, Index> arguments;
  int parts;
  T const* partials;

  JARNEVON_DEVICE void operator()(backend::Thread const& thread) const {
    constexpr int rows_together = workgroup_size / lanes;
    for (auto first = thread.workgroup() * rows_together; first < arguments.matrix.rows;
         first += thread.workgroups() * rows_together) {
      auto const row = first + thread.index() / lanes;
      bool const has_row = row < arguments.matrix.rows;
      T sum = strided_sum<lanes>(partials, row * parts + thread.index() % lanes, has_row ? (row + 1) * parts : 0);
      sum = sum_lanes<lanes>(thread, sum);
      if (has_row && thread.index() % lanes == 0) store_row(arguments, row, sum);
    }
  }
};

}  // namespace jarnevon::detail

namespace jarnevon::csr {

/// Several workgroups for each row, then a reduction of their partial sums.
struct LongRow {
  static constexpr std::string_view name = "long-row";
  int parts;

  constexpr Support supports(CsrShape const& shape, Device const& /*device*/) const {
    // This keeps the workspace and the grid in proportion to the matrix.
    return supported_if(cost::times(shape.rows, parts) <= std::max<std::int64_t>(shape.nnz / 32, 2048),
                        "the rows are too many and too short to split");
  }
  constexpr Determinism determinism(CsrShape const& /*shape*/) const { return Determinism::run_to_run; }
  constexpr std::int64_t workspace_bytes(CsrShape const& shape, Device const& /*device*/) const {
    return shape.rows * parts * size_of(shape.type);
  }
  constexpr Score score(CsrShape const& shape, Device const& device) const {
    detail::RowTeam const team{256, std::int64_t{256} * parts, detail::workgroup_reduce_ns(256, device.subgroup_size)};
    auto const combine_ns =
        cost::launch_ns + cost::memory_latency_ns + cost::transfer_ns(device, 2 * workspace_bytes(shape, device));
    return predicted_ns(team.estimate_ns(shape, device) + combine_ns,
                        "only splitting such long rows can fill the device");
  }
  constexpr Details details(CsrShape const& shape, Device const& /*device*/) const {
    return {{"workgroup_size", 256}, {"lds_bytes", std::int64_t{8} * size_of(shape.type)}};
  }

  template <class C, class T, class Index>
  static Status launch(detail::StrategyCall<CsrShape> const& call, SpmvArguments<T, Index> const& arguments) {
    constexpr int split = C::config.parts;
    auto const rows = call.workload.rows;
    T* const partials = call.workspace_as<T>();
    JARNEVON_TRY(call.launch(detail::strided_grid(call.device, rows * split, 256),
                             detail::RowPartsKernel<T, Index>{arguments, split, partials}));
    return call.launch(detail::strided_grid(call.device, cost::ceil_div(rows, 2), 64),
                       detail::CombinePartsKernel<T, Index>{arguments, split, partials});
  }
};

}  // namespace jarnevon::csr

BOOST_HANA_ADAPT_STRUCT(jarnevon::csr::LongRow, parts);
