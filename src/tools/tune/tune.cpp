#include "tools/tune/tune.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdint>
#include <list>
#include <string>
#include <string_view>
#include <thread>
#include <vector>

#include <jarnevon/profile/detail/merge.hpp>

#include "tools/import/import.hpp"
#include "tools/search/sample.hpp"
#include "tools/tables/outputs.hpp"
#include "tools/tune/stations/gpu_claim.hpp"
#include "tools/tune/stations/replay.hpp"
#include "tools/tune/stations/worker.hpp"
#include "tools/tune/tally.hpp"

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

using Moment = std::chrono::steady_clock::time_point;

double seconds_since(Moment began) {
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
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
          request.kernel_cache.empty() ? expand_path(request.output, 0) + ".kernels" : request.kernel_cache,
          request.jobs.value_or(std::max(static_cast<int>(std::thread::hardware_concurrency()) - (on_gpu ? 0 : 1), 1)),
          request.timeout_s.value_or(on_gpu ? 20 : 120)};
}

/// One run of `tune` at one station: the jobs in turn, a second visit to those that were searched, and the fit.
class TuneRun {
 public:
  TuneRun(Context const& context, TuneRequest const& request, Station& station, TunedFile& output, Table const& others,
          Moment began, ShapeListener const& listener)
      : context_(context),
        request_(request),
        shard_(parse_shard(request.shard)),
        output_(output),
        others_(others),
        began_(began),
        campaign_(context,
                  {{.warm_up_launches = request.cold_iters,
                    .timed_launches = request.iters,
                    .seed = scramble(request.seed),
                    .out_of_time = [this] { return seconds_left() <= 0; }},
                   request.top ? static_cast<std::size_t>(*request.top) : all_candidates,
                   request.max_workspace_mib
                       ? bytes_of(*request.max_workspace_mib)
                       : default_max_workspace(station.clock() == Clock::gpu || station.clock() == Clock::simulator),
                   request.refresh,
                   request.force,
                   request.evaluations,
                   others},
                  station, output),
        tally_(context, station.clock(), listener) {}

  Campaign& campaign() { return campaign_; }

  TuneResult run(std::vector<TuneJob> jobs) && {
    constexpr std::size_t default_shapes = 64;
    bool const has_budget = std::isfinite(request_.budget_s);
    bool const is_range = has_ranges(request_.fields);
    bool const is_even_list = jobs.size() > 1 && jobs.front().usage.weight == jobs.back().usage.weight;
    bool const must_fit = request_.fit || is_range;
    if (shard_.count > 1) jobs = share_of(jobs, shard_, is_range || has_budget || request_.shapes);
    auto const wanted = request_.shapes.value_or(is_range && !has_budget ? default_shapes : all_candidates);
    auto const count = std::min(
        jobs.size(),
        wanted / static_cast<std::size_t>(shard_.count) +
            (wanted % static_cast<std::size_t>(shard_.count) > static_cast<std::size_t>(shard_.index) ? 1 : 0));

    JobQueue queue{jobs};
    std::vector<TuneJob const*> searched;
    for (std::size_t at = 0; at < count; ++at) {
      // A search takes long, so with a budget, a part of it is kept for the second visits.
      if (seconds_left() <= (has_budget && searched.size() > 1 ? request_.budget_s * share_for_winners : 0)) {
        tally_.result.left += static_cast<int>(count - at);
        break;
      }
      auto const& job = *queue.next();
      context_.notice(concat("[", std::to_string(at + 1), "/", std::to_string(count), "] ", job.name));
      Visit visit{.saves_for_winners = count > 1};
      if (has_budget) {
        constexpr std::size_t most_sharing = 16;
        double const spare = count > 1 ? request_.budget_s * share_for_winners : 0;
        double const stop_at =
            seconds_left() - 0.85 * (seconds_left() - spare) / static_cast<double>(std::min(count - at, most_sharing));
        visit.should_stop = [this, stop_at] { return seconds_left() <= stop_at; };
      }
      if (auto const tuned = tune_job(job, visit, tally_)) {
        queue.note_winner(tuned->winner);
        if (tuned->evaluated > 0 && tuned->winner != no_candidate) searched.push_back(&job);
        // Fitting now and then shows how much of the budget the last fit will need.
        bool const may_be_cut_short = is_even_list && at + 1 < count && seconds_left() < request_.budget_s / 2;
        if (has_budget && !tuned->skipped && at + 1 >= 2 * fitted_at_ && (must_fit || may_be_cut_short))
          fit_table(at + 1);
      }
    }
    if (count > 1 && !searched.empty()) measure_winners(searched);
    if (must_fit || (is_even_list && (tally_.result.left > 0 || fitted_at_ > 0))) fit_table(count);
    return std::move(tally_.result);
  }

