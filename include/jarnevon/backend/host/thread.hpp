#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <jarnevon/backend/detail/by_words.hpp>
#include <jarnevon/backend/host/detail/workgroup.hpp>

namespace jarnevon::host {

/// The vocabulary of a kernel. Grids and workgroups have one dimension.
///
/// Every thread of a workgroup must reach the same `barrier`, and every lane of a subgroup the same shuffle, `ballot`
/// or `subgroup_barrier`. The host backend checks that; the `line` arguments are for its check alone.
class Thread {
 public:
  struct Position {
    int index;
    std::int64_t workgroup;
    std::int64_t workgroups;
    int subgroup_size;
  };
  /// For the library.
  Thread(detail::host::Workgroup& group, Position const& position) : group_(&group), at_(position) {}

  /// Within the workgroup.
  int index() const { return at_.index; }
  std::int64_t workgroup() const { return at_.workgroup; }
  std::int64_t workgroups() const { return at_.workgroups; }

  /// 32 or 64. It is not a constant expression: size shared arrays for 32.
  int subgroup_size() const { return at_.subgroup_size; }
  int lane() const { return at_.index & (at_.subgroup_size - 1); }
  int subgroup() const { return at_.index / at_.subgroup_size; }

  void barrier(int line = __builtin_LINE()) const { group_->stop({detail::host::Stop::Kind::barrier, line}); }
  void subgroup_barrier(int line = __builtin_LINE()) const { group_->stop({detail::host::Stop::Kind::subgroup, line}); }

  /// A bit for each lane that voted true.
  std::uint64_t ballot(bool vote, int line = __builtin_LINE()) const {
    auto const& votes = group_->exchange(index(), vote ? 1 : 0, line);
    std::uint64_t mask = 0;
    for (int other = 0; other < subgroup_size(); ++other) mask |= (votes[slot(other)] & 1) << other;
    return mask;
  }
  /// A bit for each lane whose `word` has the same lowest `Bits` bits.
  template <int Bits>
  std::uint64_t match(unsigned word, int line = __builtin_LINE()) const {
    auto const& words = group_->exchange(index(), word, line);
    std::uint64_t mask = 0;
    for (int other = 0; other < subgroup_size(); ++other) {
      mask |= std::uint64_t{(words[slot(other)] ^ word) << (64 - Bits) == 0} << other;
    }
    return mask;
  }
  int count_lanes(std::uint64_t mask) const { return std::popcount(mask); }
  /// Counts only the lanes below this one.
  int count_lower_lanes(std::uint64_t mask) const { return std::popcount(mask & ((std::uint64_t{1} << lane()) - 1)); }

  /// The `value` of another lane, for any trivially copyable type.
  template <class T>
  T shuffle(T const& value, int from_lane, int line = __builtin_LINE()) const {
    return detail::by_words<std::uint64_t>(value, [&](std::uint64_t word) {
      return group_->exchange(index(), word, line)[slot(from_lane & (subgroup_size() - 1))];
    });
  }
  /// From the lane `distance` above; lanes with none keep their own value.
  template <class T>
  T shuffle_down(T const& value, int distance, int line = __builtin_LINE()) const {
    return shuffle(value, lane() + distance < subgroup_size() ? lane() + distance : lane(), line);
  }
  /// From the lane `distance` below; lanes with none keep their own value.
  template <class T>
  T shuffle_up(T const& value, int distance, int line = __builtin_LINE()) const {
    return shuffle(value, lane() >= distance ? lane() - distance : lane(), line);
  }
  /// From the lane `lane() ^ mask`, for a mask below the subgroup size. With a constant mask it is the cheapest
  /// shuffle.
  template <class T>
  T shuffle_xor(T const& value, int mask, int line = __builtin_LINE()) const {
    return shuffle(value, lane() ^ mask, line);
  }

  /// Returns the old value. For the types that both GPU runtimes support: int, unsigned, unsigned long long, float,
  /// double.
  template <class T>
  T atomic_add(T* address, T value) const {
    return std::exchange(*address, *address + value);
  }

  /// A word that workgroups pass to each other while they run. It orders no other access. Workgroups start in any
  /// order, so one may wait only for another that is known to have started.
  unsigned atomic_load(unsigned const* address) const { return *address; }
  void atomic_store(unsigned* address, unsigned word) const { *address = word; }

 private:
  std::size_t slot(int of_lane) const {
    return static_cast<std::size_t>(index() - lane()) + static_cast<std::size_t>(of_lane);
  }

  detail::host::Workgroup* group_;
  Position at_;
};

}  // namespace jarnevon::host
