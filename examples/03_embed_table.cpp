// A table as part of the program. The build turns 02_tune/tuned.csv into the header that is included here.
#include <iostream>

#include <jarnevon/table/select.hpp>

#include "02_tune/operation.hpp"
#include "row_sum_table.hpp"

// The checked-in rows were measured on the CPU, so that is the device which they serve.
static_assert(jv::select_from<RowSum>(row_sum_table, {100, 1000}, jv::devices::host64).source() ==
              jv::Source::measured);

jv::Kernel<RowSum, row_sum_table> const row_sum;

int main() { std::cout << *row_sum.select({.rows = 100, .columns = 1000}); }
