#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <jarnevon/io/error.hpp>
#include <jarnevon/runtime/detail/memo.hpp>
#include <jarnevon/table/detail/file/device_row.hpp>
#include <jarnevon/table/detail/lookup/full_ranking.hpp>
#include <jarnevon/table/detail/lookup/pack.hpp>

#include "tools/tables/imported_operation.hpp"

namespace jarnevon::bindings {

using namespace detail;

/// A selector for a caller that has no C++ operation: it knows the operation by a table's rows. Where neither rows nor
/// classes answer, the candidates' best overall order does.
class PlainSelector {
 public:
  /// `operation` and `device` may be empty if the table has only one. It throws `InputError`.
  PlainSelector(Table table, std::string_view operation, std::string_view device)
      : table_(current_rows(std::move(table))),
        group_(find_group(operation, device)),
        imported_(table_, group_.operation, group_.device, group_.kind),
        pack_(table_),
        memo_(imported_.info().fields.size(), std::size_t{1} << 15) {
    constexpr int most_candidates = 1 << 18;  // Each has a byte on the stack during a selection.
    info_ = imported_.info();
    if (info_.size() > most_candidates)
      throw InputError{located(table_.path, 0, "it has more than 262,144 candidates")};
    fields_.assign(info_.fields.begin(), info_.fields.end());
    for (auto& field : fields_)
      field.kind = field.kind == FieldKind::integer && field.edges.empty() ? FieldKind::real : field.kind;
    info_.fields = fields_;
    auto const own_kind = [&](auto packed, auto& kept) {
      if (std::exchange(packed.imported, true) == (group_.kind == RowKind::imported)) kept.push_back(packed);
    };
    for (auto const& sheet : pack_.view().sheets) own_kind(sheet, sheets_);
    for (auto const& classes : pack_.view().classes) own_kind(classes, classes_);
    PackedTable const packed{sheets_, {}, classes_};
    lookup_.emplace(info_, group_.device, std::span{&packed, 1});
  }

  OperationInfo const& operation() const { return info_; }

  /// Null unless the workload has been selected for. It has a word for each field.
  template <std::size_t Extent>
  JARNEVON_INLINE Choice const* recall(std::span<Word const, Extent> workload) const {
    auto const entry = memo_.find(workload);
    return entry != Memo::none ? &memo_.choice(entry, workload) : nullptr;
  }

  /// It allocates nothing, and any number of threads may call it.
  JARNEVON_NOINLINE Choice select(Words workload, CandidateFilter const* filter) const {
    auto const count = static_cast<std::size_t>(info_.size());
    Scratch const scratch{static_cast<std::uint8_t*>(__builtin_alloca(count)), count};
    auto const* const known = recall(workload);
    auto const best = known != nullptr ? *known : lookup_->choose({workload, device_}, scratch);
    if (known == nullptr) memo_.add(workload, best);
    if (filter == nullptr || best.index == no_candidate || filter->supports(best.index)) return best;
    return lookup_->choose({workload, device_, {}, filter}, scratch);
  }

  FullRanking rank(Words workload) const { return full_ranking(*lookup_, {workload, device_}); }

 private:
  /// The caller cannot say which revision of a kernel it has, so the newest is assumed.
  static Table current_rows(Table table) {
    std::map<std::pair<std::string_view, std::string_view>, int> newest;
    for (auto const& row : table.rows()) {
      auto& revision = newest[{row.operation, row.candidate}];
      revision = std::max(revision, row.revision);
    }
    table.remove_if(
        [&](Row const& row) { return row.is_timing() && row.revision < newest[{row.operation, row.candidate}]; });
    table.normalize();
    return table;
  }

  RowGroup find_group(std::string_view operation, std::string_view device) {
    auto const known = find_device(device);
    device_name_ = known ? model_key(*known) : std::string{device};
    std::vector<RowGroup> found;
    std::set<std::string> present;
    for (auto const& row : table_.rows()) {
      if (!row.is_timing() || (!found.empty() && found.back().holds(row))) continue;
      present.insert(concat("\n  ", row.operation, " on ", row.device));
      bool const is_device = device.empty() || row.device == device_name_ || row.device == shared_key(device_name_);
      if (is_device && (operation.empty() || row.operation == operation))
        found.push_back({row.kind, row.operation, row.device});
    }
    auto const is_other = [&](RowGroup const& group) {
      return group.operation != found[0].operation || (device.empty() && group.device != found[0].device);
    };
    if (present.empty()) throw InputError{located(table_.path, 0, "the table has no timings")};
    if (found.empty() || std::ranges::any_of(found, is_other)) {
      std::string list;
      for (auto const& entry : present) list += entry;
      throw InputError{located(table_.path, 0, "name one operation and device of those that it has:" + list)};
    }
    return {found[0].kind, found[0].operation, device.empty() ? found[0].device : device_name_};
  }

  Table table_;
  std::string device_name_;
  RowGroup group_;
  ImportedOperation imported_;
  Pack pack_;
  mutable Memo memo_;
  std::vector<Field> fields_;
  OperationInfo info_;
  std::vector<Sheet> sheets_;
  std::vector<PackedClasses> classes_;
  Device device_;  ///< An imported operation never looks at it.
  std::optional<Lookup> lookup_;
};

/// The parameters in an id such as "tile;m=64" or "a=1;b=2".
inline std::vector<Assignment> parameters_of(std::string_view id) {
  std::vector<Assignment> parameters;
  while (!id.empty()) {
    auto value = take_until(id, ';');
    if (value.find('=') == std::string_view::npos) continue;
    auto const name = take_until(value, '=');
    parameters.push_back({name, value});
  }
  return parameters;
}

}  // namespace jarnevon::bindings
