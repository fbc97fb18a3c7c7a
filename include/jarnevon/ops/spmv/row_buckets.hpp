#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include <jarnevon/ops/detail/call.hpp>
#include <jarnevon/ops/spmv/detail/row_bucket_kernels.hpp>
#include <jarnevon/ops/spmv/detail/row_cost.hpp>

namespace jarnevon::csr {

/// Its set-up sorts the rows by length into queues. Each row then gets a thread, `lanes` lanes, a workgroup or several.
struct RowBuckets {
  static constexpr std::string_view name = "row-buckets";
  static constexpr bool needs_preparation = true;
  int lanes;

  static constexpr int workgroup_size = 256;
  static constexpr std::size_t sizes_bytes = detail::bucket_count * std::size_t{8};

  /// Splitting costs a second launch, so it is left out if a hint rules out long rows. Any that there are after all
  /// then get one workgroup each.
  static constexpr bool splits_rows(CsrShape const& shape) {
    return std::min(shape.nnz, shape.max_row.value_or(shape.nnz)) > detail::long_row_part;
  }
  constexpr detail::BucketLimits limits(CsrShape const& shape) const {
    return {lanes / 2, std::int64_t{16} * lanes, splits_rows(shape) ? detail::long_row_part : cost::saturated};
  }

  /// The most places that each queue can need, whatever the rows' lengths.
  constexpr std::array<std::int64_t, detail::bucket_count> places(CsrShape const& shape) const {
    auto const longer_than = [&](std::int64_t length) { return std::min(shape.rows, shape.nnz / (length + 1)); };
    return {shape.rows, longer_than(limits(shape).scalar), longer_than(limits(shape).subgroup),
            splits_rows(shape) ? shape.nnz / detail::long_row_part + longer_than(detail::long_row_part) : 0};
  }

  constexpr Support supports(CsrShape const& shape, Device const& device) const {
    if (lanes > device.subgroup_size) return unsupported("it needs more lanes than a subgroup has");
    if (shape.rows > (std::int64_t{1} << 31) - 1 && shape.index == Scalar::i32) {
      return unsupported("the index type cannot number the rows");
    }
    return supported_if(std::max(shape.rows, shape.nnz / 128) <= detail::max_grid(workgroup_size) * workgroup_size,
                        "the matrix has more rows than a grid can hold");
  }
  constexpr Determinism determinism(CsrShape const& /*shape*/) const { return Determinism::run_to_run; }
  constexpr std::int64_t workspace_bytes(CsrShape const& shape, Device const& /*device*/) const {
    auto const most = places(shape);
    return static_cast<std::int64_t>(sizes_bytes) + most[detail::long_bucket] * 8 +
           (most[0] + most[1] + most[2] + 2 * most[detail::long_bucket]) * size_of(shape.index);
  }

