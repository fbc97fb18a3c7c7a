#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <jarnevon/tune/detail/online/shape_race.hpp>

namespace jarnevon::detail {

// Unless this is asked first, clang 15 in HIP mode crashes on the map below.
static_assert(!std::is_copy_assignable_v<std::pair<std::vector<Word> const, ShapeRace>>);

/// Decides which candidate each call of an application launches. It is told the times, and launches nothing itself.
class Explorer {
 public:
  static constexpr std::size_t most_shapes = 4096;

  /// `share` is the part of all kernel time that exploring may lose.
  Explorer(Fields fields, double share) : fields_(fields), share_(share) {}

  std::map<std::vector<Word>, ShapeRace> const& shapes() const { return shapes_; }
  std::uint64_t trials() const { return trials_; }

  ShapeRace* find(std::vector<Word> const& key) {
    auto const found = shapes_.find(key);
    return found == shapes_.end() ? nullptr : &found->second;
  }

  /// Whether `add` may be called. Shapes that were never timed make way, the rarest first.
  bool make_room() {
    if (shapes_.size() < most_shapes) return true;
    if (++refused_ % most_shapes != 1) return false;
    for (auto& entry : shapes_) entry.second.calls /= entry.second.times_us.size() > 1 ? 1 : 2;
    std::erase_if(shapes_, [](auto const& entry) {
      return entry.second.calls <= 1 && entry.second.in_flight == 0 && entry.second.times_us.size() < 2;
    });
    return shapes_.size() < most_shapes;
  }

  /// `ranked` are the candidates that may run, starting with the one that serves now.
  ShapeRace& add(std::vector<Word> key, Words workload, std::vector<int> const& ranked) {
    return shapes_
        .try_emplace(std::move(key),
                     ShapeRace{{workload.begin(), workload.end()}, {ranked.begin() + 1, ranked.end()}, ranked.front()})
        .first->second;
  }

  struct Step {
    int candidate;
    bool is_timed;
  };

  /// For one call. After a timed step, call `record` or `abandon`.
  Step next(ShapeRace& shape, bool can_time) {
    ++shape.calls;
    ++calls_;
    total_us_ += shape.leader_us();
    // A shape that is called once is not worth two events.
    int const candidate =
        shape.is_decided || !can_time || shape.in_flight > 0 || shape.calls == 1 ? no_candidate : choose(shape);
    if (candidate == no_candidate) return {shape.leader, false};
    ++shape.in_flight;
    trials_ += candidate != shape.leader ? 1 : 0;
    return {candidate, true};
  }

  void record(ShapeRace& shape, int candidate, double time_us) {
    --shape.in_flight;
    if (candidate != shape.leader) lost_us_ += std::max(time_us - shape.leader_us(), 0.0);
    // A kernel's first launch loads its code.
    if (loaded_.insert(candidate).second || shape.is_decided || !(time_us > 0)) return;
    shape.record(candidate, time_us);
    if (shape.times_us.size() == 2 && teachers_.size() < most_teachers &&
        std::count(teachers_.begin(), teachers_.end(), &shape) == 0)
      teachers_.push_back(&shape);
  }

  /// The candidate cannot run this shape.
  void abandon(ShapeRace& shape, int candidate) {
    --shape.in_flight;
    std::erase(teachers_, &shape);
    shape.exclude(candidate);
  }

 private:
  static constexpr std::size_t most_teachers = 256;
  static constexpr std::uint64_t calls_to_give_up = 1024;

  bool can_afford(double cost_us) const { return lost_us_ + cost_us <= share_ * total_us_; }

  int choose(ShapeRace& shape) {
    if (int const due = shape.due_for_a_sample(); due != no_candidate) {
      return due == shape.leader || can_afford(shape.times_us[due] - shape.leader_us()) ? due : no_candidate;
    }
    if (shape.calls < shape.next_plan) return no_candidate;

    // A shape is expected to be called again as often as so far. What a cheap shape teaches the others is
    // worth part of an average call.
    auto const horizon = static_cast<double>(shape.calls);
    double const lesson = 0.3 * total_us_ / static_cast<double>(calls_) / shape.leader_us();
    Prospect best;
    double best_ratio = 1;
    for (auto const& prospect : prospects_of(shape, fields_, teachers_)) {
      double const ratio = (prospect.gain * horizon + lesson) / (prospect.cost + 0.05);
      if (ratio > best_ratio) std::tie(best, best_ratio) = std::pair{prospect, ratio};
    }
    if (best.candidate != no_candidate && can_afford(best.cost * shape.leader_us())) return best.candidate;
    shape.is_decided = shape.untried.empty() || (best.candidate == no_candidate && shape.calls >= calls_to_give_up);
    shape.next_plan = shape.calls + 1 + shape.calls / 8;
    return no_candidate;
  }

  Fields fields_;
  double share_;
  std::map<std::vector<Word>, ShapeRace> shapes_;
  std::vector<ShapeRace const*> teachers_;  ///< Shapes with two times or more, which are never removed.
  std::set<int> loaded_;
  std::uint64_t calls_ = 0;
  std::uint64_t trials_ = 0;
  std::uint64_t refused_ = 0;
  double total_us_ = 0;
  double lost_us_ = 0;
};

}  // namespace jarnevon::detail
