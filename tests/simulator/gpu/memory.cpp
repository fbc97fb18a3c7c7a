#include "memory.hpp"

#include <sys/mman.h>

#include <iterator>
#include <map>
#include <span>

#include "settings.hpp"

namespace simulator::memory {
namespace {

constexpr std::size_t arena_bytes = std::size_t{1} << 40;
constexpr std::size_t page_bytes = 4096;

struct Arena {
  std::byte* start = static_cast<std::byte*>(
      mmap(nullptr, arena_bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  std::size_t used = 0;
  std::size_t live = 0;
  std::map<std::byte const*, std::size_t> pieces;
  std::span<std::byte const> last_reached;
};

Arena& arena() {
  static auto* const only = new Arena;
  if (only->start == MAP_FAILED) give_up("cannot reserve addresses for device memory");
  return *only;
}

void protect_all(int rights) {
  auto& all = arena();
  auto const first = all.pieces.lower_bound(all.start);
  if (first == all.pieces.end() || !is_on_device(first->first)) return;
  auto const offset = static_cast<std::size_t>(first->first - all.start);
  if (mprotect(all.start + offset, all.used - offset, rights) != 0) give_up("cannot open device memory");
}

}  // namespace

std::byte* allocate(std::size_t bytes) {
  auto& all = arena();
  if (bytes > settings().memory_bytes - all.live || bytes + page_bytes > arena_bytes - all.used) return nullptr;
  std::byte* const start = all.start + all.used;
  all.pieces[start] = bytes;
  // Each operation changes the rights of every page, which for a tuner's rotating copies would take most of the time.
  if (bytes >= 4096 * page_bytes) madvise(start, bytes, MADV_HUGEPAGE);
  all.used += (bytes + page_bytes - 1) / page_bytes * page_bytes;
  all.live += bytes;
  return start;
}

bool release(std::byte* start) {
  auto const piece = arena().pieces.find(start);
  if (piece == arena().pieces.end() || !is_on_device(start)) return false;
  madvise(start, piece->second, MADV_DONTNEED);
  arena().live -= piece->second;
  return unshare(start);
}

void share(std::byte const* start, std::size_t bytes) { arena().pieces[start] = bytes; }

bool unshare(std::byte const* start) {
  arena().last_reached = {};
  return arena().pieces.erase(start) != 0;
}

bool is_on_device(std::byte const* address) {
  return address >= arena().start && address < arena().start + arena_bytes;
}

bool is_reachable(std::byte const* start, std::size_t bytes) {
  auto& all = arena();
  auto const fits = [&](std::span<std::byte const> piece) {
    return start >= piece.data() && start + bytes <= piece.data() + piece.size();
  };
  if (fits(all.last_reached)) return true;
  auto const next = all.pieces.upper_bound(start);
  if (next == all.pieces.begin()) return false;
  all.last_reached = {std::prev(next)->first, std::prev(next)->second};
  return fits(all.last_reached);
}

Access::Access() { protect_all(PROT_READ | PROT_WRITE); }
Access::~Access() { protect_all(PROT_NONE); }

}  // namespace simulator::memory
