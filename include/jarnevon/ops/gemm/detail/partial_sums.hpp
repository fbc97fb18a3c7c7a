#pragma once

#include <algorithm>
#include <cstdint>

#include <jarnevon/ops/gemm/detail/operands.hpp>

// Splitting k: several workgroups each sum a stretch of it into the workspace, and a second kernel adds those up. It
// takes them in order, and no atomics, so the result is the same from run to run.
namespace jarnevon::detail {

/// How many ways to split k so that `blocks` of C become about `wanted` workgroups, each at least `least_depth` deep.
JARNEVON_INLINE constexpr int split_count(std::int64_t blocks, int wanted, std::int64_t k, int least_depth) {
  constexpr std::int64_t most = 256;
  auto const by_device = blocks > wanted || blocks == 0 ? 1 : wanted / static_cast<int>(blocks);
  auto const wished = std::min<std::int64_t>(by_device, k / least_depth);
  return static_cast<int>(wished < 1 ? 1 : std::min(wished, most));
}

/// Whether `split_count` is more than 1, without its division.
JARNEVON_INLINE constexpr Support worth_splitting(std::int64_t blocks, int wanted, std::int64_t k, int least_depth) {
  if (blocks == 0 || 2 * blocks > wanted) return unsupported("the blocks of C need no splitting to fill the device");
  return supported_if(k >= std::int64_t{2} * least_depth, "k is too short to split");
}

/// One column-major matrix for each split of each product. Without `data`, k is not split.
template <class Sum>
struct PartialSums {
  Sum* data = nullptr;
  int rows = 0;  ///< At least C's.
  int columns = 0;
  unsigned splits = 1;
  int depth = 0;  ///< Of each split but the last ones.

  JARNEVON_DEVICE Sum* at(unsigned batch, unsigned split, int row, int column) const {
    return data + ((std::int64_t{batch} * splits + split) * columns + column) * rows + row;
  }
  JARNEVON_DEVICE int first_k(unsigned split, int k) const {
    return static_cast<int>(split) * depth < k ? static_cast<int>(split) * depth : k;
  }
  JARNEVON_DEVICE int end_k(unsigned split, int k) const { return first_k(split + 1, k); }
};

/// `splits` stretches of k, each a multiple of `step`, into matrices of `rows` x `columns`.
template <class T>
PartialSums<Accumulator<T>> partial_sums(StrategyCall<GemmShape> const& call, int splits, int step, std::int64_t rows,
                                         std::int64_t columns) {
  return {splits > 1 ? call.workspace_as<Accumulator<T>>() : nullptr, static_cast<int>(rows), static_cast<int>(columns),
          static_cast<unsigned>(splits),
          static_cast<int>(cost::round_up(cost::ceil_div(call.workload.k, splits), step))};
}

/// A thread for each element of C.
template <class T>
struct AddSplitsKernel {
  static constexpr int workgroup_size = 256;
  static constexpr unsigned in_flight = 8;
  using Sum = Accumulator<T>;
  PartialSums<Sum> partial;
  OutputMatrix<T> c;
  unsigned m;
  unsigned n;
  unsigned elements;

  JARNEVON_DEVICE void operator()(backend::Thread const& thread) const {
    auto const element = static_cast<unsigned>(thread.workgroup() * workgroup_size + thread.index());
    if (element >= elements) return;
    auto const row = static_cast<int>(element % m);
    auto const column = static_cast<int>(element / m % n);
    unsigned const batch = element / m / n;
    Sum sum = 0;
    for (unsigned first = 0; first < partial.splits; first += in_flight) {
      Sum parts[in_flight];
      JARNEVON_UNROLL
      for (unsigned i = 0; i < in_flight; ++i) {
        parts[i] = *partial.at(batch, first + i < partial.splits ? first + i : first, row, column);
      }
      JARNEVON_UNROLL
      for (unsigned i = 0; i < in_flight; ++i) sum = first + i < partial.splits ? sum + parts[i] : sum;
    }
    c.update(c.at(batch, row, column), sum);
  }
};

/// Finishes a product whose k was split; does nothing for another.
template <class T>
Status add_splits(StrategyCall<GemmShape> const& call, PartialSums<Accumulator<T>> const& partial,
                  OutputMatrix<T> const& c) {
  if (partial.data == nullptr) return {};
  auto const& shape = call.workload;
  auto const elements = shape.m * shape.n * shape.batch;
  return call.launch(cost::ceil_div(elements, AddSplitsKernel<T>::workgroup_size),
                     AddSplitsKernel<T>{partial, c, static_cast<unsigned>(shape.m), static_cast<unsigned>(shape.n),
                                        static_cast<unsigned>(elements)});
}

}  // namespace jarnevon::detail
