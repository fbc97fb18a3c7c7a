#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string_view>
#include <tuple>
#include <vector>

#include <jarnevon/core/detail/operation_info.hpp>
#include <jarnevon/table/detail/table.hpp>

namespace jarnevon::detail {

/// An operation as far as a table's rows reveal it. The table must be normalized, and outlive it.
///
/// The candidates stand in their best overall order on `device`: by mean log slowdown, where a problem without a time
/// for the candidate charges it the problem's slowest.
class ImportedOperation {
 public:
  ImportedOperation(Table const& table, std::string_view name, std::string_view device,
                    RowKind kind = RowKind::imported) {
    std::size_t problems = 0;
    std::map<std::string_view, double> gains;
    std::map<std::string_view, int> revisions;
    table.for_each_problem([&](std::span<Row const> rows) {
      if (rows.front().kind != kind || rows.front().operation != name) return;
      auto const workload = split_assignments(rows.front().workload);
      if (workload) learn_fields(*workload, problems++ == 0);
      if (rows.front().device != device) return;
      double slowest = 0;
      for (auto const& row : rows) slowest = std::max(slowest, row.time_us);
      for (auto const& row : rows) revisions[row.candidate] = std::max(revisions[row.candidate], row.revision);
      // The constant makes a measured slowest time count for more than none.
      for (auto const& row : rows) {
        gains[row.candidate] += has_time(row.status) ? std::log(slowest / row.time_us) + 1e-9 : 0;
      }
    });
    for (auto const& entry : revisions) candidates_.push_back({entry.first, entry.second});
    std::stable_sort(
        candidates_.begin(), candidates_.end(),
        [&](CandidateInfo const& left, CandidateInfo const& right) { return gains[left.id] > gains[right.id]; });
    info_ = OperationInfo{name, fields_, candidates_, true};
  }
  ImportedOperation(ImportedOperation const&) = delete;
  ImportedOperation& operator=(ImportedOperation const&) = delete;

  OperationInfo const& info() const { return info_; }

 private:
  void learn_fields(std::span<Assignment const> workload, bool is_first) {
    auto const make_hint = [](Field& field) {
      field.is_hint = true;
      field.role = FieldRole::wildcard;
      field.default_value = absent_word;
    };
    for (auto& field : fields_) {
      if (std::none_of(workload.begin(), workload.end(),
                       [&](Assignment const& given) { return given.name == field.name; })) {
        make_hint(field);
      }
    }
    for (auto const& given : workload) {
      auto const value = read_value(given.value);
      auto const index = find_field(fields_, given.name);
      if (index == max_fields) continue;
      if (index == fields_.size()) {
        fields_.push_back({.name = given.name, .kind = value.kind, .default_value = value.word});
        if (!is_first) make_hint(fields_.back());
      }
      auto& field = fields_[index];
      // A field with one value throughout may be left out of a query. Any other has no default.
      if (field.default_value != value.word) field.default_value = absent_word;
      if (field.kind == value.kind) continue;
      auto const numeric = [](FieldKind kind) { return kind == FieldKind::integer || kind == FieldKind::real; };
      field.kind = numeric(field.kind) && numeric(value.kind) ? FieldKind::real : FieldKind::symbol;
    }
  }

  std::vector<Field> fields_;
  std::vector<CandidateInfo> candidates_;
  OperationInfo info_;
};

}  // namespace jarnevon::detail
