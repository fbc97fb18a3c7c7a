#include <algorithm>
#include <bit>
#include <cstdint>
#include <limits>
#include <numeric>
#include <optional>
#include <vector>

#include <jarnevon/ops/sort/sort.hpp>
#include <jarnevon/tune/tunable.hpp>

#include "program/limits.hpp"
#include "program/operations.hpp"

namespace jarnevon::builtin {
namespace {

/// Random bits. One key in eight repeats an earlier one, to show stability, and one in 64 is an extreme of some type.
template <class Bits, class Real>
std::vector<Bits> generated_keys(std::int64_t n) {
  using Limits = std::numeric_limits<Real>;
  constexpr Bits sign = ~(~Bits{0} >> 1);
  Bits const extremes[] = {0, 1, ~sign, std::bit_cast<Bits>(Limits::infinity()),
                           std::bit_cast<Bits>(Limits::quiet_NaN())};
  Random random;
  std::vector<Bits> keys(static_cast<std::size_t>(n));
  for (std::size_t i = 0; i < keys.size(); ++i) {
    auto const kind = random.bits() % 64;
    keys[i] = static_cast<Bits>(random.bits());
    if (kind == 0) keys[i] = (keys[i] & sign) | extremes[random.bits() % std::size(extremes)];
    if (kind >= 56 && i > 0) keys[i] = keys[random.bits() % i];
  }
  return keys;
}

/// The number of values of the key's type that come before it, cut down to the bit range.
template <class Bits>
Bits ordinal(Bits key, SortShape const& shape) {
  constexpr Bits half = ~(~Bits{0} >> 1);
  if (shape.type == Scalar::i32 || shape.type == Scalar::i64) key += half;
  if (!is_integer(shape.type)) key = key < half ? half + key : half - 1 - (key - half);
  if (shape.skip_low_bits + shape.skip_high_bits == std::numeric_limits<Bits>::digits) return 0;
  return static_cast<Bits>(key << shape.skip_high_bits) >> (shape.skip_high_bits + shape.skip_low_bits);
}

/// For each place in the output, the place in the input. It compares, and so shares nothing with a radix sort.
template <class Bits>
std::vector<std::uint32_t> stable_order(std::vector<Bits> const& keys, SortShape const& shape) {
  struct Entry {
    std::uint64_t rank;
    std::uint32_t origin;
  };
  std::vector<Entry> entries(keys.size());
  for (std::uint32_t i = 0; i < keys.size(); ++i) {
    std::uint64_t const rank = ordinal(keys[i], shape);
    entries[i] = {shape.descending ? ~rank : rank, i};
  }
  std::stable_sort(entries.begin(), entries.end(), [](Entry const& a, Entry const& b) { return a.rank < b.rank; });
  std::vector<std::uint32_t> order(keys.size());
  std::transform(entries.begin(), entries.end(), order.begin(), [](Entry const& entry) { return entry.origin; });
  return order;
}

/// An input, and an output that may be the same buffer.
template <class T>
struct Sorted {
  std::optional<FixtureBuffer<T const>> separate_input;
  FixtureBuffer<T> output;

  T const* input() const { return separate_input ? separate_input->data() : output.data(); }
};

template <class T>
Sorted<T> add_array(std::vector<T> const& array, std::vector<std::uint32_t> const& order, SortShape const& shape,
                    Fixture& fixture) {
  std::size_t const width = order.empty() ? 0 : array.size() / order.size();
  std::vector<T> sorted(array.size());
  for (std::size_t i = 0; i < order.size(); ++i) {
    std::copy_n(array.data() + order[i] * width, width, sorted.data() + i * width);
  }
  int const alignment = shape.alignment < 16 ? std::max<int>(shape.alignment, sizeof(T)) : 256;
  if (shape.in_place) return {{}, fixture.in_out(array, exactly(std::move(sorted)), alignment)};
  return {fixture.input(array, alignment), fixture.output(exactly(std::move(sorted)), alignment)};
}

template <class Bits, class Real>
Launcher<Sort> prepare(SortShape const& shape, Fixture& fixture) {
  auto const bytes = 2 * static_cast<double>(shape.n) * static_cast<double>(sizeof(Bits) + shape.value_bytes);
  check_problem_size(bytes, fixture.device());
  auto const host_keys = generated_keys<Bits, Real>(shape.n);
  auto const order = stable_order(host_keys, shape);
  std::vector<unsigned> host_values(static_cast<std::size_t>(shape.n * shape.value_bytes / 4));
  std::iota(host_values.begin(), host_values.end(), 0U);

  auto const keys = add_array(host_keys, order, shape, fixture);
  auto const values = add_array(host_values, order, shape, fixture);
  fixture.work(bytes, 0);
  // `sort` takes its workload from C++ types. This is the step after that, which serves any key and size of value.
  return [=](Decision<Sort> const& decision, Workspace workspace, backend::Stream stream) {
    detail::SortArrays<Bits> const arrays{keys.input(), keys.output.data(), values.input(), values.output.data()};
    return detail::run_decision(decision, shape, arrays, workspace, stream);
  };
}

}  // namespace

Tunable sort_tunable() {
  return tunable<Sort>([](SortShape const& shape, Fixture& fixture) {
    return size_of(shape.type) == 4 ? prepare<std::uint32_t, float>(shape, fixture)
                                    : prepare<std::uint64_t, double>(shape, fixture);
  });
}

}  // namespace jarnevon::builtin
