#include "tools/tune/tune.hpp"

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/profile/detail/merge.hpp>

#include "tools/shapes/profiles.hpp"
#include "tools/tune/campaign.hpp"
#include "tools/tune/gpu_claim.hpp"

namespace jarnevon::tools {

namespace {

ProcessPlace parse_shard(std::string const& text) {
  if (text.empty()) return {};
  if (text == "auto") {
    auto const rank = process_place();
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

void check_usage(TuneRequest const& request) {
  if (request.operation.empty() && request.profile.empty()) {
    throw UsageError{"name an operation and its workload, or a --profile"};
  }
  if (!request.profile.empty() && (!request.fields.empty() || !request.matrix.empty())) {
    throw UsageError{"--profile gives the workloads, so it takes no fields and no --matrix"};
  }
  if (request.profile.empty() && request.fields.empty() && request.matrix.empty()) {
    throw UsageError{"give the workload as NAME=VALUE, or a --matrix or --profile"};
  }
}

std::size_t bytes_of(double mebibytes) { return static_cast<std::size_t>(mebibytes * 0x1p20); }

WorkerOptions worker_options(Context const& context, TuneRequest const& request, ProcessPlace const& shard) {
  bool const on_gpu = context.platform().is_gpu;
  bool const by_rank = request.shard == "auto" && (request.device.empty() || !on_gpu);
  auto const where = parse_device_choice(context, request.device);
  return {by_rank ? shard.on_node.value_or(shard.index) : where.index,
          by_rank,
          where.pose_as,
          {.rotating_bytes = bytes_of(request.rotating_mib.value_or(on_gpu ? 512 : 0)), .timing = request.timing},
          request.timeout_s.value_or(on_gpu ? 20 : 120)};
}

struct TuneJob {
  std::string name;
  std::string given;
  std::uint64_t calls;
  Tunable const* tunable;
  Result<Problem> problem;
};

std::vector<TuneJob> hot_jobs(Context const& context, TuneRequest const& request, Profile const& profile) {
  std::vector<TuneJob> jobs;
  for (auto const& [shape, usage] : profile.hot(request.hot)) {
    if (!request.operation.empty() && shape.operation != request.operation) continue;
    auto const known = recognise(context, shape);
    jobs.push_back({concat(shape.operation, " ", shape.workload), shape.workload, usage.calls,
                    known ? known->tunable : nullptr,
                    known ? Result<Problem>{Problem{known->words}} : Error{known.error()}});
  }
  return jobs;
}

/// Adds up what became of each shape, and tells the listeners.
class TuneTally {
 public:
  TuneTally(Context const& context, Clock clock, std::function<void(TunedShape const&)> const& listener)
      : context_(context), clock_(clock), listener_(listener) {}

  void add(TuneJob const& job, TunedProblem const& problem) {
    auto const& operation = *job.tunable->operation;
    auto const& [timed, failed, excused, finished] = problem.race;
    for (auto const& one : failed)
      context_.notice(concat(operation[one.candidate].id, ": ", spelled(one.status), ": ", one.note));
    if (problem.earlier_wrong > 0) context_.notice(concat("the table has wrong candidates for ", job.name));
    auto const is_wrong = [](Measurement const& one) { return one.status == RowStatus::wrong; };
    result.with_wrong += problem.earlier_wrong > 0 || std::any_of(failed.begin(), failed.end(), is_wrong) ? 1 : 0;
    if (problem.skipped || !finished) {
      ++(problem.skipped ? result.skipped : result.left);
    } else if (timed.empty()) {
      add_failure(job, excused.empty()
                           ? "every candidate failed"
                           : concat(excused.front().note,
                                    "; no candidate succeeded, so none is blamed, and the next run tries again"));
    } else {
      for (auto const& one : excused) {
        context_.notice(
            concat(operation[one.candidate].id, " was not measured, and the next run tries again: ", one.note));
      }
      ++(excused.empty() ? result.tuned : result.incomplete);
      add_winner(job, problem);
    }
  }

  void add_failure(TuneJob const& job, std::string const& cause) {
    ++result.failed;
    context_.notice(concat("cannot tune ", job.name, ": ", cause));
  }

  TuneResult result;

 private:
  void add_winner(TuneJob const& job, TunedProblem const& problem) {
    auto const& [timed, failed, excused, finished] = problem.race;
    auto const is_heuristic = [&](Measurement const& one) { return one.candidate == problem.heuristic; };
    TunedShape shape{
        job.name,     (*job.tunable->operation)[timed.front().candidate].id,  timed.front().time_us, problem.work,
        std::nullopt, std::any_of(failed.begin(), failed.end(), is_heuristic)};
    if (auto const found = std::find_if(timed.begin(), timed.end(), is_heuristic);
        found != timed.end() && clock_ == Clock::gpu) {
      shape.heuristic_us = found->time_us;
      heuristic_us_ += static_cast<double>(job.calls) * found->time_us;
      tuned_us_ += static_cast<double>(job.calls) * shape.time_us;
      if (tuned_us_ > 0) result.gain = heuristic_us_ / tuned_us_;
    }
    if (listener_) listener_(shape);
  }

  Context const& context_;
  Clock clock_;
  std::function<void(TunedShape const&)> const& listener_;
  double heuristic_us_ = 0;
  double tuned_us_ = 0;
};

}  // namespace

TuneResult tune(Context const& context, TuneRequest const& request,
                std::function<void(TunedShape const&)> const& tuned) {
  check_usage(request);
  auto const out_of_time = [&, began = std::chrono::steady_clock::now()] {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count() >= request.budget_s;
  };
  auto const shard = parse_shard(request.shard);
  auto const* const named = request.operation.empty() ? nullptr : &require_tunable(context, request.operation);

  std::vector<TuneJob> jobs;
  auto shapes = request.profile.empty() ? Profile{} : open_profile(context, request.profile, request.operation);
  if (request.profile.empty()) {
    auto const problem = parse_problem(*named, request.fields, request.matrix);
    std::string given;
    for (auto const& field : request.fields) given += field + ";";
    jobs.push_back({concat(request.operation, " ", format_workload(named->operation->fields, problem.words)), given, 1,
                    named, problem});
  }
  auto const& platform = context.platform();
  Campaign campaign{
      context,
      {expand_path(request.output, shard.index),
       {.warm_up_launches = request.cold_iters, .timed_launches = request.iters, .out_of_time = out_of_time},
       request.top ? static_cast<std::size_t>(*request.top) : all_candidates,
       request.max_workspace_mib ? bytes_of(*request.max_workspace_mib) : default_max_workspace(platform.is_gpu),
       request.refresh,
       request.force},
      worker_options(context, request, shard)};
  if (!request.profile.empty()) {
    // Predicted times only: shards read the table at different moments, and must all agree on the order.
    if (request.by_time) weigh_by_time(context, shapes, {}, campaign.worker().device());
    jobs = hot_jobs(context, request, shapes);
    if (request.hot < 100) add_percent(shapes, request.hot);
    campaign.keep_summary(shapes.cutoffs());
  }

  auto const& identity = campaign.worker().identity();
  auto const clock = clock_of(platform, identity);
  if (clock != Clock::gpu) {
    context.notice(concat("kernels run ", clock == Clock::cpu ? "on the CPU" : "in a simulator",
                          " here: these times say nothing of a GPU"));
  }
  GpuClaim const claim{identity.bus.view()};
  if (claim.is_shared()) {
    context.notice(concat("warning: another tuner is using the GPU at ", identity.bus.view(),
                          ", so both will measure wrong times; give each its own with --device or --shard auto"));
  }

  TuneTally tally{context, clock, tuned};
  for (auto at = static_cast<std::size_t>(shard.index); at < jobs.size(); at += static_cast<std::size_t>(shard.count)) {
    auto const& job = jobs[at];
    if (out_of_time()) {
      ++tally.result.left;
      continue;
    }
    context.notice(concat("[", std::to_string(at + 1), "/", std::to_string(jobs.size()), "] ", job.name));
    try {
      auto const problem = or_throw(job.problem);
      tally.add(job, campaign.tune(*job.tunable, problem, job.given));
    } catch (InputError const& error) {
      tally.add_failure(job, error.what());
    }
  }
  campaign.finish();
  return tally.result;
}

}  // namespace jarnevon::tools
