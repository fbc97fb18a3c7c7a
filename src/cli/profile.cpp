#include "profile.hpp"

#include <jarnevon/profile/detail/file.hpp>
#include <jarnevon/tune/detail/campaign.hpp>

#include "inputs.hpp"
#include "output.hpp"
#include "profile_input.hpp"

namespace jarnevon::cli {

using namespace detail;

namespace {

/// Any of the program's operations will do to resolve the device.
Device prediction_device(Context const& context, ProfileSources const& sources, Table const& table) {
  auto name = sources.device;
  for (auto const& row : table.rows()) {
    if (name.empty() && row.kind == RowKind::measured) name = row.device;
  }
  if (name.empty() && context.platform().device_count() == 0) name = "mi300x";
  return find_subject(context, {}, std::string{context.operations.front().operation->name}, name).device;
}

struct Gathered {
  Profile profile;
  Device device;
};

Gathered gather(Context const& context, ProfileSources const& sources) {
  if (!sources.weights.empty() && sources.weights.size() != sources.paths.size()) {
    throw UsageError{"--weights needs one factor for each profile"};
  }
  Profile profile{.percents = {}};
  // CSV files are named after the first of them, so that their equal shapes add up.
  auto const first = *std::min_element(sources.paths.begin(), sources.paths.end());
  auto const operation =
      sources.operation.empty() && context.operations.size() > 1 ? stem_of(first) : sources.operation;
  for (std::size_t i = 0; i < sources.paths.size(); ++i) {
    auto const& path = sources.paths[i];
    auto const cause = merge(profile, open_profile(context, path, operation, sources.ignored),
                             sources.weights.empty() ? 1 : sources.weights[i]);
    if (!cause.empty()) throw InputError{located(path, 0, cause)};
  }
  if (!sources.cutoffs.empty()) profile.percents.clear();
  for (double const cutoff : sources.cutoffs) add_percent(profile, parse_percent(cutoff, "--cutoffs"));
  auto const table = sources.table.empty() ? Table{} : open_table(context, sources.table);
  auto const device = prediction_device(context, sources, table);
  if (sources.by_time) weigh_by_time(context, profile, table, device);
  return {std::move(profile), device};
}

struct TuningCost {
  std::uint64_t measurements = 0;
  double kernel_seconds = 0;
};

/// The cost of tuning the hottest shape, the two hottest, and so on.
std::vector<TuningCost> running_costs(Context const& context, Gathered const& gathered) {
  constexpr double typical_launches = 8;  // A check, a warm-up, and the rounds until a loser is dropped.
  std::vector<TuningCost> costs{{}};
  for (auto const& entry : gathered.profile.hot(gathered.profile.percents.back())) {
    auto& cost = costs.emplace_back(TuningCost{costs.back()});
    auto const known = recognise(context, entry.first);
    if (!known) continue;
    auto const& operation = *known->tunable->operation;
    Query const query{known->words, gathered.device, {CampaignOptions{}.max_workspace_bytes}};
    for (int candidate = 0; candidate < operation.size(); ++candidate) {
      if (!operation.check(candidate, query).support) continue;
      ++cost.measurements;
      cost.kernel_seconds += typical_launches * 1e-9 *
                             static_cast<double>(std::max<std::int64_t>(-operation.score(candidate, query).value, 0));
    }
  }
  return costs;
}

void print_summary(Context const& context, Gathered const& gathered, bool json) {
  auto const& profile = gathered.profile;
  auto const costs = running_costs(context, gathered);
  auto summary = Json::array();
  std::vector<std::vector<std::string>> lines{
      {"percent", "threshold", "shapes", "measurements", "predicted kernel time"}};
  for (auto const& cutoff : profile.cutoffs()) {
    auto const& cost = costs[cutoff.shapes];
    summary.push_back({{"percent", json_number(cutoff.percent.value())},
                       {"threshold", cutoff.threshold},
                       {"shapes", cutoff.shapes},
                       {"measurements", cost.measurements},
                       {"predicted_kernel_seconds", cost.kernel_seconds}});
    lines.push_back({format_real(cutoff.percent.value()), std::to_string(cutoff.threshold),
                     std::to_string(cutoff.shapes), cost.measurements > 0 ? std::to_string(cost.measurements) : "-",
                     cost.kernel_seconds > 0 ? format_fixed(cost.kernel_seconds, 3) + " s" : "-"});
  }
  double calls = 0;
  for (auto const& entry : profile.shapes) calls += static_cast<double>(entry.second.calls);
  if (json) {
    return print_json(context.out, {{"flavour", spelled(profile.flavour)},
                                    {"shapes", profile.shapes.size()},
                                    {"calls", json_number(calls)},
                                    {"device", to_string(gathered.device)},
                                    {"summary", summary}});
  }
  context.out << profile.shapes.size() << " shapes, " << format_fixed(calls, 0) << " calls, "
              << spelled(profile.flavour) << "; tuning costs are for " << to_string(gathered.device) << "\n\n";
  print_columns(context.out, lines);
}

}  // namespace

int ProfileShowCommand::run(Context const& context) const {
  print_summary(context, gather(context, sources), sources.json);
  return 0;
}

int ProfileMergeCommand::run(Context const& context) const {
  auto const gathered = gather(context, sources);
  if (!output.empty()) write_text(output, format_profile(gathered.profile));
  if (output.empty() && !sources.json) {
    context.out << format_profile(gathered.profile);
  } else {
    print_summary(context, gathered, sources.json);
  }
  return 0;
}

}  // namespace jarnevon::cli
