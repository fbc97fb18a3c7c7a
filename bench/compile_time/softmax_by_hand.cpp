// The baseline for examples/consumer/softmax.cpp: the same work, with its 12 kernels behind a hand-written ladder.
#include "../../examples/consumer/kernel.hpp"
#include "../../examples/consumer/softmax.hpp"

namespace {

template <int Block>
void launch(float const* x, float* y, int rows, int columns, float scale) {
  if (columns >= 4 * Block) return launch_softmax<Block, 4>(x, y, rows, columns, scale, nullptr);
  if (columns >= 2 * Block) return launch_softmax<Block, 2>(x, y, rows, columns, scale, nullptr);
  launch_softmax<Block, 1>(x, y, rows, columns, scale, nullptr);
}

}  // namespace

std::string softmax_rows(std::vector<float>& values, int columns, float scale) {
  auto const bytes = values.size() * sizeof(float);
  float* x = nullptr;
  if (hipMalloc(&x, 2 * bytes) != hipSuccess) return "out of memory";
  float* const y = x + values.size();
  int const rows = static_cast<int>(values.size()) / columns;
  auto error = hipMemcpy(x, values.data(), bytes, hipMemcpyHostToDevice);
  if (error == hipSuccess) {
    auto* const chosen = rows > 4096 ? launch<64> : rows > 1024 ? launch<128> : rows > 256 ? launch<256> : launch<512>;
    chosen(x, y, rows, columns, scale);
    error = hipMemcpy(values.data(), y, bytes, hipMemcpyDeviceToHost);
  }
  return hipFree(x) == hipSuccess && error == hipSuccess ? "" : hipGetErrorString(error);
}
