#include <bit>
#include <cmath>
#include <set>

#include <jarnevon/backend/buffer.hpp>
#include <jarnevon/core/select.hpp>
#include <jarnevon/ops/reduce/reduce.hpp>
#include <jarnevon/tune/random.hpp>

#include "support/devices.hpp"

namespace reduce_test {

/// Twelve bytes, default member values, and an operator without an identity.
struct Extent {
  int low = 0;
  int high = 0;
  int count = 1;
};

struct Widen {
  JARNEVON_HOST_DEVICE Extent operator()(Extent const& a, Extent const& b) const {
    return {a.low < b.low ? a.low : b.low, a.high > b.high ? a.high : b.high, a.count + b.count};
  }
};

/// A user's own set of candidates.
struct FewReductions : jv::Reduce {
  static constexpr auto candidates =
      jv::join(jv::grid<jv::reduction::GridStride>({64}, {4}, {false, true}, {false, true}), general,
               jv::only(jv::reduction::Rocprim{}), jv::only(jv::reduction::Cub{}));
};

template <class T, class Combine>
T run(std::vector<T> const& values, T initial, jv::Device const& device, jv::Requirements const& requirements) {
  auto const input = *jv::backend::Buffer<T>::upload(values);
  auto const output = *jv::backend::Buffer<T>::uninitialised(1);
  jv::ReduceArguments<T, Combine> const arguments{input.data(), std::ssize(values), output.data(), initial};
  auto const decision = jv::select<FewReductions>(workload_of(arguments), device, requirements);
  auto const workspace = *jv::backend::Buffer<std::byte>::uninitialised(decision.workspace_bytes());
  REQUIRE(jv::reduce(decision, arguments, workspace.bytes()));
  return output.download()->front();
}

TEST_CASE("reduce takes any type and operator") {
  for (auto const& device : test::devices()) {
    for (int const n : {0, 1, 65, 9001}) {
      std::vector<Extent> values;
      for (int i = 0; i < n; ++i) values.push_back({100 + i, 100 + i, 1});
      for (auto const& ranked :
           jv::rank<FewReductions>({n, jv::Scalar::custom, jv::ReduceOperator::custom, 12}, device)) {
        CAPTURE(n, ranked.id);
        auto const extent = run<Extent, Widen>(values, {500, 50, 1000}, device, {.candidate = ranked.id});
        CHECK(extent.count == 1000 + n);
        CHECK(extent.low == (n > 0 ? 100 : 500));
        CHECK(extent.high == (n > 0 ? 99 + n : 50));
      }
    }
  }
}

TEST_CASE("a NaN wins, and -0 is below +0, for every candidate and wherever they stand") {
  constexpr int n = 300;
  for (auto const& device : test::devices()) {
    for (auto const& ranked : jv::rank<FewReductions>({.n = n}, device)) {
      for (int const place : {0, 65, n - 1}) {
        CAPTURE(ranked.id, place);
        auto const among = [&](float others, float one) {
          std::vector<float> values(n, others);
          values[place] = one;
          return values;
        };
        jv::Requirements const only{.candidate = ranked.id};
        CHECK(std::isnan(run<float, jv::Max>(among(5, NAN), -INFINITY, device, only)));
        CHECK(std::isnan(run<float, jv::Min>(among(5, NAN), INFINITY, device, only)));
        CHECK(std::isnan(run<float, jv::Sum>(among(5, NAN), 0, device, only)));
        CHECK_FALSE(std::signbit(run<float, jv::Max>(among(-0.F, 0), -INFINITY, device, only)));
        CHECK(std::signbit(run<float, jv::Min>(among(0, -0.F), INFINITY, device, only)));
        CHECK(std::signbit(run<float, jv::Sum>(among(-0.F, -0.F), -0.F, device, only)));
      }
    }
  }
}

TEST_CASE("the canonical order gives the same bits on every device, and other orders do not") {
  auto const values = jv::Random{}.reals<float>(50'001, 0, 1);
  std::set<std::uint32_t> canonical;
  std::set<std::uint32_t> any_order;
  for (auto device : test::devices()) {
    for (int const units : {1, 7}) {
      device.compute_units = units;
      canonical.insert(std::bit_cast<std::uint32_t>(
          run<float, jv::Sum>(values, 0, device, {.determinism = jv::Determinism::any_table})));
    }
    for (auto const& ranked : jv::rank<FewReductions>({.n = 50'001}, device)) {
      any_order.insert(std::bit_cast<std::uint32_t>(run<float, jv::Sum>(values, 0, device, {.candidate = ranked.id})));
    }
    CHECK(canonical.size() == 1);
    CHECK(any_order.size() > 1);
  }
}

TEST_CASE("the entry point refuses a call that its decision does not fit") {
  alignas(16) static float values[8] = {};
  alignas(16) static std::byte memory[1 << 14] = {};
  using Arguments = jv::ReduceArguments<float>;
  constexpr std::int64_t n = 100'000;
  constexpr std::string_view vectorised =
      "grid-stride;workgroup_size=64;items_per_thread=4;vector_loads=true;shuffles=true";
  auto const decision = jv::select<FewReductions>({.n = n}, jv::devices::host64, {.candidate = vectorised});
  jv::Workspace const workspace{memory, decision.workspace_bytes()};

  CHECK(jv::reduce(decision, Arguments{values, n, values}, workspace.subspan(1)).code ==
        jv::StatusCode::workspace_too_small);
  CHECK(jv::reduce(decision, Arguments{values, n, values}, {memory + 4, workspace.size()}).code ==
        jv::StatusCode::invalid_argument);
  CHECK(jv::reduce(decision, Arguments{values, n + 1, values}, workspace).code == jv::StatusCode::invalid_argument);
  CHECK_THAT(jv::reduce(decision, Arguments{values + 1, n, values}, workspace).message,
             test::contains("aligned to 16"));
  auto const refused = jv::select<FewReductions>({.n = -1}, jv::devices::host64);
  CHECK(jv::reduce(refused, Arguments{values, -1, values}, workspace).code == jv::StatusCode::no_candidate);
}

static_assert(jv::select<jv::Reduce>({.n = 1000}, jv::devices::mi300x).workspace_bytes() == 0);
static_assert(jv::select<jv::Reduce>({.n = std::int64_t{1} << 40}, jv::devices::mi300x).details()["vector_loads"] == 1);
static_assert(jv::select<jv::Reduce>({.n = 1 << 28}, jv::devices::mi300x, {.max_workspace_bytes = 0}).id() ==
              "one-workgroup");

}  // namespace reduce_test
