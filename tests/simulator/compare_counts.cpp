// Prints what our default reduction and sort execute in the simulator beside what rocPRIM's do, and fails if ours need
// more than 1.1 times the instructions, or more memory traffic.
#include <unistd.h>

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>

#include <jarnevon/core/detail/workload_text.hpp>
#include <jarnevon/table/detail/lookup/full_ranking.hpp>

#include "program/operations.hpp"

namespace {

namespace jv = jarnevon;

struct Totals {
  double instructions = 0;
  double transactions = 0;
  double bank_conflicts = 0;
  int registers = 0;  ///< This and `lds_bytes` are those of the launch with the most instructions.
  int lds_bytes = 0;
};

Totals count(jv::detail::Trial& trial, int candidate, std::string const& file) {
  if (auto const fault = trial.verify(candidate); !fault.empty()) throw jv::BackendError{fault};
  Totals totals;
  Totals launch;
  double most = 0;
  std::string name;
  int own_fills = 4;  // With these the trial sets up a workspace and its guard bands.
  for (std::ifstream lines{file}; lines >> launch.instructions >> launch.transactions >> launch.bank_conflicts >>
                                  launch.registers >> launch.lds_bytes >> name;) {
    if (name == "fill" && own_fills-- > 0) continue;
    auto const& largest = launch.instructions > most ? launch : totals;
    totals = {totals.instructions + launch.instructions, totals.transactions + launch.transactions,
              totals.bank_conflicts + launch.bank_conflicts, largest.registers, largest.lds_bytes};
    most = std::max(most, launch.instructions);
  }
  std::filesystem::remove(file);
  return totals;
}

bool compare(jv::Tunable const& tunable, std::string const& file) {
  auto const& operation = *tunable.operation;
  auto const device = *tunable.platform.device(0);
  jv::detail::Problem const problem{*parse_workload(operation.fields, "n=4194304")};
  auto const best = [&](bool vendors) {
    for (int const index : candidates_by_score(operation, {problem.words, device})) {
      if (jv::builtin::is_vendor_library(operation[index].id) != vendors) continue;
      auto const totals = count(*tunable.prepare(problem, device, {}), index, file);
      std::printf("%-7s %12.0f %12.0f %14.0f %9d %6d  %s\n", std::string{operation.name}.c_str(), totals.instructions,
                  totals.transactions, totals.bank_conflicts, totals.registers, totals.lds_bytes,
                  std::string{operation[index].id}.c_str());
      return totals;
    }
    throw jv::InputError{"there is no candidate to compare"};
  };
  auto const ours = best(false);
  auto const theirs = best(true);
  std::printf("%-7s %12.3f %12.3f\n", "ratio", ours.instructions / theirs.instructions,
              ours.transactions / theirs.transactions);
  return ours.instructions <= 1.1 * theirs.instructions && ours.transactions <= theirs.transactions;
}

}  // namespace

int main() {
  auto const file = (std::filesystem::temp_directory_path() / ("counts-" + std::to_string(getpid()))).string();
  setenv("SIMULATOR_COUNTS", file.c_str(), 1);
  std::puts("Counts for 4,194,304 elements. They are not times.");
  std::puts("        instructions transactions bank conflicts registers    LDS  candidate");
  bool const reduce_is_lean = compare(jv::builtin::reduce_tunable(), file);
  bool const sort_is_lean = compare(jv::builtin::sort_tunable(), file);
  return reduce_is_lean && sort_is_lean ? 0 : 1;
}
