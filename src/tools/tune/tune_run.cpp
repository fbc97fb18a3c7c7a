#include "tools/tune/tune_run.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <utility>

#include <jarnevon/table/detail/file/device_row.hpp>
#include <jarnevon/tune/detail/shape_distance.hpp>

#include "tools/tune/conclude.hpp"
#include "tools/tune/search.hpp"
#include "tools/tune/shard.hpp"

namespace jarnevon::tools {

namespace {

/// Candidates that are compiled at run time, or differ in run-time parameters, are raced whole up to this number.
constexpr std::size_t small_space = 128;
constexpr std::size_t default_evaluations = 100;
constexpr std::size_t default_shapes = 64;
constexpr std::size_t most_searched_shapes = 128;

using Jobs = std::span<TuneJob const* const>;

double calls_of(Jobs jobs) {
  return std::accumulate(jobs.begin(), jobs.end(), 0.0,
                         [](double sum, TuneJob const* job) { return sum + static_cast<double>(job->usage.calls); });
}

/// This shard's jobs, without those that spell an earlier one's shape in another way.
std::vector<TuneJob> own_jobs(Session const& session, std::vector<TuneJob> jobs) {
  auto const& request = session.request;
  std::map<std::pair<Tunable const*, std::string>, std::size_t> places;
  std::vector<TuneJob> distinct;
  for (auto& job : jobs) {
    auto const place = job.problem ? places.try_emplace({job.tunable, job.workload()}, distinct.size()).first->second
                                   : distinct.size();
    if (place == distinct.size()) {
      distinct.push_back(std::move(job));
    } else {
      distinct[place].usage.calls += job.usage.calls;
    }
  }
  auto const shard = parse_shard(request.shard);
  if (shard.count == 1) return distinct;
  return share_of(distinct, shard, has_ranges(request.fields) || session.budget.is_finite() || request.shapes);
}

/// How many of its jobs this shard is to tune.
std::size_t wanted_count(Session const& session, std::size_t jobs) {
  auto const& request = session.request;
  bool const is_endless = has_ranges(request.fields) && !session.budget.is_finite();
  if (!request.shapes && !is_endless) return jobs;
  auto const shard = parse_shard(request.shard);
  auto const wanted = request.shapes.value_or(default_shapes);
  auto const shards = static_cast<std::size_t>(shard.count);
  return std::min(jobs, wanted / shards + (std::cmp_greater(wanted % shards, shard.index) ? 1 : 0));
}

/// For each searched shape, its calls and those of the other jobs that are nearest to it. Even calls stay even.
std::vector<double> calls_near(std::span<ShapeTuner const> shapes, Jobs others) {
  std::vector<double> calls;
  for (auto const& shape : shapes) calls.push_back(static_cast<double>(shape.job().usage.calls));
  auto const is_alike = [&](TuneJob const* job) { return job->usage.calls == shapes.front().job().usage.calls; };
  if (std::ranges::all_of(others, is_alike) && std::ranges::count(calls, calls.front()) == std::ssize(calls))
    return calls;
  for (auto const* const job : others) {
    auto const nearest = std::ranges::min_element(shapes, {}, [&](ShapeTuner const& shape) {
      return shape_distance(job->tunable->operation->fields, shape.words(), job->problem->words);
    });
    calls[static_cast<std::size_t>(nearest - shapes.begin())] += static_cast<double>(job->usage.calls);
  }
  return calls;
}

class TuneRun {
 public:
  TuneRun(Session& session, std::vector<TuneJob> jobs)
      : session_(session),
        request_(session.request),
        tally_(session.tally),
        whole_budget_(session.budget),
        jobs_(own_jobs(session, std::move(jobs))),
        count_(wanted_count(session, jobs_.size())) {}

  void run() {
    try {
      search_operations();
      race_other_shapes();
    } catch (OutOfTime const&) {  // NOLINT(bugprone-empty-catch): the shapes that are left are counted below.
    }
    auto& result = tally_.result;
    (tally_.is_hopeless() ? result.abandoned : result.left) += static_cast<int>(count_ - winners_.size());
    if (has_winner()) conclude(session_, jobs_, must_fit() || (is_even_list() && winners_.size() < count_));
  }

 private:
  /// What a search has left for the races.
  struct ShortList {
    std::vector<int> candidates;
    double race_s;     ///< For each candidate on one shape.
    double compile_s;  ///< For all the other candidates.
  };

  bool has_winner() const {
    return std::ranges::any_of(winners_, [](auto const& entry) { return entry.second != no_candidate; });
  }
  bool is_even_list() const { return jobs_.size() > 1 && jobs_.front().usage.weight == jobs_.back().usage.weight; }

  /// Without a search, only the classes can start from other tables.
  bool must_fit() const {
    bool const starts_from_others = !request_.from.empty() && tally_.result.searches.empty();
    bool const outdates_classes = tally_.result.tuned > 0 && session_.output.had_classes();
    return request_.fit || has_ranges(request_.fields) || starts_from_others || outdates_classes;
  }

