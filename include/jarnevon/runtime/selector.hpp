#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <new>
#include <utility>

#include <jarnevon/core/decision.hpp>
#include <jarnevon/core/ranking.hpp>
#include <jarnevon/runtime/detail/engine_front.hpp>
#include <jarnevon/runtime/log.hpp>
#include <jarnevon/runtime/options.hpp>
#include <jarnevon/runtime/statistics.hpp>
#include <jarnevon/table/load.hpp>

namespace jarnevon {

namespace detail {
JARNEVON_LOCAL std::unique_ptr<EngineFront> make_engine(OperationInfo const& operation, Device const& device,
                                                        SelectorOptions&& options);
}  // namespace detail

/// Chooses for one operation on one device: by pin, measured row, fitted class or scorer, whichever answers first.
///
/// Make one for each device, and keep it. Construction finds the tables; after that any number of threads may select,
/// and a selection never allocates (unless it logs), locks, tunes or calls the driver. A static selector goes on
/// serving other threads while the process exits.
template <class Op, std::uint64_t Edition = detail::Checked<Op>::edition>
class Selector {
 public:
  using Workload = typename Op::Workload;

  explicit Selector(Device const& device, SelectorOptions options = {})
      : engine_(detail::make_engine(detail::operation_info<Op>, device, std::move(options)).release()) {}

  /// For the library's own tests and benchmarks.
  explicit Selector(std::unique_ptr<detail::EngineFront> engine) : engine_(engine.release()) {}

  JARNEVON_INLINE Decision<Op, Edition> select(Workload const& workload, Requirements const& requirements = {}) const {
    auto const key = key_of(workload, requirements);
    // Through one pointer, a caller loads only those parts of a choice that it uses.
    auto const* choice = engine_->recall<detail::LookIn::first_slot>(std::span{key});
    Room room;  // NOLINT(*-member-init): a hit must not pay for clearing it.
    if (choice == nullptr) [[unlikely]] {
      auto const& [bytes, determinism, id] = requirements;
      choice = decide(workload, bytes, determinism, id.data(), id.size(), room);
    }
    return {*choice, workload, engine_->device(), requirements};
  }

  /// The best `limit` candidates, starting with what `select` gives, and each refusal with its reason.
  auto rank(Workload const& workload, std::size_t limit = all_candidates, Requirements const& requirements = {}) const {
    return Ranking<detail::Catalog<Op>::count>{limit, [&](detail::RankingSink& sink) {
                                                 Scratch scratch{};
                                                 engine_->rank({detail::encode(workload), device(), requirements},
                                                               scratch, sink);
                                               }};
  }

  Device const& device() const { return engine_->device(); }

 private:
  using Scratch = std::array<std::uint8_t, detail::Catalog<Op>::count>;
  struct Room {
    alignas(detail::Choice) std::byte bytes[sizeof(detail::Choice)];
  };

  JARNEVON_INLINE auto key_of(Workload const& workload, Requirements const& requirements) const {
    auto const last = detail::requirements_word(
        requirements, requirements.candidate.empty() ? 0 : engine_->named(requirements.candidate));
    return detail::with_members<Workload>([&](auto... member) JARNEVON_INLINE_LAMBDA {
      return std::array<detail::Word, sizeof...(member) + 1>{detail::to_word(member(workload))..., last};
    });
  }

  // By value and one by one, so that a hit writes nothing to memory, and a miss does not wait to read it back.
  JARNEVON_NOINLINE detail::Choice const* decide(Workload workload, std::size_t bytes, Determinism determinism,
                                                 char const* id, std::size_t id_size, Room& room) const {
    auto const key = key_of(workload, {bytes, determinism, {id, id_size}});
    if (auto const* const known = engine_->recall(std::span{key})) return known;
    Scratch scratch;
    detail::Query const query{{key.data(), key.size() - 1}, device(), {bytes, determinism, {id, id_size}}};
    return new (room.bytes) detail::Choice{engine_->decide(key, query, scratch)};
  }

  detail::EngineHandle engine_;
};

/// The figures of the exit summary, now, for all selectors of this program or shared object.
JARNEVON_LOCAL Statistics statistics();

/// Adds the calls so far to the JARNEVON_RECORD file, as a normal exit does. For programs that never exit normally.
JARNEVON_LOCAL void flush_recording();

}  // namespace jarnevon

#if JARNEVON_DEFINITIONS
#include <jarnevon/runtime/detail/engine.hpp>
#endif
