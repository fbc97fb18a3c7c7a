#include <algorithm>
#include <cmath>
#include <set>

#include "tools/search/searcher.hpp"

namespace jarnevon::tools {

namespace {

class RefiningSearcher final : public Searcher {
 public:
  explicit RefiningSearcher(Points const& points) : points_(points), is_taken_(points.count) {
    // Short parameters are tried whole. Of a long one, the first values matter most: 1, 2, 4, 8, and so on.
    for (std::size_t point = points.count; point-- != 0;) {
      auto const is_coarse = [&](Points::Parameter const& parameter) {
        auto const place = static_cast<std::size_t>(parameter.of_point[point]) + 1;
        return !is_long(parameter) || (place & (place - 1)) == 0 || place == parameter.values.size();
      };
      if (std::ranges::all_of(points.parameters, is_coarse)) coarse_.push_back(point);
    }
  }

  std::optional<std::size_t> propose() override {
    while (!coarse_.empty() && is_taken_[coarse_.back()]) coarse_.pop_back();
    auto const next = !coarse_.empty() ? coarse_.back() : best_ ? middle_of_widest_gap(*best_) : any_left();
    if (next) is_taken_[*next] = true;
    return next;
  }

  void tell(std::size_t point, double time_us) override {
    is_taken_[point] = true;
    if (time_us < best_us_) std::tie(best_, best_us_) = std::pair{point, time_us};
  }

 private:
  static bool is_long(Points::Parameter const& parameter) {
    return parameter.is_number && parameter.values.size() > 12;
  }

  std::optional<std::size_t> any_left() const {
    auto const left = std::ranges::find(is_taken_, false);
    return left == is_taken_.end() ? std::nullopt : std::optional{static_cast<std::size_t>(left - is_taken_.begin())};
  }

  /// Of the untried stretches that begin at `centre`, along any long parameter.
  std::optional<std::size_t> middle_of_widest_gap(std::size_t centre) const {
    std::vector<std::size_t> widest;
    for (auto const& parameter : points_.parameters) {
      auto const& places = parameter.of_point;
      std::set<std::pair<int, std::size_t>> line;
      for (std::size_t point = 0; is_long(parameter) && point < points_.count; ++point) {
        if (points_.distance(point, centre) == 1 && places[point] != places[centre]) line.emplace(places[point], point);
      }
      auto const take_gap = [&](auto at, auto const& end) {
        std::vector<std::size_t> gap;
        for (; at != end && !is_taken_[at->second]; ++at) gap.push_back(at->second);
        if (gap.size() > widest.size()) widest = gap;
      };
      auto const above = line.lower_bound({places[centre], 0});
      take_gap(above, line.end());
      take_gap(std::make_reverse_iterator(above), line.rend());
    }
    return widest.empty() ? std::nullopt : std::optional{widest[widest.size() / 2]};
  }

  Points const& points_;
  std::vector<bool> is_taken_;
  std::vector<std::size_t> coarse_;  ///< The next is last.
  std::optional<std::size_t> best_;
  double best_us_ = failed_time;
};

}  // namespace

std::unique_ptr<Searcher> refining_searcher(Points const& points) { return std::make_unique<RefiningSearcher>(points); }

}  // namespace jarnevon::tools
