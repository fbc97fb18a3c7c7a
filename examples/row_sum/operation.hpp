// All that Jarnevon needs to know of the kernel. It has no GPU code, so any source can select.
#pragma once

#include <jarnevon/core/core.hpp>

namespace jv = jarnevon;

struct Shape {
  int rows = 1;
  int columns = 1;
};
BOOST_HANA_ADAPT_STRUCT(Shape, rows, columns);

struct Tile {
  static constexpr std::string_view name = "tile";
  int block_size;
  int lanes;
  int unroll;

  constexpr bool operator==(Tile const&) const = default;
  constexpr jv::Score score(Shape const& shape, jv::Device const&) const {
    switch (shape.columns / 32) {
      case 0: return jv::preferred_if(*this == Tile{256, 1, 1}, "short rows: a thread each");
      case 1: return jv::preferred_if(*this == Tile{256, 8, 1}, "medium rows: eight threads each");
      default: return jv::preferred_if(*this == Tile{256, 64, 4}, "long rows: 64 threads each");
    }
  }
};
BOOST_HANA_ADAPT_STRUCT(Tile, block_size, lanes, unroll);

struct RowSum {
  static constexpr std::string_view name = "row-sum";
  using Workload = Shape;
  static constexpr auto candidates = jv::grid<Tile>({64, 256}, {1, 8, 64}, {1, 4});
  static constexpr jv::Support accepts(Shape const& shape) {
    return jv::supported_if(shape.rows > 0 && shape.columns > 0, "the matrix is empty");
  }
};
