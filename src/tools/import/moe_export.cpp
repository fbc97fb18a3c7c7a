#include "tools/import/moe_export.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string_view>

#include <jarnevon/core/detail/id_text.hpp>
#include <jarnevon/table/detail/load.hpp>
#include <jarnevon/table/detail/lookup/full_ranking.hpp>

#include "tools/fit/timings.hpp"
#include "tools/import/moe_name.hpp"
#include "tools/import/python_json.hpp"
#include "tools/shapes/subject.hpp"
#include "tools/tables/files.hpp"

namespace jarnevon::tools {

namespace {

Json config_of(std::string_view id) {
  Json config;
  for (auto const& [name, value] : parameters_of(id)) {
    auto const parsed = parse_json(std::string{value == "None" ? "null" : value}, IfNoJson::discard);
    config[std::string{name}] = parsed.is_discarded() ? Json(value) : parsed;
  }
  if (config.is_null()) throw InputError{concat("the candidate ", in_quotes(id), " has no parameters to export")};
  return config;
}

/// One file to write. As a filter, it admits only the configurations that have run with its own shape and types.
struct MoeFile final : CandidateFilter {
  std::string path;
  std::vector<Word> workload;                    ///< With 0 tokens.
  std::map<std::int64_t, std::set<int>> listed;  ///< The candidates that have run, for each number of tokens.
  std::set<int> candidates;
  std::map<std::int64_t, std::string_view> chosen;
  Json triton_version;  ///< That of the file which it replaces, if any.

  bool supports(int candidate) const override { return candidates.contains(candidate); }

  /// As text, because JSON objects sort their keys as text.
  std::string text() const {
    std::string entries;
    auto const add = [&](std::string const& key, Json const& value) {
      auto const entry = Json{{key, value}}.dump(4, ' ', false, Json::error_handler_t::replace);
      entries += concat(entries.empty() ? "" : ",", entry.substr(1, entry.size() - 3));
    };
    if (!triton_version.is_null()) add("triton_version", triton_version);
    for (auto const& [tokens, id] : chosen) add(std::to_string(tokens), config_of(id));
    return concat("{", entries, "\n}\n");
  }
};

/// A file and, for SGLang, its `_down` file. SGLang asserts that the two have one BLOCK_SIZE_M for every call.
using MoeFamily = std::map<bool, MoeFile>;

using Rankings = std::vector<std::vector<Ranked>>;

/// For each ranking, the best choice with a BLOCK_SIZE_M that all have. It never gives up a measured choice for a
/// guess. Empty if there is none.
std::vector<std::string_view> best_that_agree(Rankings const& rankings) {
  auto const block_of = [](Ranked const& one) { return config_of(one.id).value("BLOCK_SIZE_M", Json{}); };
  std::vector<std::string_view> best;
  std::ptrdiff_t least_places = 0;
  for (std::set<Json> tried; auto const& lead : rankings.front()) {
    auto const block = block_of(lead);
    if (!tried.insert(block).second) continue;
    std::vector<std::string_view> ids;
    std::ptrdiff_t places = 0;
    for (auto const& ranking : rankings) {
      auto const match = std::ranges::find(ranking, block, block_of);
      if (match == ranking.end() || (ranking.front().source == Source::measured && match->source != Source::measured))
        break;
      ids.push_back(match->id);
      places += match - ranking.begin();
    }
    if (ids.size() < rankings.size() || (!best.empty() && places >= least_places)) continue;
    best = ids;
    least_places = places;
    if (places == 0) break;
  }
  return best;
}

/// The files of one operation on one device.
class MoeExport {
 public:
  MoeExport(Context const& context, Table const& table, PackedTable const& packed, RowGroup const& group,
            ExportRequest const& request)
      : context_(context),
        request_(request),
        subject_(find_subject(context, table, std::string{group.operation}, std::string{group.device})),
        operation_(*subject_.operation),
        lookup_(operation_, subject_.device_name, {&packed, 1}),
        tokens_field_(find_field(operation_.fields, "m")) {
    for_each_problem(table.rows_of(group), [&](std::span<Row const> rows) {
      reading(concat(table.path, table.path.empty() ? "" : ": ", group.operation), [&] { add_problem(rows); });
    });
  }

  /// The text of each file, by its path.
  std::map<std::string, std::string> files() {
    std::map<std::string, std::string> texts;
    for (auto& [stem, family] : families_) {
      std::set<std::int64_t> sizes{request_.tokens.begin(), request_.tokens.end()};
      for (auto const& [is_down, file] : family) {
        for (auto const& entry : file.listed) sizes.insert(entry.first);
      }
      for (auto const tokens : sizes) choose(family, tokens);
      for (auto& [is_down, file] : family) {
        take_over(file);
        texts[file.path] = file.text();
      }
    }
    return texts;
  }

 private:
  std::string device_name(std::string_view in_table) const {
    auto name = request_.device_name.empty() ? std::string{in_table} : request_.device_name;
    if (request_.device_name.empty() && (name == "unknown" || find_device(name))) {
      throw UsageError{concat("vLLM and SGLang look for the GPU's product name, and not for ", in_quotes(name),
                              "; give it, as in --device-name AMD_Instinct_MI300X")};
    }
    std::ranges::replace(name, ' ', '_');
    return name;
  }