  /// The most candidates that are raced on one shape if there is time.
  std::size_t most_raced(OperationInfo const& operation) const {
    bool const is_compiled_in = !operation.imported && operation.points.empty() && operation.unlisted.count == 0;
    return request_.evaluations.value_or(is_compiled_in ? all_candidates : small_space);
  }

  /// A budget may not reach to racing even a small space on every shape. Compiled-in candidates are raced anyway,
  /// unless only a few of them are to be kept.
  bool needs_search(Jobs jobs) const {
    auto const& operation = *jobs.front()->tunable->operation;
    auto most = most_raced(operation);
    if (session_.budget.is_finite() && jobs.size() > 1 && (request_.keep || most != all_candidates))
      most = std::min(most, request_.keep.value_or(8));
    if (std::cmp_less_equal(std::min(operation.size(), request_.top.value_or(operation.size())), most)) return false;
    return std::ranges::any_of(jobs.first(std::min(jobs.size(), most_searched_shapes)), [&](TuneJob const* job) {
      return candidates_for(operation, *job->problem, job->given, session_.runner.device(), SIZE_MAX).able.size() >
             most;
    });
  }

  /// Each operation gets the share of the time that it has of the calls.
  void search_operations() {
    auto order = in_order(jobs_, count_);
    std::erase_if(order, [](TuneJob const* job) { return !job->problem; });
    for (auto first = order.begin(); first != order.end() && !tally_.is_hopeless();) {
      auto const* const tunable = (*first)->tunable;
      auto const last =
          std::stable_partition(first, order.end(), [&](TuneJob const* job) { return job->tunable == tunable; });
      Jobs jobs{first, last};
      double const share = (calls_of(jobs) + 1) / (calls_of({first, order.end()}) + 1);
      first = last;
      if (!needs_search(jobs)) continue;
      if (jobs.size() > 1) hold_back_for_fit(0.05 * whole_budget_.left());
      // With neither a budget nor a set to aim at, every shape is to get its own best.
      bool const searches_all = !session_.budget.is_finite() && !request_.keep;
      do {
        jobs = jobs.subspan(search(jobs, session_.budget.part(share)));
      } while (searches_all && !jobs.empty() && !tally_.is_hopeless());
    }
  }

  /// Searches the first few jobs together, and races the short list on them. Returns how many that were.
  std::size_t search(Jobs jobs, Budget const& budget) {
    std::vector<ShapeTuner> shapes;
    Costs costs;
    std::size_t taken = 0;
    // A search sweeps its shapes a dozen times, and times its first candidates on all of them.
    auto const is_full = [&] {
      return 12 * costs.sweep_s(0.75) > 0.3 * budget.left() || shapes.size() == most_searched_shapes;
    };
    while (taken < jobs.size() && !tally_.is_hopeless() && (shapes.empty() || !is_full())) {
      auto const& job = *jobs[taken++];
      attempt(job, [&] { shapes.push_back(with_baseline(job, costs)); });
    }
    if (shapes.empty()) return taken;

    auto const others = jobs.subspan(taken);
    auto const evaluations = request_.evaluations.value_or(budget.is_finite() ? all_candidates : default_evaluations);
    auto const* const tunable = jobs.front()->tunable;
    Search search{
        session_,
        shapes,
        {budget, evaluations, others.size(), calls_near(shapes, request_.keep || budget.is_finite() ? others : Jobs{})},
        costs};
    search.run();
    races_began_s_ = budget.elapsed();
    raced_before_ = winners_.size();
    tally_.result.searches.push_back(search.summary());
    short_lists_[tunable] = {search.short_list(), search.race_s(1), search.compiling_the_rest_s()};
    if (request_.keep) settle_short_list(search, shapes);
    for (auto& shape : shapes) {
      if (tally_.is_hopeless()) break;
      announce(shape.job());
      attempt(shape.job(), [&] { finish(shape); });
    }
    return taken;
  }

  /// The races' better times may favour other candidates. Those must be timed on every shape too, or the classes that
  /// ship would not know where to use them.
  void settle_short_list(Search& search, std::span<ShapeTuner> shapes) {
    constexpr int most_passes = 16;
    auto const races_well = [&](ShapeTuner& shape) {
      try {
        auto const race = shape.finish(to_race(shape)).race;
        return race.finished && race.unblamed.empty();
      } catch (InputError const&) {
        return false;  // The last race meets the fault again, and reports it.
      }
    };
    for (int pass = 0; pass < most_passes && std::ranges::all_of(shapes, races_well); ++pass) {
      search.take_in_races();
      auto list = search.short_list();
      if (search.races_s(list, false) > session_.budget.left()) return;
      short_lists_.at(shapes.front().job().tunable).candidates = std::move(list);
    }
  }

  /// Times the ladder's choice, which also shows what the shape costs.
  ShapeTuner with_baseline(TuneJob const& job, Costs& costs) {
    auto const& budget = session_.budget;
    if (budget.passed()) throw OutOfTime{};
    describe_once(*job.tunable->operation);
    ShapeTuner shape{session_, job};
    MeanCost evaluation;
    if (int const baseline = shape.baseline(); shape.results().empty()) {
      costs.prepare.time(budget, [&] { shape.prepare(); });
      if (baseline != no_candidate) {
        session_.runner.await(baseline);
        evaluation.time(budget, [&] { shape.evaluate(baseline, budget.elapsed()); });
      }
    }
    costs.evaluations.push_back(evaluation);
    return shape;
  }

