#pragma once

#include <cstddef>
#include <deque>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <vector>

#include <jarnevon/core/detail/operation_info.hpp>
#include <jarnevon/table/detail/file/table.hpp>

namespace jarnevon::detail {

/// An operation with candidates that are put together at run time.
class CandidateList {
 public:
  /// It starts with the candidates of `operation`.
  explicit CandidateList(OperationInfo const& operation) : info_(operation) {
    for (auto const& candidate : operation.candidates()) {
      candidates_.push_back(candidate);
      ids_.insert(candidate.id);
    }
    info_.compiled = operation.size();
    info_.unlisted = {};
  }
  CandidateList(CandidateList const&) = delete;
  CandidateList& operator=(CandidateList const&) = delete;

  /// For an imported operation. The text is copied.
  void add_id(std::string_view id) {
    if (!ids_.contains(id)) ids_.insert(candidates_.emplace_back(CandidateInfo{texts_.emplace_back(id)}).id);
  }

  /// A point of the operation's search space.
  void add_point(Words point) {
    auto const& space = info_.search_space[0];
    auto const id = space.spell(point);
    if (ids_.contains(id.view())) return;
    add_id(id.view());
    candidates_.back().revision = space.revision;
    points_.insert(points_.end(), point.begin(), point.end());
  }

  /// The points that some rows name.
  void add_points_of(std::span<Row const> rows) {
    std::vector<Word> point(info_.search_space[0].axes.size());
    for (auto const& row : rows) {
      if (!ids_.contains(row.candidate) && info_.search_space[0].parse(row.candidate, point)) add_point(point);
    }
  }

  /// Nothing may be added afterwards.
  OperationInfo const& finish() {
    std::vector<std::uint64_t> hashes;
    for (auto const& candidate : candidates_) hashes.push_back(hash_text(candidate.id));
    id_slots_.assign(id_slot_count(hashes.size()), 0);
    index_ids(hashes.data(), hashes.size(), id_slots_.data());
    info_.listed = candidates_;
    info_.id_slots = id_slots_;
    info_.points = points_;
    ids_ = {};
    return info_;
  }

 private:
  OperationInfo info_;
  std::deque<std::string> texts_;
  std::unordered_set<std::string_view> ids_;
  std::vector<CandidateInfo> candidates_;
  std::vector<Word> points_;
  std::vector<int> id_slots_;
};

}  // namespace jarnevon::detail
