#include <jarnevon/core/presets.hpp>
#include <jarnevon/core/select.hpp>
#include <jarnevon/core/tile_model.hpp>

#include "support/catch.hpp"

namespace tile_model_test {

struct Sizes {
  std::int64_t m = 0;
  std::int64_t n = 0;
  std::int64_t k = 0;
};

struct SquareTile {
  static constexpr std::string_view name = "square-tile";
  int side;

  constexpr jv::Score score(Sizes const& sizes, jv::Device const& device) const {
    jv::cost::MatrixProduct const product{.m = sizes.m, .n = sizes.n, .k = sizes.k};
    jv::cost::Tile const tile{.m = side, .n = side, .k = 8, .workgroup_size = 256};
    return jv::predicted_ns(jv::cost::tile_ns(device, product, tile), "the tile model's choice");
  }
};

}  // namespace tile_model_test

BOOST_HANA_ADAPT_STRUCT(tile_model_test::Sizes, m, n, k);
BOOST_HANA_ADAPT_STRUCT(tile_model_test::SquareTile, side);

namespace tile_model_test {

struct Product {
  static constexpr std::string_view name = "product";
  using Workload = Sizes;
  static constexpr auto candidates = jv::grid<SquareTile>({32, 64, 128, 256});
};

static_assert(jv::select<Product>({128, 128, 128}, jv::devices::a100).id() == "square-tile;side=32");
static_assert(jv::select<Product>({8192, 8192, 8192}, jv::devices::a100).id() == "square-tile;side=128");

constexpr auto a100_ns(jv::cost::MatrixProduct const& product, jv::cost::Tile const& tile = {128, 128, 8}) {
  return jv::cost::tile_ns(jv::devices::a100, product, tile);
}

TEST_CASE("the tile model never beats the device's arithmetic or its memory") {
  for (auto const& preset : jv::detail::presets) {
    auto const& device = preset.device;
    for (jv::cost::MatrixProduct const product :
         {jv::cost::MatrixProduct{4096, 4096, 4096}, {1, 65536, 4096}, {33, 65, 7, 9999}}) {
      CAPTURE(preset.name, product.m);
      auto const ns = jv::cost::tile_ns(device, product, {});
      auto const per_us = std::int64_t{device.fma_lanes_per_unit} * device.compute_units * device.clock_mhz;
      CHECK(ns > product.m * product.n * product.k * product.batch * 1000 / per_us);
      CHECK(ns > jv::cost::transfer_ns(device, 4 * product.k * (product.m + product.n) * product.batch));
    }
  }
}

TEST_CASE("the tile model sees waves, buffers, matrix units and splits") {
  constexpr std::int64_t one_each = std::int64_t{128} * 108;
  CHECK(a100_ns({one_each + 1, 128, 4096}) > a100_ns({one_each, 128, 4096}) * 3 / 2);
  CHECK(a100_ns({64, 64, 4096}, {.buffers = 1}) > a100_ns({64, 64, 4096}, {.buffers = 3}));
  CHECK(a100_ns({4096, 4096, 4096, 1, 2, 2, true}, {128, 128, 32}) <
        a100_ns({4096, 4096, 4096, 1, 2, 2}, {128, 128, 32}) / 4);
  CHECK(a100_ns({64, 64, 65536}, {.split_k = 64}) < a100_ns({64, 64, 65536}, {}) / 10);
  CHECK(a100_ns({64, 64, 32}, {.split_k = 2}) > a100_ns({64, 64, 32}, {}));
}

// A constant expression would not compile if a signed value overflowed.
constexpr std::int64_t most = std::int64_t{1} << 31;
static_assert(a100_ns({most, most, most, most, 8, 8}, {1, 1, 1, 1}) == jv::cost::saturated);
static_assert(a100_ns({most, most, most, 0}) == jv::cost::launch_ns);
static_assert(a100_ns({0, most, most, most}) == jv::cost::launch_ns);
static_assert(a100_ns({1024, 1024, most, 1, 8, 8}, {1024, 1024, 1, 32}) >
              a100_ns({1024, 1024, most / 2, 1, 8, 8}, {1024, 1024, 1, 32}));

}  // namespace tile_model_test
