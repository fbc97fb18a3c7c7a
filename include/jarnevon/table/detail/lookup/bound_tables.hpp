#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/lasting_text.hpp>
#include <jarnevon/core/detail/numbers.hpp>
#include <jarnevon/table/detail/classes/bound.hpp>
#include <jarnevon/table/detail/lookup/bound_sheet.hpp>
#include <jarnevon/table/detail/lookup/lenders.hpp>

namespace jarnevon::detail {

/// Siblings count as own.
enum class Whose : std::uint8_t { own, borrowed };

/// The rows and classes that some tables hold for one operation on one device, in the order in which they serve.
class BoundTables {
 public:
  /// Earlier tables win, and the device's own rows come before those of its siblings. Lenders come after both.
  constexpr BoundTables(OperationInfo const& operation, std::string_view device, std::span<PackedTable const> tables,
                        Lending const& lending)
      : operation_(&operation), wrong_on_(static_cast<std::size_t>(operation.size()), WrongOn::no_device) {
    for (auto const& field : operation.fields) has_buckets_ = has_buckets_ || !field.edges.empty();
    auto const shared = shared_key(device);
    for (auto const& table : tables) {
      bind(table, device, {});
      if (shared != device) bind(table, shared, {});
    }
    for (auto const& table : lending.siblings ? tables : tables.first(0)) {
      bind(table, device,
           {true, "the best usable row of a sibling device", "like workloads measured on a sibling device"},
           sibling_distance);
    }
    own_sheets_ = sheets_.size();
    own_classes_ = classes_.size();
    for (auto const lender : lenders_to(device, tables, lending)) {
      for (auto const& table : tables) bind(table, lender, borrowed_from(lender));
    }
  }

  /// The workload as rows and classes know it. `rounded` is room for it.
  JARNEVON_INLINE constexpr Words key_of(Words workload, Word (&rounded)[max_fields]) const {
    if (!has_buckets_) return workload;
    for (std::size_t i = 0; i < workload.size(); ++i) rounded[i] = operation_->fields[i].keyed(workload[i]);
    return {rounded, workload.size()};
  }

  constexpr bool borrows() const { return own_sheets_ != sheets_.size() || own_classes_ != classes_.size(); }

  /// Whether the candidate gave a wrong result on any workload.
  constexpr bool was_wrong(int index) const { return wrong_on(index) != WrongOn::no_device; }

  /// The candidates that the tuner left out of any race.
  constexpr std::span<int const> ever_left_out() const { return left_out_; }

  /// Offers the workload's rows, best first, until `take(offer, seen_right)` returns true, and says whether it did. An
  /// offer's index is negative if its row is invalid, and `passed_over_because` is set if the row is a failure.
  template <class Take>
  JARNEVON_INLINE constexpr bool offer_rows(Whose whose, Query const& query, Words key, Take const& take) const {
    for (auto const& bound : part_of(sheets_, own_sheets_, whose)) {
      auto const rows = bound.rows_for(key);
      if (rows.first == rows.last) continue;
      bool const machine_was_sick = bound.all_broke_down(rows, *operation_, query);
      for (auto row = rows.first; row < rows.last; ++row) {
        auto const status = bound.sheet->status(row);
        if (status == RowStatus::left_out || (machine_was_sick && is_breakdown(status))) continue;
        auto const offer = bound.offer(row);
        // Another device's row cannot clear a candidate that went wrong on this device.
        bool const seen_right = status == RowStatus::ok && offer.index >= 0 &&
                                !(bound.is_foreign && wrong_on(offer.index) == WrongOn::this_device);
        if (take(offer, seen_right)) return true;
      }
    }
    return false;
  }

  /// The same for the first classes that reach the workload.
  template <class Take>
  JARNEVON_INLINE constexpr void offer_classes(Whose whose, Words key, Take const& take) const {
    for (auto const& bound : part_of(classes_, own_classes_, whose)) {
      if (bound.offer(*operation_, key, [&](Choice const& offer) { return take(offer, false); })) return;
    }
  }

