#include "tools/import/moe_json.hpp"

#include <algorithm>
#include <set>
#include <string_view>

#include <jarnevon/table/detail/lookup/full_ranking.hpp>
#include <jarnevon/table/detail/lookup/pack.hpp>

#include "tools/import/llm_formats.hpp"
#include "tools/shapes/subject.hpp"
#include "tools/shapes/workload_csv.hpp"

namespace jarnevon::tools {

namespace {

/// What a file's name says, as the workload has it. A part that the name leaves out has its default, so that the rows
/// of one file never serve another's calls.
using NameParts = std::map<std::string, std::string>;

NameParts default_parts() {
  return {{"block_shape", "none"}, {"down", "false"}, {"dtype", "default"}, {"per_channel_quant", "false"}};
}

/// "E=8,N=256,device_name=X,dtype=fp8_w8a8,block_shape=[128, 128]_down.json"
NameParts parse_moe_name(std::string const& path) {
  auto parts = default_parts();
  auto name = path.substr(path.rfind('/') + 1);
  name = name.substr(0, name.rfind(".json"));
  if (name.ends_with("_down")) {
    parts["down"] = "true";
    name.resize(name.size() - 5);
  }
  std::string flat;
  for (bool in_list = false; char const character : name) {
    in_list = (in_list || character == '[') && character != ']';
    if (character != '[' && character != ']' && character != ' ') flat += in_list && character == ',' ? 'x' : character;
  }
  for (std::string_view rest = flat; !rest.empty();) {
    auto value = take_until(rest, ',');
    std::string key{take_until(value, '=')};
    std::ranges::transform(key, key.begin(), to_lower);
    if (!value.empty()) parts[key] = value;
  }
  return parts;
}

std::string format_moe_name(NameParts parts, std::string_view device) {
  auto name =
      parts.contains("e") ? concat("E=", parts["e"], ",N=", parts["n"]) : concat("N=", parts["n"], ",K=", parts["k"]);
  name += concat(",device_name=", device, parts["dtype"] == "default" ? "" : ",dtype=" + parts["dtype"]);
  std::ranges::replace(parts["block_shape"], 'x', ',');
  if (parts["block_shape"] != "none") name += concat(",block_shape=[", parts["block_shape"], "]");
  name += concat(parts["per_channel_quant"] == "true" ? ",per_channel_quant=True" : "",
                 parts["down"] == "true" ? "_down" : "", ".json");
  if (name.find('/') != std::string::npos) throw InputError{concat(in_quotes(name), " cannot be a file's name")};
  return name;
}

Json config_of(std::string_view id) {
  Json config;
  for (auto const& [name, value] : or_throw(split_assignments(id))) {
    auto const parsed = Json::parse(value, nullptr, false);
    config[std::string{name}] = parsed.is_discarded() ? Json(value) : parsed;
  }
  return config;
}

}  // namespace

ImportedTimings read_moe_configs(ImportRequest const& request, Json const& file) {
  auto const is_tokens = [](auto const& entry) {
    return parse_number<std::uint32_t>(entry.key()) && entry.value().is_object();
  };
  if (auto const items = file.items(); std::none_of(items.begin(), items.end(), is_tokens)) {
    throw InputError{
        "this JSON is neither a Kernel Tuner cache, T4 results, a Triton autotune cache nor fused-MoE configurations"};
  }
  auto parts = parse_moe_name(without_gz(request.path));
  for (auto const& [name, value] : or_throw(split_assignments(request.workload))) {
    std::string key{name};
    std::ranges::transform(key, key.begin(), to_lower);
    parts[key] = value;
  }
  if (!parts.contains("n") || !(parts.contains("e") || parts.contains("k"))) {
    throw InputError{
        "fused-MoE configurations have their shape in the file's name, as in E=8,N=14336,device_name=X.json; or give "
        "--workload 'e=8;n=14336'"};
  }
  auto const device = parts["device_name"];
  parts.erase("device_name");
  ImportedTimings imported{parts.contains("e") ? "fused_moe" : "block_matmul"};
  for (auto const& entry : file.items()) {
    if (entry.key() == "triton_version") continue;
    if (!is_tokens(entry))
      throw InputError{concat(in_quotes(entry.key()), " must be a number of tokens with a configuration")};
    ImportedTiming timing{device, "", "", RowStatus::won};
    append_field(timing.workload, "m", entry.key());
    for (auto const& [name, value] : parts) append_field(timing.workload, name, value);
    for (auto const& [name, value] : entry.value().get<std::map<std::string, Json>>())
      append_field(timing.candidate, name, plain_text(value));
    imported.timings.push_back(std::move(timing));
  }
  return imported;
}

std::map<std::string, std::string> export_moe_configs(Context const& context, Table const& table,
                                                      ExportRequest const& request) {
  auto const subject = find_subject(context, table, request.operation, request.device);
  auto const& operation = *subject.operation;
  Pack const pack{table};
  auto const packed = pack.view();
  Lookup const lookup{operation, subject.device_name, {&packed, 1}};
  std::map<std::string, std::map<std::int64_t, std::vector<Word>>> calls;
  for (auto const& row : table.rows()) {
    if (!row.is_timing() || row.operation != operation.name || row.device != subject.device_name) continue;
    auto parts = default_parts();
    for (auto const& [name, value] : or_throw(split_assignments(row.workload))) parts[std::string{name}] = value;
    if (!parse_number<std::int64_t>(parts["m"]) || !parts.contains("n") ||
        !(parts.contains("e") || parts.contains("k"))) {
      throw InputError{located(table.path, row.line, "a fused-MoE workload needs the fields m, e and n")};
    }
    auto words = or_throw(parse_workload(operation.fields, row.workload));
    auto& tokens = words[find_field(operation.fields, "m")];
    auto& file = calls[format_moe_name(parts, subject.device_name)];
    if (!file.try_emplace(tokens, words).second && file[tokens] != words) {
      throw InputError{located(table.path, row.line,
                               "it differs from another workload only in a field that the file's name cannot hold")};
    }
    for (auto const more : request.tokens) {
      tokens = more;
      file.try_emplace(more, words);
    }
  }
  std::map<std::string, std::string> files;
  for (auto const& [name, sizes] : calls) {
    std::string entries;  // As text, because JSON objects sort their keys as text.
    for (auto const& [tokens, words] : sizes) {
      // vLLM takes the nearest listed number of tokens, which is better than an order that ignores them.
      auto const ranked = full_ranking(lookup, {words, subject.device}).ranked;
      if (!ranked.empty() && ranked.front().source != Source::heuristic) {
        auto const entry = Json{{std::to_string(tokens), config_of(ranked.front().id)}}.dump(
            4, ' ', false, Json::error_handler_t::replace);
        entries += concat(entries.empty() ? "" : ",", entry.substr(1, entry.size() - 3));
      } else {
        context.notice(concat(name, ": neither a row nor a class answers for ", std::to_string(tokens), " tokens"));
      }
    }
    if (!entries.empty()) files[name] = concat("{", entries, "\n}\n");
  }
  return files;
}

}  // namespace jarnevon::tools