 private:
  static constexpr double share_for_winners = 0.25;

  double seconds_left() const { return request_.budget_s - seconds_since(began_) - seconds_for_fit_; }

  std::optional<TunedProblem> tune_job(TuneJob const& job, Visit const& visit, TuneTally& tally) {
    try {
      auto const problem = or_throw(job.problem);
      auto tuned = campaign_.tune(*job.tunable, problem, job.given, visit);
      tally.add(job, tuned);
      return tuned;
    } catch (InputError const& error) {
      tally.add_failure(job, error.what());
      return std::nullopt;
    }
  }

  /// So that `prune` and `fit` can compare the winners on every shape.
  void measure_winners(std::span<TuneJob const* const> searched) {
    context_.notice("measuring each shape's winner on the other shapes");
    campaign_.reopen();
    ShapeListener const nobody;
    TuneTally second{context_, Clock::other, nobody};
    for (auto const* const job : searched) {
      Visit visit{.is_second = true};
      if (std::isfinite(request_.budget_s)) visit.should_stop = [this] { return seconds_left() <= 0; };
      if (seconds_left() > 0) tune_job(*job, visit, second);
    }
    tally_.result.with_wrong = std::max(tally_.result.with_wrong, second.result.with_wrong);
    tally_.result.incomplete += second.result.failed + second.result.incomplete;
  }

  void fit_table(std::size_t shapes) {
    auto const began = std::chrono::steady_clock::now();
    output_.finish();
    or_throw(update_table(output_.path, [&](Table& table) {
      tally_.result.fitted = fit({context_.operations}, table, {.others = &others_});
    }));
    fitted_at_ = shapes;
    seconds_for_fit_ = 2.2 * seconds_since(began);
  }

  Context const& context_;
  TuneRequest const& request_;
  ProcessPlace shard_;
  TunedFile& output_;
  Table const& others_;
  Moment began_;
  std::size_t fitted_at_ = 0;
  double seconds_for_fit_ = 0;
  Campaign campaign_;
  TuneTally tally_;
};

Table open_others(Context const& context, TuneRequest const& request) {
  Table others;
  for (auto const& path : request.from) others.add(open_timings(context, path));
  others.normalize();
  return others;
}

/// The operation with its search space as further candidates. Points that the tables name are always among them.
OperationInfo const& widen(CandidateList& list, OperationInfo const& operation, std::span<Table const* const> tables) {
  constexpr std::size_t most_tries = std::size_t{1} << 22;
  auto const& space = operation.search_space[0];
  std::vector<std::size_t> sizes;
  for (auto const& axis : space.axes) sizes.push_back(axis.values->size());
  std::vector<Word> point(sizes.size());
  auto const point_at = [&](std::vector<std::size_t> const& places) -> Words {
    for (std::size_t axis = 0; axis < places.size(); ++axis) point[axis] = (*space.axes[axis].values)[places[axis]];
    return point;
  };
  sample_space(
      sizes, most_tries, [&](auto const& places) { return space.admits(point_at(places)); },
      [&](auto const& places) { list.add_point(point_at(places)); });
  for (auto const* const table : tables) list.add_points_of(table->rows());
  return list.finish();
}

std::string output_path(TuneRequest const& request) {
  return expand_path(request.output, parse_shard(request.shard).index);
}

TuneResult tune_into(TunedFile& output, Context const& context, Station& station, OperationInfo const& operation,
                     std::vector<std::string> const& workloads, TuneRequest const& request,
                     ShapeListener const& tuned) {
  auto const began = std::chrono::steady_clock::now();
  Tunable const tunable{&operation};
  std::vector<TuneJob> jobs;
  for (auto const& workload : workloads) {
    jobs.push_back({concat(operation.name, " ", workload),
                    "",
                    {1, 1},
                    &tunable,
                    Problem{key_of_rows(operation.fields, workload), "", workload}});
  }
  return TuneRun{context, request, station, output, open_others(context, request), began, tuned}.run(std::move(jobs));
}

