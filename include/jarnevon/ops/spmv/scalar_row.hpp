#pragma once

#include <string_view>

#include <jarnevon/ops/detail/call.hpp>
#include <jarnevon/ops/spmv/detail/row_cost.hpp>

namespace jarnevon::detail {

template <class T, class Index, int Size>
struct ScalarRowKernel {
  static constexpr int workgroup_size = Size;
  SpmvArguments<T, Index> arguments;

  JARNEVON_DEVICE void operator()(backend::Thread const& thread) const {
    for (auto row = thread.workgroup() * Size + thread.index(); row < arguments.matrix.rows;
         row += thread.workgroups() * Size) {
      store_row(arguments, row, row_share<1>(arguments, row, 0));
    }
  }
};

}  // namespace jarnevon::detail

namespace jarnevon::csr {

/// One thread for each row. It adds the entries in storage order, which is the canonical order.
struct ScalarRow {
  static constexpr std::string_view name = "scalar-row";
  int workgroup_size;

  constexpr Determinism determinism(CsrShape const& /*shape*/) const { return Determinism::any_table; }
  constexpr Score score(CsrShape const& shape, Device const& device) const {
    return predicted_ns(detail::RowTeam{workgroup_size, 1, 0}.estimate_ns(shape, device),
                        "a thread for each row suits rows of a few entries");
  }
  constexpr Details details(CsrShape const& shape, Device const& /*device*/) const {
    return {{"rows_per_workgroup", workgroup_size},
            {"workgroups", cost::ceil_div(shape.rows, workgroup_size)},
            {"lds_bytes", 0}};
  }

  template <class C, class T, class Index>
  static Status launch(detail::StrategyCall<CsrShape> const& call, SpmvArguments<T, Index> const& arguments) {
    constexpr int size = C::config.workgroup_size;
    return call.launch(detail::strided_grid(call.device, cost::ceil_div(call.workload.rows, size), size),
                       detail::ScalarRowKernel<T, Index, size>{arguments});
  }
};

}  // namespace jarnevon::csr

BOOST_HANA_ADAPT_STRUCT(jarnevon::csr::ScalarRow, workgroup_size);
