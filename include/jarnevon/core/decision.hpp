#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>
#include <type_traits>

#include <jarnevon/core/detail/operation/catalog.hpp>

namespace jarnevon {

namespace detail {

[[noreturn]] JARNEVON_NOINLINE inline void abort_with(char const* mistake, char const* reason) {
  std::fprintf(stderr, "jarnevon: %s: %s\n", mistake, reason);
  std::abort();
}

template <class Strategy, class... Families>
constexpr bool has_only(Space<Families...> const& /*space*/) {
  return (std::is_same_v<Strategy, typename Families::Strategy> && ...);
}

/// Member by member, so that GCC loads only those that a caller uses.
JARNEVON_INLINE constexpr Choice copy_of(Choice const& choice) {
  auto const& [index, source, invalidated, is_borrowed, score, bytes, reason, because, passed_over, evidence] = choice;
  return {index, source, invalidated, is_borrowed, score, bytes, reason, because, passed_over, evidence};
}

template <class AnyDecision>
constexpr Choice const& choice_of(AnyDecision const& decision) {
  return decision.choice_;
}

}  // namespace detail

/// Which candidate serves a call, and why; or, when it is false, why none does. It owns no memory and makes no text
/// until it is printed.
template <class Op, std::uint64_t Edition = detail::Checked<Op>::edition>
class [[nodiscard]] Decision {
 public:
  using Operation = Op;
  using Workload = typename Op::Workload;

  /// For the library. Users get decisions from `select` or a `Selector`.
  JARNEVON_INLINE constexpr Decision(detail::Choice const& choice, Workload const& workload, Device const& device,
                                     Requirements const& requirements)
      : choice_(detail::copy_of(choice)),
        workload_(workload),
        device_(device),
        max_workspace_bytes_(requirements.max_workspace_bytes),
        determinism_(requirements.determinism) {}

  constexpr explicit operator bool() const { return choice_.index != detail::no_candidate; }

  /// Empty if there is no candidate. The text lasts until the process ends. If the operation reads parameters at run
  /// time, the first call allocates its ids, and this is no constant expression.
  constexpr std::string_view id() const { return *this ? info()[choice_.index].id : std::string_view{}; }
  constexpr std::string_view strategy() const { return detail::strategy_of(id()); }

  /// The chosen configuration, with the parameters that are read at run time. If there are several strategies, name the
  /// one that was chosen. If another was, or none, there are no values to give, and the program aborts.
  template <class Strategy>
  JARNEVON_INLINE constexpr Strategy config() const {
    if (!*this) detail::abort_with("config() was asked of a decision without a candidate", choice_.reason);
    return detail::Numbering<Op>::with_config(
        static_cast<std::size_t>(choice_.index), [](auto const& chosen) JARNEVON_INLINE_LAMBDA -> Strategy {
          if constexpr (std::is_same_v<decltype(chosen), Strategy const&>) {
            return chosen;
          } else {
            detail::abort_with("config() was asked for a strategy that was not chosen", "look at strategy() first");
          }
        });
  }
  JARNEVON_INLINE constexpr auto config() const {
    using Strategy = typename detail::KernelAt<Op, 0>::Strategy;
    static_assert(
        detail::has_only<Strategy>(Op::candidates),
        "jarnevon: with several strategies, read the candidate's `chosen`, or name one in config<Strategy>()");
    return config<Strategy>();
  }

  constexpr Source source() const { return choice_.source; }

  /// Higher is better, within one source. For a measured decision it is minus the time in nanoseconds.
  constexpr std::int64_t score() const { return choice_.score; }

  /// A short phrase. `to_string` adds what was passed over, and the evidence.
  constexpr std::string_view reason() const { return choice_.reason; }

  /// The candidate's parameters, then what its strategy derives from them.
  constexpr Details details() const {
    return *this ? info().scorer.details(choice_.index, {detail::encode(workload_), device_}) : Details{};
  }

  /// What the entry point needs for this call.
  constexpr std::size_t workspace_bytes() const { return choice_.workspace_bytes; }

  constexpr Workload const& workload() const { return workload_; }
  constexpr Device const& device() const { return device_; }
  constexpr Requirements requirements() const { return {max_workspace_bytes_, determinism_}; }

 private:
  template <class AnyDecision>
  friend constexpr detail::Choice const& detail::choice_of(AnyDecision const& decision);

  static constexpr detail::OperationInfo const& info() { return detail::operation_info<Op>; }

  detail::Choice choice_;
  Workload workload_;
  Device device_;
  std::size_t max_workspace_bytes_;
  Determinism determinism_;
};

}  // namespace jarnevon
