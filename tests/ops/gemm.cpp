#include <bit>
#include <cmath>
#include <cstring>
#include <vector>

#include <jarnevon/backend/buffer.hpp>
#include <jarnevon/core/select.hpp>
#include <jarnevon/tune/random.hpp>

#include "program/gemm/kernels.hpp"
#include "support/devices.hpp"

namespace gemm_test {

using jv::backend::Buffer;

constexpr auto choice_for(std::int64_t m, std::int64_t n, std::int64_t k, jv::Device const& device) {
  return jv::select<jv::Gemm>({.m = m, .n = n, .k = k}, device);
}

static_assert(choice_for(4096, 4096, 4096, jv::devices::mi300x).details()["tile_m"] >= 128);

TEST_CASE("the shape picks the strategy") {
  for (auto const& device : {jv::devices::mi250x, jv::devices::mi300x, jv::devices::rx7900xtx, jv::devices::h100}) {
    CAPTURE(to_string(device));
    CHECK(choice_for(8192, 8192, 8192, device).details()["tile_m"] >= 128);
    CHECK(choice_for(8192, 8192, 8192, device).details()["vector_width"] == 4);
    CHECK(choice_for(8191, 8191, 8191, device).details()["vector_width"] == 1);
    CHECK(choice_for(256, 256, 32, device).details()["tile_m"] <= 64);
    CHECK(choice_for(128, 128, 100'000, device).strategy() == "split-k");
    CHECK(choice_for(100'000, 1, 4096, device).id() == "thin;width=1;split_k=false");
    CHECK(choice_for(4, 512, 500'000, device).id() == "thin;width=4;split_k=true");
  }
}

TEST_CASE("the largest products have a choice, and larger ones a reason") {
  constexpr std::int64_t most = 1 << 30;
  for (jv::GemmShape const shape : {jv::GemmShape{most, 16, most},
                                    {1 << 19, 1 << 20, most, 1, jv::Scalar::f64},
                                    {1, 1, most, most / 2},
                                    {0, most, most, most},
                                    {most, most, most, 0}}) {
    CHECK(jv::select<jv::Gemm>(shape, jv::devices::mi100).score() < 0);
  }
  CHECK_THAT(std::string{choice_for(most, most, 1, jv::devices::mi100).reason()}, test::contains("2^29 blocks"));
  CHECK_THAT(std::string{choice_for(1, -1, 1, jv::devices::mi100).reason()}, test::contains("from 0 to 2^30"));
}

TEST_CASE("cuBLAS needs its library, its device and a handle") {
  auto const runs = [](bool blas, jv::Device const& device) {
    return static_cast<bool>(
        jv::select<jv::Gemm>({.m = 512, .n = 512, .k = 512, .blas = blas}, device, {.candidate = "cublas"}));
  };
  CHECK(runs(true, jv::devices::h100) == jv::detail::has_cublas);
  CHECK_FALSE(runs(false, jv::devices::h100));
  CHECK_FALSE(runs(true, jv::devices::mi300x));
}

TEST_CASE("gemm multiplies column-major matrices") {
  for (auto const& device : test::devices()) {
    auto const a = *Buffer<float>::upload(std::vector<float>{1, 4, 2, 5, 3, 6});
    auto const b = *Buffer<float>::upload(std::vector<float>{1, 10, 100, 0, 1, 0});
    auto const c = *Buffer<float>::uninitialised(4);

    jv::GemmArguments<float> const arguments{.m = 2, .n = 2, .k = 3, .a = {a.data()}, .b = {b.data()}, .c = {c.data()}};
    auto const decision = jv::select<jv::Gemm>(workload_of(arguments), device);
    auto const workspace = *Buffer<std::byte>::uninitialised(decision.workspace_bytes());
    jv::Status const status = jv::gemm(decision, arguments, workspace.bytes());

    REQUIRE(status);
    CHECK(*c.download() == std::vector<float>{321, 654, 2, 5});
  }
}

/// A batch of matrices with NaN between their columns and between each other.
template <class T>
struct Padded {
  std::int64_t ld;
  std::int64_t stride;
  std::vector<T> values;

  Padded(std::int64_t rows, std::int64_t columns, std::int64_t batch, int gap, std::vector<float> const& source)
      : ld(rows + gap), stride(ld * columns + gap), values(stride * batch, static_cast<T>(NAN)) {
    for (std::int64_t i = 0; i < rows * columns * batch; ++i) {
      at(i / rows / columns, i % rows, i / rows % columns) = static_cast<T>(source[i]);
    }
  }
  T& at(std::int64_t matrix, std::int64_t row, std::int64_t column) {
    return values[matrix * stride + column * ld + row];
  }
};

template <class T>
bool same_bits(std::vector<T> const& left, std::vector<T> const& right) {
  return left.size() == right.size() && std::memcmp(left.data(), right.data(), left.size() * sizeof(T)) == 0;
}

/// What each supported candidate leaves in C.
template <class T>
auto results(jv::GemmArguments<T> arguments, std::vector<T> const& c, jv::Requirements requirements = {}) {
  std::vector<std::pair<std::string, std::vector<T>>> found;
  for (auto const& device : test::devices()) {
    for (auto const& ranked : jv::rank<jv::Gemm>(workload_of(arguments), device, jv::all_candidates, requirements)) {
      auto const output = *Buffer<T>::upload(c);
      auto const workspace = *Buffer<std::byte>::uninitialised(ranked.workspace_bytes);
      arguments.c.data = output.data();
      REQUIRE(jv::gemm(jv::select<jv::Gemm>(workload_of(arguments), device, {.candidate = ranked.id}), arguments,
                       workspace.bytes()));
      found.emplace_back(ranked.id, *output.download());
    }
  }
  REQUIRE_FALSE(found.empty());
  return found;
}

template <class T>
void check_against_definition(jv::GemmShape const& shape, int gap) {
  using Sum = jv::detail::Accumulator<T>;
  auto const m = shape.m;
  auto const n = shape.n;
  auto const k = shape.k;
  jv::Random random;
  auto const padded = [&](std::int64_t rows, std::int64_t columns, bool transposed, std::int64_t batch) {
    return Padded<T>{transposed ? columns : rows, transposed ? rows : columns, batch, gap,
                     random.whole_numbers<float>(rows * columns * batch, 3)};
  };
  auto a = padded(m, k, shape.trans_a, shape.batch);
  auto b = padded(k, n, shape.trans_b, 1);
  auto const c = padded(m, n, false, shape.batch);
  auto wanted = c;
  for (std::int64_t i = 0; i < shape.batch * m * n; ++i) {
    auto const matrix = i / m / n;
    auto const row = i % m;
    auto const column = i / m % n;
    Sum sum = 0;
    for (std::int64_t at = 0; at < k; ++at) {
      sum += static_cast<Sum>(shape.trans_a ? a.at(matrix, at, row) : a.at(matrix, row, at)) *
             static_cast<Sum>(shape.trans_b ? b.at(0, column, at) : b.at(0, at, column));
    }
    T& element = wanted.at(matrix, row, column);
    element = static_cast<T>(2 * sum - 3 * static_cast<Sum>(element));
  }

  auto const device_a = *Buffer<T>::upload(a.values);
  auto const device_b = *Buffer<T>::upload(b.values);
  jv::GemmArguments<T> const arguments{m,
                                       n,
                                       k,
                                       {device_a.data(), a.ld, a.stride},
                                       {device_b.data(), b.ld, 0},
                                       {nullptr, c.ld, c.stride},
                                       2,
                                       -3,
                                       shape.trans_a,
                                       shape.trans_b,
                                       shape.batch};
  for (auto const& result : results(arguments, c.values)) {
    CAPTURE(result.first, m, n, k, gap, shape.trans_a, shape.trans_b, sizeof(T));
    CHECK(same_bits(result.second, wanted.values));
  }
}

TEST_CASE("gemm honours leading dimensions, strides, alpha and beta") {
  if (test::devices().empty()) return;
  check_against_definition<float>({36, 20, 20, 2, {}, false, false}, 4);
  check_against_definition<float>({12, 4, 132, 2, {}, true, true}, 8);
  check_against_definition<float>({3, 9, 515, 2, {}, true, false}, 1);
  check_against_definition<double>({10, 6, 130, 2, {}, false, true}, 2);
  check_against_definition<jv::Half>({8, 3, 36, 2, {}, true, false}, 4);
}

TEST_CASE("with alpha 0 or k 0, gemm only scales C and needs no A or B") {
  if (test::devices().empty()) return;
  std::vector<float> const c{1, 2, 3, 4};
  for (jv::GemmArguments<float> const& arguments :
       {jv::GemmArguments<float>{.m = 4, .n = 1, .k = 516, .alpha = 0, .beta = 2},
        jv::GemmArguments<float>{.m = 4, .n = 1, .k = 0, .alpha = INFINITY, .beta = 2}}) {
    for (auto const& result : results(arguments, c)) {
      CAPTURE(result.first);
      CHECK(result.second == std::vector<float>{2, 4, 6, 8});
    }
  }
}

TEST_CASE("candidates of the canonical order give the same bits") {
  if (test::devices().empty()) return;
  jv::Random random;
  auto const a = *Buffer<float>::upload(random.reals<float>(36 * 28));
  auto const b = *Buffer<float>::upload(random.reals<float>(28 * 5));
  auto const found = results<float>({36, 5, 28, {a.data()}, {b.data()}, {}, 0.3F, 0.7F}, random.reals<float>(36 * 5),
                                    {.determinism = jv::Determinism::any_table});
  CHECK(found.size() > 4);
  for (auto const& result : found) CHECK(same_bits(result.second, found.front().second));
}

TEST_CASE("gemm refuses arguments that its decision cannot serve") {
  alignas(16) static float memory[4] = {};
  jv::GemmArguments<float> const good{128, 128, 8, {memory}, {memory}, {memory}, 1, 0, false, false, 2};
  auto const decision =
      jv::select<jv::Gemm>(workload_of(good), jv::devices::host64,
                           {.candidate = "tiled;tile_m=128;tile_n=128;tile_k=8;thread_m=8;thread_n=8;vector_width=4"});
  auto const refusal = [&](auto const& change) {
    auto arguments = good;
    change(arguments);
    return std::string{jv::gemm(decision, arguments, {}).message};
  };
  CHECK_THAT(refusal([](auto& bad) { bad.b.ld = 4; }), test::contains("leading dimension"));
  CHECK_THAT(refusal([](auto& bad) { bad.c.stride = 0; }), test::contains("stride of C"));
  CHECK_THAT(refusal([](auto& bad) { bad.a.ld = 129; }), test::contains("aligned"));
  CHECK_THAT(refusal([](auto& bad) { ++bad.c.data; }), test::contains("aligned"));
  CHECK_THAT(refusal([](auto& bad) { bad.trans_a = true; }), test::contains("not the workload"));
}

TEST_CASE("Half holds every 16-bit value, and rounds to nearest even") {
  auto const value_of = [](int bits) {
    return static_cast<float>(std::bit_cast<jv::Half>(static_cast<std::uint16_t>(bits)));
  };
  auto const bits_of = [](float value) { return int{std::bit_cast<std::uint16_t>(jv::Half{value})}; };
  int wrong = 0;
  for (int bits = 0; bits < 0x7c00; ++bits) {
    auto const exact = [](int of) {
      return std::ldexp(static_cast<float>(of % 1024 + (of < 1024 ? 0 : 1024)), std::max(of / 1024, 1) - 25);
    };
    float const halfway = (exact(bits) + exact(bits + 1)) / 2;
    bool const right = value_of(bits) == exact(bits) && value_of(bits + 0x8000) == -exact(bits) &&
                       bits_of(-exact(bits)) == bits + 0x8000 && bits_of(halfway) == bits + bits % 2 &&
                       bits_of(std::nextafter(halfway, 0.0F)) == bits &&
                       bits_of(std::nextafter(halfway, INFINITY)) == bits + 1;
    wrong += right ? 0 : 1;
  }
  CHECK(wrong == 0);
  CHECK(value_of(bits_of(1e9F)) == INFINITY);
  CHECK(std::isnan(value_of(bits_of(NAN))));
}

}  // namespace gemm_test
