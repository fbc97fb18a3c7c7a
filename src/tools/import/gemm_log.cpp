#include <algorithm>
#include <optional>
#include <string_view>

#include "tools/import/logged_gemm.hpp"

// These tools name kernels by an index into one build of their library, so only their shapes mean anything here.
namespace jarnevon::tools {

namespace {

/// "GemmTunableOp_Half_TN,tn_M_N_K[_B_batch][_ld_...][,solution[,time]]". Other lines are validators or other
/// operators.
std::optional<LoggedGemm> read_tunableop_line(std::string_view line) {
  auto const next_cell = [&] {
    line.remove_prefix(std::min(line.find_first_not_of(",;\t\" "), line.size()));
    auto const cell = line.substr(0, line.find_first_of(",;\t\""));
    line.remove_prefix(cell.size());
    return trim(cell);
  };
  auto name = next_cell();
  if (take_until(name, '_').find("Gemm") == std::string_view::npos) return std::nullopt;
  LoggedGemm gemm{.type = name.substr(0, name.rfind('_'))};
  auto parameters = next_cell();
  auto const transposes = take_until(parameters, '_');
  if (transposes.size() != 2) throw InputError{"the parameters must read like tn_M_N_K"};
  gemm.trans_a = transposes.substr(0, 1);
  gemm.trans_b = transposes.substr(1);
  for (auto* const size : {&gemm.m, &gemm.n, &gemm.k}) *size = take_until(parameters, '_');
  if (take_until(parameters, '_') == "B") gemm.batch = take_until(parameters, '_');
  return gemm;
}

Profile read_tunableop(Context const& context, ImportRequest const& request, std::string_view text) {
  auto const parts = [](std::string_view line) {
    return std::count_if(line.begin(), line.end(), [](char c) { return c == ',' || c == ';' || c == '\t'; });
  };
  Profile profile{ProfileFlavour::imported};
  Lines lines{text};
  std::string_view previous;
  for (std::string_view line; lines.next(line);) {
    bool const lacks_dimensions = previous.find("_ld_") != line.npos && line.find("_ld_") == line.npos;
    if (!lines.ended() && parts(line) < 2 && (parts(line) < parts(previous) || lacks_dimensions)) {
      context.notice(located(request.path, lines.number(), "the last line is cut short (skipped)"));
      break;
    }
    try {
      if (auto const gemm = read_tunableop_line(line)) count_calls(profile, request, *gemm);
    } catch (InputError const& error) {
      throw InputError{located(request.path, lines.number(), error.what())};
    }
    previous = line;
  }
  return profile;
}

/// hipBLASLt's file gives the type as `a_type`, and rocBLAS's as `input_type`.
Profile read_tuning_file(ImportRequest const& request, std::string_view text) {
  Profile profile{ProfileFlavour::imported};
  for (CsvReader csv{text, {"transA", "m", "n", "k"}}; csv.next();) {
    if (csv[0].starts_with("Git Version")) continue;
    try {
      if (!csv.fault().empty()) throw InputError{csv.fault()};
      if (!csv["grouped_gemm"].empty() && csv["grouped_gemm"] != "0") {
        throw InputError{"the row of a grouped GEMM does not list its problems"};
      }
      auto const type = csv["a_type"].empty() ? csv["input_type"] : csv["a_type"];
      count_calls(
          profile, request,
          {csv["m"], csv["n"], csv["k"], csv["batch_count"], type, csv["transA"], csv["transB"], csv["b_type"]});
    } catch (InputError const& error) {
      throw InputError{located(request.path, csv.line(), error.what())};
    }
  }
  return profile;
}

}  // namespace

std::optional<Profile> read_gemm_log(Context const& context, ImportRequest const& request, std::string_view text) {
  if (auto profile = read_bench_log(context, request, text)) return profile;
  if (text.find("TunableOp_") != std::string_view::npos) return read_tunableop(context, request, text);
  if (has_header(text, {"transA", "solution_index"})) return read_tuning_file(request, text);
  return std::nullopt;
}

}  // namespace jarnevon::tools
