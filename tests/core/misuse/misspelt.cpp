// Every optional member under a wrong name. expect_warnings.sh looks for a warning about each.
#include <array>

#include <jarnevon/core/presets.hpp>
#include <jarnevon/core/select.hpp>

namespace jv = jarnevon;

struct Shape {
  int n = 0;
};
BOOST_HANA_ADAPT_STRUCT(Shape, n);

struct Tile {
  static constexpr std::string_view name = "tile";
  static constexpr int revison = 2;

  constexpr jv::Score score(Shape const& /*shape*/, jv::Device const& /*device*/) const { return {}; }
  constexpr jv::Support support(Shape const& /*shape*/, jv::Device const& /*device*/) const { return jv::supported; }
  constexpr int workspace_size(auto const& shape, jv::Device const& /*device*/) const { return shape.n; }
  constexpr jv::Determinism deterministic(Shape const& /*shape*/) const { return {}; }
  constexpr jv::Details detail(Shape const& /*shape*/, jv::Device const& /*device*/) const { return {}; }
};

struct Op {
  static constexpr std::string_view name = "op";
  using Workload = Shape;
  static constexpr auto candidates = jv::only(Tile{});
  static constexpr auto generic = candidates;
  static constexpr std::array field_rule{jv::unkeyed(&Shape::n)};

  static constexpr jv::Support accept(Shape const& /*shape*/) { return jv::supported; }
  static constexpr Shape feature(Shape const& shape) { return shape; }
};

int main() { return jv::select<Op>({}, jv::devices::mi300x) ? 0 : 1; }
