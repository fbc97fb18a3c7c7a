#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/lasting_text.hpp>
#include <jarnevon/table/detail/classes/reader.hpp>

namespace jarnevon::detail {

/// Owns the arrays of one `PackedClasses`.
class ClassPack {
 public:
  JARNEVON_COLD ClassPack(StoredClasses stored, TextPool& texts)
      : group_{stored.group.kind, texts.intern(stored.group.operation), texts.intern(stored.group.device)},
        model_(std::move(stored.model)),
        names_(model_.names.begin(), model_.names.end()) {
    for (auto const& entry : model_.candidates) {
      variants_.push_back({entry.id, entry.revision, texts.intern(stored.rows.front().fingerprint)});
      base_costs_.push_back(entry.base_cost);
    }
    for (auto const& entry : model_.untimed) variants_.push_back({entry.id, entry.revision, variants_[0].fingerprint});
  }
  ClassPack(ClassPack const&) = delete;
  ClassPack& operator=(ClassPack const&) = delete;

  JARNEVON_COLD PackedClasses view() const {
    PackedClasses packed{group_.operation, group_.device,  group_.kind == RowKind::imported,
                         names_,           variants_,      base_costs_,
                         model_.inputs(),  model_.forest()};
    if (!model_.start.empty())
      packed.reason = lasting(concat(model_.start, ", corrected by like workloads that were measured"));
    return packed;
  }

 private:
  RowGroup group_;
  ClassModel model_;
  std::vector<std::string_view> names_;
  std::vector<Variant> variants_;
  std::vector<std::int16_t> base_costs_;
};

}  // namespace jarnevon::detail
