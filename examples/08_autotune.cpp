// A kernel that updates its buffer in place, tuned and checked on the application's own calls.
#include <hip/hip_runtime.h>

#include <algorithm>
#include <cstdio>

#include <jarnevon/tune/autotuner.hpp>
namespace jv = jarnevon;

template <int Items>
__global__ void increment(int* x, int n) {
  int const first = (blockIdx.x * blockDim.x + threadIdx.x) * Items;
  for (int i = first; i < first + Items && i < n; ++i) ++x[i];
}

struct Shape {
  int n;
};
struct Config {
  int items;
};
JARNEVON_ADAPT_STRUCT(Shape, n);
JARNEVON_ADAPT_STRUCT(Config, items);

struct Increment {
  static constexpr std::string_view name = "increment";
  using Workload = Shape;
  static constexpr auto candidates = jv::space(jv::axis(&Config::items, {1, 4, 16}));
  static constexpr Config prefer(Shape, jv::Device const&) { return {1}; }
  static auto buffers(Shape shape) { return jv::buffers(jv::in_out<int>(shape.n)); }

  template <class C>
  static void launch(C, jv::Call<Increment> const& call, int* x) {
    int const n = call.workload.n;
    hipLaunchKernelGGL(increment<C::config.items>, (n - 1) / (64 * C::config.items) + 1, 64, 0, call.stream, x, n);
  }
};

/// The same call for an operation that declares neither its buffers nor its launch.
void call_with_own_launch(jv::Autotuner<Increment> const& tuner, hipStream_t stream, int* x, int n) {
  tuner.run({n}, stream, jv::in_out(x, n), [&](auto const& decision) {
    jv::dispatch(decision, [&]<class C>(C) {
      hipLaunchKernelGGL(increment<C::config.items>, (n - 1) / (64 * C::config.items) + 1, 64, 0, stream, x, n);
    });
  });
}

int main() {
  jv::Device const device = *jv::backend::device(0);
  int const n = 1000;
  int* x = nullptr;
  if (hipMallocManaged(&x, n * sizeof(int)) != hipSuccess) return 1;
  std::fill_n(x, n, 0);

  jv::Autotuner<Increment> const tuner{device, {.table = "increment.csv"}};
  for (int call = 0; call < 1500; ++call) {
    if (!tuner({n}, nullptr, x)) return 1;
  }
  call_with_own_launch(tuner, nullptr, x, n);
  std::printf("%d calls tried another candidate\n", static_cast<int>(tuner.trials()));

  // Calls try only what is likely to repay its cost. A warm-up tries the rest, and counts as one more call.
  if (!tuner.warm_up({n}, nullptr, x)) return 1;
  if (hipDeviceSynchronize() != hipSuccess || std::count(x, x + n, 1502) != n) return 1;
}
