#pragma once

#include <functional>
#include <string_view>

#include <jarnevon/ops/detail/call.hpp>
#include <jarnevon/ops/detail/workgroup_reduce.hpp>
#include <jarnevon/ops/spmv/detail/row_cost.hpp>

namespace jarnevon::detail {

template <class T, class Index, int Size>
struct WorkgroupRowKernel {
  static constexpr int workgroup_size = Size;
  using Shared = WorkgroupReduce<T, Size>;
  SpmvArguments<T, Index> arguments;

  JARNEVON_DEVICE void operator()(backend::Thread const& thread, Shared& reduce) const {
    for (auto row = thread.workgroup(); row < arguments.matrix.rows; row += thread.workgroups()) {
      if (row != thread.workgroup()) thread.barrier();
      T const sum = reduce(thread, row_share<Size>(arguments, row, thread.index()), std::plus<>{});
      if (thread.index() == 0) store_row(arguments, row, sum);
    }
  }
};

}  // namespace jarnevon::detail

namespace jarnevon::csr {

/// A whole workgroup for each row.
struct WorkgroupRow {
  static constexpr std::string_view name = "workgroup-row";
  int workgroup_size;

  constexpr Determinism determinism(CsrShape const& /*shape*/) const { return Determinism::run_to_run; }
  constexpr Score score(CsrShape const& shape, Device const& device) const {
    detail::RowTeam const team{workgroup_size, workgroup_size,
                               detail::workgroup_reduce_ns(workgroup_size, device.subgroup_size)};
    return predicted_ns(team.estimate_ns(shape, device), "the longest rows are long enough for a whole workgroup");
  }
  constexpr Details details(CsrShape const& shape, Device const& /*device*/) const {
    return {{"rows_per_workgroup", 1},
            {"workgroups", shape.rows},
            {"lds_bytes", workgroup_size / 32 * size_of(shape.type)}};
  }

  template <class C, class T, class Index>
  static Status launch(detail::StrategyCall<CsrShape> const& call, SpmvArguments<T, Index> const& arguments) {
    constexpr int size = C::config.workgroup_size;
    return call.launch(detail::strided_grid(call.device, call.workload.rows, size),
                       detail::WorkgroupRowKernel<T, Index, size>{arguments});
  }
};

}  // namespace jarnevon::csr

BOOST_HANA_ADAPT_STRUCT(jarnevon::csr::WorkgroupRow, workgroup_size);
