#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <vector>

#include <jarnevon/io/error.hpp>
#include <jarnevon/runtime/detail/engine.hpp>
#include <jarnevon/table/detail/load.hpp>
#include <jarnevon/table/detail/lookup/full_ranking.hpp>

#include "tools/tables/imported_operation.hpp"
#include "tools/tables/table_devices.hpp"

namespace jarnevon::bindings {

using namespace detail;

/// A selector for a caller that has no C++ operation: it knows the operation by a table's rows. Where neither rows nor
/// classes answer, the candidates' best overall order does. It reads no variables.
class PlainSelector {
 public:
  /// `operation` and `device` may be empty if the table has only one. It throws `InputError`.
  PlainSelector(Table table, std::string_view operation, std::string_view device, std::string const& borrow = "")
      : table_(normalized(std::move(table))),
        subject_(find_subject(operation, device, !borrow.empty())),
        imported_(table_, subject_.operation, borrow.empty() ? subject_.device : "", subject_.kind),
        info_(imported_.info()),
        loaded_(load_rows(table_)) {
    constexpr int most_candidates = 1 << 18;  // Each has a byte on the stack during a selection.
    if (info_.size() > most_candidates)
      throw InputError{located(table_.path, 0, "it has more than 262,144 candidates")};
    admit_reals();
    auto const packed = as_imported();
    if (auto const unknown = unknown_lender(borrow, {&packed, 1}); !unknown.empty())
      throw InputError{why_unknown_lender(unknown)};
    static auto* const without_variables = new Environment{Variables{}};
    auto engine = std::make_unique<Engine>(info_, Device{}, subject_.device,
                                           SelectorOptions{.tables = {packed}, .borrow = borrow}, *without_variables);
    lookup_ = &engine->lookup();
    engine_ = std::move(engine);
  }

  OperationInfo const& operation() const { return info_; }

  /// Null unless the workload has been selected for. It has a word for each field.
  template <std::size_t Extent>
  JARNEVON_INLINE Choice const* recall(std::span<Word const, Extent> workload) const {
    std::array<Word, Extent + 1> key;  // NOLINT(*-member-init): it is filled at once.
    *std::copy(workload.begin(), workload.end(), key.begin()) = no_requirements;
    return engine_->recall(std::span<Word const, Extent + 1>{key});
  }

  /// It allocates nothing, and any number of threads may call it.
  JARNEVON_NOINLINE Choice select(Words workload, CandidateFilter const* filter) const {
    auto const count = static_cast<std::size_t>(info_.size());
    Scratch const scratch{static_cast<std::uint8_t*>(__builtin_alloca(count)), count};
    std::array<Word, max_fields + 1> words;  // NOLINT(*-member-init): the part in use is filled at once.
    *std::copy(workload.begin(), workload.end(), words.begin()) = no_requirements;
    Words const key{words.data(), workload.size() + 1};
    auto const* const known = engine_->recall(key);
    auto const best = known != nullptr ? *known : engine_->decide(key, {workload, engine_->device()}, scratch);
    if (filter == nullptr) return best;
    // A filter may accept a favourite that had to be passed over without one.
    bool const is_favourite = best.source != Source::heuristic && best.passed_over_because == nullptr;
    if (is_favourite && filter->supports(best.index)) return best;
    return lookup_->choose({workload, engine_->device(), {}, filter}, scratch);
  }

  FullRanking rank(Words workload, CandidateFilter const* filter = nullptr) const {
    return full_ranking(*lookup_, {workload, engine_->device(), {}, filter});
  }

 private:
  static constexpr Word no_requirements = requirements_word({}, 0);

  struct Subject {
    RowKind kind;
    std::string_view operation;
    std::string device;
  };

  static Table normalized(Table table) {
    table.normalize();
    return table;
  }

  /// A program's own measurements come before imported ones.
  Subject find_subject(std::string_view operation, std::string_view device, bool borrows) const {
    std::set<std::pair<std::string_view, RowKind>> operations;
    table_.for_each_problem(
        [&](std::span<Row const> rows) { operations.insert({rows.front().operation, rows.front().kind}); });
    if (operations.empty()) throw InputError{located(table_.path, 0, "the table has no timings")};
    std::vector<Subject> found;
    std::string present;
    for (auto const& [name, kind] : operations) {
      TableDevices const devices{table_, kind, name};
      for (auto const one : devices.all()) present += concat("\n  ", name, " on ", one);
      if (!operation.empty() && name != operation) continue;
      auto const key = devices.key_for(device);
      if (key || device.empty() || borrows)
        found.push_back({kind, name, key.value_or(std::string{DeviceKeys{device}.own()})});
    }
    auto const is_ambiguous = [&](Subject const& one) {
      return one.device.empty() || one.operation != found[0].operation || one.device != found[0].device;
    };
    if (found.empty() || std::ranges::any_of(found, is_ambiguous)) {
      throw InputError{located(table_.path, 0, "name one operation and device of those that it has:" + present)};
    }
    return found[0];
  }

  /// A field may be real although all its measured values were whole.
  void admit_reals() {
    fields_.assign(info_.fields.begin(), info_.fields.end());
    for (auto& field : fields_) {
      if (field.kind == FieldKind::integer && field.edges.empty()) field.kind = FieldKind::real;
    }
    info_.fields = fields_;
  }

  /// The rows and classes of the subject's kind, marked so that an imported operation reads them.
  PackedTable as_imported() {
    auto packed = loaded_.packed();
    auto const keep_own_kind = [&](auto const& all, auto& kept) {
      for (auto one : all) {
        if (std::exchange(one.imported, true) == (subject_.kind == RowKind::imported)) kept.push_back(one);
      }
    };
    keep_own_kind(packed.groups, groups_);
    keep_own_kind(packed.classes, classes_);
    packed.groups = groups_;
    packed.classes = classes_;
    return packed;
  }

  Table table_;
  Subject subject_;
  ImportedOperation imported_;
  OperationInfo info_;
  LoadedTable loaded_;
  std::vector<Field> fields_;
  std::vector<PackedRows> groups_;
  std::vector<PackedClasses> classes_;
  std::unique_ptr<EngineFront> engine_;
  Lookup const* lookup_ = nullptr;  ///< The engine's.
};

}  // namespace jarnevon::bindings
