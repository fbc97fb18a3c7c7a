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
#include <jarnevon/table/detail/lookup/bound_rows.hpp>
#include <jarnevon/table/detail/lookup/lenders.hpp>
#include <jarnevon/table/detail/lookup/tried_names.hpp>

namespace jarnevon::detail {

/// The rows and classes that some tables hold for one operation on one device, in the order in which they serve.
class BoundTables {
 public:
  /// Earlier tables win. Within one, the device's own key comes before its shared key. Lenders come after all that.
  JARNEVON_COLD constexpr BoundTables(OperationInfo const& operation, std::string_view device,
                                      std::span<PackedTable const> tables, std::string_view borrow)
      : operation_(&operation),
        tried_names_(operation, tables),
        wrong_on_(static_cast<std::size_t>(operation.size()), WrongOn::no_device) {
    for (auto const& field : operation.fields) has_buckets_ = has_buckets_ || !field.edges.empty();
    DeviceKeys const keys{device};
    for (auto const& table : tables) {
      bind(table, device, {});
      if (keys.shared() != device) bind(table, keys.shared(), {});
    }
    for (auto const lender : lenders_to(device, tables, borrow)) {
      for (auto const& table : tables) bind(table, lender, borrowed_from(lender));
    }
  }

  constexpr TriedNames const& tried_names() const { return tried_names_; }

  /// The workload as rows and classes know it. `rounded` is room for it.
  JARNEVON_INLINE constexpr Words key_of(Words workload, Word (&rounded)[max_fields]) const {
    if (!has_buckets_) return workload;
    for (std::size_t i = 0; i < workload.size(); ++i) rounded[i] = operation_->fields[i].keyed(workload[i]);
    return {rounded, workload.size()};
  }

  /// Whether the candidate gave a wrong result on any workload.
  constexpr bool was_wrong(int index) const { return wrong_on(index) != WrongOn::no_device; }

  /// The candidates that the tuner left out of any race.
  constexpr std::span<int const> ever_left_out() const { return left_out_; }

  /// Whether the classes were fitted without any time of some candidate, or of this one.
  constexpr bool has_untimed() const { return !untimed_.empty(); }
  constexpr bool is_untimed(int index) const {
    return std::ranges::find(untimed_, index) != untimed_.end() && !is_ranked(index);
  }

  constexpr std::span<BoundRows const> groups() const { return groups_; }

  /// Offers the device's rows, its classes, and then its lenders' rows and classes, each best first, until
  /// `take(offer, seen_right)` returns true. An offer's index is negative if its row is invalid, and
  /// `passed_over_because` is set if the row is a failure.
  template <class Take>
  JARNEVON_INLINE constexpr void offer(Query const& query, Words key, Take const& take) const {
    for (bool const is_foreign : {false, true}) {
      for (auto const& bound : groups_) {
        if (bound.is_foreign == is_foreign && offer_rows(bound, query, key, take)) return;
      }
      Features features;  // NOLINT(*-member-init): clearing it would cost as much as filling it.
      for (auto const& bound : classes_) {
        if (bound.is_foreign() != is_foreign || !bound.reaches(*operation_, key, features)) continue;
        if (bound.offer(features, take)) return;
        break;  // Only the first classes that reach the workload are asked.
      }
    }
  }

  /// Whether a choice from `source` was made without ever racing this candidate, because the tuner left it out.
  constexpr bool overlooks(Source source, int index, Words workload) const {
    bool left_out = false;
    for (auto const& bound : groups_) {
      auto const rows = bound.rows_for(workload);
      for (auto row = rows.first; row < rows.last; ++row) {
        if (bound.candidate(row) != index) continue;
        if (!left_out && serves(bound.group->status(row))) return false;
        if (is_failure(bound.group->status(row))) return false;
        left_out = true;
      }
    }
    return left_out || (source == Source::classes && !is_ranked(index));
  }

 private:
  enum class WrongOn : std::uint8_t { no_device, other_device, this_device };

