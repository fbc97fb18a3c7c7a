// A plain HIP matrix product with five template parameters.
#pragma once

#include <hip/hip_runtime.h>

#include <cstddef>

/// C (m x n) = A (m x k) B (k x n), all row-major. A block computes a tile of C, and a thread a part of that.
template <int TileM, int TileN, int TileK, int ThreadM, int ThreadN>
__global__ void product_kernel(float const* a, float const* b, float* c, int m, int n, int k) {
  constexpr int threads = TileM / ThreadM * (TileN / ThreadN);
  __shared__ float a_slice[TileK][TileM];
  __shared__ float b_slice[TileK][TileN];
  int const thread = threadIdx.x;
  int const block = blockIdx.x;
  int const tiles_n = (n - 1) / TileN + 1;
  int const top = block / tiles_n * TileM;
  int const left = block % tiles_n * TileN;
  int const row = thread / (TileN / ThreadN) * ThreadM;
  int const column = thread % (TileN / ThreadN) * ThreadN;
  auto const at = [](int i, int j, int columns) { return static_cast<std::size_t>(i) * columns + j; };

  float sums[ThreadM][ThreadN] = {};
  for (int done = 0; done < k; done += TileK) {
    for (int index = thread; index < TileM * TileK; index += threads) {
      int const i = index / TileK;
      int const step = index % TileK;
      a_slice[step][i] = top + i < m && done + step < k ? a[at(top + i, done + step, k)] : 0;
    }
    for (int index = thread; index < TileK * TileN; index += threads) {
      int const step = index / TileN;
      int const j = index % TileN;
      b_slice[step][j] = left + j < n && done + step < k ? b[at(done + step, left + j, n)] : 0;
    }
    __syncthreads();
    for (int step = 0; step < TileK; ++step) {
      for (int i = 0; i < ThreadM; ++i) {
        for (int j = 0; j < ThreadN; ++j) sums[i][j] += a_slice[step][row + i] * b_slice[step][column + j];
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < ThreadM; ++i) {
    for (int j = 0; j < ThreadN; ++j) {
      if (top + row + i < m && left + column + j < n) c[at(top + row + i, left + column + j, n)] = sums[i][j];
    }
  }
}

template <int TileM, int TileN, int TileK, int ThreadM, int ThreadN>
void launch_product(float const* a, float const* b, float* c, int m, int n, int k, hipStream_t stream) {
  int const blocks = ((m - 1) / TileM + 1) * ((n - 1) / TileN + 1);
  hipLaunchKernelGGL((product_kernel<TileM, TileN, TileK, ThreadM, ThreadN>), dim3(blocks),
                     dim3(TileM / ThreadM * (TileN / ThreadN)), 0, stream, a, b, c, m, n, k);
}
