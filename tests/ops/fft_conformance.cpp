#include "ops/conformance.hpp"
#include "program/operations.hpp"
#include "support/catch.hpp"

TEST_CASE("fft conforms", "[fft]") {
  std::vector<std::string> workloads{
      "n=0", "n=17;batch=0", "n=1;batch=3", "n=2;batch=9001",
      // Every radix as the first, a middle and the last stage.
      "n=3;batch=50", "n=16;batch=1031;alignment=8", "n=243;batch=37;inverse=true", "n=343;batch=5;type=f64",
      "n=625;batch=3;in_place=true", "n=1680;batch=2;type=f64;inverse=true", "n=210;batch=21",
      // Primes, in LDS and in several passes.
      "n=11;batch=301;type=f64", "n=97;batch=9;inverse=true;in_place=true", "n=1009;batch=2;alignment=8",
      "n=10007;type=f64;inverse=true",
      // Two and three passes, with tiles that the columns do not fill.
      "n=6561;batch=2;in_place=true", "n=30000;type=f64;inverse=true;in_place=true", "n=32768"};
  for (int const edge : {1024, 2048, 4096}) {
    for (int const n : {edge - 1, edge, edge + 1}) workloads.push_back("n=" + std::to_string(n));
    workloads.push_back("type=f64;batch=3;n=" + std::to_string(edge));
  }
  test::check_conformance(jv::builtin::fft_tunable(), workloads);
}

TEST_CASE("fft conforms at every short length, every smooth one up to two tiles, and some long ones",
          "[fft][.exhaustive]") {
  std::vector<std::string> workloads{"n=1048576", "n=2400000;in_place=true", "n=823543;type=f64", "n=262147;batch=2"};
  for (int n = 1; n <= 8192; ++n) {
    int rest = n;
    for (int const prime : {2, 3, 5, 7}) {
      while (rest % prime == 0) rest /= prime;
    }
    if (n > 300 && rest > 1) continue;
    auto const shape = "n=" + std::to_string(n) + ";batch=" + std::to_string(1 + 9000 / n);
    workloads.push_back(shape);
    workloads.push_back(shape + ";type=f64;inverse=true;in_place=true");
  }
  test::check_conformance(jv::builtin::fft_tunable(), workloads);
}
