#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include <jarnevon/tune/detail/online/shape_race.hpp>
#include <jarnevon/tune/detail/shape_distance.hpp>

namespace jarnevon::detail {

/// What a candidate promises on a shape, in units of the leader's time: a weighted mean of how it did elsewhere.
class Estimate {
 public:
  /// `stretch` multiplies a loss.
  void add(double ratio, double weight, double stretch = 1) {
    constexpr double noise = 0.025;
    weight_ += weight;
    gain_ += weight * std::max(1 - noise - ratio, 0.0);
    time_ += weight * (ratio > 1 ? 1 + (ratio - 1) * stretch : ratio);
  }

  /// The candidate took `ratio` on a shape whose times may grow, here, by `scale` more than the leader's have.
  void extrapolate(double ratio, double scale) {
    constexpr double usual_loss = 1.3;
    if (scale >= scale_) return;
    scale_ = scale;
    grown_loss_ = scale > 1 ? std::max(ratio - usual_loss, 0.0) * scale : 0;
  }

  /// What one launch may take beyond `time()`. One size, such as a matrix's longest row, can be far beyond all that
  /// was seen, and cost the leader nothing. A loss on the shape that came nearest may then grow with it.
  double risk() const {
    constexpr double chance_of_a_hidden_loss = 0.02;
    constexpr double most_for_the_unknown = 30;  // Or a slow leader would never meet a rival.
    return grown_loss_ + 1 / (1 / most_for_the_unknown + 1 / (chance_of_a_hidden_loss * scale_));
  }

  double weight() const { return weight_; }
  double gain() const { return gain_ / weight_; }  ///< On each later call, since it serves only if it is faster.
  double time() const { return time_ / weight_; }

 private:
  double weight_ = 0;
  double gain_ = 0;
  double time_ = 0;
  double scale_ = HUGE_VAL;
  double grown_loss_ = 0;
};

/// The estimates of a shape's entrants, from other shapes: the more alike, the more they count.
class Estimates {
 public:
  static constexpr double guess_weight = 0.008;  ///< The same shape with the same times would weigh 2.

  /// `others` only ever grows.
  Estimates(ShapeRace& shape, Fields fields, std::span<std::shared_ptr<ShapeRace> const> others)
      : shape_(shape), estimates_(shape.entrants().size()) {
    for (std::size_t place = 0; place < estimates_.size(); ++place) {
      places_.emplace_back(shape.entrants()[place].candidate, place);
      guess(place);
    }
    std::ranges::sort(places_);
    double const dimensions = std::max(std::sqrt(static_cast<double>(fields.size())), 1.0);
    for (std::size_t i = 0; i < others.size(); ++i) {
      if (auto const words = others[i]->words(); i == shape.relations.size()) {
        shape.relations.push_back({static_cast<float>(shape_distance(fields, words, shape.words()) / dimensions),
                                   static_cast<float>(shape_growth(fields, words, shape.words()))});
      }
      if (others[i].get() != &shape) learn_from(*others[i], shape.relations[i]);
    }
  }

  Estimate const& operator[](std::size_t place) const { return estimates_[place]; }

 private:
  static constexpr auto absent = static_cast<std::size_t>(-1);

  std::size_t place_of(int candidate) const {
    auto const found = std::ranges::lower_bound(places_, std::pair{candidate, std::size_t{0}});
    return found != places_.end() && found->first == candidate ? found->second : absent;
  }

  /// A gain and a loss stand in where no shape has tried the candidate. Hope fades down the selector's order and with
  /// each trial, and a shape on which one candidate was very slow will have more of them.
  void guess(std::size_t place) {
    auto const tried = static_cast<double>(shape_.times().size());
    double const hope = 0.28 / tried / (1 + static_cast<double>(place) / 16);
    double const worst = shape_.times().back().second / shape_.leader_us();
    estimates_[place].add(0.75, guess_weight * hope);
    estimates_[place].add(1.4 + 0.3 * (worst - 1), guess_weight * (1 - hope));
  }

  void learn_from(ShapeRace const& other, ShapeRace::Relation relation) {
    double like_leader_us = HUGE_VAL;  // The best there of what this shape has tried.
    double least_scale = HUGE_VAL;
    double most_scale = 0;
    for (auto const& [candidate, time_us] : other.times()) {
      auto const place = place_of(candidate);
      if (place == absent || shape_.entrants()[place].time_us == 0) continue;
      like_leader_us = std::min(like_leader_us, time_us);
      least_scale = std::min(least_scale, time_us / shape_.entrants()[place].time_us);
      most_scale = std::max(most_scale, time_us / shape_.entrants()[place].time_us);
    }
    if (like_leader_us == HUGE_VAL) return;
    // Shapes also differ as far as they disagree on the candidates that both have timed.
    double const apart = 1 + 0.45 * relation.distance + 0.2 * (most_scale / least_scale - 1);
    // The launch's own time hides a small shape's losses.
    double const stretch = std::clamp(std::sqrt(shape_.leader_us() / like_leader_us), 1.0, 3.5);
    for (auto const& [candidate, time_us] : other.times()) {
      auto const place = place_of(candidate);
      if (place == absent) continue;
      estimates_[place].add(time_us / like_leader_us, 2 / (apart * apart * apart), stretch);
      estimates_[place].extrapolate(time_us / like_leader_us, relation.growth * like_leader_us / shape_.leader_us());
    }
  }

  ShapeRace const& shape_;
  std::vector<Estimate> estimates_;
  std::vector<std::pair<int, std::size_t>> places_;  ///< By candidate.
};

}  // namespace jarnevon::detail
