#pragma once

#include <cstdint>
#include <functional>

#include <jarnevon/ops/detail/workgroup_reduce.hpp>
#include <jarnevon/ops/spmv/detail/row.hpp>

// Rows wait in one queue for each way of adding up a row. The queues' sizes stay on the device. Their order varies from
// run to run, but each row's sum does not depend on it.
namespace jarnevon::detail {

enum Bucket : int { scalar_bucket, subgroup_bucket, workgroup_bucket, long_bucket, bucket_count };

/// Entries that one workgroup takes of a long row.
inline constexpr int long_row_part = 8192;

JARNEVON_DEVICE std::int64_t parts_of_row(std::int64_t length) { return (length + long_row_part - 1) / long_row_part; }

/// The longest row of each bucket but the last.
struct BucketLimits {
  std::int64_t scalar;
  std::int64_t subgroup;
  std::int64_t workgroup;
};

template <class T, class Index>
struct RowQueues {
  using Size = unsigned long long;  // What the runtimes' 64-bit atomics take.
  Size* sizes;
  Index* rows[bucket_count];  ///< A long row has neighbouring places, one for each of its parts.
  Index* parts;               ///< For each of those places.
  T* part_sums;
};

/// The set-up: a thread for each row. A workgroup reserves its places in a queue at once, so its rows stay together.
template <class T, class Index>
struct ClassifyRowsKernel {
  static constexpr int workgroup_size = 256;
  using Size = typename RowQueues<T, Index>::Size;
  struct Shared {
    Size first[long_bucket];
    int counts[long_bucket][workgroup_size / 32];
  };
  CsrView<T, Index> matrix;
  RowQueues<T, Index> queues;
  BucketLimits limits;

  JARNEVON_DEVICE void queue_parts(backend::Thread const& thread, std::int64_t row, std::int64_t parts) const {
    auto const first = thread.atomic_add(queues.sizes + long_bucket, static_cast<Size>(parts));
    for (std::int64_t part = 0; part < parts; ++part) {
      queues.rows[long_bucket][first + part] = static_cast<Index>(row);
      queues.parts[first + part] = static_cast<Index>(part);
    }
  }

  JARNEVON_DEVICE void operator()(backend::Thread const& thread, Shared& shared) const {
    std::int64_t const row = thread.workgroup() * workgroup_size + thread.index();
    std::int64_t const length = row < matrix.rows ? matrix.row_offsets[row + 1] - matrix.row_offsets[row] : 0;
    int const bucket = row >= matrix.rows ? bucket_count
                                          : int{length > limits.scalar} + int{length > limits.subgroup} +
                                                int{length > limits.workgroup};
    if (bucket == long_bucket) queue_parts(thread, row, parts_of_row(length));

    int rank = 0;
    JARNEVON_UNROLL
    for (int each = 0; each < long_bucket; ++each) {
      auto const members = thread.ballot(bucket == each);
      if (bucket == each) rank = thread.count_lanes(members & ((std::uint64_t{1} << thread.lane()) - 1));
      if (thread.lane() == 0) shared.counts[each][thread.subgroup()] = thread.count_lanes(members);
    }
    thread.barrier();
    if (int const each = thread.index(); each < long_bucket) {
      int total = 0;
      for (int subgroup = 0; subgroup < workgroup_size / thread.subgroup_size(); ++subgroup) {
        int const count = shared.counts[each][subgroup];
        shared.counts[each][subgroup] = total;
        total += count;
      }
      if (total > 0) shared.first[each] = thread.atomic_add(queues.sizes + each, static_cast<Size>(total));
    }
    thread.barrier();
    JARNEVON_UNROLL
    for (int each = 0; each < long_bucket; ++each) {
      if (bucket == each) {
        queues.rows[each][shared.first[each] + shared.counts[each][thread.subgroup()] + rank] = static_cast<Index>(row);
      }
    }
  }
};

/// One launch serves all four queues. Their tasks, of a workgroup each, are numbered from the longest rows down.
template <class T, class Index, int Lanes>
struct ConsumeQueuesKernel {
  static constexpr int workgroup_size = 256;
  using Shared = WorkgroupReduce<T, workgroup_size>;
  SpmvArguments<T, Index> arguments;
  RowQueues<T, Index> queues;

