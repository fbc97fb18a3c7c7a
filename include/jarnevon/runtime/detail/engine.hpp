#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/runtime/detail/engine_front.hpp>
#include <jarnevon/runtime/detail/environment.hpp>
#include <jarnevon/runtime/options.hpp>
#include <jarnevon/table/detail/lookup/lookup.hpp>

namespace jarnevon::detail {

/// A selector without types: the look-up, with a memo before it, and statistics, logging and recording around it.
class JARNEVON_LOCAL Engine final : public EngineFront {
 public:
  JARNEVON_COLD Engine(OperationInfo const& operation, Device const& device, std::string device_name,
                       SelectorOptions options, Environment& environment)
      : EngineFront(device, operation.fields.size() + 1,
                    std::min(options.memo_capacity, Memo::max_capacity) * (environment.recorder.is_on() ? 8 : 1)),
        device_name_(std::move(device_name)),
        tables_(std::move(options.tables)),
        environment_(environment),
        lookup_(make_lookup(operation, options)),
        identity_(hash_combine(hash_text(operation.name), hash_text(device_name_))) {
    environment.introduce(operation);
    if (environment.recorder.is_on()) {
      counts_ = &own_counts_.emplace(operation, memo_, environment.recorder.period());
      environment.recorder.add_selector(*counts_);
    }
  }
  ~Engine() override {
    if (counts_ != nullptr) environment_.recorder.remove_selector(*counts_);
  }

  Lookup const& lookup() const { return lookup_; }

  int named(std::string_view id) const override { return lookup_.operation().find(id) + 2; }

  Choice decide(Words key, Query const& query, Scratch scratch) override {
    auto const choice = work_out(query, scratch);
    auto const* const copy = memo_.add(key, choice);
    if (copy == nullptr) environment_.unmemoized.add(0, 1);
    if (counts_ != nullptr) counts_->count(copy);
    return choice;
  }

  Choice work_out(Query const& query, Scratch scratch) override {
    auto const choice = lookup_.choose(query, scratch);
    if (!environment_.problems.is_full()) report(query, choice);
    return choice;
  }

  void record(Words key) override {
    if (counts_ != nullptr) environment_.recorder.add(lookup_.operation(), key, 1);
  }

  void rank(Query const& query, Scratch scratch, RankingSink& sink) const override {
    lookup_.rank(query, scratch, sink);
  }

  void dispose(void const* holder) override {
    environment_.static_engines.dispose(holder, std::unique_ptr<EngineFront>{this});
  }

  /// A whole selection, for tools. It allocates.
  Choice select(Words workload, Requirements const& requirements = {}) {
    std::vector<Word> key{workload.begin(), workload.end()};
    key.push_back(requirements_word(requirements, requirements.candidate.empty() ? 0 : named(requirements.candidate)));
    if (auto const* const choice = recall(Words{key})) return *choice;
    std::vector<std::uint8_t> scratch(lookup_.operation().candidates().size());
    return decide(key, {workload, device_, requirements}, scratch);
  }

 private:
  JARNEVON_COLD Lookup make_lookup(OperationInfo const& operation, SelectorOptions const& options) const {
    std::vector<PackedTable> layers;
    for (auto const& table : environment_.tables) layers.push_back(table.packed());
    for (auto const& table : tables_) layers.push_back(table.packed());
    auto const& variables = environment_.variables;
    auto const borrow = concat(variables.borrow, ",", options.borrow);
    if (auto const unknown = unknown_lender(borrow, layers); !unknown.empty())
      environment_.report_unknown_lender(unknown);
    return {operation,
            device_name_,
            layers,
            {concat(variables.pin, ",", options.pins), concat(variables.ban, ",", options.bans), borrow}};
  }

  void report(Query const& query, Choice const& choice) const {
    auto const& operation = lookup_.operation();
    auto hash = identity_;
    for (std::size_t i = 0; i < query.words.size(); ++i) {
      if (operation.fields[i].in_key())
        hash = hash_combine(hash, static_cast<std::uint64_t>(operation.fields[i].keyed(query.words[i])));
    }
    bool const is_new =
        environment_.problems.note(scramble(hash), choice.source == Source::measured, choice.invalidated);
    if (is_new && environment_.levels.any()) log_problem(environment_.levels, operation, device_name_, query, choice);
  }

  std::optional<CallCounts> own_counts_;
  std::string device_name_;
  std::vector<LoadedTable> tables_;
  Environment& environment_;
  Lookup lookup_;
  std::uint64_t identity_;
};

JARNEVON_LOCAL inline std::unique_ptr<EngineFront> make_engine(OperationInfo const& operation, Device const& device,
                                                               SelectorOptions&& options, Environment& environment) {
  return std::make_unique<Engine>(operation, device, to_string(device), std::move(options), environment);
}

JARNEVON_DEFINITION std::unique_ptr<EngineFront> make_engine(OperationInfo const& operation, Device const& device,
                                                             SelectorOptions&& options) {
  return make_engine(operation, device, std::move(options), process_environment());
}

}  // namespace jarnevon::detail
