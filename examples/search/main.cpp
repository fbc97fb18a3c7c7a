// What ships: only the kernels that the pruned table names.
#include <iostream>
#include <numeric>

#include <jarnevon/backend/buffer.hpp>
#include <jarnevon/jarnevon.hpp>

#include "operation.hpp"
#include "transpose_table.hpp"

struct Shipped : Transpose {
  static constexpr auto candidates = jv::kept_in<Transpose>(transpose_table);
};

int main() {
  int const size = 40;
  std::vector<float> values(size * size);
  std::iota(values.begin(), values.end(), 0.0F);
  auto const in = *jv::backend::Buffer<float>::upload(values);
  auto const out = *jv::backend::Buffer<float>::upload(values);

  jv::Selector<Shipped> const selector{*jv::backend::device(0), {.tables = {transpose_table}}};
  auto const decision = selector.select({size});
  if (jv::launch(decision, {in.data(), out.data(), size, nullptr}) != hipSuccess) return 1;
  std::cout << decision << "kernels " << Shipped::candidates.size() << '\n';
  return (*out.download())[1] == size ? 0 : 1;
}
