// What is tuned: every candidate.
#include <jarnevon/cli/main.hpp>
#include <jarnevon/tune/tunable.hpp>

#include "operation.hpp"

int main(int argc, char** argv) {
  auto const prepare = [](Sizes const& sizes, jv::Fixture& fixture) {
    std::int64_t const m = sizes.m;
    std::int64_t const n = sizes.n;
    std::int64_t const k = sizes.k;
    jv::Random random;
    auto const left = random.whole_numbers<float>(m * k, 4);
    auto const right = random.whole_numbers<float>(k * n, 4);
    std::vector<float> reference(m * n);
    for (std::int64_t at = 0; at < m * k; ++at) {
      for (std::int64_t j = 0; j < n; ++j) reference[at / k * n + j] += left[at] * right[at % k * n + j];
    }

    auto const a = fixture.input(left);
    auto const b = fixture.input(right);
    auto const c = fixture.output(jv::exactly(reference));
    return [=](jv::Decision<Product> const& decision, jv::Workspace, hipStream_t stream) {
      run_product<Product>(decision, a.data(), b.data(), c.data(), stream);
    };
  };
  return jv::cli::main(argc, argv, {jv::tunable<Product>(prepare)});
}
