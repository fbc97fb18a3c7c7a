#include <cstdio>
#include <limits>
#include <map>
#include <string>

#include <jarnevon/core/tile_model.hpp>

#include "replay.hpp"
#include "replay_main.hpp"

namespace jv = jarnevon;

namespace {

constexpr char const* help = R"(usage: bench_cold_start --device NAME FILE.csv

Lets the tile model choose among the measured tile candidates of each workload, with no table,
and prints the efficiency of its choices: best measured time / chosen time.

Columns: m, n, k, dtype (or dtype_a and dtype_b), candidate, time_us.
A tile candidate is block_m=..;block_n=..;block_k=..;stages=..;warps=..; others are left out.

example: bench_cold_start --device a100 $JARNEVON_DATA/replay/gemm_a100.csv
)";

std::string const& type_of(replay::Workload const& workload, std::string const& operand) {
  return workload.text(workload.fields.contains(operand) ? operand : "dtype");
}

int bytes_of(replay::Workload const& workload, std::string const& operand) {
  static std::map<std::string, int> const sizes{{"i8", 1},  {"u8", 1},   {"f16", 2}, {"bf16", 2},
                                                {"f32", 4}, {"tf32", 4}, {"f64", 8}};
  auto const found = sizes.find(type_of(workload, operand));
  if (found == sizes.end()) workload.fail("unknown element type " + jv::detail::in_quotes(type_of(workload, operand)));
  return found->second;
}

jv::cost::MatrixProduct product_of(replay::Workload const& workload) {
  auto const& type = type_of(workload, "dtype_a");
  return {.m = workload.count("m"),
          .n = workload.count("n"),
          .k = workload.count("k"),
          .a_bytes = bytes_of(workload, "dtype_a"),
          .b_bytes = bytes_of(workload, "dtype_b"),
          .matrix_units = type != "f32" && type != "f64"};
}

jv::cost::Tile tile_of(replay::Workload const& workload, std::string const& candidate, jv::Device const& device) {
  auto const parameter = [&](std::string const& name, int most) {
    for (std::string_view rest = candidate; !rest.empty();) {
      auto value = jv::detail::take_until(rest, ';');
      if (jv::detail::take_until(value, '=') != name) continue;
      if (auto const number = jv::detail::parse_number<int>(value); number >= 1 && number <= most) return *number;
    }
    workload.fail(jv::detail::in_quotes(candidate) + " needs " + name + " from 1 to " + std::to_string(most));
  };
  // Triton's last stage is in registers.
  return {.m = parameter("block_m", 1024),
          .n = parameter("block_n", 1024),
          .k = parameter("block_k", 1024),
          .workgroup_size = parameter("warps", 32) * device.subgroup_size,
          .buffers = std::max(parameter("stages", 32) - 1, 1)};
}

void report(jv::Device const& device, std::string const& path) {
  auto const workloads = replay::read(path, "block_");
  std::map<std::string, jv::cost::Tile> tiles;
  std::map<std::string, replay::Efficiency> by_type;
  std::map<std::string, replay::Efficiency> by_tile;
  replay::Efficiency all;
  for (auto const& workload : workloads) {
    auto const product = product_of(workload);
    auto least_ns = std::numeric_limits<std::int64_t>::max();
    std::string chosen;
    for (auto const& [candidate, time] : workload.time_us) {
      if (!tiles.contains(candidate)) tiles[candidate] = tile_of(workload, candidate, device);
      by_tile[candidate].add(workload, candidate);
      if (auto const ns = jv::cost::tile_ns(device, product, tiles[candidate]); ns < least_ns) {
        least_ns = ns;
        chosen = candidate;
      }
    }
    all.add(workload, chosen);
    by_type[type_of(workload, "dtype_a")].add(workload, chosen);
  }

  std::printf("%zu workloads, %zu tiles, modelled as %s\n", workloads.size(), tiles.size(), to_string(device).c_str());
  auto const merit = [&](auto const& tile) {
    return tile.second.size() == workloads.size() ? tile.second.geomean() : 0;
  };
  auto const single = std::max_element(by_tile.begin(), by_tile.end(),
                                       [&](auto const& left, auto const& right) { return merit(left) < merit(right); });
  if (merit(*single) > 0) {
    std::printf("best single tile, in hindsight: %.4f (%s)\n", single->second.geomean(), single->first.c_str());
  }
  for (auto const& [type, efficiency] : by_type) {
    std::printf("model on %-4s (%4zu workloads): %.4f\n", type.c_str(), efficiency.size(), efficiency.geomean());
  }
  std::puts(all.summary().c_str());
}

}  // namespace

int main(int argc, char** argv) { return replay::run_main(argc, argv, help, report); }
