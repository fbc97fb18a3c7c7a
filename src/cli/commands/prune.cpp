#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/output.hpp"
#include "tools/evaluate/next_shapes.hpp"
#include "tools/prune/prune.hpp"
#include "tools/tables/files.hpp"
#include "tools/tables/outputs.hpp"

namespace jarnevon::cli {

namespace {

/// A search has tried only a part of its space, and nothing is known of the rest.
constexpr char const* relative_to = "the fastest candidate that was timed on each workload";

Json portfolio_json(portfolio::Request const& request, portfolio::Portfolio const& result) {
  using portfolio::Objective;
  auto const or_null = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  auto const& audit = result.audit;
  Json json;
  json["operation"] = request.targets.front().timings.group.operation;
  json["objective"] = request.objective == Objective::time ? "time" : "geomean";
  json["keep"] = result.keep;
  json["efficiency"] = result.efficiency;
  json["relative_to"] = relative_to;
  json["bound"] = result.bound;
  json["optimal"] = result.optimal;
  json["gap"] = result.gap();
  if (result.fewest) json["fewest"] = *result.fewest;
  if (!request.kernels.empty()) json["bytes"] = audit.bytes;
  json["greedy"] = or_null(result.greedy);
  json["most_wins"] = or_null(result.most_wins);
  json["worst"] = audit.worst;
  json["untimed"] = audit.untimed;
  json["devices"] = Json::array();
  for (std::size_t i = 0; i < request.targets.size(); ++i) {
    json["devices"][i]["device"] = request.targets[i].timings.group.device;
    json["devices"][i]["efficiency"] = audit.targets[i].efficiency(request.objective);
  }
  json["curve"] = Json::array();
  for (auto const& point : result.curve) {
    auto& entry = json["curve"].emplace_back();
    entry["keep"] = point.keep;
    entry["efficiency"] = point.efficiency;
    entry["bound"] = point.bound;
  }
  return json;
}

std::string figure(std::optional<double> value) { return value ? format_fixed(*value, 6) : "breaks a constraint"; }

TextRows members_of(portfolio::Portfolio const& result) {
  auto const& audit = result.audit;
  TextRows members{{"keep", "serves"}};
  for (auto const& id : result.keep) {
    auto const served = audit.calls_served.find(id);
    members.push_back({id, format_percent(served == audit.calls_served.end() ? 0 : served->second / audit.all.calls)});
  }
  return members;
}

TextRows figures_of(portfolio::Request const& request, portfolio::Portfolio const& result) {
  auto const& audit = result.audit;
  TextRows figures{
      {"efficiency", figure(result.efficiency),
       request.objective == portfolio::Objective::time ? "of total time" : "geometric mean"},
      {"bound", figure(result.bound),
       result.optimal ? "proved optimal"
                      : concat("not proved optimal: the gap is ", format_fixed(100 * result.gap(), 3), "%")},
      {"greedy", figure(result.greedy)},
      {"most wins", figure(result.most_wins)},
      {"worst hot shape", figure(audit.worst), audit.worst_workload}};
  if (result.fewest) {
    figures.push_back(
        {"fewest", std::to_string(*result.fewest), "no smaller set reaches " + format_real(*request.efficiency)});
  }
  if (!request.kernels.empty()) figures.push_back({"bytes", std::to_string(audit.bytes)});
  if (audit.untimed > 0) {
    figures.push_back({"untimed", std::to_string(audit.untimed), "workloads, each charged its slowest time"});
  }
  for (std::size_t i = 0; request.targets.size() > 1 && i < request.targets.size(); ++i) {
    figures.push_back({concat("on ", request.targets[i].timings.group.device),
                       figure(audit.targets[i].efficiency(request.objective))});
  }
  return figures;
}

TextRows curve_of(portfolio::Portfolio const& result) {
  TextRows curve{{"K", "efficiency", "bound"}};
  for (auto const& point : result.curve) {
    curve.push_back({std::to_string(point.keep), figure(point.efficiency), figure(point.bound),
                     point.keep == result.keep.size() ? "<" : ""});
  }
  return curve;
}

void print_portfolio(std::ostream& out, portfolio::Request const& request, portfolio::Portfolio const& result) {
  for (auto const& target : request.targets) out << describe(target.timings) << '\n';
  print_columns(out << '\n', members_of(result));
  print_columns(out << '\n', figures_of(request, result));
  out << "\nEfficiencies are relative to " << relative_to << ", on the table's own workloads.\n"
      << "They say nothing of candidates that were never timed.\n";
  if (!result.curve.empty()) print_columns(out << '\n', curve_of(result));
}

struct PruneCommand {
  std::string table;
  PruneRequest given;
  std::optional<double> bytes;
  std::string output;
  std::string lp_file;
  bool json = false;

