#include "tile_times.hpp"

#include <cstdio>
#include <iostream>

int main(int argc, char** argv) {
  auto const seed = argc == 3 ? jarnevon::detail::parse_number<std::uint64_t>(argv[2]) : std::nullopt;
  if (!seed) {
    std::fputs(
        "usage: bench_tile_times SHAPES.csv SEED\n"
        "Prints modelled times of 2,000 tiles on 500 of the shapes (columns m, n, k), with 10% noise.\n\n"
        "  bench_tile_times shapes.csv 1 > tiles.csv\n"
        "  jarnevon import tiles.csv -o t.csv && jarnevon prune t.csv --keep 12 --gap 1\n",
        stderr);
    return 2;
  }
  try {
    tile_times::write(std::cout, argv[1], *seed);
  } catch (jarnevon::InputError const& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
