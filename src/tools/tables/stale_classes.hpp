#pragma once

#include <string>
#include <utility>

#include <jarnevon/table/detail/classes/bound.hpp>
#include <jarnevon/table/detail/classes/pack.hpp>

namespace jarnevon::detail {

/// Why fitting again would give other classes; empty if it would not. `operation` is null if the program lacks it.
inline std::string why_stale(Table const& table, StoredClasses const& stored, OperationInfo const* operation) {
  if (!stored.fault.empty()) return std::string{stored.fault};
  if (stored.fingerprint != fingerprint_of(table, stored.group)) return "the rows have changed since they were fitted";
  if (operation == nullptr || stored.group.kind == RowKind::imported) return "";
  for (auto const& entry : stored.model.candidates) {
    if (int const index = bind_variant(*operation, {entry.id, entry.revision, stored.rows.front().fingerprint});
        is_invalid(index)) {
      return concat(entry.id, ": ", why_unbound(index));
    }
  }
  TextPool texts;
  ClassPack const pack{stored, texts};
  return BoundClasses{*operation, pack.view()}.valid() ? "" : "the operation's fields or features have changed";
}

}  // namespace jarnevon::detail