  void add_problem(std::span<Row const> rows) {
    MoeName name;
    name.set(rows.front().workload);
    auto const tokens = parse_number<std::int64_t>(name.parts["m"]);
    if (!tokens || !name.has_shape() || tokens_field_ == operation_.fields.size())
      throw InputError{"a fused-MoE workload needs the fields m, e and n"};
    auto workload = or_throw(parse_workload(operation_.fields, rows.front().workload));
    workload[tokens_field_] = 0;
    auto const device = device_name(rows.front().device);
    bool const is_down = name.parts["down"] == "true";
    for (auto const& row : rows) {
      if (!serves(row.status)) continue;
      auto& file = families_[name.stem(device, false)][is_down];
      if (!file.listed.empty() && file.workload != workload)
        throw InputError{
            concat(row.workload, " differs from another workload only in a field that no file's name holds")};
      bool const for_sglang = request_.names.empty() ? row.data == sglang_name_data : request_.names == "sglang";
      auto const file_name = concat(name.stem(device, for_sglang), is_down ? "_down" : "", ".json");
      if (file.path.empty() || for_sglang) file.path = std::filesystem::path{request_.folder} / file_name;
      file.workload = workload;
      file.listed[*tokens].insert(operation_.find(row.candidate));
      file.candidates.insert(operation_.find(row.candidate));
    }
  }

  void choose(MoeFamily& family, std::int64_t tokens) {
    auto const say = [&](std::string_view what) {
      context_.notice(concat(family.begin()->second.path, ": for ", std::to_string(tokens), " tokens, ", what));
    };
    Rankings rankings;
    bool is_listed = false;
    for (auto const& [is_down, file] : family) {
      auto workload = file.workload;
      workload[tokens_field_] = tokens;
      rankings.push_back(full_ranking(lookup_, {workload, subject_.device, {}, &file}).ranked);
      if (rankings.back().empty()) return say("no configuration can run");
      is_listed |= file.listed.contains(tokens);
    }
    // The runtime takes the nearest listed number of tokens, which is better than an order that ignores them.
    if (!is_listed && rankings.front().front().source == Source::heuristic)
      return say("no entry is written, so the nearest listed number serves");
    auto ids = best_that_agree(rankings);
    if (ids.empty()) {
      say("it shares no BLOCK_SIZE_M with its _down file");
      if (!is_listed) return;
      for (auto const& ranking : rankings) ids.push_back(ranking.front().id);
    }
    // A new size moves the boundaries between the old ones, so both files must then list the same sizes.
    for (auto id = ids.begin(); auto& [is_down, file] : family) {
      if (file.listed.contains(tokens) || !request_.tokens.empty()) file.chosen[tokens] = *id;
      ++id;
    }
  }

  /// Whether the table could make this entry of an existing file again.
  bool accounts_for(MoeFile const& file, std::string const& key, Json const& config) const {
    auto const tokens = parse_number<std::int64_t>(key);
    if (!tokens) return key == "triton_version";  // It is carried over.
    auto const& known = file.listed.contains(*tokens) ? file.listed.at(*tokens) : file.candidates;
    return std::ranges::any_of(known, [&](int candidate) { return config_of(operation_[candidate].id) == config; });
  }

  /// Refuses to replace a file that holds what the table cannot make again.
  void take_over(MoeFile& file) const {
    if (!std::filesystem::exists(file.path)) return;
    auto const text = read_text(file.path);
    if (trim(text).empty()) return;
    reading(file.path + ": the export would replace this file", [&] {
      auto const present = parse_json(text, IfNoJson::discard);
      if (!present.is_object()) throw InputError{"it is of another kind; delete it, or name another folder"};
      for (auto const& entry : present.items()) {
        if (accounts_for(file, entry.key(), entry.value())) continue;
        throw InputError{concat("the table lacks its choice for ", in_quotes(entry.key()),
                                "; import the file, delete it, or name another folder")};
      }
      if (present.contains("triton_version")) file.triton_version = present.at("triton_version");
    });
  }

  Context const& context_;
  ExportRequest const& request_;
  Subject subject_;
  OperationInfo const& operation_;
  Lookup lookup_;
  std::size_t tokens_field_;
  std::map<std::string, MoeFamily> families_;
};

std::vector<RowGroup> groups_to_export(Table const& table, ExportRequest const& request) {
  if (!request.names.empty() && request.names != "vllm" && request.names != "sglang")
    throw UsageError{"--names must be vllm or sglang"};
  if (std::ranges::any_of(request.tokens, [](std::int64_t tokens) { return tokens < 1; }))
    throw UsageError{"a number of tokens must be at least 1"};
  auto groups = groups_of(table);
  std::erase_if(groups, [&](RowGroup const& group) {
    return (!request.operation.empty() && group.operation != request.operation) ||
           (!request.device.empty() && group.device != device_label(request.device));
  });
  if (groups.empty()) throw UsageError{"the table has no rows of this operation and device"};
  if (!request.device_name.empty() &&
      std::ranges::count(groups, groups.front().device, &RowGroup::device) < std::ssize(groups))
    throw UsageError{"--device-name would give several GPUs one name; choose one with --device"};
  return groups;
}

}  // namespace

std::vector<std::string> export_moe_configs(Context const& context, Table const& table, ExportRequest const& request) {
  auto const loaded = load_rows(table);
  auto const packed = loaded.packed();
  std::map<std::string, std::string> texts;
  for (auto const& group : groups_to_export(table, request)) {
    auto files = MoeExport{context, table, packed, group, request}.files();
    texts.merge(files);
    if (!files.empty())
      throw UsageError{
          concat("two operations or devices would write ", files.begin()->first, "; give --op and --device")};
  }
  if (texts.empty()) throw InputError{"the table has no valid result to export"};
  std::error_code failure;
  std::filesystem::create_directories(request.folder, failure);
  if (failure) throw InputError{located(request.folder, 0, failure.message())};
  std::vector<std::string> paths;
  for (auto const& [path, text] : texts) or_throw(FileUpdate{paths.emplace_back(path)}.commit(text));
  return paths;
}

}  // namespace jarnevon::tools
