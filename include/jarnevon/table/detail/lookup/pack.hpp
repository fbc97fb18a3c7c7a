#pragma once

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/definitions.hpp>
#include <jarnevon/table/detail/classes/pack.hpp>
#include <jarnevon/table/detail/file/table.hpp>
#include <jarnevon/table/loaded.hpp>

namespace jarnevon::detail {

/// Builds and owns the arrays of one `PackedRows`.
class PackedRowsBuilder {
 public:
  void add(std::span<Row const> problem, std::span<Assignment const> workload, TextPool& texts) {
    if (starts_.size() == 1) {
      group_ = PackedRows{texts.intern(problem.front().operation), texts.intern(problem.front().device),
                          problem.front().kind == RowKind::imported};
      for (auto const& field : workload) columns_.push_back(texts.intern(field.name));
    }
    for (auto const& field : workload) keys_.push_back(read_value(field.value).word);
    order_.clear();
    for (auto const& row : problem) order_.push_back(&row);
    sort_by(order_, [](Row const* left, Row const* right) { return serves_before(*left, *right); });
    for (auto const* const row : order_) {
      auto const [variant, is_new] = variant_numbers_.try_emplace(
          {row->candidate.data(), row->revision, row->fingerprint.data()}, variants_.size());
      if (is_new) variants_.push_back({texts.intern(row->candidate), row->revision, texts.intern(row->fingerprint)});
      row_variants_.push_back(static_cast<std::uint32_t>(variant->second));
      double const time_ns = has_time(row->status) ? std::clamp(std::round(row->time_us * 1000), 1.0, 0x1p32 - 1) : 0;
      row_times_ns_.push_back(static_cast<std::uint32_t>(time_ns));
      row_statuses_.push_back(static_cast<std::uint8_t>(row->status));
      variant_statuses_.resize(variants_.size());
      variant_statuses_[variant->second] |= bit_of(row->status);
    }
    starts_.push_back(static_cast<std::uint32_t>(row_variants_.size()));
  }

  JARNEVON_COLD PackedRows finish() {
    variant_numbers_.clear();
    if (std::count(variant_statuses_.begin(), variant_statuses_.end(), bit_of(RowStatus::ok)) ==
        std::ssize(variant_statuses_)) {
      row_statuses_ = std::vector<std::uint8_t>{};
      variant_statuses_.clear();
    }
    slots_.assign(std::bit_ceil(3 * (starts_.size() - 1)), 0);
    PackedRows const group{group_.operation, group_.device, group_.imported, columns_,
                           variants_,        keys_,         starts_,         row_variants_,
                           row_times_ns_,    slots_,        row_statuses_,   variant_statuses_};
    for (HashSlot problem = 0; problem < group.problems(); ++problem) {
      add_key(slots_.data(), static_cast<HashSlot>(slots_.size() - 1), group.key(problem), problem + 1);
    }
    return group;
  }

 private:
  PackedRows group_;
  std::vector<std::string_view> columns_;
  std::vector<Variant> variants_;
  std::vector<Word> keys_;
  std::vector<std::uint32_t> starts_ = {0};
  std::vector<std::uint32_t> row_variants_;
  std::vector<std::uint32_t> row_times_ns_;
  std::vector<std::uint32_t> slots_;
  std::vector<std::uint8_t> row_statuses_;
  std::vector<std::uint8_t> variant_statuses_;
  /// A table holds each text at one address.
  std::map<std::tuple<char const*, int, char const*>, std::size_t> variant_numbers_;
  std::vector<Row const*> order_;
};

/// A `PackedTable` with the memory behind it.
class Pack {
 public:
  JARNEVON_COLD explicit Pack(Table table) : summary_(table.summary()) {
    table.normalize();
    pack_rows(table);
    pack_suspects(table);
    for (auto& stored : read_classes(table)) {
      if (stored.fault.empty()) classes_.push_back(class_packs_.emplace_back(std::move(stored), texts_).view());
    }
  }
  Pack(Pack const&) = delete;
  Pack& operator=(Pack const&) = delete;

  PackedTable view() const { return {groups_, {summary_}, classes_, suspects_}; }

 private:
  void pack_rows(Table const& table) {
    // By pointer: clang 15 in HIP mode crashes on a map whose values hold a map or a unique_ptr.
    std::map<std::string, PackedRowsBuilder*> by_signature;
    table.for_each_problem([&](std::span<Row const> problem) {
      auto const& row = problem.front();
      auto const workload = split_assignments(row.workload);
      if (!workload) return;
      auto signature = concat(spelled(row.kind), "\n", row.operation, "\n", row.device);
      for (auto const& field : *workload) signature.append("\n").append(field.name);
      auto*& builder = by_signature[signature];
      if (builder == nullptr) builder = &builders_.emplace_back();
      builder->add(problem, *workload, texts_);
    });
    for (auto& entry : by_signature) groups_.push_back(entry.second->finish());
  }

  /// A suspect is cleared once the device itself has checked it on the workload on which it was wrong.
  JARNEVON_COLD void pack_suspects(Table const& table) {
    for (auto const& row : table.rows()) {
      if (row.kind != RowKind::suspect) continue;
      auto const clears = [&](Row const& own) { return own.candidate == row.candidate && own.status == RowStatus::ok; };
      if (std::ranges::any_of(table.rows_of(Row{RowKind::measured, row.operation, row.device, row.workload}), clears))
        continue;
      suspects_.push_back({texts_.intern(row.operation),
                           texts_.intern(row.device),
                           {texts_.intern(row.candidate), row.revision, texts_.intern(row.fingerprint)}});
    }
  }

  TextPool texts_;
  std::list<PackedRowsBuilder> builders_;
  std::vector<PackedRows> groups_;
  std::vector<Cutoff> summary_;
  std::list<ClassPack> class_packs_;
  std::vector<PackedClasses> classes_;
  std::vector<Suspect> suspects_;
};

JARNEVON_DEFINITION LoadedTable load_rows(Table rows, std::vector<std::string> messages) {
  auto const pack = std::make_shared<Pack const>(std::move(rows));
  return LoadedTable{Loading{LoadStatus::ok, std::move(messages), pack, pack->view()}};
}

}  // namespace jarnevon::detail
