#pragma once

#include <cstddef>
#include <deque>
#include <memory>
#include <set>
#include <span>
#include <vector>

#include "tools/search/model.hpp"
#include "tools/tune/costs.hpp"
#include "tools/tune/shape_tuner.hpp"

namespace jarnevon::tools {

struct SearchPlan {
  Budget budget;                   ///< For the search, the races that follow it, and the other shapes.
  std::size_t evaluations = 0;     ///< On each shape, with those of earlier runs.
  std::size_t other_shapes = 0;    ///< On these only the short list will be timed.
  std::vector<double> calls = {};  ///< For each shape, with those of the other shapes that are nearest to it.
};

/// Finds the few candidates that are worth racing on some shapes of one operation.
///
/// Each round compiles the candidates that promise most for the kernels that would ship, and times them on the shapes
/// where they may help. One that disappoints on its first few shapes gets no more.
class Search {
 public:
  /// `costs` has an entry for each shape.
  Search(Session& session, std::span<ShapeTuner> shapes, SearchPlan plan, Costs costs);

  void run();

  /// The kernels that would ship, and those that they are compared with.
  std::vector<int> short_list() const;

  /// How long a race of so many candidates is expected to take on a shape that has no times yet.
  double race_s(std::size_t candidates) const;

  /// The same for a list on all searched shapes. A later race is held only where some of the list have no time.
  double races_s(std::span<int const> list, bool is_first_race) const;

  /// How long it would take to compile all candidates that have not been tried.
  double compiling_the_rest_s() const;

  /// Has the short list go by the times that the shapes have now.
  void take_in_races();

  SearchSummary summary() const;

 private:
  // Setting up.
  void number_points();
  std::vector<Lesson> lessons() const;
  std::vector<int> first_candidates() const;
  std::vector<double> times_of(std::size_t point) const;
  std::size_t add_tried(std::size_t point);

  // What to aim at.
  std::vector<ShapeTimes> times(std::size_t tried) const;
  std::vector<int> best_set(BestSet const& sets) const;
  void aim();
  std::size_t room_on(std::size_t shape) const;

  // One round.
  std::size_t batch_size() const;
  void propose(std::size_t count);
  void measure(std::span<std::size_t const> batch);
  std::vector<double> worth_of_timing(std::size_t tried, bool is_new);
  void evaluate(std::size_t tried, std::size_t shape);
  void note_failure(Measurement const& found);
  void fill_gaps();
  void report_progress();

  Session& session_;
  OperationInfo const& operation_;
  std::span<ShapeTuner> shapes_;
  SearchPlan plan_;
  Costs costs_;

  std::vector<int> candidate_of_;      ///< For each point.
  std::vector<std::size_t> point_of_;  ///< For each candidate.
  std::vector<int> general_;
  Points points_;
  SearchState state_;
  std::unique_ptr<Model> model_;

  std::deque<std::size_t> waiting_;  ///< Places among the tried points.
  std::set<int> compiled_;
  std::set<int> dropped_;  ///< They crashed, hung or were wrong on some shape.
  std::set<int> wrong_;
  std::set<std::size_t> declined_;  ///< The shapes that the runner could not set up.
  double gain_per_second_ = 0;      ///< What a new candidate is expected to bring, which another evaluation must match.
  double reserved_s_ = 0;           ///< For what follows the search.
  std::size_t failures_in_a_row_ = 0;
  std::size_t earlier_tried_ = 0;
  double earlier_s_ = 0;  ///< What earlier runs add to the clock.
  double began_s_ = plan_.budget.elapsed();
  double next_report_s_ = 0;
};

}  // namespace jarnevon::tools