  void declare(CLI::App& app) {
    auto const add_repeatable = [&](char const* name, std::vector<std::string>& values, char const* help) {
      app.add_option(name, values, help)->allow_extra_args(false);
    };
    std::map<std::string, double> units{{"b", 1}};
    for (auto const& [prefix, size] : {std::pair{"k", 0x1p10}, {"m", 0x1p20}, {"g", 0x1p30}}) {
      for (char const* const unit : {"", "b", "ib"}) units[concat(prefix, unit)] = size;
    }
    app.description("Find the best few candidates to ship, with a proof");
    app.add_option("table", table, "The table")->required();
    app.add_option("--keep", given.keep, "At most this many candidates, the general ones included")->check(between(1));
    app.add_option("--bytes", bytes, "At most this much code, such as 500000, 200K or 2M; needs --objects")
        ->transform(CLI::AsNumberWithUnit(units).description(""))
        ->check(between(0, 0x1p53));
    app.add_option("--efficiency", given.efficiency, "The fewest candidates that reach this, such as 0.98")
        ->check(between(1e-9, 1));
    auto* const profile = app.add_option("--profile", given.profile, "Weigh the workloads by this profile's calls");
    add_choice<portfolio::Objective>(app, "--objective", given.objective, {"geomean", "time"},
                                     "geomean, or time (the default with --profile)");
    app.add_option("--floor", given.floor, "The least efficiency of any hot shape, such as 0.8")->check(between(0, 1));
    app.add_option("--hot", given.hot, "The percentage of the profile's calls that its hot shapes make (99)")
        ->check(percentage())
        ->needs(profile);
    add_repeatable("--require", given.required, "A candidate to keep in any case");
    app.add_option("--op", given.operation, "Only this operation (each in turn)");
    add_repeatable("--device", given.devices, "A device that the set must serve (all of the table's)");
    app.add_option("--objects", given.objects, "Objects, libraries or programs that hold the candidates' kernels");
    add_repeatable("--kernel", given.kernel_rules,
                   "How a strategy's kernels are named: 'tiled=gemm<{tile_m}, {tile_n}, *>'");
    app.add_option("--time-limit", given.time_limit_s, "Seconds after which the best set so far is the answer (30)")
        ->check(between(0));
    app.add_option("--gap", given.gap_percent, "Stop once no set can be better by this percentage (0)")
        ->check(between(0, 100));
    app.add_option("-o,--output", output, "Write the table with only the kept candidates, and new classes");
    app.add_option("--write-lp", lp_file, "Write the integer program for another solver");
    app.add_flag("--json", json, "Print JSON");
    app.footer(
        "Examples:\n"
        "  jarnevon prune t.csv --keep 12 -o shipped.csv\n"
        "  jarnevon prune t.csv --efficiency 0.98 --profile app.csv --floor 0.8\n"
        "  jarnevon prune t.csv --bytes 200K --objects wide.o");
  }

  int run(Context const& context, std::ostream& out) const {
    auto inputs = given.objects;
    inputs.insert(inputs.end(), {table, given.profile});
    Output const program{lp_file, FileKind::program};
    check_outputs({{output, FileKind::table}, program}, inputs);
    if (!output.empty() && is_same_file(output, table)) {
      throw InputError{located(output, 0, "the output would replace this input, and lose measurements")};
    }
    auto request = given;
    if (bytes) request.bytes = static_cast<std::uint64_t>(*bytes);
    request.one_operation = json || !lp_file.empty();
    if (!lp_file.empty()) request.take_lp = [&](std::string const& text) { write_text(program, text); };

    auto const wide = open_table(context, table, output.empty() ? OnMalformed::notify : OnMalformed::refuse);
    auto const pruned = prune(context, wide, request);
    if (!output.empty()) write_derived_table(output, wide, keep_only(context, wide, pruned));
    char const* separator = "";
    for (auto const& [problem, answer] : pruned) {
      json ? print_json(out, portfolio_json(problem, answer))
           : print_portfolio(out << std::exchange(separator, "\n"), problem, answer);
    }
    return 0;
  }
};

}  // namespace

void add_prune(CLI::App& app, Console& console) { add_command<PruneCommand>(app, "prune", console); }

}  // namespace jarnevon::cli
