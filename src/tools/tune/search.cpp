#include "tools/tune/search.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string_view>
#include <utility>

#include <jarnevon/core/detail/sort.hpp>

#include "tools/tune/earlier_times.hpp"

namespace jarnevon::tools {

namespace {

constexpr std::size_t no_point = -1;

/// Without `--keep`, no more winners than this are timed on the other shapes.
constexpr std::size_t most_winners = 32;

/// A new candidate is timed on so many shapes whatever the model thinks of it.
constexpr std::size_t least_shapes = 5;

/// Before a clock has shown them, only the ratio of these matters.
constexpr double usual_compile_s = 1;
constexpr double usual_evaluation_s = 0.02;

double time_of(Measurement const& found) { return has_time(found.status) ? found.time_us : failed_time; }

std::size_t timed_points(SearchState const& state) {
  auto const is_timed = [](SearchState::Tried const& one) { return std::ranges::max(one.times_us) != unknown_time; };
  return static_cast<std::size_t>(std::ranges::count_if(state.tried, is_timed));
}

}  // namespace

Search::Search(Session& session, std::span<ShapeTuner> shapes, SearchPlan plan, Costs costs)
    : session_(session),
      operation_(*shapes.front().job().tunable->operation),
      shapes_(shapes),
      plan_(std::move(plan)),
      costs_(std::move(costs)) {
  number_points();
  std::map<int, int> shapes_with_result;
  for (auto const& shape : shapes_) {
    for (auto const& [candidate, found] : shape.results()) {
      if (point_of_[candidate] != no_point) ++shapes_with_result[candidate];
      note_failure(found);
      earlier_s_ = std::max(earlier_s_, seconds_of(found) - plan_.budget.elapsed());
    }
  }
  // The model fills a point's gaps from the points before it, so the most complete go first.
  std::vector<std::pair<int, int>> earlier{shapes_with_result.begin(), shapes_with_result.end()};
  sort_by_key(earlier, [](auto const& entry) { return -entry.second; });
  for (auto const& entry : earlier) add_tried(point_of_[entry.first]);
  earlier_tried_ = state_.tried.size();
}

void Search::note_failure(Measurement const& found) {
  if (found.status == RowStatus::wrong) wrong_.insert(found.candidate);
  if (found.status == RowStatus::wrong || is_breakdown(found.status)) dropped_.insert(found.candidate);
}

/// The points are the candidates that some shape supports.
void Search::number_points() {
  point_of_.assign(static_cast<std::size_t>(operation_.size()), no_point);
  for (auto const& shape : shapes_) {
    for (int const candidate : shape.candidates()) {
      if (point_of_[candidate] != no_point) continue;
      point_of_[candidate] = candidate_of_.size();
      candidate_of_.push_back(candidate);
      if (operation_[candidate].general) general_.push_back(candidate);
    }
  }
  for (auto const& shape : shapes_) {
    auto& supports = state_.shapes.emplace_back().supports;
    supports.resize(candidate_of_.size());
    for (int const candidate : shape.candidates()) supports[point_of_[candidate]] = true;
  }
}

std::vector<double> Search::times_of(std::size_t point) const {
  std::vector<double> times;
  for (auto const& shape : shapes_) {
    auto const found = shape.results().find(candidate_of_[point]);
    times.push_back(found == shape.results().end() ? unknown_time : time_of(found->second));
  }
  return times;
}

std::size_t Search::add_tried(std::size_t point) {
  state_.tried.push_back({point, times_of(point)});
  return state_.tried.size() - 1;
}

void Search::take_in_races() {
  for (auto& [point, times] : state_.tried) times = times_of(point);
  for (auto const& shape : shapes_) {
    for (auto const& entry : shape.results()) note_failure(entry.second);
  }
}

std::vector<Lesson> Search::lessons() const {
  std::vector<Lesson> lessons;
  for (auto const& entries : earlier_times(session_, shapes_)) {
    Lesson lesson(candidate_of_.size());
    for (auto const& [candidate, time] : entries) {
      if (point_of_[candidate] != no_point) lesson[point_of_[candidate]] = time;
    }
    if (std::ranges::any_of(lesson, Timings::is_time)) lessons.push_back(std::move(lesson));
  }
  return lessons;
}

/// The ladder's choices are the ones to beat, the general candidates must ship, and the old winners may win again.
std::vector<int> Search::first_candidates() const {
  std::vector<int> first;
  std::vector<ShapeTimes> old_times;
  for (auto const& shape : shapes_) {
    if (shape.baseline() != no_candidate) first.push_back(shape.baseline());
    old_times.push_back(shape.old_times());
  }
  auto const old_winners = best_set(BestSet{old_times});
  first.insert(first.end(), old_winners.begin(), old_winners.end());
  return first;
}

void Search::run() {
  aim();
  if (batch_size() == 0) return;
  std::vector<std::string_view> ids;
  for (int const candidate : candidate_of_) ids.push_back(operation_[candidate].id);
  points_ = points_of(ids);
  model_ = make_model(points_, state_, lessons(), scramble(session_.request.seed));
  for (int const candidate : first_candidates()) {
    auto const point = point_of_[candidate];
    if (point != no_point && std::ranges::count(state_.tried, point, &SearchState::Tried::point) == 0)
      waiting_.push_back(add_tried(point));
  }

  constexpr std::size_t most_failures_in_a_row = 32;
  while (failures_in_a_row_ < most_failures_in_a_row) {
    auto const size = batch_size();
    if (size == 0) return;
    // The next candidates are compiled while these are measured.
    propose(size + std::min(size, session_.runner.batch_size()) / 2);
    if (waiting_.empty()) return fill_gaps();
    auto const end = waiting_.begin() + static_cast<std::ptrdiff_t>(std::min(size, waiting_.size()));
    std::vector const batch(waiting_.begin(), end);
    waiting_.erase(waiting_.begin(), end);
    measure(batch);
    aim();
    report_progress();
  }
}

/// Every candidate has been tried, so another evaluation no longer competes with a new one.
void Search::fill_gaps() {
  constexpr double least_gain = 1e-4;
  gain_per_second_ = least_gain / (static_cast<double>(shapes_.size()) * costs_.mean_evaluation_s(usual_evaluation_s));
  measure({});
}

/// Of the first so many tried points. A candidate that is wrong anywhere is not worth shipping.
std::vector<ShapeTimes> Search::times(std::size_t tried) const {
  std::vector<ShapeTimes> all;
  for (double const calls : plan_.calls) all.push_back({calls});
  for (auto const& [point, times] : std::span{state_.tried}.first(tried)) {
    if (wrong_.contains(candidate_of_[point])) continue;
    for (std::size_t shape = 0; shape < times.size(); ++shape) {
      if (Timings::is_time(times[shape])) all[shape].entries.push_back({candidate_of_[point], times[shape]});
    }
  }
  return all;
}

std::vector<int> Search::best_set(BestSet const& sets) const {
  return sets.choose(session_.request.keep.value_or(general_.size() + most_winners), general_);
}

std::vector<int> Search::short_list() const {
  BestSet const sets{times(state_.tried.size())};
  auto list = best_set(sets);
  // Without a ladder, the gain is over the best single candidate.
  for (int const best : operation_.imported&& session_.request.baseline.empty() ? sets.choose(1) : std::vector<int>{}) {
    if (std::ranges::count(list, best) == 0) list.push_back(best);
  }
  return list;
}

/// How many more evaluations the search may make on a shape. Some are kept for the other shapes' winners.
std::size_t Search::room_on(std::size_t shape) const {
  if (declined_.contains(shape)) return 0;
  auto const kept = std::min({plan_.evaluations / 5, session_.request.keep.value_or(most_winners), shapes_.size() - 1});
  auto const limit = std::min(plan_.evaluations - kept, shapes_[shape].candidates().size());
  return limit - std::min(limit, shapes_[shape].results().size());
}

double Search::race_s(std::size_t candidates) const {
  // A simulated clock charges for a candidate on a shape once, however often it is launched.
  double const evaluations = plan_.budget.is_simulated() ? 1 : 3;
  return costs_.prepare.seconds() + static_cast<double>(candidates) * evaluations * costs_.mean_evaluation_s();
}

/// Works out what each shape has to beat and how much it matters, and the time that must be left after the search.
void Search::aim() {
  auto const all = times(state_.tried.size());
  auto const kept = best_set(BestSet{all});
  bool const is_even = std::ranges::count(plan_.calls, plan_.calls.front()) == std::ssize(plan_.calls);
  double total_weight = 0;

  for (std::size_t place = 0; place < shapes_.size(); ++place) {
    auto& shape = state_.shapes[place];
    shape.to_beat_us = failed_time;

    for (auto const& [candidate, time] : all[place].entries) {
      bool const is_kept = std::ranges::count(kept, candidate) > 0;
      if (is_kept || !session_.request.keep) shape.to_beat_us = std::min(shape.to_beat_us, time);
    }
    double const weight =
        is_even || shape.to_beat_us == failed_time ? 1 : (plan_.calls[place] + 1e-9) * shape.to_beat_us;
    shape.weight = room_on(place) > 0 ? weight : 0;
    total_weight += weight;
  }
  for (auto& shape : state_.shapes) shape.weight /= total_weight;

  // The races may change the kept set, whose new members must then be timed too.
  double const after_s =
      races_s(kept, true) + costs_.sweep_s(session_.request.keep ? 2 + static_cast<double>(kept.size()) : 2);
  double const spreading_s = static_cast<double>(plan_.other_shapes) * race_s(kept.size() + 1);
  double const most_s = 0.3 * (plan_.budget.elapsed() + plan_.budget.left());
  reserved_s_ = std::min(after_s, most_s) + std::min(spreading_s, most_s);
}

double Search::races_s(std::span<int const> list, bool is_first_race) const {
  constexpr std::size_t finalists = 6;
  double seconds = 0;
  for (std::size_t shape = 0; shape < shapes_.size(); ++shape) {
    auto const untimed = static_cast<std::size_t>(std::ranges::count_if(list, [&](int candidate) {
      return state_.shapes[shape].supports[point_of_[candidate]] && !shapes_[shape].results().contains(candidate);
    }));
    if (untimed == 0 && !is_first_race) continue;
    seconds += race_s(plan_.budget.is_simulated() ? untimed : (is_first_race ? list.size() : untimed) + finalists);
  }
  return seconds;
}

double Search::compiling_the_rest_s() const {
  return static_cast<double>(candidate_of_.size() - timed_points(state_)) * costs_.compile.seconds();
}

/// Large enough to keep the compilers busy, and to be worth setting up every shape for. 0 when the search is over.
std::size_t Search::batch_size() const {
  std::size_t room = 0;
  for (std::size_t shape = 0; shape < shapes_.size(); ++shape) room = std::max(room, room_on(shape));
  double const one_s = costs_.compile.seconds() + least_shapes * costs_.mean_evaluation_s() + 1e-9;
  double const worth_a_sweep = std::min(3 * costs_.sweep_s(0) / one_s, static_cast<double>(state_.tried.size() + 8));
  double const wanted = std::max(worth_a_sweep, static_cast<double>(session_.runner.batch_size()));
  // A batch cannot learn from its own members, so a short search takes small ones.
  auto const most = std::min({std::max<std::size_t>(plan_.evaluations / 8, 4), Model::most_waiting / 2, room});
  double const affordable = (plan_.budget.left() - reserved_s_ - costs_.sweep_s(0)) / one_s;
  return static_cast<std::size_t>(std::clamp(std::min(wanted, affordable), 0.0, static_cast<double>(most)));
}

void Search::propose(std::size_t count) {
  model_->learn();
  while (waiting_.size() < count) {
    auto const proposal = model_->propose();
    if (!proposal) break;
    waiting_.push_back(add_tried(proposal->point));
    double const evaluations_s = static_cast<double>(shapes_.size()) / 3 * costs_.mean_evaluation_s(usual_evaluation_s);
    gain_per_second_ = proposal->gain / (costs_.compile.seconds(usual_compile_s) + evaluations_s);
  }
  std::vector<int> candidates;
  for (auto const tried : waiting_) candidates.push_back(candidate_of_[state_.tried[tried].point]);
  session_.runner.announce(candidates);
}

/// For each shape, the gain for a second of timing a point there; 0 where that is not worth it.
std::vector<double> Search::worth_of_timing(std::size_t tried, bool is_new) {
  constexpr double worth_of_the_gain = 2.5;  // A time also teaches the model, so it is worth more than its own gain.
  auto const& [point, times] = state_.tried[tried];
  if (dropped_.contains(candidate_of_[point])) return std::vector<double>(shapes_.size());
  bool const is_on_trial = is_new && times.size() - std::ranges::count(times, unknown_time) < least_shapes;
  double const mean_s = costs_.mean_evaluation_s(usual_evaluation_s);
  auto worths = model_->gains(tried);
  for (std::size_t shape = 0; shape < shapes_.size(); ++shape) {
    auto const& [supports, weight, to_beat_us] = state_.shapes[shape];
    double const worth = worths[shape] / costs_.evaluations[shape].seconds(mean_s);
    bool const is_open = times[shape] == unknown_time && supports[point] && room_on(shape) > 0;
    bool const is_wanted =
        is_on_trial || worth * worth_of_the_gain > gain_per_second_ || (is_new && to_beat_us == failed_time);
    worths[shape] = is_open && is_wanted ? std::max(worth, 1e-100) : 0;
  }
  return worths;
}

/// Visits each shape at most once, the most promising first. Earlier candidates may be worth another shape by now.
void Search::measure(std::span<std::size_t const> batch) {
  auto const is_new = [&](std::size_t tried) { return std::ranges::count(batch, tried) > 0; };
  std::map<std::size_t, std::vector<double>> worths;
  for (std::size_t tried = 0; tried < state_.tried.size(); ++tried) {
    if (std::ranges::count(waiting_, tried) > 0) continue;
    if (auto found = worth_of_timing(tried, is_new(tried)); std::ranges::max(found) > 0)
      worths[tried] = std::move(found);
  }
  std::vector<std::size_t> unvisited(shapes_.size());
  std::iota(unvisited.begin(), unvisited.end(), 0);
  auto const worth_of_visit = [&](std::size_t shape) {
    return std::accumulate(worths.begin(), worths.end(), 0.0,
                           [&](double sum, auto const& one) { return sum + one.second[shape]; });
  };
  while (!unvisited.empty()) {
    auto const shape = std::ranges::max(unvisited, {}, worth_of_visit);
    if (worth_of_visit(shape) == 0) return;
    std::erase(unvisited, shape);
    for (auto& [tried, worth] : worths) {
      if (worth[shape] == 0 || room_on(shape) == 0) continue;
      bool const is_compiled = compiled_.contains(candidate_of_[state_.tried[tried].point]);
      if (plan_.budget.left() - race_s(1) - (is_compiled ? 0 : costs_.compile.seconds()) < reserved_s_) return;
      evaluate(tried, shape);
      worth = worth_of_timing(tried, is_new(tried));
    }
  }
}

void Search::evaluate(std::size_t tried, std::size_t shape) {
  int const candidate = candidate_of_[state_.tried[tried].point];
  auto const& budget = plan_.budget;
  auto& tuner = shapes_[shape];
  try {
    if (session_.prepared != &tuner.job()) costs_.prepare.time(budget, [&] { tuner.prepare(); });
    if (compiled_.insert(candidate).second) costs_.compile.time(budget, [&] { session_.runner.await(candidate); });
    costs_.evaluations[shape].time(budget, [&] { tuner.evaluate(candidate, earlier_s_ + budget.elapsed()); });
  } catch (InputError const&) {
    declined_.insert(shape);  // Its race meets the fault again, and reports it.
    return;
  }
  auto const& found = tuner.results().at(candidate);
  state_.tried[tried].times_us[shape] = time_of(found);
  note_failure(found);
  failures_in_a_row_ = tuner.is_unblamed(candidate) ? failures_in_a_row_ + 1 : 0;
}

void Search::report_progress() {
  std::size_t most = 0;
  for (auto const& shape : shapes_) most = std::max(most, shape.results().size());
  double const done =
      plan_.budget.is_finite() ? 0 : static_cast<double>(most) / static_cast<double>(plan_.evaluations + 8);
  auto const time_left = session_.report_progress(began_s_, done);
  double const elapsed = plan_.budget.elapsed();
  if (elapsed <= next_report_s_) return;
  next_report_s_ = elapsed + std::clamp(elapsed / 4, 5.0, 60.0);
  session_.context.notice(concat("searching ", operation_.name, ": ", std::to_string(timed_points(state_)), " of ",
                                 std::to_string(candidate_of_.size()), " configurations tried", time_left));
}

SearchSummary Search::summary() const {
  constexpr std::size_t fewest_to_tell = 4;
  auto const tried = timed_points(state_);
  SearchSummary summary{std::string{operation_.name}, shapes_.size(), tried, candidate_of_.size()};
  auto const early = tried * 2 / 3;
  // The order in which an earlier run tried its points is not known here.
  if (early < earlier_tried_ || early + fewest_to_tell > tried) return summary;
  BestSet const sets{times(state_.tried.size())};
  summary.late_gain = sets.speed_up(best_set(sets), best_set(BestSet{times(early)}));
  return summary;
}

}  // namespace jarnevon::tools
