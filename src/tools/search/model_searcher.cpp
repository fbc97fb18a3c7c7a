#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include <jarnevon/tune/random.hpp>

#include "tools/search/lessons.hpp"

namespace jarnevon::tools {

namespace {

class ModelSearcher final : public Searcher {
 public:
  ModelSearcher(Points const& points, std::vector<Lesson> const& lessons, std::uint64_t seed)
      : points_(points),
        covariance_(points),
        is_taken_(points.count),
        random_(seed),
        prior_(Column::Zero(static_cast<Eigen::Index>(points.count))) {
    for (auto const& lesson : lessons) efficiencies_.push_back(efficiencies_of(lesson, covariance_));
    for (auto const& lesson : efficiencies_) {
      auto const merits = merits_of(lesson);
      covariance_.add_lesson(merits, lessons.size());
      prior_ += 2 * merits / static_cast<float>(lessons.size());
    }
  }

  std::optional<std::size_t> propose() override {
    if (taken_.size() == points_.count) return std::nullopt;
    bool const has_lessons = !efficiencies_.empty();
    bool const is_opening = taken_.size() < (has_lessons ? opening_with_lessons : random_opening) || told_.size() < 2;
    auto const point = !is_opening ? most_promising() : has_lessons ? most_helpful() : any_left();
    take(point);
    return point;
  }

  void tell(std::size_t point, double time_us) override {
    take(point);
    told_.push_back({point, time_us});
  }

 private:
  using Column = Covariance::Column;

  static constexpr std::size_t random_opening = 8;
  static constexpr std::size_t opening_with_lessons = 3;

  // These bound the cost of a step, in a space of any size and after any number of evaluations.
  static constexpr std::size_t most_in_view = 20'000;
  static constexpr std::size_t most_remembered = 256;
  static constexpr std::size_t steps_between_views = 128;

  struct Told {
    std::size_t point;
    double time_us;
  };

  void take(std::size_t point) {
    if (!is_taken_[point]) taken_.push_back(point);
    is_taken_[point] = true;
  }

  std::size_t any_left() {
    auto point = random_.bits() % points_.count;
    while (is_taken_[point]) point = random_.bits() % points_.count;
    return point;
  }

  std::size_t most_helpful() const {
    auto help = help_of(efficiencies_, taken_);
    for (auto const point : taken_) help[static_cast<Eigen::Index>(point)] = -1;
    return static_cast<std::size_t>(std::max_element(help.begin(), help.end()) - help.begin());
  }

  /// Ranks, with failures last, so that a few very slow points do not drown the differences among the fast ones.
  static Eigen::VectorXf standardised_ranks(std::span<double const> times) {
    std::vector<double> sorted{times.begin(), times.end()};
    std::ranges::sort(sorted);
    Eigen::VectorXf ranks(std::ssize(times));
    for (Eigen::Index at = 0; at < ranks.size(); ++at)
      ranks[at] = static_cast<float>(sorted.end() - std::ranges::upper_bound(sorted, times[at]));
    ranks.array() -= ranks.mean();
    return ranks / std::sqrt(ranks.squaredNorm() / static_cast<float>(ranks.size()) + 1e-12F);
  }

  /// Fits the covariance again, and picks the points that the model looks at until the next time.
  void renew_view() {
    auto best_first = told_;
    std::ranges::stable_sort(best_first, {}, &Told::time_us);
    view_.clear();
    times_.clear();
    std::size_t const poor_step = 1 + best_first.size() / most_remembered * 2;
    for (std::size_t at = 0; at < best_first.size(); at += at < most_remembered / 2 ? 1 : poor_step) {
      view_.push_back(best_first[at].point);
      times_.push_back(best_first[at].time_us);
    }
    if (told_.size() >= random_opening && told_.size() < most_remembered)
      covariance_.fit(view_, standardised_ranks(times_));

    // All that are left or, of too many, those nearest to the best few and a random sample.
    std::vector<std::pair<int, std::size_t>> left;
    for (std::size_t point = 0; point < points_.count; ++point) {
      int distance = points_.count > most_in_view ? 1000 : 0;
      for (std::size_t at = 0; distance > 0 && at < std::min<std::size_t>(best_first.size(), 4); ++at) {
        distance = std::min(distance, points_.distance(point, best_first[at].point));
      }
      if (!std::ranges::any_of(told_.begin(), is_taken_[point] ? told_.end() : told_.begin(),
                               [&](Told const& one) { return one.point == point; })) {
        left.emplace_back(is_taken_[point] ? 0 : distance, point);
      }
    }
    if (left.size() > most_in_view) {
      random_.shuffle(left);
      for (std::size_t at = 0; at < most_in_view / 3; ++at) left[at].first = 1;
      std::ranges::stable_sort(left, {}, [](auto const& entry) { return entry.first; });
      left.resize(most_in_view);
    }
    for (auto const& entry : left) view_.push_back(entry.second);

    posterior_.reset();
    posterior_.emplace(covariance_.among(view_), std::ssize(view_), std::ssize(times_) + steps_between_views);
    observed_.resize(times_.size());
    std::iota(observed_.begin(), observed_.end(), 0);
    for (auto const place : observed_) posterior_->observe(place);
    told_in_view_ = told_.size();
    renew_at_ = std::min(std::max(told_.size() * 3 / 2, random_opening), told_.size() + steps_between_views - 32);
  }

