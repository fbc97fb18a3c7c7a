#include <jarnevon/core/cost.hpp>
#include <jarnevon/core/presets.hpp>

#include "support/catch.hpp"

TEST_CASE("a device's key drops feature suffixes, and tells products apart") {
  auto const live = jv::detail::device_like("gfx942:sramecc+:xnack-", 304, 64);
  CHECK(live == jv::devices::mi300x);
  CHECK(to_string(live) == "gfx942-cu304-wave64");
  CHECK(to_string(jv::devices::mi300a) == "gfx942-cu228-wave64");
  CHECK(to_string(jv::devices::rx7900xtx) == "gfx1100-cu48-wave32");  // The runtime counts workgroup processors.
}

TEST_CASE("devices are found by preset or by key") {
  for (auto const& preset : jv::detail::presets) {
    CHECK(to_string(*jv::find_device(to_string(preset.device))) == to_string(preset.device));
  }
  CHECK(jv::find_device("MI250X") == jv::devices::mi250x);
  CHECK(jv::find_device("sm_120-cu170-wave32")->vendor == jv::Vendor::nvidia);
  for (auto const* const name :
       {"", "mi999", "gfx942-cu0-wave64", "gfx942-cu304-wave63", "gfx942-cu304", "gfx942-cu99999999999-wave64"}) {
    CHECK_FALSE(jv::find_device(name));
  }
}

TEST_CASE("each preset gives its vendor's peak of single-precision TFLOPS") {
  for (auto const& [name, tflops] : {std::pair{"radeonvii", 13.44},
                                     {"mi100", 23.1},
                                     {"mi210", 22.6},
                                     {"mi250x", 47.9 / 2},
                                     {"mi300a", 122.6},
                                     {"mi300x", 163.4},
                                     {"mi355x", 157.3},
                                     {"rx6800", 16.17},
                                     {"w6800", 17.83},
                                     {"rx7900xtx", 61.4},
                                     {"rx9070xt", 48.7},
                                     {"a100", 19.5},
                                     {"h100", 67.0},
                                     {"h200", 67.0}}) {
    auto const device = *jv::find_device(name);
    CAPTURE(name);
    CHECK(2e-6 * device.fma_lanes_per_unit * device.compute_units * device.clock_mhz ==
          test::Approx(tflops).epsilon(0.005));
  }
}

TEST_CASE("occupancy is bound by threads, registers or LDS") {
  using jv::cost::occupancy;
  CHECK(occupancy(jv::devices::mi250x, {256, 32, 0}) == 8);
  CHECK(occupancy(jv::devices::mi250x, {256, 65, 0}) == 7);  // 65 registers take 72.
  CHECK(occupancy(jv::devices::mi100, {256, 24, 0}) == 10);
  CHECK(occupancy(jv::devices::mi250x, {64, 32, 20 << 10}) == 3);
  CHECK(occupancy(jv::devices::rx6800, {64, 32, 32 << 10}) == 4);  // 128 KiB for a workgroup processor.
  CHECK(occupancy(jv::devices::rx6800, {32, 65, 0}) == 48);        // 65 registers take 80.
  CHECK(occupancy(jv::devices::a100, {32, 32, 0}) == 32);
  CHECK(occupancy(jv::devices::a100, {128, 32, 41 << 10}) == 3);  // The driver reserves 1 KiB more.
  CHECK(occupancy(jv::devices::a100, {128, 256, 0}) == 0);
  CHECK(occupancy(jv::devices::a100, {2048, 32, 0}) == 0);
}

TEST_CASE("waves, tails and bytes") {
  CHECK(jv::cost::waves(201, 100) == 3);
  CHECK(jv::cost::tail(201, 100) == 99);
  CHECK(jv::cost::tail(200, 100) == 0);
  CHECK(jv::cost::bytes_moved(10, 33) == 640);
  CHECK(jv::cost::transfer_ns(jv::devices::mi300x, 5'300'000) == 1000);
  CHECK(jv::cost::times(std::int64_t{1} << 62, std::int64_t{1} << 62) == jv::cost::saturated);
}
