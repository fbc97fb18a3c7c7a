#include <map>

#include "../workload_csv.hpp"
#include "formats.hpp"

// These tools name kernels by an index into one build of their library, so only their shapes mean anything here. Like
// our gemm, they are column-major.
namespace jarnevon::cli {

using namespace detail;

namespace {

struct LoggedGemm {
  std::string_view m = {};
  std::string_view n = {};
  std::string_view k = {};
  std::string_view batch = {};
  std::string_view type = {};
  std::string_view trans_a = {};
  std::string_view trans_b = {};
};

std::string scalar_name(std::string_view type) {
  static std::map<std::string_view, std::string_view> const pytorch{
      {"Half", "f16"}, {"BFloat16", "bf16"}, {"float", "f32"}, {"double", "f64"}};
  if (auto const found = pytorch.find(type); found != pytorch.end()) return std::string{found->second};
  if (type.empty()) return "f16";  // hipblaslt-bench's default.
  return std::string{type.substr(0, type.size() - (type.ends_with("_r") ? 2 : 0))};
}

void count_call(Profile& profile, ImportCommand const& command, LoggedGemm const& gemm) {
  std::string workload;
  using Named = std::pair<char const*, std::string_view>;
  for (auto const& [name, size] : {Named{"m", gemm.m}, Named{"n", gemm.n}, Named{"k", gemm.k},
                                   Named{"batch", gemm.batch.empty() ? "1" : gemm.batch}}) {
    if (parse_number<std::int64_t>(size).value_or(-1) < 0) {
      throw InputError{concat(name, " must be a whole number, not ", in_quotes(size))};
    }
    append_field(workload, name, size);
  }
  append_field(workload, "type", scalar_name(gemm.type));
  for (auto const& [name, flag] : {Named{"trans_a", gemm.trans_a}, Named{"trans_b", gemm.trans_b}}) {
    if (flag.size() > 1 || flag.find_first_not_of("NnTtCc") != std::string_view::npos) {
      throw InputError{concat("a transpose must be N, T or C, not ", in_quotes(flag))};
    }
    append_field(workload, name, flag.empty() || equal_ignoring_case(flag, "n") ? "false" : "true");
  }
  if (!add_usage(profile, {command.operation.empty() ? "gemm" : command.operation, workload}, {1, 1})) {
    throw InputError{"too many calls"};
  }
}

/// Counts the call that `read(line)` finds in each line, if it finds one.
template <class Read>
Profile count_lines(ImportCommand const& command, std::string_view text, Read const& read) {
  Profile profile{ProfileFlavour::imported};
  Lines lines{text};
  for (std::string_view line; lines.next(line);) {
    try {
      if (auto const gemm = read(line)) count_call(profile, command, *gemm);
    } catch (InputError const& error) {
      throw InputError{located(command.path, lines.number(), error.what())};
    }
  }
  return profile;
}

/// The application's own output may stand between these lines, and before the command on one.
std::optional<LoggedGemm> read_bench_line(std::string_view line) {
  auto const start = line.find("hipblaslt-bench ");
  if (start == std::string_view::npos) return std::nullopt;
  line.remove_prefix(start);
  std::map<std::string_view, std::string_view> flags;
  for (std::string_view previous; !trim(line).empty();) {
    auto const word = take_word(line);
    flags[previous] = word;
    previous = word;
  }
  return LoggedGemm{flags["-m"],       flags["-n"],       flags["-k"],      flags["--batch_count"],
                    flags["--a_type"], flags["--transA"], flags["--transB"]};
}

/// "GemmTunableOp_Half_TN,tn_M_N_K[_B_batch][_ld_...],solution[,time]". Other lines are validators or other operators.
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

Profile read_tuning_file(ImportCommand const& command, std::string_view text) {
  Profile profile{ProfileFlavour::imported};
  for (CsvReader csv{text, {"transA", "m", "n", "k"}}; csv.next();) {
    if (csv[0].starts_with("Git Version")) continue;
    try {
      if (!csv.fault().empty()) throw InputError{csv.fault()};
      count_call(profile, command,
                 {csv["m"], csv["n"], csv["k"], csv["batch_count"], csv["a_type"], csv["transA"], csv["transB"]});
    } catch (InputError const& error) {
      throw InputError{located(command.path, csv.line(), error.what())};
    }
  }
  return profile;
}

}  // namespace

std::optional<Profile> read_gemm_log(ImportCommand const& command, std::string_view text) {
  if (text.find("hipblaslt-bench ") != std::string_view::npos) return count_lines(command, text, read_bench_line);
  if (text.find("TunableOp_") != std::string_view::npos) return count_lines(command, text, read_tunableop_line);
  if (has_header(text, {"transA", "solution_index"})) return read_tuning_file(command, text);
  return std::nullopt;
}

}  // namespace jarnevon::cli
