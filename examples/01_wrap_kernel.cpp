// A selector in place of the switch. Memory and streams stay the application's own.
#include <algorithm>
#include <cstdio>

#include <jarnevon/backend/backend.hpp>
#include <jarnevon/jarnevon.hpp>

#include "row_sum/launch.hpp"

int main() {
  jv::Selector<RowSum> const selector{*jv::backend::device(0)};

  int const rows = 100;
  for (int const columns : {8, 40, 1000}) {
    float* memory = nullptr;
    if (hipMallocManaged(&memory, sizeof(float) * rows * (columns + 1)) != hipSuccess) return 1;
    float* const sums = memory;
    float* const matrix = memory + rows;
    std::fill_n(matrix, rows * columns, 1.0F);

    auto const decision = selector.select({.rows = rows, .columns = columns});
    std::puts(to_string(decision).c_str());
    if (!decision) return 1;
    row_sum(decision, matrix, sums, nullptr);

    if (hipDeviceSynchronize() != hipSuccess) return 1;
    bool const right = std::count(sums, sums + rows, static_cast<float>(columns)) == rows;
    if (hipFree(memory) != hipSuccess || !right) return 1;
  }
}
