#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/runtime/detail/environment.hpp>
#include <jarnevon/runtime/options.hpp>
#include <jarnevon/table/detail/lookup.hpp>

namespace jarnevon::detail {

/// A call's requirements as one more word of its memo key. `named` is 0, or what `Engine::named` gave.
constexpr Word requirements_word(Requirements const& requirements, int named) {
  // No workspace comes near 2^42 bytes, so higher limits are all the same.
  auto const limit = std::min<std::uint64_t>(requirements.max_workspace_bytes, (std::uint64_t{1} << 42) - 1);
  return static_cast<Word>(limit << 22 | static_cast<std::uint64_t>(named) << 2 |
                           static_cast<std::uint64_t>(requirements.determinism));
}

/// A selector without types: the look-up, with a memo before it, and statistics, logging and recording around it.
class Engine {
 public:
  Engine(OperationInfo const& operation, Device const& device, std::string device_name, SelectorOptions options,
         Environment& environment)
      : memo_(operation.fields.size() + 1,
              std::min(options.memo_capacity, Memo::max_capacity) * (environment.recorder.is_on() ? 8 : 1)),
        device_(device),
        device_name_(std::move(device_name)),
        tables_(std::move(options.tables)),
        environment_(environment),
        lookup_(make_lookup(operation, options)),
        identity_(hash_combine(hash_text(operation.name), hash_text(device_name_))) {
    environment.introduce(operation);
    if (environment.recorder.is_on()) {
      environment.recorder.enrol(tally_.emplace(Tally{operation, memo_, environment.recorder.period()}));
    }
  }
  Engine(Engine const&) = delete;
  Engine& operator=(Engine const&) = delete;
  ~Engine() {
    if (tally_) environment_.recorder.retire(*tally_);
  }

  Device const& device() const { return device_; }
  Lookup const& lookup() const { return lookup_; }

  /// A number for the candidate that a call names, known or not.
  JARNEVON_NOINLINE int named(std::string_view id) const { return lookup_.operation().find(id) + 2; }

  /// The remembered choice, or null. `key` is the workload's words and then `requirements_word`.
  template <std::size_t Extent>
  JARNEVON_INLINE Choice const* recall(std::span<Word const, Extent> key) const {
    auto const entry = memo_.find(key);
    if (entry == Memo::none) [[unlikely]] {
      return nullptr;
    }
    if (tally_) [[unlikely]] {
      tally_->count(entry);
    }
    return &memo_.choice(entry, key);
  }

  /// Works a choice out and remembers it.
  Choice decide(Words key, Requirements const& requirements, Lookup::Scratch scratch) {
    Query const query{key.first(key.size() - 1), device_, requirements};
    auto const choice = lookup_.choose(query, scratch);
    auto const entry = memo_.add(key, choice);
    if (entry == Memo::none) environment_.unmemoized.add(0, 1);
    if (tally_) tally_->count(entry);
    if (!environment_.census.is_full()) report(query, choice);
    return choice;
  }

  /// A whole selection, for tools. It allocates.
  Choice select(Words workload, Requirements const& requirements = {}) {
    std::vector<Word> key{workload.begin(), workload.end()};
    key.push_back(requirements_word(requirements, requirements.candidate.empty() ? 0 : named(requirements.candidate)));
    if (auto const* const choice = recall(Words{key})) return *choice;
    std::vector<std::uint8_t> scratch(lookup_.operation().candidates.size());
    return decide(key, requirements, scratch);
  }

 private:
  Lookup make_lookup(OperationInfo const& operation, SelectorOptions const& options) const {
    std::vector<PackedTable> layers;
    for (auto const& table : environment_.tables) layers.push_back(table.packed());
    for (auto const& table : tables_) layers.push_back(table.packed());
    auto const& variables = environment_.variables;
    return {operation,
            device_name_,
            layers,
            {concat(variables.pin, ",", options.pins), concat(variables.ban, ",", options.bans),
             options.siblings || variables.siblings == "1"}};
  }

  void report(Query const& query, Choice const& choice) const {
    auto const& operation = lookup_.operation();
    auto hash = identity_;
    for (std::size_t i = 0; i < query.words.size(); ++i) {
      if (operation.fields[i].in_key()) hash = hash_combine(hash, static_cast<std::uint64_t>(query.words[i]));
    }
    bool const is_new = environment_.census.note(scramble(hash), choice.source == Source::measured, choice.invalidated);
    if (is_new && environment_.levels.any()) log_problem(environment_.levels, operation, device_name_, query, choice);
  }

  Memo memo_;
  std::optional<Tally> tally_;
  Device device_;
  std::string device_name_;
  std::vector<LoadedTable> tables_;
  Environment& environment_;
  Lookup lookup_;
  std::uint64_t identity_;
};

}  // namespace jarnevon::detail