  void race_other_shapes() {
    for (JobQueue queue{jobs_}; winners_.size() < count_ && !tally_.is_hopeless();) {
      auto const& job = *queue.next();
      if (!winners_.contains(&job)) {
        if (session_.budget.left() <= time_for(job)) return;
        announce(job);
        attempt(job, [&] {
          or_throw(job.problem);
          describe_once(*job.tunable->operation);
          ShapeTuner shape{session_, job};
          finish(shape);
        });
        rehearse_conclusion();
      }
      queue.note_winner(winners_.at(&job));
    }
  }

  /// A shape that has only a part of the short list would mislead `prune`, so none is begun without this much time.
  double time_for(TuneJob const& job) const {
    auto const list = short_lists_.find(job.tunable);
    return list == short_lists_.end()
               ? 0
               : 0.99 * list->second.race_s * static_cast<double>(list->second.candidates.size());
  }

  /// Trying everything is the case in which the short list is the whole space.
  std::vector<int> to_race(ShapeTuner const& shape) const {
    auto const all = shape.candidates();
    auto const list = short_lists_.find(shape.job().tunable);
    if (list == short_lists_.end()) return {all.begin(), all.end()};
    double const all_s =
        list->second.compile_s + list->second.race_s * static_cast<double>(all.size() * (count_ - winners_.size()));
    if (all.size() <= most_raced(*shape.job().tunable->operation) && all_s < session_.budget.left())
      return {all.begin(), all.end()};

    std::vector<int> wanted;
    if (shape.baseline() != no_candidate) wanted.push_back(shape.baseline());
    for (int const candidate : list->second.candidates) {
      if (candidate != shape.baseline() && std::ranges::find(all, candidate) != all.end()) wanted.push_back(candidate);
    }
    if (wanted.empty() && shape.results().empty()) wanted.push_back(all.front());
    return wanted;
  }

  void finish(ShapeTuner& shape) {
    auto const outcome = shape.finish(to_race(shape));
    tally_.add(shape.job(), outcome, session_.runner.clock());
    winners_[&shape.job()] = outcome.winner;
  }

  /// A shape that cannot be tuned does not stop the others.
  template <class Step>
  void attempt(TuneJob const& job, Step const& step) {
    try {
      step();
    } catch (InputError const& error) {
      tally_.add_failed_shape(job, error.what());
      winners_[&job] = no_candidate;
    }
  }

  void announce(TuneJob const& job) const {
    auto const time_left =
        session_.report_progress(races_began_s_, static_cast<double>(winners_.size() - raced_before_) /
                                                     static_cast<double>(count_ - raced_before_));
    session_.context.notice(
        concat("[", std::to_string(winners_.size() + 1), "/", std::to_string(count_), "] ", job.name, time_left));
  }

  void describe_once(OperationInfo const& operation) {
    if (operation.imported || !described_.insert(operation.name).second) return;
    Table fresh;
    add_device_row(fresh, session_.runner.device());
    for (auto const& field : operation.fields) {
      if (!field.edges.empty())
        fresh.add({RowKind::buckets, operation.name, session_.runner.device_name(), spell_edges(field)});
    }
    fresh.remove_if([&](Row const& row) { return !session_.output.table.rows_of(row).empty(); });
    session_.output.add(fresh);
  }

  /// Fitting whenever the shapes have doubled shows how much of the budget the last fit will need.
  void rehearse_conclusion() {
    auto const done = static_cast<std::size_t>(tally_.result.tuned);
    if (!whole_budget_.is_finite() || whole_budget_.is_simulated() || done <= 2 * rehearsed_at_ ||
        winners_.size() == count_)
      return;
    bool const may_be_cut_short = is_even_list() && session_.budget.left() < request_.budget_s / 2;
    if (!must_fit() && !may_be_cut_short && !request_.keep) return;
    Deadline const stopwatch;
    conclude(session_, jobs_, must_fit() || may_be_cut_short);
    rehearsed_at_ = done;
    hold_back_for_fit(2.2 * stopwatch.elapsed());
  }

  void hold_back_for_fit(double seconds) {
    if (!whole_budget_.is_simulated()) session_.budget = whole_budget_.less(seconds);
  }

  Session& session_;
  TuneRequest const& request_;
  Tally& tally_;
  Budget whole_budget_;
  std::vector<TuneJob> jobs_;
  std::size_t count_;
  std::map<TuneJob const*, int> winners_;  ///< For each job that is done.
  std::map<Tunable const*, ShortList> short_lists_;
  std::set<std::string_view> described_;
  std::size_t rehearsed_at_ = 0;
  // The pace of the races since the last search tells the time that is left.
  double races_began_s_ = session_.budget.elapsed();
  std::size_t raced_before_ = 0;
};

}  // namespace

void tune_jobs(Session& session, std::vector<TuneJob> jobs) { TuneRun{session, std::move(jobs)}.run(); }

}  // namespace jarnevon::tools
