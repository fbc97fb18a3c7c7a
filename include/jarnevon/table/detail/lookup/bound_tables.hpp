#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/core/presets.hpp>
#include <jarnevon/table/detail/classes/bound.hpp>
#include <jarnevon/table/detail/lookup/bound_sheet.hpp>

namespace jarnevon::detail {

/// The rows and classes that some tables hold for one operation on one device, in the order in which they serve.
class BoundTables {
 public:
  /// Earlier tables win, and the device's own rows come before those of its siblings.
  constexpr BoundTables(OperationInfo const& operation, std::string_view device, std::span<PackedTable const> tables,
                        bool siblings)
      : operation_(&operation), wrong_on_(operation.candidates.size(), WrongOn::no_device) {
    for (auto const& table : tables) bind(table, device, false);
    for (auto const& table : siblings ? tables : tables.first(0)) bind(table, device, true);
  }

  /// Whether the candidate gave a wrong result on any workload.
  constexpr bool was_wrong(int index) const { return wrong_on(index) != WrongOn::no_device; }

  /// The candidates that the tuner left out of any race.
  constexpr std::span<int const> ever_left_out() const { return left_out_; }

  /// Offers the workload's rows, best first, until `take(offer, seen_right)` returns true, and says whether it did. An
  /// offer's index is negative if its row is invalid, and `passed_over_because` is set if the row is a failure.
  template <class Take>
  JARNEVON_INLINE constexpr bool offer_rows(Query const& query, Take const& take) const {
    for (auto const& bound : sheets_) {
      auto const rows = bound.rows_for(query.words);
      if (rows.first == rows.last) continue;
      bool const machine_was_sick = bound.all_broke_down(rows, *operation_, query);
      for (auto row = rows.first; row < rows.last; ++row) {
        auto const status = bound.sheet->status(row);
        if (status == RowStatus::left_out || (machine_was_sick && is_breakdown(status))) continue;
        auto const offer = bound.offer(row);
        // A sibling's row cannot clear a candidate that went wrong on this device.
        bool const seen_right = status == RowStatus::ok && offer.index >= 0 &&
                                !(bound.sibling && wrong_on(offer.index) == WrongOn::this_device);
        if (take(offer, seen_right)) return true;
      }
    }
    return false;
  }

  /// The same for the first classes that reach the workload.
  template <class Take>
  JARNEVON_INLINE constexpr void offer_classes(Query const& query, Take const& take) const {
    for (auto const& bound : classes_) {
      if (bound.offer(*operation_, query.words, [&](Choice const& offer) { return take(offer, false); })) return;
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
  enum class WrongOn : std::uint8_t { no_device, sibling, this_device };

  constexpr WrongOn wrong_on(int index) const { return wrong_on_[static_cast<std::size_t>(index)]; }

  /// How far a sheet's device is from ours in compute units, if it is a sibling; else 0.
  static constexpr int sibling_distance(std::string_view ours, std::string_view theirs) {
    auto const one = find_device(ours);
    auto const other = find_device(theirs);
    if (!one || !other || one->architecture != other->architecture || one->subgroup_size != other->subgroup_size) {
      return 0;
    }
    return std::max(one->compute_units - other->compute_units, other->compute_units - one->compute_units);
  }

  constexpr void bind(PackedTable const& table, std::string_view device, bool siblings) {
    auto const first = sheets_.size();
    auto const order = [&](BoundSheet const& bound) {
      return std::pair{siblings ? sibling_distance(device, bound.sheet->device) : 0, bound.columns.vagueness()};
    };
    auto const applies = [&](auto const& packed) {
      return packed.operation == operation_->name && packed.imported == operation_->imported &&
             (siblings ? sibling_distance(device, packed.device) != 0 : packed.device == device);
    };
    for (auto const& packed : table.classes) {
      if (!applies(packed)) continue;
      if (BoundClasses const bound{*operation_, packed, siblings}; bound.valid()) classes_.push_back(bound);
    }
    for (auto const& sheet : table.sheets) {
      if (!applies(sheet)) continue;
      BoundSheet bound{&sheet, {operation_->fields, sheet.columns}, {}, siblings};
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
        wrong_on = std::max(wrong_on, bound.sibling ? WrongOn::sibling : WrongOn::this_device);
      }
      if (bound.sheet->has_row_with(RowStatus::left_out, variant)) left_out_.push_back(index);
    }
  }

  OperationInfo const* operation_;
  std::vector<BoundSheet> sheets_;
  std::vector<BoundClasses> classes_;
  std::vector<WrongOn> wrong_on_;
  std::vector<int> left_out_;
};

}  // namespace jarnevon::detail
