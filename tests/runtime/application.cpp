// An application as the tests need one: built without exceptions or RTTI, with malloc watched, and, in a second build,
// under ThreadSanitizer. Threads select, eight at a time; the exit status says whether all agreed and none allocated.
#include <sys/wait.h>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

#include <jarnevon/core/detail/numbers.hpp>

#include "support/toy_operation.hpp"

namespace {

thread_local bool selecting = false;
std::atomic<int> allocations = 0;

bool select_many(jv::Selector<toy::Op> const& selector, std::int64_t shapes) {
  bool agreed = true;
  selecting = true;
  for (std::int64_t call = 0; call < 3 * shapes; ++call) {
    toy::Shape const shape{call % shapes};
    agreed &= selector.select(shape).id() == selector.rank(shape, 1)[0].id;
  }
  selecting = false;
  return agreed;
}

}  // namespace

#if !defined(__SANITIZE_THREAD__) && !defined(__SANITIZE_ADDRESS__)
// NOLINTBEGIN(readability-identifier-naming)
extern "C" void* __libc_malloc(std::size_t);
extern "C" void* malloc(std::size_t bytes) noexcept {
  if (selecting) ++allocations;
  return __libc_malloc(bytes);
}
// NOLINTEND(readability-identifier-naming)
#endif

int main(int argc, char** argv) {
  std::int64_t const shapes = argc > 1 ? jv::detail::parse_number<std::int64_t>(argv[1]).value_or(0) : 0;
  jv::Selector<toy::Op> const selector{toy::device, {.memo_capacity = 256}};
  std::atomic<bool> agreed = true;
  // Three rounds, because only the first 16 threads have counters of their own.
  for (int round = 0; round < 3; ++round) {
    std::vector<std::thread> threads;
    for (int i = 0; i < 8; ++i) {
      threads.emplace_back([&] {
        if (!select_many(selector, shapes)) agreed = false;
        static_cast<void>(jv::statistics());
      });
    }
    jv::flush_recording();
    for (auto& thread : threads) thread.join();
  }
  if (argc > 2) {
    // The child exits normally too, and must not report its parent's calls again.
    if (fork() == 0) return EXIT_SUCCESS;
    wait(nullptr);
  }
  std::printf("%s allocations=%d\n", std::string{selector.select({1}).id()}.c_str(), allocations.load());
  return agreed && allocations == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
