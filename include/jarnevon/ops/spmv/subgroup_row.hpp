#pragma once

#include <string_view>

#include <jarnevon/ops/detail/call.hpp>
#include <jarnevon/ops/detail/workgroup_reduce.hpp>
#include <jarnevon/ops/spmv/detail/row_cost.hpp>

namespace jarnevon::detail {

template <class T, class Index, int Size, int Lanes>
struct SubgroupRowKernel {
  static constexpr int workgroup_size = Size;
  static constexpr int rows_per_workgroup = Size / Lanes;
  SpmvArguments<T, Index> arguments;

  JARNEVON_DEVICE void operator()(backend::Thread const& thread) const {
    int const member = thread.index() % Lanes;
    // The loop is the same for the whole workgroup, because lanes without a row must still take part in the shuffles.
    for (auto first = thread.workgroup() * rows_per_workgroup; first < arguments.matrix.rows;
         first += thread.workgroups() * rows_per_workgroup) {
      auto const row = first + thread.index() / Lanes;
      bool const has_row = row < arguments.matrix.rows;
      T const sum = sum_lanes<Lanes>(thread, has_row ? row_share<Lanes>(arguments, row, member) : T{0});
      if (has_row && member == 0) store_row(arguments, row, sum);
    }
  }
};

}  // namespace jarnevon::detail

namespace jarnevon::csr {

/// A few neighbouring lanes share each row, and add up their shares with shuffles.
struct SubgroupRow {
  static constexpr std::string_view name = "subgroup-row";
  int workgroup_size;
  int lanes;

  constexpr Support supports(CsrShape const& /*shape*/, Device const& device) const {
    return supported_if(lanes <= device.subgroup_size, "it needs more lanes than a subgroup has");
  }
  constexpr Determinism determinism(CsrShape const& /*shape*/) const { return Determinism::run_to_run; }
  constexpr Score score(CsrShape const& shape, Device const& device) const {
    return predicted_ns(detail::RowTeam{workgroup_size, lanes, detail::sum_lanes_ns(lanes)}.estimate_ns(shape, device),
                        "lanes that share a row read it together, and need no barrier");
  }
  constexpr Details details(CsrShape const& shape, Device const& /*device*/) const {
    return {{"rows_per_workgroup", workgroup_size / lanes},
            {"workgroups", cost::ceil_div(shape.rows, workgroup_size / lanes)},
            {"lds_bytes", 0}};
  }

  template <class C, class T, class Index>
  static Status launch(detail::StrategyCall<CsrShape> const& call, SpmvArguments<T, Index> const& arguments) {
    using Kernel = detail::SubgroupRowKernel<T, Index, C::config.workgroup_size, C::config.lanes>;
    auto const tasks = cost::ceil_div(call.workload.rows, Kernel::rows_per_workgroup);
    return call.launch(detail::strided_grid(call.device, tasks, Kernel::workgroup_size), Kernel{arguments});
  }
};

}  // namespace jarnevon::csr

BOOST_HANA_ADAPT_STRUCT(jarnevon::csr::SubgroupRow, workgroup_size, lanes);