  /// Whether a choice from `source` was made without ever racing this candidate, because the tuner left it out.
  constexpr bool overlooks(Source source, int index, Words workload) const {
    bool left_out = false;
    for (auto const& bound : sheets_) {
      auto const rows = bound.rows_for(workload);
      for (auto row = rows.first; row < rows.last; ++row) {
        if (bound.candidate(row) != index) continue;
        if (!left_out && serves(bound.sheet->status(row))) return false;
        if (is_failure(bound.sheet->status(row))) return false;
        left_out = true;
      }
    }
    auto const ranks_it = [&](BoundClasses const& bound) { return bound.ranks(index); };
    return left_out || (source == Source::classes && std::none_of(classes_.begin(), classes_.end(), ranks_it));
  }

 private:
  enum class WrongOn : std::uint8_t { no_device, other_device, this_device };

  template <class Bound>
  static constexpr std::span<Bound const> part_of(std::vector<Bound> const& all, std::size_t own, Whose whose) {
    return whose == Whose::own ? std::span{all}.first(own) : std::span{all}.subspan(own);
  }

  constexpr WrongOn wrong_on(int index) const { return wrong_on_[static_cast<std::size_t>(index)]; }

  /// Whose measurements are bound, and what a decision says of them.
  struct Origin {
    bool is_foreign = false;
    char const* row_reason = "the best usable row for this workload";
    char const* class_reason = nullptr;  ///< By default, what the classes say of themselves.
  };

  static Origin borrowed_from(std::string_view lender) {
    return {true, lasting(concat("the best usable row, borrowed from ", lender)),
            lasting(concat("like workloads, borrowed from ", lender))};
  }

  static constexpr int same_device(std::string_view one, std::string_view other) { return one == other ? 1 : 0; }

  /// Takes what a table has for the devices whose `distance` from `device` is not 0, nearest first.
  constexpr void bind(PackedTable const& table, std::string_view device, Origin const& origin,
                      decltype(&same_device) distance = same_device) {
    auto const first = sheets_.size();
    auto const order = [&](BoundSheet const& bound) {
      return std::pair{distance(device, bound.sheet->device), bound.columns.vagueness()};
    };
    auto const applies = [&](auto const& packed) {
      return packed.operation == operation_->name && packed.imported == operation_->imported &&
             distance(device, packed.device) != 0;
    };
    for (auto const& packed : table.classes) {
      if (!applies(packed)) continue;
      if (BoundClasses const bound{*operation_, packed, origin.class_reason}; bound.valid()) classes_.push_back(bound);
    }
    for (auto const& sheet : table.sheets) {
      if (!applies(sheet)) continue;
      BoundSheet bound{&sheet, {operation_->fields, sheet.columns}, {}, origin.is_foreign, origin.row_reason};
      if (!bound.columns.valid()) continue;
      for (auto const& variant : sheet.variants) {
        bound.candidate_of_variant.push_back(bind_variant(*operation_, variant));
      }
      note_exceptions(bound);
      sheets_.push_back(std::move(bound));
      for (auto at = sheets_.size() - 1; at > first && order(sheets_[at]) < order(sheets_[at - 1]); --at) {
        std::swap(sheets_[at], sheets_[at - 1]);
      }
    }
  }

  constexpr void note_exceptions(BoundSheet const& bound) {
    for (std::size_t variant = 0; variant < bound.sheet->variant_statuses.size(); ++variant) {
      int const index = bound.candidate_of_variant[variant];
      if (index < 0) continue;
      if (bound.sheet->has_row_with(RowStatus::wrong, variant)) {
        auto& wrong_on = wrong_on_[static_cast<std::size_t>(index)];
        wrong_on = std::max(wrong_on, bound.is_foreign ? WrongOn::other_device : WrongOn::this_device);
      }
      if (bound.sheet->has_row_with(RowStatus::left_out, variant)) left_out_.push_back(index);
    }
  }

  OperationInfo const* operation_;
  std::vector<BoundSheet> sheets_;
  std::vector<BoundClasses> classes_;
  std::size_t own_sheets_ = 0;
  std::size_t own_classes_ = 0;
  std::vector<WrongOn> wrong_on_;
  std::vector<int> left_out_;
  bool has_buckets_ = false;
};

}  // namespace jarnevon::detail
