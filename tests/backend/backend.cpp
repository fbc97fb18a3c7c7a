#include <numeric>
#include <set>

#include <jarnevon/backend/buffer.hpp>

#include "support/devices.hpp"

namespace backend_test {

using jv::backend::Buffer;
using jv::backend::Thread;

struct Seen {
  int down;
  int up;
  int first;
  int mirrored;
  int partners;
  std::uint64_t votes;
};

struct VocabularyKernel {
  static constexpr int workgroup_size = 128;
  struct Shared {
    int values[workgroup_size];
  };
  Seen* seen;
  int* total;

  JARNEVON_DEVICE void operator()(Thread const& thread, Shared& shared) const {
    int const id = static_cast<int>(thread.workgroup()) * workgroup_size + thread.index();
    shared.values[thread.index()] = id;
    thread.barrier();
    seen[id] = {thread.shuffle_down(id, 3),
                thread.shuffle_up(id, 2),
                thread.shuffle(id, 0),
                shared.values[workgroup_size - 1 - thread.index()],
                thread.shuffle_xor(id, 1) + thread.shuffle_xor(id, 2) + thread.shuffle_xor(id, 4) +
                    thread.shuffle_xor(id, 8) + thread.shuffle_xor(id, 16),
                thread.ballot(thread.lane() % 31 == 1)};
    thread.atomic_add(total, 1);
  }
};

TEST_CASE("the vocabulary means the same on every backend") {
  for (auto const& device : test::devices()) {
    auto const seen = *Buffer<Seen>::uninitialised(256);
    auto const total = *Buffer<int>::upload(std::vector{0});
    REQUIRE(jv::backend::launch(device, {}, 2, VocabularyKernel{seen.data(), total.data()}));
    CHECK(total.download()->front() == 256);
    int const width = device.subgroup_size;
    int id = 0;
    for (auto const& result : *seen.download()) {
      int const lane = id % width;
      CHECK(result.down == (lane + 3 < width ? id + 3 : id));
      CHECK(result.up == (lane >= 2 ? id - 2 : id));
      CHECK(result.first == id - lane);
      CHECK(result.mirrored == (id ^ 127));
      CHECK(result.partners == (id ^ 1) + (id ^ 2) + (id ^ 4) + (id ^ 8) + (id ^ 16));
      CHECK(result.votes == (width == 32 ? 0x2U : 0x8000000100000002U));
      ++id;
    }
  }
}

TEST_CASE("a grid of 2^32 threads is refused before it is launched") {
  auto const status = jv::backend::launch(jv::devices::mi300x, {}, std::int64_t{1} << 25, VocabularyKernel{});
  CHECK(status.code == jv::StatusCode::grid_too_large);
  STATIC_REQUIRE(jv::detail::strided_grid(jv::devices::mi300x, std::int64_t{1} << 50, 1024) <=
                 jv::detail::max_grid(1024));
}

std::set<std::byte> values_seen_by_a_consumer(bool with_event) {
  namespace driver = jv::detail::driver;
  std::set<std::byte> seen;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    auto const produced = *Buffer<std::byte>::upload(std::vector<std::byte>(1));
    auto const consumed = *Buffer<std::byte>::upload(std::vector<std::byte>(1));
#if !JARNEVON_GPU
    jv::host::InterleavedStreams const interleaved{seed};
#endif
    driver::OwnedStream producer;
    driver::OwnedStream consumer;
    driver::Event ready;
    REQUIRE((producer.create() && consumer.create() && ready.create()));
    REQUIRE((driver::fill_async(produced.bytes(), std::byte{7}, producer.get()) && ready.record(producer.get())));
    if (with_event) REQUIRE(ready.hold_back(consumer.get()));
    REQUIRE((driver::copy_async(consumed.data(), produced.bytes(), consumer.get()) &&
             jv::backend::synchronize(consumer.get())));
    seen.insert(consumed.download()->front());
  }
  return seen;
}

TEST_CASE("an event orders two streams, and a missing event shows") {
  if (test::devices().empty()) return;
  CHECK(values_seen_by_a_consumer(true) == std::set{std::byte{7}});
  if (JARNEVON_GPU == 0) CHECK(values_seen_by_a_consumer(false).size() == 2);  // A real GPU may be lucky.
}

#if JARNEVON_GPU

TEST_CASE("a GPU build says plainly when there is no GPU") {
  auto const device = jv::backend::device(0);
  if (device) {
    CHECK(jv::find_device(to_string(*device))->compute_units == device->compute_units);
  } else {
    CHECK_THAT(device.error(), test::contains("no GPU"));
  }
}

#else

enum class Fault : std::uint8_t { early_exit, two_barriers, partial_shuffle, missing_barrier };

struct FaultyKernel {
  static constexpr int workgroup_size = 64;
  struct Shared {
    int value;
  };
  Fault fault;
  int* result;

  void operator()(Thread const& thread, Shared& shared) const {
    if (fault == Fault::early_exit && thread.index() < 40) thread.barrier();
    if (fault == Fault::two_barriers && thread.index() < 32) thread.barrier();
    if (fault == Fault::two_barriers && thread.index() >= 32) thread.barrier();
    if (fault == Fault::partial_shuffle && thread.index() % 2 == 0) thread.shuffle(1, 0);
    if (thread.index() == 0) shared.value = 42;
    if (thread.index() == 63) *result = shared.value;
  }
};

TEST_CASE("the host reports divergence, and goes on working") {
  int result = 0;
  for (auto const& device : test::devices()) {
    for (auto const fault : {Fault::early_exit, Fault::two_barriers, Fault::partial_shuffle}) {
      CHECK_THAT(jv::host::launch(device, {}, 2, FaultyKernel{fault, &result}).message,
                 test::contains("divergent barrier"));
    }
    CHECK(jv::host::launch(device, {}, 2, FaultyKernel{Fault::missing_barrier, &result}));
  }
}

TEST_CASE("reversed lanes expose a missing barrier") {
  int result = 0;
  REQUIRE(jv::host::launch(jv::devices::host32, {}, 1, FaultyKernel{Fault::missing_barrier, &result}));
  CHECK(result == 42);
  jv::host::ReversedLanes const reversed;
  REQUIRE(jv::host::launch(jv::devices::host32, {}, 1, FaultyKernel{Fault::missing_barrier, &result}));
  CHECK(result != 42);
}

TEST_CASE("capture refuses allocating and waiting") {
  std::byte* memory = nullptr;
  CHECK_FALSE(jv::detail::host::run_captured({}, [&] { return jv::detail::host::allocate(memory, 8); }));
  CHECK_FALSE(jv::detail::host::run_captured({}, [] { return jv::host::synchronize({}); }));
}

#endif

}  // namespace backend_test
