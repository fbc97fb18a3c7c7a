#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "tools/prune/portfolio/request.hpp"

// A request as a facility location problem: each workload takes its best kept candidate, and the losses add up.
namespace jarnevon::detail::portfolio {

/// Positions in `Model::ids`, each at most once.
using Set = std::vector<int>;

struct Option {
  int candidate = 0;
  double loss = 0;
};

enum class Purpose : std::uint8_t { speed, completeness, floor };

/// What one workload wants. A constraint has options without loss, and a charge that outweighs all speed.
struct Need {
  std::vector<Option> options = {};  ///< Best first, and all below `charge`.
  double charge = 0;                 ///< The loss if no option is kept.
  double weight = 0;                 ///< The scale of its losses.
  Purpose purpose = Purpose::speed;
  std::string name = {};

  bool is_constraint() const { return purpose != Purpose::speed; }

  double loss(std::vector<char> const& kept) const {
    for (auto const& option : options) {
      if (kept[option.candidate] != 0) return option.loss;
    }
    return charge;
  }
};

/// Losses that differ by less count as equal.
inline constexpr double resolution = 1e-9;

struct Model {
  Objective objective = Objective::geomean;
  std::vector<std::string> ids = {};  ///< Sorted.
  Set required = {};                  ///< In every set. The needs already allow for them.
  std::vector<Need> needs = {};
  double penalty = 1;  ///< The charge of a constraint.
  std::vector<std::uint64_t> kernel_bytes = {};
  std::vector<std::vector<int>> kernels_of = {};  ///< For each candidate.

  std::size_t size() const { return ids.size(); }
  bool is_required(int candidate) const { return std::ranges::count(required, candidate) != 0; }

  std::vector<char> flags(Set const& set) const {
    std::vector<char> kept(size());
    for (int const member : set) kept[member] = 1;
    return kept;
  }

  double loss(Set const& set) const {
    auto const kept = flags(set);
    double sum = 0;
    for (auto const& need : needs) sum += need.loss(kept);
    return sum;
  }

  std::uint64_t bytes(Set const& set) const {
    std::vector<int> kernels;
    for (int const member : set) kernels.insert(kernels.end(), kernels_of[member].begin(), kernels_of[member].end());
    std::ranges::sort(kernels);
    kernels.erase(std::unique(kernels.begin(), kernels.end()), kernels.end());
    std::uint64_t sum = 0;
    for (int const kernel : kernels) sum += kernel_bytes[kernel];
    return sum;
  }

  bool fits(Set const& set, Budget const& budget) const {
    return (!budget.keep || set.size() <= *budget.keep) && (!budget.bytes || bytes(set) <= *budget.bytes);
  }
  bool is_feasible(Set const& set, Budget const& budget) const { return fits(set, budget) && loss(set) < penalty; }

  double efficiency_at(double loss) const { return objective == Objective::geomean ? std::exp(-loss) : 1 / (1 + loss); }
  double loss_at(double efficiency) const {
    return objective == Objective::geomean ? -std::log(efficiency) : 1 / efficiency - 1;
  }
};

}  // namespace jarnevon::detail::portfolio
