#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <jarnevon/core/tile_model.hpp>
#include <jarnevon/ops/gemm/workload.hpp>

// The matrices as every GEMM kernel sees them.
namespace jarnevon::detail {

template <class T, int Count>
inline constexpr std::size_t packed_alignment = std::min<std::size_t>(sizeof(T) * Count, 16);

/// Neighbouring values that move with one instruction, for each 16 bytes of them.
template <class T, int Count>
struct alignas(packed_alignment<T, Count>) Packed {
  T values[Count];

#if defined(__HIP__)
  // Clang splits the copy of a struct into its members, and joins only some of them again. A vector stays whole.
  using Word = std::conditional_t<sizeof(T) == 2, std::uint16_t, T>;
  using Whole __attribute__((vector_size(sizeof(T) * Count), aligned(packed_alignment<T, Count>), may_alias)) = Word;
#else
  using Whole = Packed;
#endif

  JARNEVON_DEVICE static Packed load(T const* from) {
    Whole const whole = *reinterpret_cast<Whole const*>(from);
    return __builtin_bit_cast(Packed, whole);
  }
  JARNEVON_DEVICE void store(T* to) const { *reinterpret_cast<Whole*>(to) = __builtin_bit_cast(Whole, *this); }
  JARNEVON_DEVICE T& operator[](int index) { return values[index]; }
  JARNEVON_DEVICE T const& operator[](int index) const { return values[index]; }
};

// Fused by name on a GPU, so that every kernel rounds alike whatever the compiler contracts.
#if JARNEVON_GPU
JARNEVON_DEVICE float multiply_add(float left, float right, float sum) { return fmaf(left, right, sum); }
JARNEVON_DEVICE double multiply_add(double left, double right, double sum) { return fma(left, right, sum); }
#else
template <class T>
JARNEVON_INLINE T multiply_add(T left, T right, T sum) {
  return left * right + sum;
}
#endif

/// op(A), or the transpose of op(B). Both then have one row for each row or column of C, and k columns.
template <class T>
struct Operand {
  T const* data;
  std::int64_t row_step;
  std::int64_t k_step;
  std::int64_t batch_step;
  int rows;
  bool along_k;  ///< Which way its elements are neighbours.

  JARNEVON_DEVICE T const* at(unsigned batch, int row, int k) const {
    return data + batch * batch_step + row * row_step + k * k_step;
  }
};

/// C, and how sums enter it.
template <class T>
struct OutputMatrix {
  using Sum = Accumulator<T>;
  T* data;
  std::int64_t ld;
  std::int64_t batch_step;
  Sum alpha;
  Sum beta;

  JARNEVON_DEVICE T* at(unsigned batch, int row, int column) const {
    return data + batch * batch_step + column * ld + row;
  }
  JARNEVON_DEVICE T scaled(Sum sum, Sum old) const { return static_cast<T>(multiply_add(alpha, sum, beta * old)); }
  JARNEVON_DEVICE void update(T* element, Sum sum) const {
    *element = scaled(sum, beta == Sum{0} ? Sum{0} : static_cast<Sum>(*element));
  }
};

template <class T>
struct GemmOperands {
  Operand<T> a;
  Operand<T> b;
  OutputMatrix<T> c;
  int k;
};

template <class T>
GemmOperands<T> operands_of(GemmArguments<T> const& arguments) {
  StoredMatrices<T> const stored{arguments};
  bool const has_product = arguments.k > 0 && arguments.alpha != 0;
  auto const operand = [&](StoredMatrix<T const> const& matrix, std::int64_t rows, bool along_k) {
    if (!has_product) return Operand<T>{nullptr, 0, 0, 0, static_cast<int>(rows), along_k};
    return Operand<T>{matrix.data,   along_k ? matrix.ld : 1, along_k ? 1 : matrix.ld,
                      matrix.stride, static_cast<int>(rows),  along_k};
  };
  return {operand(stored.a, arguments.m, arguments.trans_a),
          operand(stored.b, arguments.n, !arguments.trans_b),
          {stored.c.data, stored.c.ld, stored.c.stride, has_product ? arguments.alpha : 0, arguments.beta},
          has_product ? static_cast<int>(arguments.k) : 0};
}

/// Runs `kernel` for each of fewer than 2^31 `tasks`, in as many launches as the grid limit takes.
template <class Kernel>
Status launch_tasks(StrategyCall<GemmShape> const& call, std::int64_t tasks, Kernel kernel) {
  constexpr auto most = max_grid(Kernel::workgroup_size);
  for (std::int64_t first = 0; first < tasks; first += most) {
    kernel.first_task = static_cast<unsigned>(first);
    JARNEVON_TRY(call.launch(std::min(tasks - first, most), kernel));
  }
  return {};
}

JARNEVON_INLINE constexpr int element_bytes(Scalar type) {
  return type < Scalar::f32 ? 2 : type == Scalar::f32 ? 4 : 8;
}
JARNEVON_INLINE constexpr int sum_bytes(Scalar type) { return type == Scalar::f64 ? 8 : 4; }

JARNEVON_INLINE constexpr cost::MatrixProduct product_of(GemmShape const& shape) {
  return {shape.m, shape.n, shape.k, shape.batch, element_bytes(shape.type), element_bytes(shape.type)};
}

}  // namespace jarnevon::detail
