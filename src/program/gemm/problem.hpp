#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <jarnevon/ops/gemm/workload.hpp>
#include <jarnevon/tune/random.hpp>

namespace jarnevon::builtin {

/// Packed matrices of small whole numbers, and their exact product.
///
/// Multiplying out a large problem would take the CPU far longer than tuning it takes a GPU. So op(A) repeats after 61
/// rows, each time with a random sign for each row, and only those 61 rows of C need a sum over k. The period is a
/// prime, so no tile or thread offset maps a row to its twin.
struct GemmProblem {
  std::vector<float> a;
  std::vector<float> b;
  std::vector<float> c;

  explicit GemmProblem(GemmShape const& shape) {
    auto const m = static_cast<std::size_t>(shape.m);
    auto const n = static_cast<std::size_t>(shape.n);
    auto const k = static_cast<std::size_t>(shape.k);
    auto const batch = static_cast<std::size_t>(shape.batch);
    auto const period = std::min<std::size_t>(m, 61);
    // Sums grow like the root of k, and show an error of 1 only up to 2048 in f16, and up to 256 in bf16.
    std::int64_t const limit = shape.k <= (shape.type == Scalar::bf16  ? 64
                                           : shape.type == Scalar::f16 ? 1 << 12
                                                                       : 1 << 20)
                                   ? 4
                                   : 1;

    Random random;
    b = random.whole_numbers<float>(shape.batch * shape.k * shape.n, limit);
    a.resize(batch * m * k);
    c.resize(batch * m * n);
    for (std::size_t i = 0; i < batch && !c.empty(); ++i) {
      auto const rows = random.whole_numbers<float>(static_cast<std::int64_t>(period * k), limit);
      auto const signs = random.whole_numbers<float>(shape.m, 1);
      for (std::size_t at = 0; at < m * k; ++at) {
        auto const row = shape.trans_a ? at / k : at % m;
        auto const depth = shape.trans_a ? at % k : at / m;
        a[i * m * k + at] = signs[row] * rows[depth * period + row % period];
      }
      for (std::size_t column = 0; column < n; ++column) {
        std::vector<float> sums(period);
        for (std::size_t depth = 0; depth < k; ++depth) {
          float const factor = b[i * k * n + (shape.trans_b ? depth * n + column : column * k + depth)];
          for (std::size_t row = 0; row < period; ++row) sums[row] += rows[depth * period + row] * factor;
        }
        for (std::size_t row = 0; row < m; ++row) c[(i * n + column) * m + row] = signs[row] * sums[row % period];
      }
    }
  }
};

}  // namespace jarnevon::builtin