  JARNEVON_DEVICE std::int64_t size(Bucket bucket) const { return static_cast<std::int64_t>(queues.sizes[bucket]); }

  /// A row of the workgroup queue, or a part of a long one.
  JARNEVON_DEVICE void whole_workgroup(backend::Thread const& thread, Shared& reduce, bool is_part,
                                       std::int64_t place) const {
    std::int64_t const row = is_part ? queues.rows[long_bucket][place] : queues.rows[workgroup_bucket][place];
    std::int64_t begin = arguments.matrix.row_offsets[row];
    std::int64_t end = arguments.matrix.row_offsets[row + 1];
    if (is_part) {
      begin += std::int64_t{queues.parts[place]} * long_row_part;
      end = begin + long_row_part < end ? begin + long_row_part : end;
    }
    T const sum = reduce(thread, partial_dot<workgroup_size>(arguments, begin + thread.index(), end), std::plus<>{});
    if (thread.index() == 0 && is_part) queues.part_sums[place] = sum;
    if (thread.index() == 0 && !is_part) store_row(arguments, row, sum);
    thread.barrier();
  }

  template <int Members>
  JARNEVON_DEVICE void teams(backend::Thread const& thread, Index const* rows, std::int64_t count,
                             std::int64_t task) const {
    std::int64_t const place = task * (workgroup_size / Members) + thread.index() / Members;
    int const member = thread.index() % Members;
    std::int64_t const row = rows[place < count ? place : 0];
    T const sum = sum_lanes<Members>(thread, place < count ? row_share<Members>(arguments, row, member) : T{0});
    if (place < count && member == 0) store_row(arguments, row, sum);
  }

  JARNEVON_DEVICE void operator()(backend::Thread const& thread, Shared& reduce) const {
    constexpr int rows_together = workgroup_size / Lanes;
    auto const scalar_rows = size(scalar_bucket);
    auto const subgroup_rows = size(subgroup_bucket);
    auto const long_end = size(long_bucket);
    auto const workgroup_end = long_end + size(workgroup_bucket);
    auto const subgroup_end = workgroup_end + (subgroup_rows + rows_together - 1) / rows_together;
    auto const scalar_end = subgroup_end + (scalar_rows + workgroup_size - 1) / workgroup_size;
    for (auto task = thread.workgroup(); task < scalar_end; task += thread.workgroups()) {
      if (task < workgroup_end) {
        whole_workgroup(thread, reduce, task < long_end, task < long_end ? task : task - long_end);
      } else if (task < subgroup_end) {
        teams<Lanes>(thread, queues.rows[subgroup_bucket], subgroup_rows, task - workgroup_end);
      } else {
        teams<1>(thread, queues.rows[scalar_bucket], scalar_rows, task - subgroup_end);
      }
    }
  }
};

/// 32 lanes look at each place of the long queue. Those at a row's first part add up its parts.
template <class T, class Index>
struct FinishLongRowsKernel {
  static constexpr int workgroup_size = 256;
  static constexpr int lanes = 32;
  SpmvArguments<T, Index> arguments;
  RowQueues<T, Index> queues;

  JARNEVON_DEVICE void operator()(backend::Thread const& thread) const {
    std::int64_t const place = thread.workgroup() * (workgroup_size / lanes) + thread.index() / lanes;
    bool const has_row = place < static_cast<std::int64_t>(queues.sizes[long_bucket]) && queues.parts[place] == 0;
    std::int64_t const row = has_row ? queues.rows[long_bucket][place] : 0;
    auto const* const offsets = arguments.matrix.row_offsets + row;
    std::int64_t const parts = has_row ? parts_of_row(offsets[1] - offsets[0]) : 0;
    T sum = strided_sum<lanes>(queues.part_sums, place + thread.index() % lanes, place + parts);
    sum = sum_lanes<lanes>(thread, sum);
    if (has_row && thread.index() % lanes == 0) store_row(arguments, row, sum);
  }
};

}  // namespace jarnevon::detail
