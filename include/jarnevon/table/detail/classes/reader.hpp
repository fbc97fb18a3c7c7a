#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/table/detail/classes/rows.hpp>

namespace jarnevon::detail {

/// One set of class rows, as read back. Its text belongs to the table.
struct StoredClasses {
  RowGroup group = {};
  std::span<Row const> rows = {};
  std::string_view fault = {};  ///< Why it cannot be used; empty if it can.
  std::uint64_t fingerprint = 0;
  std::uint64_t workloads = 0;
  ClassModel model = {};
};

/// Trusts nothing: whatever it accepts, look-up can walk without a bounds check.
class ClassReader {
 public:
  explicit ClassReader(std::span<Row const> rows)
      : stored_{{RowKind::measured, rows.front().operation, rows.front().device}, rows} {}

  JARNEVON_COLD StoredClasses read() && {
    auto const* const head = find("head", 0);
    if (head != nullptr && number(*head, "format") > class_format) {
      stored_.fault = "they were fitted by a later release";
    } else if (head == nullptr || !read_head(*head) || !is_whole() || !read_inputs() || !read_candidates() ||
               !read_trees()) {
      stored_.fault = "their rows were edited, or some are missing";
    }
    return std::move(stored_);
  }

  /// "classes=123" and "tree=0".
  static std::pair<std::string_view, std::string_view> split_workload(Row const& row) {
    auto part = row.workload;
    auto const set = take_until(part, ';');
    return {set, part};
  }

 private:
  JARNEVON_COLD static std::string_view text(Row const& row, std::string_view name) {
    for (auto rest = row.data; !rest.empty();) {
      auto value = take_until(rest, ';');
      if (take_until(value, '=') == name) return value;
    }
    return {};
  }
  JARNEVON_COLD static std::uint64_t number(Row const& row, std::string_view name) {
    return parse_number<std::uint64_t>(text(row, name)).value_or(0);
  }

  JARNEVON_COLD Row const* find(std::string_view kind, std::size_t index) const {
    auto const part = concat(kind, "=", std::to_string(index));
    auto const found =
        std::ranges::find_if(stored_.rows, [&](Row const& row) { return split_workload(row).second == part; });
    return found == stored_.rows.end() ? nullptr : &*found;
  }

  JARNEVON_COLD bool is_whole() const {
    std::uint64_t checksum = 0;
    for (auto const& row : stored_.rows) {
      checksum += class_checksum(split_workload(row).second, row.candidate, row.revision, row.data);
    }
    return split_workload(stored_.rows.front()).first == "classes=" + std::to_string(checksum);
  }

  JARNEVON_COLD bool read_head(Row const& head) {
    auto& model = stored_.model;
    auto const count = [&](std::string_view name) {
      return static_cast<std::uint32_t>(std::min<std::uint64_t>(number(head, name), max_class_inputs + 1));
    };
    stored_.group.kind = text(head, "of") == spelled(RowKind::imported) ? RowKind::imported : RowKind::measured;
    stored_.fingerprint = number(head, "rows");
    stored_.workloads = number(head, "workloads");
    model.start = text(head, "start");
    model.numbers = count("numbers");
    model.paired = count("paired");
    model.symbolic = count("symbolic");
    return model.numbers + model.symbolic <= max_class_inputs &&
           model.paired <= std::min<std::size_t>(model.numbers, max_paired_numbers);
  }

  JARNEVON_COLD bool read_inputs() {
    auto& model = stored_.model;
    for (std::uint32_t input = 0; input < 2 * max_fields; ++input) {
      auto const* const row = find("input", input);
      if (row == nullptr) break;
      model.names.emplace_back(text(*row, "name"));
      DigitReader digits{text(*row, "measured")};
      while (input < model.numbers && model.reach.size() < (input + 1) * octave_count && digits.has_more()) {
        auto const run = digits.take(Digits::small);
        model.reach.insert(model.reach.end(), run, digits.take(Digits::word));
      }
      if (input < model.numbers) digits.require(model.reach.size() == (input + 1) * octave_count);
      while (input >= model.numbers && input < model.numbers + model.symbolic && digits.has_more()) {
        model.symbols.push_back({static_cast<Word>(digits.take(Digits::word)), input});
      }
      if (!digits.read_whole()) return false;
    }
    return model.names.size() >= model.numbers + model.symbolic && model.symbols.size() <= max_class_symbols;
  }

  JARNEVON_COLD bool read_candidates() {
    for (std::size_t place = 0; place < max_class_candidates; ++place) {
      auto const* const row = find("lane", place);
      if (row == nullptr) break;
      auto const cost = std::min<std::uint64_t>(number(*row, "cost"), unranked_cost);
      stored_.model.candidates.push_back({std::string{row->candidate}, row->revision, static_cast<std::int16_t>(cost)});
    }
    for (std::size_t place = 0; place < max_untimed_candidates; ++place) {
      auto const* const row = find("untimed", place);
      if (row == nullptr) break;
      stored_.model.untimed.push_back({std::string{row->candidate}, row->revision});
    }
    return !stored_.model.candidates.empty();
  }

  JARNEVON_COLD bool read_trees() {
    for (std::size_t tree = 0; tree < class_trees; ++tree) {
      auto const* const row = find("tree", tree);
      DigitReader digits{row == nullptr ? "" : text(*row, "nodes")};
      read_node(digits, tree, 0, tree == 0);
      if (!digits.read_whole()) return false;
    }
    return true;
  }

  JARNEVON_COLD void read_node(DigitReader& digits, std::size_t at, std::uint32_t level, bool with_evidence) {
    auto& model = stored_.model;
    if (auto const feature = static_cast<std::uint32_t>(digits.take(Digits::small)); feature != 0) {
      digits.require(feature < model.inputs().feature_count() && level < max_class_depth);
      auto const left =
          model.add_split(at, level, {feature, static_cast<std::uint32_t>(digits.take(Digits::threshold))});
      read_node(digits, left, level + 1, with_evidence);
      read_node(digits, left + 1, level + 1, with_evidence);
      return;
    }
    for (auto& cost : model.add_leaf(at)) cost = static_cast<std::uint8_t>(digits.take(Digits::cost));
    if (!with_evidence) return;
    model.set_evidence(at, {static_cast<std::uint16_t>(digits.take(Digits::count)),
                            static_cast<std::uint16_t>(digits.take(Digits::small))});
  }

  StoredClasses stored_;
};

/// Every set of classes in a normalized table. Where a merge left several for one group, the best-founded comes first.
JARNEVON_COLD inline std::vector<StoredClasses> read_classes(Table const& table) {
  auto const same_set = [](Row const& one, Row const& other) {
    return RowGroup{one.kind, one.operation, one.device}.holds(other) &&
           (one.kind != RowKind::classes ||
            ClassReader::split_workload(one).first == ClassReader::split_workload(other).first);
  };
  std::vector<StoredClasses> sets;
  for_each_run(std::span{table.rows()}, same_set, [&](std::span<Row const> rows) {
    if (rows.front().kind != RowKind::classes) return;
    auto set = ClassReader{rows}.read();
    auto place = sets.end();
    while (place != sets.begin() && place[-1].group.operation == set.group.operation &&
           place[-1].workloads < set.workloads)
      --place;
    sets.insert(place, std::move(set));
  });
  return sets;
}

}  // namespace jarnevon::detail
