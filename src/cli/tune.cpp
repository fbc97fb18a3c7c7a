#include "tune.hpp"

#include <chrono>
#include <limits>

#include <jarnevon/profile/detail/merge.hpp>
#include <jarnevon/runtime/detail/variables.hpp>
#include <jarnevon/tune/detail/campaign.hpp>

#include "inputs.hpp"
#include "profile_input.hpp"
#include "tune_report.hpp"

namespace jarnevon::cli {

using namespace detail;

namespace {

Rank parse_shard(std::string const& text) {
  if (text.empty()) return {};
  if (text == "auto") {
    auto const rank = launcher_rank();
    if (!rank) throw UsageError{"--shard auto needs mpirun, srun or a Slurm job array"};
    if (rank->index < 0 || rank->index >= rank->count) {
      throw UsageError{"--shard auto needs a job array with evenly spaced indices"};
    }
    return *rank;
  }
  std::string_view rest = text;
  auto const index = parse_number<int>(take_until(rest, '/')).value_or(-1);
  auto const count = parse_number<int>(rest).value_or(0);
  if (count < 1 || index < 0 || index > count) throw UsageError{"--shard takes auto, or I/N with I from 0 to N"};
  return {index % count, count};  // N/N is 0/N, so shards may be counted from 0 or from 1.
}

double parse_budget_s(std::string_view text) {
  if (text.empty()) return std::numeric_limits<double>::infinity();
  double const unit = text.ends_with('h') ? 3600 : text.ends_with('m') ? 60 : 1;
  if (unit > 1 || text.ends_with('s')) text.remove_suffix(1);
  auto const amount = parse_number<double>(text).value_or(-1);
  if (!(amount >= 0)) throw UsageError{"--budget takes a time such as 90, 90s, 15m or 2h"};
  return amount * unit;
}

std::size_t mebibytes(double amount, char const* option) {
  if (!(amount >= 0 && amount <= 1 << 20)) throw UsageError{concat(option, " takes MiB, from 0 to 1048576")};
  return static_cast<std::size_t>(amount * 0x1p20);
}

void check_usage(TuneCommand const& command) {
  if (command.operation.empty() && command.profile.empty()) {
    throw UsageError{"name an operation and its workload, or a --profile"};
  }
  if (!command.profile.empty() && (!command.fields.empty() || !command.matrix.empty())) {
    throw UsageError{"--profile gives the workloads, so it takes no fields and no --matrix"};
  }
  if (command.profile.empty() && command.fields.empty() && command.matrix.empty()) {
    throw UsageError{"give the workload as NAME=VALUE, or a --matrix or --profile"};
  }
  if (command.top.value_or(1) < 1 || command.iters.value_or(1) < 1 || command.cold_iters < 0 ||
      !(command.timeout_s.value_or(1) > 0)) {
    throw UsageError{"--top, --iters and --timeout must be above 0, and --cold-iters at least 0"};
  }
}

Campaign open_campaign(Context const& context, TuneCommand const& command, Rank const& shard) {
  bool const on_gpu = context.platform().is_gpu;
  bool const by_rank = command.shard == "auto" && (command.device.empty() || !on_gpu);
  auto const where = parse_device_choice(context, command.device);
  return {context.operations,
          {expand_path(command.output, shard.index),
           {command.cold_iters, command.iters},
           command.top ? static_cast<std::size_t>(*command.top) : all_candidates,
           mebibytes(command.max_workspace_mib, "--max-workspace"),
           command.refresh,
           command.force},
          {by_rank ? shard.on_node : where.index,
           by_rank,
           where.pose_as,
           {mebibytes(command.rotating_mib.value_or(on_gpu ? 512 : 0), "--rotating")},
           command.timeout_s.value_or(on_gpu ? 20 : 120)}};
}

struct TuneJob {
  std::string name;
  std::uint64_t calls;
  Tunable const* tunable;
  Result<Problem> problem;
};

std::vector<TuneJob> hot_jobs(Context const& context, TuneCommand const& command, Profile const& profile) {
  std::vector<TuneJob> jobs;
  for (auto const& [shape, usage] : profile.hot(parse_percent(command.hot, "--hot"))) {
    if (!command.operation.empty() && shape.operation != command.operation) continue;
    auto const known = recognise(context, shape);
    jobs.push_back({concat(shape.operation, " ", shape.workload), usage.calls, known ? known->tunable : nullptr,
                    known ? Result<Problem>{Problem{known->words}} : Error{known.error()}});
  }
  return jobs;
}

}  // namespace

int TuneCommand::run(Context const& context) const {
  check_usage(*this);
  auto const began = std::chrono::steady_clock::now();
  auto const budget_s = parse_budget_s(budget);
  auto const rank = parse_shard(shard);
  auto const* const named = operation.empty() ? nullptr : &require_tunable(context, operation);

  std::vector<TuneJob> jobs;
  auto shapes = profile.empty() ? Profile{} : open_profile(context, profile, operation);
  if (profile.empty()) {
    auto const problem = parse_problem(*named, fields, matrix);
    jobs.push_back(
        {concat(operation, " ", format_workload(named->operation->fields, problem.words)), 1, named, problem});
  }
  auto campaign = open_campaign(context, *this, rank);
  if (!profile.empty()) {
    // Predicted times only: shards read the table at different moments, and must all agree on the order.
    if (by_time) weigh_by_time(context, shapes, {}, campaign.device());
    jobs = hot_jobs(context, *this, shapes);
    if (hot < 100) add_percent(shapes, hot);
    campaign.keep_summary({shapes.cutoffs()});
  }
  if (!context.platform().is_gpu) context.notice("kernels run on the CPU here: these times say nothing of a GPU");

  TuneReport report{context};
  for (auto at = static_cast<std::size_t>(rank.index); at < jobs.size(); at += static_cast<std::size_t>(rank.count)) {
    auto const& job = jobs[at];
    if (std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count() >= budget_s) {
      report.left_for_later();
      continue;
    }
    context.notice(concat("[", std::to_string(at + 1), "/", std::to_string(jobs.size()), "] ", job.name));
    try {
      auto const problem = or_throw(job.problem);
      report.tuned(job.name, job.calls, *job.tunable->operation, campaign.tune(*job.tunable, problem));
    } catch (InputError const& error) {
      report.not_tuned(job.name, error.what());
    }
  }
  return report.finish();
}

}  // namespace jarnevon::cli
