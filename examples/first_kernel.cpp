#include <hip/hip_runtime.h>

#include <iostream>

#include <jarnevon/backend/backend.hpp>
#include <jarnevon/jarnevon.hpp>
namespace jv = jarnevon;

template <int Items>
__global__ void fill(float* x, int n) {
  int const first = (blockIdx.x * blockDim.x + threadIdx.x) * Items;
  for (int i = first; i < first + Items && i < n; ++i) x[i] = 1;
}

struct Shape {
  int n;
};
struct Config {
  int items, block;
};
BOOST_HANA_ADAPT_STRUCT(Shape, n);
BOOST_HANA_ADAPT_STRUCT(Config, items, block);

struct Fill {
  static constexpr std::string_view name = "fill";
  using Workload = Shape;
  static constexpr auto candidates =
      jv::space(jv::axis(&Config::items, {1, 4, 16}), jv::runtime(&Config::block, jv::powers_of_two(64, 1024)));
  static constexpr Config prefer(Shape shape, jv::Device const&) { return {shape.n < 4096 ? 1 : 4, 256}; }
};

int main() {
  int const n = 10'000;
  float* x = nullptr;
  if (hipMallocManaged(&x, n * sizeof(float)) != hipSuccess) return 1;

  jv::Selector<Fill> const selector{*jv::backend::device(0)};
  auto const decision = selector.select({n});
  jv::dispatch(decision, [&]<class C>(C) {
    int const block = decision.config().block;
    hipLaunchKernelGGL(fill<C::config.items>, (n - 1) / (block * C::config.items) + 1, block, 0, nullptr, x, n);
  });
  std::cout << decision;
  return hipDeviceSynchronize() != hipSuccess || x[n - 1] != 1;
}
