#include "ops/conformance.hpp"
#include "program/operations.hpp"
#include "support/catch.hpp"

TEST_CASE("reduce conforms", "[reduce]") {
  // Around every tile size, and enough for each workgroup to take several tiles.
  std::vector<std::string> workloads{"n=300007", "n=5000;alignment=4", "n=4099;type=f64;alignment=8"};
  for (int const edge : {1, 32, 64, 256, 512, 1024, 2048, 4096}) {
    for (int const n : {edge - 1, edge, edge + 1}) workloads.push_back("n=" + std::to_string(n));
  }
  for (std::string const variant : {"type=bf16", "type=f64", "type=i32", "op=max"}) {
    for (int const n : {0, 1, 97, 10007}) workloads.push_back(variant + ";n=" + std::to_string(n));
  }
  test::check_conformance(jv::builtin::reduce_tunable(), workloads);
}