  /// Brings the model up to date. A point that still awaits its time only takes away the doubt around it, so that the
  /// members of a batch differ.
  void catch_up() {
    if (!posterior_ || told_.size() >= renew_at_) renew_view();
    auto const is_observed = [&](std::size_t point) {
      return std::ranges::any_of(observed_, [&](Eigen::Index place) { return view_[place] == point; });
    };
    auto const observe = [&](std::size_t point) {
      auto const place = std::ranges::find(view_, point) - view_.begin();
      if (place == std::ssize(view_) || posterior_->is_full() || is_observed(point)) return;
      observed_.push_back(place);
      posterior_->observe(place);
    };
    for (; told_in_view_ < told_.size(); ++told_in_view_) {
      auto const [point, time_us] = told_[told_in_view_];
      observe(point);
      if (times_.size() == observed_.size() || view_[observed_[times_.size()]] != point) {
        renew_view();  // The times came in another order than the points were proposed in.
        break;
      }
      times_.push_back(time_us);
    }
    for (auto at = told_.size(); at < taken_.size(); ++at) observe(taken_[at]);
  }

  std::size_t most_promising() {
    catch_up();
    auto const prior_at = [&](Eigen::Index place) { return prior_[static_cast<Eigen::Index>(view_[place])]; };
    auto const ranks = standardised_ranks(times_);
    Eigen::VectorXf expected(ranks.size());
    for (Eigen::Index at = 0; at < ranks.size(); ++at) expected[at] = prior_at(observed_[at]);
    float const level = expected.mean();
    auto const [means, scale] = posterior_->believe((ranks - expected).array() + level);
    float const best = ranks.maxCoeff();

    std::optional<std::size_t> chosen;
    double most = -1;
    for (Eigen::Index place = 0; place < means.size(); ++place) {
      double const gain = means[place] + prior_at(place) - level - best;
      double const doubt = std::sqrt(std::max(posterior_->variances()[place], 1e-6F) * scale);
      if (std::max(gain, 0.0) + 0.4 * doubt < most || is_taken_[view_[place]])
        continue;  // No improvement is above this.
      double const z = gain / doubt;
      double const improvement =
          z < -6 ? 1e-12 / -z
                 : gain * std::erfc(-z / std::numbers::sqrt2) / 2 +
                       doubt * std::exp(-z * z / 2) * std::numbers::inv_sqrtpi / std::numbers::sqrt2;
      if (improvement > most) std::tie(chosen, most) = std::pair{view_[place], improvement};
    }
    return chosen ? *chosen : any_left();
  }

  Points const& points_;
  Covariance covariance_;
  std::vector<bool> is_taken_;
  std::vector<std::size_t> taken_;  ///< Proposed or told, in order.
  std::vector<Told> told_;
  Random random_;
  std::vector<Column> efficiencies_;
  Column prior_;

  std::vector<std::size_t> view_;
  std::optional<Posterior> posterior_;
  std::vector<Eigen::Index> observed_;  ///< The places in the view that the posterior has taken in.
  std::vector<double> times_;           ///< Of the first of those.
  std::size_t told_in_view_ = 0;
  std::size_t renew_at_ = 0;
};

}  // namespace

std::unique_ptr<Searcher> model_searcher(Points const& points, std::vector<Lesson> const& lessons, std::uint64_t seed) {
  return std::make_unique<ModelSearcher>(points, lessons, seed);
}

}  // namespace jarnevon::tools
