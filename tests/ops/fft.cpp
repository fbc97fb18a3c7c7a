#include <array>
#include <cmath>
#include <utility>

#include <jarnevon/backend/buffer.hpp>
#include <jarnevon/core/select.hpp>
#include <jarnevon/ops/fft/fft.hpp>
#include <jarnevon/tune/random.hpp>

#include "program/fft/reference_dft.hpp"
#include "support/devices.hpp"

namespace fft_test {

using jv::backend::Buffer;
using Signal = std::vector<jv::Complex<double>>;

/// A user's own set of candidates.
struct SmallFft : jv::Fft {
  static constexpr auto candidates = general;
};

Signal noise(std::int64_t count) {
  jv::Random random;
  Signal signal(static_cast<std::size_t>(count));
  for (auto& value : signal) value = jv::Complex<double>{random.real(-1, 1), random.real(-1, 1)};
  return signal;
}

template <class A, class B>
double distance(std::vector<A> const& a, std::vector<B> const& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    sum += std::pow(std::hypot(static_cast<double>(a[i].re - b[i].re), static_cast<double>(a[i].im - b[i].im)), 2);
  }
  return std::sqrt(sum / static_cast<double>(a.size()));
}

jv::Status there_and_back(jv::Complex<double>* data, std::int64_t n, std::int64_t batch, jv::Device const& device) {
  auto const decision = jv::select<SmallFft>({.n = n, .batch = batch, .type = jv::Scalar::f64}, device);
  auto const tables = *Buffer<std::byte>::uninitialised(jv::fft_table_bytes(decision.workload()));
  auto const workspace = *Buffer<std::byte>::uninitialised(decision.workspace_bytes());
  JARNEVON_TRY(jv::prepare_fft<double>(decision, tables.bytes(), workspace.bytes()));

  jv::FftArguments<double> const forward{data, data, n, batch};
  jv::FftArguments<double> const back{data, data, n, batch, true, 1.0 / static_cast<double>(n)};
  JARNEVON_TRY(jv::fft(decision, forward, tables.bytes(), workspace.bytes()));
  JARNEVON_TRY(jv::fft(decision, back, tables.bytes(), workspace.bytes()));
  return jv::backend::synchronize({});
}

TEST_CASE("one decision and one set of tables serve both directions") {
  for (auto const& device : test::devices()) {
    for (int const n : {1, 12, 101, 5000, 4099}) {
      CAPTURE(n);
      auto const signal = noise(2 * n);
      auto const data = *Buffer<jv::Complex<double>>::upload(signal);
      REQUIRE(there_and_back(data.data(), n, 2, device));
      CHECK(distance(*data.download(), signal) < 2e-15);
    }
  }
}

TEST_CASE("the set-up can be captured, and the canonical order gives the same bits on every device") {
  constexpr int n = 37;
  constexpr int batch = 50;
  std::vector<Signal> results;
  for (auto device : test::devices()) {
    for (int const units : {1, 64}) {
      device.compute_units = units;
      auto const data = *Buffer<jv::Complex<double>>::upload(noise(n * batch));
      jv::FftArguments<double> const arguments{data.data(), data.data(), n, batch};
      auto const decision =
          jv::select<SmallFft>(workload_of(arguments), device, {.determinism = jv::Determinism::any_table});
      auto const tables = *Buffer<std::byte>::uninitialised(jv::fft_table_bytes(decision.workload()));
      auto const workspace = *Buffer<std::byte>::uninitialised(decision.workspace_bytes());
      jv::detail::driver::OwnedStream stream;
      REQUIRE(stream.create());
      REQUIRE(jv::detail::driver::run_captured(stream.get(), [&] {
        JARNEVON_TRY(jv::prepare_fft<double>(decision, tables.bytes(), workspace.bytes(), stream.get()));
        return jv::fft(decision, arguments, tables.bytes(), workspace.bytes(), stream.get());
      }));
      results.push_back(*data.download());
      CHECK(distance(results.back(), results.front()) == 0);
      CHECK(distance(results.back(), noise(n * batch)) > 1);
    }
  }
}

TEST_CASE("fft refuses tables of another size, and a decision for another type") {
  alignas(16) static std::byte memory[1024] = {};
  static jv::Complex<double> data[8] = {};
  auto const decision = jv::select<SmallFft>({.n = 8, .type = jv::Scalar::f64}, jv::devices::host64);
  jv::FftArguments<double> const arguments{data, data, 8};
  CHECK_THAT(jv::fft(decision, arguments, memory, {}).message, test::contains("fft_table_bytes"));
  CHECK_THAT(jv::fft(decision, arguments, std::span{memory}.subspan(8, 128), {}).message, test::contains("aligned"));
  CHECK(jv::prepare_fft<double>(jv::select<SmallFft>({.n = 8}, jv::devices::host64), {memory, 64}, {}).code ==
        jv::StatusCode::invalid_argument);
}

TEST_CASE("the reference's fast paths agree with the definition") {
  for (std::size_t const n : {2048, 1501}) {
    std::vector<jv::builtin::Precise> signal;
    for (auto const value : noise(static_cast<std::int64_t>(n))) signal.push_back({value.re, value.im});
    auto const fast = jv::builtin::reference_dft(signal);
    for (std::size_t k = 1; k < n; k += 211) {
      jv::builtin::Precise sum{};
      for (std::size_t j = 0; j < n; ++j) sum = sum + signal[j] * jv::builtin::turn(j * k, n);
      CHECK(distance(std::vector{sum}, std::vector{fast[k]}) < 1e-15);
    }
  }
}

TEST_CASE("every length up to the limit has a plan that fits its tile") {
  jv::Random random;
  for (int round = 0; round < 3000; ++round) {
    std::int64_t n = 1;
    for (auto const limit = std::int64_t{1} << random.integer(3, 27); n * 7 <= limit;) {
      n *= std::array{2, 2, 3, 5, 7}[random.bits() % (round % 2 == 0 ? 5 : 3)];
    }
    if (round % 3 == 0) n = random.integer(1, 1 << 27);
    jv::FftShape const shape{.n = n, .type = round % 5 == 0 ? jv::Scalar::f64 : jv::Scalar::f32};
    jv::detail::FftTiling const tiling{128, 8, 128};
    if (!tiling.supports(shape)) continue;
    int const length = jv::detail::transform_length(n);
    int done = 1;
    bool fits = length == n || length >= 2 * n - 1;
    for (int const line : tiling.lengths(shape)) {
      auto const pass = tiling.pass(length, line, done, 1, jv::devices::h100);
      fits &= line > 1 && line <= tiling.longest_line(shape) &&
              std::cmp_less_equal(pass.lines.value * pass.line_pitch, jv::detail::fft_lds_elements(tiling.tile()));
      done *= line;
    }
    CAPTURE(n);
    REQUIRE((fits && done == length));
  }
}

constexpr auto choice_for(std::int64_t n, std::int64_t batch) {
  return jv::select<jv::Fft>({.n = n, .batch = batch}, jv::devices::h100);
}
static_assert(choice_for(1024, 16384).strategy() == "in-lds" && choice_for(1024, 16384).workspace_bytes() == 0);
static_assert(choice_for(1 << 16, 256).details()["passes"] == 2);
static_assert(choice_for(1009, 1).details()["transform_length"] == 2048);
static_assert(choice_for(1 << 27, 32) && choice_for((1 << 27) - 1, 1) && !choice_for((1 << 27) + 1, 1));
static_assert(!jv::select<jv::Fft>({.n = 8, .alignment = 4}, jv::devices::h100));

}  // namespace fft_test
