#pragma once

#include <cmath>
#include <cstdint>
#include <map>
#include <numbers>
#include <set>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <jarnevon/table/detail/file/table.hpp>
#include <jarnevon/tune/random.hpp>

#include "tools/tune/runners/runner.hpp"

namespace jarnevon::tools {

/// `deviation` is relative, and of a normal distribution.
inline double with_noise(double time, double deviation, Random& random) {
  double const radius = std::sqrt(-2 * std::log(1 - random.real()));
  return time * std::max(1 + deviation * radius * std::cos(2 * std::numbers::pi * random.real()), 0.01);
}

struct ReplayOptions {
  double noise = 0;
  std::uint64_t seed = 0;
  Budget budget = Budget{};
  // What a simulated clock is charged, once each.
  double compile_s = 0;     ///< For a candidate.
  double evaluation_s = 0;  ///< For a candidate on a shape.
};

/// Gives the times of a table's rows, with normal noise on each launch.
class Replay final : public Runner {
 public:
  /// The table must outlive it.
  Replay(Table const& table, RowGroup const& group, OperationInfo const& operation, ReplayOptions options)
      : device_(group.device), options_(std::move(options)), random_(~options_.seed) {
    for_each_problem(table.rows_of(group), [&](std::span<Row const> rows) {
      auto& shape = shapes_[rows.front().workload];
      for (auto const& row : rows) {
        int const candidate = operation.find(row.candidate);
        if (candidate != no_candidate && (has_time(row.status) || is_failure(row.status))) shape.rows[candidate] = &row;
      }
    });
  }

  /// What an earlier run has compiled and evaluated is not charged for again.
  void resume(std::span<Row const> earlier, OperationInfo const& operation) {
    for (auto const& row : earlier) {
      int const candidate = operation.find(row.candidate);
      compiled_.insert(candidate);
      if (auto const shape = shapes_.find(row.workload); shape != shapes_.end())
        shape->second.evaluated.insert(candidate);
    }
  }

  std::string device_name() const override { return device_; }
  bool runs_kernels() const override { return false; }
  bool offers(std::string_view workload, int candidate) const override {
    return shapes_.at(workload).rows.contains(candidate);
  }
  void prepare(Tunable const& /*tunable*/, Problem problem) override { current_ = &shapes_.at(problem.spelling); }

  void await(int candidate) override { charge_once(compiled_, candidate, options_.compile_s); }

  std::string verify(int candidate) override {
    auto const& row = row_of(candidate);
    if (has_time(row.status)) return "";
    throw TrialFailure{row.status, row.data.empty() ? "so the replayed table says" : std::string{row.data}};
  }

  double time_us(int candidate, int launches) override {
    return with_noise(row_of(candidate).time_us, options_.noise / std::sqrt(launches), random_);
  }

 private:
  struct Shape {
    std::unordered_map<int, Row const*> rows;
    std::set<int> evaluated;
  };

  void charge_once(std::set<int>& charged, int candidate, double seconds) const {
    if (!charged.contains(candidate)) options_.budget.spend(seconds);
    charged.insert(candidate);
  }

  Row const& row_of(int candidate) {
    await(candidate);
    charge_once(current_->evaluated, candidate, options_.evaluation_s);
    return *current_->rows.at(candidate);
  }

  std::string device_;
  ReplayOptions options_;
  Random random_;
  std::map<std::string_view, Shape> shapes_;
  Shape* current_ = nullptr;
  std::set<int> compiled_;
};

}  // namespace jarnevon::tools
