#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include <jarnevon/profile/profile.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

struct ProfileRequest {
  std::vector<std::string> paths = {};
  std::vector<std::uint64_t> weights = {};  ///< A factor for each profile, or none.
  std::vector<double> cutoffs = {};         ///< The percentages to summarise, in place of the profiles' own.
  std::string operation = {};               ///< What a CSV file of shapes is about.
  std::vector<std::string> ignored = {};    ///< Columns of such a file that are no part of the workload.
  bool by_time = false;
  std::string table = {};  ///< Measured times for `by_time`.
  std::string device = {};
};

struct ProfileSum {
  Profile profile;
  Device device;  ///< The one that times are predicted for.
};

/// Adds profiles up. Any order gives the same result.
ProfileSum add_profiles(Context const& context, ProfileRequest const& sources);

struct TuningCost {
  std::uint64_t measurements = 0;
  double kernel_seconds = 0;
};

/// The cost of tuning no shape, the hottest, the two hottest, and so on.
std::vector<TuningCost> tuning_costs(Context const& context, ProfileSum const& sum);

}  // namespace jarnevon::tools
