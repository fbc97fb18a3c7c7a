#pragma once

#include <cstdint>

#include <jarnevon/backend/backend.hpp>
#include <jarnevon/ops/fft/complex.hpp>

namespace jarnevon::detail {

/// Transposes each of a batch of row-major matrices, a square of LDS at a time.
template <class T>
struct TransposeKernel {
  static constexpr int workgroup_size = 128;
  static constexpr int side = 16;
  struct Shared {
    Complex<T> square[side][side + 1];
  };

  Complex<T> const* input;
  Complex<T>* output;
  int rows;
  int columns;

  static JARNEVON_HOST_DEVICE int squares(int count) { return (count + side - 1) / side; }

  JARNEVON_DEVICE void operator()(backend::Thread const& thread, Shared& shared) const {
    auto const workgroup = static_cast<unsigned>(thread.workgroup());
    auto const band = workgroup / squares(columns);
    int const column = static_cast<int>(workgroup % squares(columns)) * side;
    int const row = static_cast<int>(band % squares(rows)) * side;
    auto const matrix = std::int64_t{band / squares(rows)} * rows * columns;
    int const x = thread.index() % side;
    JARNEVON_UNROLL
    for (int i = 0; i < side; i += workgroup_size / side) {
      int const y = i + thread.index() / side;
      if (row + y < rows && column + x < columns) {
        shared.square[y][x] = (input + matrix)[(row + y) * columns + column + x];
      }
    }
    thread.barrier();
    JARNEVON_UNROLL
    for (int i = 0; i < side; i += workgroup_size / side) {
      int const y = i + thread.index() / side;
      if (row + x < rows && column + y < columns) {
        (output + matrix)[(column + y) * rows + row + x] = shared.square[x][y];
      }
    }
  }
};

}  // namespace jarnevon::detail