  constexpr Score score(CsrShape const& shape, Device const& device) const {
    auto const limit = limits(shape);
    detail::RowTeam const group{workgroup_size, workgroup_size,
                                detail::workgroup_reduce_ns(workgroup_size, device.subgroup_size)};
    detail::RowTeam const team{workgroup_size, lanes, detail::sum_lanes_ns(lanes)};
    detail::RowTeam const thread{workgroup_size, 1, 0};
    auto const team_for = [&](std::int64_t length) {
      return length > limit.subgroup ? group : length > limit.scalar ? team : thread;
    };
    // Short rows take a thread each, and the others the team that suits their mean length.
    auto const short_rows = shape.rows * detail::short_percent(shape) / 100;
    auto const length = std::min(detail::other_row(shape), limit.workgroup);
    auto const longest = std::min(detail::longest_row(shape), limit.workgroup);
    auto const others = std::max(shape.rows - short_rows, shape.nnz / limit.workgroup);
    // A task first waits for the queues' sizes, and for its rows' numbers.
    auto const queue_ns = 2 * cost::memory_latency_ns;
    auto const queue_bytes = shape.rows * size_of(shape.index);
    auto const consume_ns = cost::estimate_ns(
        device,
        {{workgroup_size, 48},
         cost::ceil_div(short_rows + cost::times(others, team_for(length).threads), workgroup_size),
         detail::streamed_bytes(shape) + queue_bytes,
         queue_ns + team_for(length).row_ns(length),
         queue_ns + std::max(team_for(longest).row_ns(longest), team.row_ns(std::min(longest, limit.subgroup)))});
    // One thread queues the parts of a long row, and 32 lanes add them up.
    auto const parts = detail::longest_row(shape) / detail::long_row_part;
    auto const finish_ns = splits_rows(shape) ? cost::launch_ns + (4 + parts / 128) * cost::memory_latency_ns : 0;
    auto const set_up_ns =
        2 * cost::launch_ns + 3 * cost::memory_latency_ns + 10 * parts + cost::transfer_ns(device, 2 * queue_bytes);
    return predicted_ns(consume_ns + finish_ns + detail::per_product(shape, set_up_ns),
                        "the rows differ in length, and the matrix is reused often enough to sort them");
  }
  constexpr Details details(CsrShape const& /*shape*/, Device const& /*device*/) const {
    return {{"workgroup_size", workgroup_size}, {"lds_bytes", sizeof(detail::ClassifyRowsKernel<float, int>::Shared)}};
  }

  template <class C, class T, class Index>
  static Status set_up(detail::StrategyCall<CsrShape> const& call, CsrView<T, Index> const& matrix) {
    JARNEVON_TRY(detail::driver::fill_async(call.workspace.first(sizes_bytes), std::byte{0}, call.stream));
    return call.launch(cost::ceil_div(matrix.rows, workgroup_size),
                       detail::ClassifyRowsKernel<T, Index>{matrix, C::config.template queues_in<T, Index>(call),
                                                            C::config.limits(call.workload)});
  }

  template <class C, class T, class Index>
  static Status launch(detail::StrategyCall<CsrShape> const& call, SpmvArguments<T, Index> const& arguments) {
    using Finish = detail::FinishLongRowsKernel<T, Index>;
    constexpr RowBuckets config = C::config;
    if (!arguments.prepared) JARNEVON_TRY(set_up<C>(call, arguments.matrix));
    auto const queues = config.queues_in<T, Index>(call);
    auto const most = config.places(call.workload);
    // Only the device knows the number of tasks, and idle workgroups are not free, so the grid stays small.
    auto const tasks = cost::ceil_div(most[0] + most[1] * config.lanes, workgroup_size) + most[2] + most[3];
    JARNEVON_TRY(call.launch(std::min(tasks, 8 * cost::resident_workgroups(call.device, {workgroup_size})),
                             detail::ConsumeQueuesKernel<T, Index, config.lanes>{arguments, queues}));
    return call.launch(cost::ceil_div(most[detail::long_bucket], Finish::workgroup_size / Finish::lanes),
                       Finish{arguments, queues});
  }

  template <class T, class Index>
  detail::RowQueues<T, Index> queues_in(detail::StrategyCall<CsrShape> const& call) const {
    auto const most = places(call.workload);
    detail::RowQueues<T, Index> queues{};
    queues.sizes = call.workspace_as<typename detail::RowQueues<T, Index>::Size>();
    queues.part_sums = reinterpret_cast<T*>(queues.sizes + detail::bucket_count);
    auto* next = reinterpret_cast<Index*>(queues.sizes + detail::bucket_count + most[detail::long_bucket]);
    for (std::size_t bucket = 0; bucket < most.size(); next += most[bucket++]) queues.rows[bucket] = next;
    queues.parts = next;
    return queues;
  }
};

}  // namespace jarnevon::csr

BOOST_HANA_ADAPT_STRUCT(jarnevon::csr::RowBuckets, lanes);
