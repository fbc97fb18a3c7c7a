#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <string>

#include <jarnevon/core/select.hpp>
#include <jarnevon/ops/spmv/spmv.hpp>

#include "replay.hpp"
#include "replay_main.hpp"

namespace jv = jarnevon;

namespace {

constexpr char const* help = R"(usage: bench_spmv_crossover --device NAME FILE.csv

Checks where the SpMV scorer turns from row-wise kernels to balanced ones against the measured
times of other libraries' kernels of the same two kinds.

Columns: rows, nnz, row_max, candidate, time_us.
Row-wise: csr_thread_mapped (a thread for each row) or csr_classical (some lanes for each row).
Balanced: the faster of csr_merge_path and csr_load_balance.

example: bench_spmv_crossover --device radeonvii $JARNEVON_DATA/replay/spmv_csr_radeonvii.csv
)";

/// Infinite if none of them was measured.
double fastest_us(replay::Workload const& workload, std::initializer_list<char const*> candidates) {
  double best = INFINITY;
  for (char const* const candidate : candidates) {
    if (workload.time_us.contains(candidate)) best = std::min(best, workload.time_us.at(candidate));
  }
  return best;
}

/// Whether merge-path ranks above all of our strategies that are like the file's row-wise kernel.
bool prefers_balance(replay::Workload const& workload, jv::Device const& device) {
  bool const has_lanes = workload.time_us.contains("csr_classical");
  jv::CsrShape const shape{
      .rows = workload.count("rows"), .nnz = workload.count("nnz"), .max_row = workload.count("row_max")};
  for (auto const& ranked : jv::rank<jv::Spmv>(shape, device)) {
    auto const strategy = jv::detail::strategy_of(ranked.id);
    if (strategy == "merge-path") return true;
    if (strategy == "scalar-row" || (has_lanes && strategy == "subgroup-row")) return false;
  }
  workload.fail(jv::Spmv::accepts(shape).refusal);
}

struct Tally {
  int matrices = 0;
  int measured = 0;
  int predicted = 0;
};

void report(jv::Device const& device, std::string const& path) {
  std::map<std::int64_t, Tally> by_longest_row;
  replay::Efficiency scorer;
  replay::Efficiency always_row_wise;
  replay::Efficiency always_balanced;
  for (auto const& workload : replay::read(path, "csr_")) {
    double const row_wise = fastest_us(workload, {"csr_thread_mapped", "csr_classical"});
    double const balanced = fastest_us(workload, {"csr_merge_path", "csr_load_balance"});
    if (std::isinf(row_wise) || std::isinf(balanced)) continue;
    bool const predicted = prefers_balance(workload, device);
    double const best = std::min(row_wise, balanced);
    scorer.add(best, predicted ? balanced : row_wise);
    always_row_wise.add(best, row_wise);
    always_balanced.add(best, balanced);

    std::int64_t bound = 16;
    while (bound < workload.count("row_max")) bound *= 2;
    auto& tally = by_longest_row[bound];
    ++tally.matrices;
    tally.measured += balanced < row_wise ? 1 : 0;
    tally.predicted += predicted ? 1 : 0;
  }
  if (scorer.size() == 0) throw jv::InputError{path + ": no matrix has both a row-wise and a balanced time"};

  std::puts("longest row up to  matrices  balanced is faster  scorer says so");
  for (auto const& [bound, tally] : by_longest_row) {
    std::printf("%17s  %8d  %17d%%  %13d%%\n", std::to_string(bound).c_str(), tally.matrices,
                100 * tally.measured / tally.matrices, 100 * tally.predicted / tally.matrices);
  }
  std::printf("always row-wise: %.4f\nalways balanced: %.4f\n", always_row_wise.geomean(), always_balanced.geomean());
  std::puts(scorer.summary().c_str());
}

}  // namespace

int main(int argc, char** argv) { return replay::run_main(argc, argv, help, report); }