  template <class Take>
  JARNEVON_INLINE constexpr bool offer_rows(BoundRows const& bound, Query const& query, Words key,
                                            Take const& take) const {
    auto const rows = bound.rows_for(key);
    bool const machine_was_sick = rows.first != rows.last && bound.all_broke_down(rows, *operation_, query);
    for (auto row = rows.first; row < rows.last; ++row) {
      auto const status = bound.group->status(row);
      if (status == RowStatus::left_out || (machine_was_sick && is_breakdown(status))) continue;
      auto const offer = bound.offer(row);
      if (status == RowStatus::wrong && offer.index == no_candidate) continue;  // Pruning leaves such rows.
      // Another device's row cannot clear a candidate that went wrong on this device.
      bool const seen_right = status == RowStatus::ok && offer.index >= 0 &&
                              !(bound.is_foreign && wrong_on(offer.index) == WrongOn::this_device);
      if (take(offer, seen_right)) return true;
    }
    return false;
  }

  constexpr bool is_ranked(int index) const {
    return std::ranges::any_of(classes_, [&](BoundClasses const& bound) { return bound.ranks(index); });
  }

  constexpr WrongOn wrong_on(int index) const { return wrong_on_[static_cast<std::size_t>(index)]; }

  /// Whose measurements are bound, and what a decision says of them.
  struct Origin {
    bool is_foreign = false;
    char const* row_reason = "the best usable row for this workload";
    char const* class_reason = nullptr;  ///< The device's own classes give their own.
  };

  static Origin borrowed_from(std::string_view lender) {
    return {true, lasting(concat("the best usable row, borrowed from ", lender)),
            lasting(concat("like workloads, borrowed from ", lender))};
  }

  /// Takes what a table has under one key.
  JARNEVON_COLD constexpr void bind(PackedTable const& table, std::string_view device, Origin const& origin) {
    auto const applies = [&](auto const& packed) {
      return packed.operation == operation_->name && packed.device == device;
    };
    for (auto const& packed : table.classes) {
      if (!applies(packed) || packed.imported != operation_->imported) continue;
      BoundClasses const bound{*operation_, packed, origin.class_reason};
      if (!bound.valid()) continue;
      classes_.push_back(bound);
      for (auto const& variant : packed.untimed()) untimed_.push_back(bind_variant(*operation_, variant));
    }
    auto const first = std::ssize(groups_);
    for (auto const& group : table.groups) {
      if (!applies(group) || group.imported != operation_->imported) continue;
      BoundRows bound{&group, {operation_->fields, group.columns}, {}, origin.is_foreign, origin.row_reason};
      if (!bound.columns.valid()) continue;
      for (auto const& variant : group.variants)
        bound.candidate_of_variant.push_back(bind_variant(*operation_, variant));
      note_exceptions(bound);
      auto const is_vaguer = [&](BoundRows const& other) {
        return other.columns.vagueness() > bound.columns.vagueness();
      };
      auto const place = std::ranges::find_if(groups_.begin() + first, groups_.end(), is_vaguer);
      groups_.insert(place, std::move(bound));
    }
    for (auto const& suspect : table.suspects) {
      if (applies(suspect)) note_wrong(bind_variant(*operation_, suspect.variant), WrongOn::other_device);
    }
  }

  constexpr void note_wrong(int index, WrongOn where) {
    if (index >= 0) wrong_on_[static_cast<std::size_t>(index)] = std::max(wrong_on(index), where);
  }

  constexpr void note_exceptions(BoundRows const& bound) {
    for (std::size_t variant = 0; variant < bound.group->variant_statuses.size(); ++variant) {
      int const index = bound.candidate_of_variant[variant];
      if (bound.group->has_row_with(RowStatus::wrong, variant)) {
        note_wrong(index, bound.is_foreign ? WrongOn::other_device : WrongOn::this_device);
      }
      if (index >= 0 && bound.group->has_row_with(RowStatus::left_out, variant)) left_out_.push_back(index);
    }
  }

  OperationInfo const* operation_;
  TriedNames tried_names_;
  std::vector<BoundRows> groups_;
  std::vector<BoundClasses> classes_;
  std::vector<WrongOn> wrong_on_;
  std::vector<int> left_out_;
  std::vector<int> untimed_;
  bool has_buckets_ = false;
};

}  // namespace jarnevon::detail
