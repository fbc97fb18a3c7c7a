// Writes the table that embedded.cpp reads both ways: with hints, failed and outdated rows, and classes.
#include <fstream>

#include "support/sweep.hpp"

int main(int /*argc*/, char** argv) {
  auto const measured = sweep::measured(300);
  jv::detail::Table table;
  jv::Random random;
  for (auto row : measured.rows()) {
    auto const failure = row.candidate == sweep::id(1) ? jv::detail::RowStatus::wrong : jv::detail::RowStatus::crashed;
    if (random.integer(0, 19) == 0) row.status = failure;
    if (random.integer(0, 19) == 0) row.revision = 2;
    table.add(row);
  }
  jv::Random again;
  for (int i = 0; i < 40; ++i) {
    auto hinted = sweep::draw(again);
    hinted.skew = 500;
    sweep::measure(table, hinted);
  }
  return std::ofstream{argv[1]} << format_table(sweep::with_classes(table)) << std::flush ? 0 : 1;
}
