#include <yaml-cpp/yaml.h>

#include <map>
#include <string>

#include "tools/import/logged_gemm.hpp"

namespace jarnevon::tools {

namespace {

/// False for a function that is no GEMM.
bool count_logged_call(Profile& profile, ImportRequest const& request, YAML::Node const& call) {
  std::map<std::string, std::string> values;
  for (auto const& entry : call) {
    auto name = entry.first.as<std::string>();
    std::ranges::transform(name, name.begin(), to_lower);
    values[name] = entry.second.as<std::string>("");
  }
  auto const function = values["function"] + values["rocblas_function"];
  auto const gemm_at = function.find("gemm");
  if (function != "matmul" && gemm_at == std::string::npos) return false;
  if (values["grouped_gemm"] == "true") throw InputError{"the line of a grouped GEMM does not list its problems"};
  auto const calls = values.contains("call_count") ? parse_number<std::uint64_t>(values["call_count"]) : 1;
  if (!calls) throw InputError{concat("call_count must be a whole number, not ", in_quotes(values["call_count"]))};
  // "rocblas_sgemm" has its type in its name.
  if (values["a_type"].empty() && function.starts_with("rocblas_") && gemm_at == 9)
    values["a_type"] = function.substr(8, 1);
  count_calls(profile, request,
              {values["m"], values["n"], values["k"], values["batch_count"], values["a_type"], values["transa"],
               values["transb"], values["b_type"]},
              *calls);
  return true;
}

}  // namespace

Profile read_profile_yaml(Context const& context, ImportRequest const& request, std::string_view text) {
  // A log has the application's own output between the entries, so each entry is parsed alone.
  std::map<std::size_t, std::string> entries;
  Lines lines{text};
  bool is_open = false;
  for (std::string_view line; lines.next(line);) {
    if (line.size() > max_line_bytes) throw InputError{located(request.path, lines.number(), long_line_fault)};
    if (trim(line).empty()) continue;
    if (trim(line).starts_with("- ") || trim(line).starts_with("-{")) {
      entries[lines.number()] = concat(" ", trim(line).substr(1));
      is_open = !trim(line).ends_with('}');
    } else if (is_open && (line.front() == ' ' || line.front() == '\t')) {
      entries.rbegin()->second += concat("\n  ", trim(line));
    }
  }
  Profile profile{ProfileFlavour::imported};
  std::size_t others = 0;
  for (auto const& [line, entry] : entries) {
    if (entry.find("function") == std::string::npos) continue;
    try {
      others += count_logged_call(profile, request, YAML::Load(entry)) ? 0 : 1;
    } catch (YAML::Exception const& error) {
      if (line != entries.rbegin()->first || text.ends_with('\n'))
        throw InputError{located(request.path, line, error.msg)};
      context.notice(located(request.path, line, "the last line is cut short (skipped)"));
    } catch (InputError const& error) {
      throw InputError{located(request.path, line, error.what())};
    }
  }
  if (others > 0)
    context.notice(located(request.path, 0,
                           concat(std::to_string(others), " entries are of other functions than GEMM (skipped)")));
  return profile;
}

}  // namespace jarnevon::tools
