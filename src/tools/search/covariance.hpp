#pragma once

#include <Eigen/Cholesky>
#include <Eigen/Core>
#include <algorithm>
#include <bit>
#include <cmath>
#include <cstddef>
#include <span>
#include <vector>

#include <jarnevon/core/detail/numbers.hpp>

#include "tools/search/points.hpp"

namespace jarnevon::tools {

/// How alike the times of two configurations are expected to be: a constant, plus a Matérn 3/2 kernel with a weight for
/// each feature, plus a linear term in what the lessons say of them.
class Covariance {
 public:
  using Column = Eigen::ArrayXf;

  /// Each parameter gives its place among its values, whether it is the same, and whether it is a power of two.
  explicit Covariance(Points const& points) {
    for (auto const& parameter : points.parameters) {
      auto const size = parameter.values.size();
      Column const place =
          Eigen::Map<Eigen::ArrayXi const>(parameter.of_point.data(), static_cast<Eigen::Index>(points.count))
              .cast<float>() /
          static_cast<float>(size - 1);
      if (size == 2 || !parameter.is_number) {
        add({place, true}, 0.25);
        continue;
      }
      add({place, false}, 0.5);
      add({place, true}, 0.0625);
      // In a long range, such as that of a run-time parameter, the first values differ most.
      if (auto const last = static_cast<float>(size - 1); last >= 32)
        add({(place * last).log1p() / std::log1p(last), false}, 2);
      std::vector<float> is_power;
      for (auto const value : parameter.values) {
        is_power.push_back(std::popcount(detail::parse_number<std::uint64_t>(value).value_or(3)) <= 1 ? 1 : 0);
      }
      Column powers(place.size());
      for (Eigen::Index point = 0; point < powers.size(); ++point) powers[point] = is_power[parameter.of_point[point]];
      if (powers.minCoeff() != powers.maxCoeff()) add({powers, false}, 0.125);
    }
  }

  /// `merit` is each point's standing in one of `lessons` lessons, from -1 to 1.
  void add_lesson(Column const& merit, std::size_t lessons) {
    add({merit, false, true}, 1.0 / static_cast<double>(lessons));
  }

  /// The same covariance, for `points` alone.
  Covariance among(std::span<std::size_t const> points) const {
    Covariance part;
    part.logs_ = logs_;
    part.first_logs_ = first_logs_;
    for (auto const& [values, is_name, is_lesson] : features_) {
      Column chosen(static_cast<Eigen::Index>(points.size()));
      for (Eigen::Index at = 0; at < chosen.size(); ++at) chosen[at] = values[static_cast<Eigen::Index>(points[at])];
      part.features_.push_back({chosen, is_name, is_lesson});
    }
    return part;
  }

  float noise() const { return static_cast<float>(std::exp(logs_[noise_at]) + 1e-4); }

  /// Of each point with itself.
  Column variances(Eigen::Index count) const {
    Column all = Column::Constant(count, 2);
    for (auto const& feature : features_) {
      if (feature.is_lesson) all += linear_weight() * feature.values.square();
    }
    return all;
  }

  /// Of each point with one.
  Column with(Eigen::Index point, Eigen::Index count) const {
    Column squares = Column::Zero(count);
    for (std::size_t at = 0; at < features_.size(); ++at) {
      squares += static_cast<float>(std::exp(logs_[first_feature_at + at])) * features_[at].squares_from(point);
    }
    Column all = 1 + matern(squares);
    for (auto const& feature : features_) {
      if (feature.is_lesson) all += linear_weight() * feature.values[point] * feature.values;
    }
    return all;
  }

  /// Moves each weight in turn while that makes the observations likelier, under a log-normal prior around where it
  /// began. `observed` has a column for each shape.
  void fit(std::span<std::size_t const> seen, Eigen::MatrixXf const& observed) {
    auto const part = among(seen);
    auto const count = observed.rows();
    std::vector<Eigen::ArrayXXf> squares;
    Eigen::ArrayXXf weighted = Eigen::ArrayXXf::Zero(count, count);
    Eigen::MatrixXf linear = Eigen::MatrixXf::Zero(count, count);
    for (auto const& feature : part.features_) {
      auto& all = squares.emplace_back(count, count);
      for (Eigen::Index point = 0; point < count; ++point) all.col(point) = feature.squares_from(point);
      weighted += static_cast<float>(std::exp(logs_[first_feature_at + squares.size() - 1])) * all;
      for (Eigen::Index point = 0; feature.is_lesson && point < count; ++point)
        linear.col(point) += feature.values[point] * feature.values.matrix();
    }
    auto const cost_with = [&](Eigen::ArrayXXf const& distances) {
      Eigen::MatrixXf matrix = (1 + matern(distances)).matrix() + linear_weight() * linear;
      matrix.diagonal().array() += noise();
      double cost = unlikeliness(matrix, observed);
      for (std::size_t at = 0; at < logs_.size(); ++at) cost += std::pow(logs_[at] - first_logs_[at], 2) / 2;
      return cost;
    };
    double least = cost_with(weighted);
    for (double const step : {1.0, 0.5}) {
      for (std::size_t at = 0; at < logs_.size(); ++at) {
        for (double const change : {step, -step}) {
          auto const growth = static_cast<float>(std::exp(logs_[at] + change) - std::exp(logs_[at]));
          auto trial = weighted;
          if (at >= first_feature_at) trial += growth * squares[at - first_feature_at];
          logs_[at] += change;
          if (double const cost = cost_with(trial); cost < least) {
            least = cost;
            weighted = trial;
            break;
          }
          logs_[at] -= change;
        }
      }
    }
  }

 private:
  static constexpr std::size_t noise_at = 0;
  static constexpr std::size_t linear_at = 1;
  static constexpr std::size_t first_feature_at = 2;

  struct Feature {
    Column values;
    bool is_name;  ///< Its values are only the same or not.
    bool is_lesson = false;

    Column squares_from(Eigen::Index point) const {
      Column const squares = (values - values[point]).square();
      return is_name ? Column{(squares * 1e12F).min(1)} : squares;
    }
  };

  Covariance() = default;

  void add(Feature feature, double weight) {
    features_.push_back(std::move(feature));
    logs_.push_back(std::log(weight));
    first_logs_ = logs_;
  }

  float linear_weight() const {
    auto const lessons = std::ranges::count(features_, true, &Feature::is_lesson);
    return static_cast<float>(std::exp(logs_[linear_at]) / std::max(static_cast<double>(lessons), 1.0));
  }

  /// Minus the logarithm of the likelihood. Shapes are alike, so they count as the root of their number.
  static double unlikeliness(Eigen::MatrixXf const& covariances, Eigen::MatrixXf const& observed) {
    Eigen::LLT<Eigen::MatrixXf> const factor{covariances};
    if (factor.info() != Eigen::Success) return HUGE_VAL;
    Eigen::MatrixXf const surprises = factor.matrixL().solve(observed);
    double const misfit = (surprises.colwise().squaredNorm().array() + 1e-9F).log().mean();
    return std::sqrt(observed.cols()) *
           (factor.matrixLLT().diagonal().array().log().sum() + static_cast<double>(observed.rows()) / 2 * misfit);
  }

  template <class Array>
  static Array matern(Array const& squares) {
    Array const distance = (3 * squares.max(0)).sqrt();
    return (1 + distance) * (-distance).exp();
  }

  std::vector<Feature> features_;
  std::vector<double> logs_ = {std::log(0.01), 0};
  std::vector<double> first_logs_ = logs_;
};

}  // namespace jarnevon::tools
