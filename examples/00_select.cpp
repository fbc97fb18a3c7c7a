#include <iostream>

#include <jarnevon/jarnevon.hpp>
namespace jv = jarnevon;

struct Shape {
  int rows = 0;
  int columns = 0;
};
BOOST_HANA_ADAPT_STRUCT(Shape, rows, columns);

struct LanesPerRow {
  static constexpr std::string_view name = "lanes-per-row";
  int lanes;
  constexpr jv::Score score(Shape const& shape, jv::Device const& device) const {
    return {lanes <= std::min(shape.columns, device.subgroup_size) ? lanes : 0, "the most lanes that a row keeps busy"};
  }
};
BOOST_HANA_ADAPT_STRUCT(LanesPerRow, lanes);

struct RowSum {
  static constexpr std::string_view name = "row-sum";
  using Workload = Shape;
  static constexpr auto candidates = jv::grid<LanesPerRow>({1, 4, 16, 64});
};

int main() { std::cout << jv::select<RowSum>({.rows = 4096, .columns = 24}, jv::devices::mi300x); }
