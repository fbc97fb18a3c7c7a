#include <algorithm>
#include <limits>
#include <numeric>

#include <jarnevon/backend/buffer.hpp>
#include <jarnevon/core/select.hpp>
#include <jarnevon/ops/sort/sort.hpp>
#include <jarnevon/tune/random.hpp>

#include "support/devices.hpp"

namespace sort_test {

using jv::backend::Buffer;

/// A user's own set of candidates.
struct SmallSort : jv::Sort {
  static constexpr auto general = jv::only(jv::radix::Onesweep{4, 64, 8, true});
  static constexpr auto candidates = general;
};

/// Where each sorted key came from.
template <class Key>
std::vector<int> order_of(std::vector<Key> const& host_keys, jv::Device const& device, bool descending = false,
                          int begin_bit = 0, int end_bit = 8 * sizeof(Key)) {
  std::vector<int> positions(host_keys.size());
  std::iota(positions.begin(), positions.end(), 0);
  auto const keys = *Buffer<Key>::upload(host_keys);
  auto const values = *Buffer<int>::upload(positions);

  jv::SortArguments<Key, int> const arguments{.keys = keys.data(),
                                              .n = std::ssize(host_keys),
                                              .sorted_keys = keys.data(),
                                              .values = values.data(),
                                              .sorted_values = values.data(),
                                              .descending = descending,
                                              .begin_bit = begin_bit,
                                              .end_bit = end_bit};
  auto const decision = jv::select<SmallSort>(workload_of(arguments), device);
  auto const workspace = *Buffer<std::byte>::uninitialised(decision.workspace_bytes());
  jv::Status const status = jv::sort(decision, arguments, workspace.bytes());
  REQUIRE(status);
  return *values.download();
}

TEMPLATE_TEST_CASE("floating-point keys follow the total order, and equal ones keep theirs", "", float, double) {
  TestType const nan = std::numeric_limits<TestType>::quiet_NaN();
  TestType const infinity = std::numeric_limits<TestType>::infinity();
  std::vector<TestType> const keys{nan, 0.0, -1, -0.0, infinity, -nan, 2, -infinity, 0.0, -2};
  for (auto const& device : test::devices()) {
    CHECK(order_of(keys, device) == std::vector{5, 7, 9, 2, 3, 1, 8, 6, 4, 0});
    CHECK(order_of(keys, device, true) == std::vector{0, 4, 6, 1, 8, 3, 2, 9, 7, 5});
  }
}

TEMPLATE_TEST_CASE("integer keys sort as std::stable_sort does", "", int, unsigned, long long, std::uint64_t) {
  jv::Random random;
  std::vector<TestType> keys(300);
  for (auto& key : keys) key = static_cast<TestType>(random.bits() & 0xc0000003c0000003);
  std::vector<int> expected(keys.size());
  std::iota(expected.begin(), expected.end(), 0);
  std::stable_sort(expected.begin(), expected.end(), [&](int a, int b) { return keys[a] < keys[b]; });
  for (auto const& device : test::devices()) CHECK(order_of(keys, device) == expected);
}

TEST_CASE("only the bit range is compared") {
  for (auto const& device : test::devices()) {
    CHECK(order_of<unsigned>({0x120, 0x21f, 0x310, 0x00f}, device, false, 4, 8) == std::vector{3, 1, 2, 0});
  }
  jv::SortArguments<int> const backwards{.begin_bit = 9, .end_bit = 8};
  CHECK_THAT(jv::sort(jv::select<SmallSort>(workload_of(backwards), jv::devices::host64), backwards, {}).message,
             test::contains("bit range"));
}

#if !JARNEVON_GPU
/// The host runs tiles one after another, so there a tile always finds a sum next door. This plays a GPU's timing.
struct SlowNeighbours {
  unsigned const* words;
  std::vector<int> delays;  ///< Each word reads as 0 until there have been so many loads.
  mutable int loads = 0;

  unsigned atomic_load(unsigned const* word) const { return loads++ < delays.at(word - words) ? 0 : *word; }
};

TEST_CASE("looking back adds counts up to the nearest sum, and waits for late tiles") {
  using jv::detail::LookBack;
  jv::Random random;
  for (int round = 0; round < 200; ++round) {
    auto const tile = static_cast<int>(random.integer(1, 40));
    std::vector<unsigned> words;
    std::vector<int> delays;
    unsigned sum = 0;
    for (int earlier = 0; earlier < tile; ++earlier) {
      auto const count = static_cast<unsigned>(random.integer(0, 3));
      sum += count;
      words.push_back(earlier == 0 || random.integer(0, 15) == 0 ? LookBack::has_sum | sum
                                                                 : LookBack::has_count | count);
      delays.push_back(static_cast<int>(random.integer(-60, 60)));
    }
    CHECK(LookBack{words.data(), 1}.sum_before(SlowNeighbours{words.data(), delays}, tile) == sum);
  }
}
#endif

constexpr bool runs(std::string_view id, jv::SortShape const& shape, jv::Device const& device) {
  return static_cast<bool>(jv::select<jv::Sort>(shape, device, {.candidate = id}));
}
constexpr std::string_view cub = "cub;signed_keys=false;descending=false";
constexpr std::string_view rocprim = "rocprim;signed_keys=false;descending=false";
static_assert(runs(cub, {.n = 9}, jv::devices::h100) && runs(rocprim, {.n = 9}, jv::devices::mi300x));
static_assert(!runs(cub, {.n = 9, .type = jv::Scalar::f32}, jv::devices::h100));
static_assert(!runs(rocprim, {.n = 9, .type = jv::Scalar::f64}, jv::devices::mi300x));
static_assert(!runs(cub, {.n = 9, .in_place = true}, jv::devices::h100));

static_assert(jv::select<jv::Sort>({.n = 5000}, jv::devices::mi300x).strategy() == "one-workgroup");
static_assert(jv::select<jv::Sort>({.n = 1 << 26}, jv::devices::h100).details()["radix_bits"] == 8);
static_assert(jv::select<jv::Sort>({.n = 1 << 26}, jv::devices::mi300x).strategy() == "onesweep");
static_assert(jv::select<jv::Sort>({.n = std::int64_t{1} << 31}, jv::devices::h100).strategy() == "tile-histograms");

}  // namespace sort_test