TuneResult replay(Context const& context, TuneRequest const& request, ShapeListener const& listener) {
  if (!request.fields.empty() || !request.profile.empty() || !request.matrix.empty()) {
    throw UsageError{"--replay tunes the workloads of its table, so it takes no fields, --profile or --matrix"};
  }
  auto const table = open_timings(context, request.replay);
  auto groups = groups_of(table);
  std::erase_if(groups, [&](RowGroup const& group) {
    return (!request.operation.empty() && group.operation != request.operation) ||
           (!request.device.empty() && group.device != device_label(request.device));
  });
  if (groups.empty()) throw InputError{located(request.replay, 0, "it has no times for this operation and device")};
  TunedFile output{output_path(request)};
  TuneResult total;
  for (auto const& group : groups) {
    // An imported operation lists its candidates best first, which the search must not know.
    ImportedOperation const imported{table, group.operation, group.device, group.kind};
    CandidateList list{{.name = group.operation, .fields = imported.info().fields, .imported = true}};
    std::set<std::string_view> ids;
    std::vector<std::string> workloads;
    for (auto const& row : table.rows_of(group)) {
      ids.insert(row.candidate);
      if (workloads.empty() || workloads.back() != row.workload) workloads.emplace_back(row.workload);
    }
    for (auto const id : ids) list.add_id(id);
    auto const& operation = list.finish();
    Replay station{table, group, operation, request.noise, request.seed};
    auto const result = tune_into(output, context, station, operation, workloads, request, listener);
    for (auto const count :
         {&TuneResult::tuned, &TuneResult::skipped, &TuneResult::failed, &TuneResult::incomplete, &TuneResult::left})
      total.*count += result.*count;
    total.fitted = result.fitted;
  }
  output.finish();
  return total;
}

}  // namespace

TuneResult tune_at(Context const& context, Station& station, OperationInfo const& operation,
                   std::vector<std::string> const& workloads, TuneRequest const& request, ShapeListener const& tuned) {
  TunedFile output{output_path(request)};
  auto result = tune_into(output, context, station, operation, workloads, request, tuned);
  output.finish();
  return result;
}

TuneResult tune(Context const& program, TuneRequest const& request, ShapeListener const& tuned) {
  auto const began = std::chrono::steady_clock::now();
  if (!request.replay.empty()) {
    auto inputs = request.from;
    inputs.push_back(request.replay);
    for (auto const& input : inputs) {
      if (is_same_file(input, request.output))
        throw UsageError{concat(request.output, " is replayed or started from, so the output must be another file")};
    }
    return replay(program, request, tuned);
  }
  check_usage(request);
  auto const shard = parse_shard(request.shard);
  if (!request.operation.empty()) require_tunable(program, request.operation);
  auto const others = open_others(program, request);

  std::vector<Tunable> tunables{program.operations.begin(), program.operations.end()};
  std::list<CandidateList> lists;
  for (auto& tunable : tunables) {
    auto const& operation = *tunable.operation;
    if (tunable.recipe.type_name.empty() || (!request.operation.empty() && operation.name != request.operation))
      continue;
    auto const own = read_table(expand_path(request.output, shard.index)).table;
    tunable.operation = &widen(lists.emplace_back(operation), operation, std::array{&own, &others});
  }
  Context const context{tunables, program.listener};

  auto shapes = request.profile.empty() ? Profile{} : open_profile(context, request.profile, request.operation);
  auto jobs = request.profile.empty() ? given_jobs(*context.find(request.operation), request) : std::vector<TuneJob>{};
  Worker worker{tunables, worker_options(context, request, shard)};
  TunedFile output{output_path(request)};
  TuneRun run{program, request, worker, output, others, began, tuned};
  if (!request.profile.empty()) {
    // Predicted times only: shards read the table at different moments, and must all agree on the order.
    if (request.by_time) weigh_by_time(program, shapes, {}, worker.device());
    jobs = hot_jobs(context, request, shapes);
    if (request.hot < 100) add_percent(shapes, request.hot);
    run.campaign().keep_summary(shapes.cutoffs());
  }

  if (worker.clock() != Clock::gpu) {
    context.notice(concat("kernels run ", worker.clock() == Clock::cpu ? "on the CPU" : "in a simulator",
                          " here: these times say nothing of a GPU"));
  }
  auto const bus = worker.identity().bus;
  GpuClaim const claim{bus.view()};
  if (claim.is_shared()) {
    context.notice(concat("warning: another tuner is using the GPU at ", bus.view(),
                          ", so both will measure wrong times; give each its own with --device or --shard auto"));
  }
  auto result = std::move(run).run(std::move(jobs));
  output.finish();
  return result;
}

}  // namespace jarnevon::tools
