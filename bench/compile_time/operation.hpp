#pragma once

#include <jarnevon/core/core.hpp>

namespace jv = jarnevon;

struct Shape {
  int n = 0;
};
BOOST_HANA_ADAPT_STRUCT(Shape, n);

struct Tile {
  static constexpr std::string_view name = "tile";
  int m;
  int n;
  int k;
  int rows;
  int columns;

  constexpr jv::Support supports(Shape const& shape, jv::Device const&) const {
    return jv::supported_if(shape.n % m == 0 && shape.n % n == 0 && shape.n % k == 0, "the tile does not divide n");
  }
  constexpr jv::Score score(Shape const& shape, jv::Device const& device) const {
    bool const fills = (shape.n / m) * (shape.n / n) >= device.compute_units;
    return {fills ? m * n * k : -m * n, "the largest tile that fills the device"};
  }
};
BOOST_HANA_ADAPT_STRUCT(Tile, m, n, k, rows, columns);

struct Gemm {
  static constexpr std::string_view name = "gemm";
  using Workload = Shape;
  static constexpr auto candidates =
      jv::grid<Tile>({16, 32, 64, 128}, {16, 32, 64, 128}, {4, 8, 16, 32}, {1, 2, 4, 8}, {1, 2, 4, 8})
          .where([](Tile const& tile) { return tile.m == 16 * tile.rows && tile.n == 16 * tile.columns; });
};
