#pragma once

#include <hip/hip_runtime.h>

/// C = A B, all n by n, where n is a multiple of every tile size.
struct Matrices {
  float const* a;
  float const* b;
  float* c;
  int n;
};

/// The textbook tiled GEMM: a block stages slices of A and B in LDS, and each thread owns `Rows` by `Columns` results.
template <int TileM, int TileN, int TileK, int Rows, int Columns>
__global__ void __launch_bounds__(TileM / Rows * TileN / Columns) gemm_kernel(Matrices const matrices) {
  constexpr int threads = TileM / Rows * TileN / Columns;
  __shared__ float a[TileK][TileM];
  __shared__ float b[TileK][TileN];
  int const thread = threadIdx.x;
  int const top = blockIdx.y * TileM;
  int const left = blockIdx.x * TileN;
  int const row = thread / (TileN / Columns) * Rows;
  int const column = thread % (TileN / Columns) * Columns;
  float sums[Rows][Columns] = {};
  for (int slice = 0; slice < matrices.n; slice += TileK) {
    for (int i = thread; i < TileM * TileK; i += threads) {
      a[i % TileK][i / TileK] = matrices.a[(top + i / TileK) * matrices.n + slice + i % TileK];
    }
    for (int i = thread; i < TileN * TileK; i += threads) {
      b[i / TileN][i % TileN] = matrices.b[(slice + i / TileN) * matrices.n + left + i % TileN];
    }
    __syncthreads();
    for (int k = 0; k < TileK; ++k) {
      for (int i = 0; i < Rows; ++i) {
        for (int j = 0; j < Columns; ++j) sums[i][j] += a[k][row + i] * b[k][column + j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < Rows; ++i) {
    for (int j = 0; j < Columns; ++j) matrices.c[(top + row + i) * matrices.n + left + column + j] = sums[i][j];
  }
}

template <int TileM, int TileN, int TileK, int Rows, int Columns>
void launch(Matrices const& matrices) {
  hipLaunchKernelGGL((gemm_kernel<TileM, TileN, TileK, Rows, Columns>), dim3(matrices.n / TileN, matrices.n / TileM),
                     dim3(TileM / Rows * TileN / Columns), 0, nullptr, matrices);
}
