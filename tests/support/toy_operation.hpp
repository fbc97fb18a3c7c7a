#pragma once

#include <jarnevon/jarnevon.hpp>

namespace jv = jarnevon;

// An operation without kernels, for tests of selection and tables.
namespace toy {

enum class Layout : std::uint8_t { row, column };

struct Shape {
  std::int64_t n = 0;
  Layout layout = Layout::row;
  jv::Hint skew = {};
  int alignment = 16;
};

/// The heuristic likes the tile nearest to n. Tiles from 4 need alignment; 8 also needs workspace and is not
/// deterministic.
struct Tile {
  static constexpr std::string_view name = "tile";
  int size;

  constexpr jv::Support supports(Shape const& shape, jv::Device const& /*device*/) const {
    return jv::supported_if(size < 4 || shape.alignment >= 16, "it needs 16-byte alignment");
  }
  constexpr std::size_t workspace_bytes(Shape const& /*shape*/, jv::Device const& /*device*/) const {
    return size == 8 ? 100 : 0;
  }
  constexpr jv::Determinism determinism(Shape const& /*shape*/) const {
    return size == 1 ? jv::Determinism::any_table : size == 8 ? jv::Determinism::none : jv::Determinism::run_to_run;
  }
  constexpr jv::Score score(Shape const& shape, jv::Device const& /*device*/) const {
    return {shape.n > size ? size - shape.n : shape.n - size, "nearest to n"};
  }
  constexpr jv::Details details(Shape const& shape, jv::Device const& /*device*/) const {
    return {{"tiles_per_call", shape.n / size}};
  }
};

struct Library {
  static constexpr std::string_view name = "library";
  static constexpr int revision = 3;

  constexpr jv::Score score(Shape const& /*shape*/, jv::Device const& /*device*/) const {
    return {-1'000'000'000, "a last resort"};
  }
};

}  // namespace toy

JARNEVON_ADAPT_ENUM(toy::Layout, row, column);
BOOST_HANA_ADAPT_STRUCT(toy::Shape, n, layout, skew, alignment);
BOOST_HANA_ADAPT_STRUCT(toy::Tile, size);

namespace toy {

struct Op {
  static constexpr std::string_view name = "toy";
  using Workload = Shape;
  static constexpr std::array field_rules{jv::unkeyed(&Shape::alignment)};
  static constexpr auto candidates = jv::join(jv::grid<Tile>({1, 2, 4, 8}), jv::only(Library{}));
};

inline constexpr auto device = jv::devices::mi300x;

}  // namespace toy
