// A table as part of the program. The build turns row_sum/tuned.csv into the header that is included here.
#include <cstdio>

#include <jarnevon/jarnevon.hpp>

#include "row_sum/operation.hpp"
#include "row_sum_table.hpp"

// The checked-in rows were measured on the host backend, so that is the device which they serve.
constexpr jv::Device device = jv::devices::host64;

static_assert(jv::select_from<RowSum>(row_sum_table, {.rows = 100, .columns = 1000}, device).source() ==
              jv::Source::measured);

int main() {
  jv::Selector<RowSum> const selector{device, {.tables = {row_sum_table}}};
  std::puts(to_string(selector.select({.rows = 100, .columns = 1000})).c_str());
}
