#!/usr/bin/env bash
# large_table.sh EMBEDDER COMPILER [FLAG...] embeds 2,219 workloads by 30 candidates within the compiler's own limits.
source "$(dirname "$0")/check.sh"

awk 'BEGIN {
  print "kind,operation,device,workload,candidate,revision,toolchain,status,time_us,runs,schema_version"
  for (shape = 1; shape <= 2219; ++shape) {
    for (tile = 1; tile <= 30; ++tile) {
      printf "measured,large,gfx942-cu304-wave64,m=%d;n=%d;k=%d,tile;size=%d,1,made-up,ok,%d,1,1\n",
             shape, 3 * shape, 7 * shape, tile, 1 + (tile + 29 * shape) % 30
    }
  }
}' >large.csv
succeeds "$1" large.csv large.hpp large

cat >large.cpp <<CPP
#include <jarnevon/table/select.hpp>
#include "large.hpp"
struct Shape { int m = 0, n = 0, k = 0; };
BOOST_HANA_ADAPT_STRUCT(Shape, m, n, k);
struct Tile {
  static constexpr std::string_view name = "tile";
  int size;
  constexpr jarnevon::Score score(Shape const&, jarnevon::Device const&) const { return {}; }
};
BOOST_HANA_ADAPT_STRUCT(Tile, size);
struct Large {
  static constexpr std::string_view name = "large";
  using Workload = Shape;
  static constexpr auto candidates = jarnevon::grid<Tile>({$(seq -s , 30)});
};
static_assert(large.problems() == 2219);
static_assert(jarnevon::select_from<Large>(large, {2219, 3 * 2219, 7 * 2219}, jarnevon::devices::mi300x).id() ==
              "tile;size=29");
jarnevon::PackedTable const& table() { return large; }
CPP
succeeds "${@:2}" -std=c++20 -I"$root/include" -c large.cpp
