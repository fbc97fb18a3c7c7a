#pragma once

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include "tools/search/covariance.hpp"

namespace jarnevon::tools {

/// A Gaussian process over a fixed set of points, which takes in observations one at a time. Each adds a column to the
/// product of the points' covariances with the inverse Cholesky factor, so a step is linear in the points.
class Posterior {
 public:
  using Column = Covariance::Column;

  Posterior(Covariance covariance, Eigen::Index points, Eigen::Index most_observations)
      : covariance_(std::move(covariance)),
        solved_(points, most_observations),
        factor_(most_observations, most_observations),
        variances_(covariance_.variances(points)) {}

  Eigen::Index observations() const { return observations_; }
  bool is_full() const { return observations_ == solved_.cols(); }
  Column const& variances() const { return variances_; }

  /// The variances do not depend on what was observed, so this needs no value.
  void observe(Eigen::Index point) {
    auto const next = observations_++;
    Eigen::VectorXf const row = solved_.row(point).head(next);
    float const pivot = std::sqrt(std::max(variances_[point], 0.0F) + covariance_.noise());
    Eigen::VectorXf column = covariance_.with(point, solved_.rows()).matrix();
    if (next > 0) column.noalias() -= solved_.leftCols(next) * row;
    solved_.col(next) = column / pivot;
    factor_.row(next).head(next) = row;
    factor_(next, next) = pivot;
    variances_ -= solved_.col(next).array().square();
  }

  struct Belief {
    Column means;
    float scale;  ///< Of the variances, as the values suggest it.
  };

  /// Given the values of the first observations.
  Belief believe(Eigen::VectorXf const& values) const {
    auto const count = values.size();
    Eigen::VectorXf const weights = factor_.topLeftCorner(count, count).triangularView<Eigen::Lower>().solve(values);
    return {(solved_.leftCols(count) * weights).array(), weights.squaredNorm() / static_cast<float>(count) + 1e-9F};
  }

 private:
  Covariance covariance_;
  Eigen::MatrixXf solved_;
  Eigen::MatrixXf factor_;
  Column variances_;
  Eigen::Index observations_ = 0;
};

}  // namespace jarnevon::tools
