#include "ops/conformance.hpp"
#include "program/operations.hpp"
#include "support/catch.hpp"

// The generated keys include both zeros, both infinities, NaNs of both signs, and repeats.
TEST_CASE("sort conforms", "[sort]") {
  std::vector<std::string> workloads{
      "n=0",
      "n=1;type=f64;value_bytes=4",
      "n=1021;type=f32;value_bytes=4;descending=true",
      "n=509;type=i64;value_bytes=12;in_place=true;alignment=8;descending=true;skip_low_bits=40",
      "n=2503;type=f32;value_bytes=8;alignment=4",
      "n=2503;type=i32;value_bytes=4;in_place=true;skip_low_bits=11",
      "n=1201;type=f64;descending=true;skip_low_bits=47",
      "n=1201;type=u64;skip_low_bits=27;skip_high_bits=27",
      "n=97;value_bytes=4;skip_low_bits=32",
      "n=30011;value_bytes=4;skip_low_bits=3;skip_high_bits=20"};
  // Around every tile size. One pass, or two of the narrow digits, is enough to find a fault at an edge.
  for (int const edge : {1024, 2048, 7168}) {
    for (int const step : {-1, 0, 1}) {
      workloads.push_back("value_bytes=4;skip_high_bits=25;n=" + std::to_string(edge + step));
      workloads.push_back("type=i64;skip_low_bits=58;n=" + std::to_string(edge / 2 + step));
    }
  }
  test::check_conformance(jv::builtin::sort_tunable(), workloads);
}

TEST_CASE("sort conforms for every type, order and value size", "[sort][.exhaustive]") {
  std::vector<std::string> workloads{"n=1200007;skip_high_bits=24"};  // More tiles than one scan step takes.
  for (std::string const type : {"u32", "i32", "f32", "u64", "i64", "f64"}) {
    for (std::string const variant :
         {"value_bytes=0", "value_bytes=4;descending=true", "value_bytes=8;in_place=true"}) {
      for (int const n : {0, 1, 2, 63, 513, 3583, 7169, 20011}) {
        workloads.push_back("type=" + type + ";" + variant + ";n=" + std::to_string(n));
      }
    }
  }
  test::check_conformance(jv::builtin::sort_tunable(), workloads);
}
