#include <cmath>
#include <map>
#include <numbers>
#include <numeric>
#include <set>

#include <jarnevon/table/detail/csv.hpp>
#include <jarnevon/tune/detail/race.hpp>

#include "support/catch.hpp"

namespace race_test {

using namespace jv::detail;

/// A clock that replays known times. Every launch has its own normal noise.
class Replay final : public Trial {
 public:
  Replay(std::vector<double> times, jv::Random& random, double noise = 0.05)
      : times_(std::move(times)), random_(random), noise_(noise) {}

  std::string verify(int candidate) override {
    ++launches;
    return candidate == wrong ? "it differs" : "";
  }
  double time_us(int candidate, int count) override {
    launches += count;
    order.push_back(candidate);
    double const normal =
        std::sqrt(-2 * std::log(1 - random_.real())) * std::cos(2 * std::numbers::pi * random_.real());
    return times_[static_cast<std::size_t>(candidate)] * (1 + noise_ * normal / std::sqrt(count));
  }

  std::vector<Measurement> race(RaceOptions const& options = {}) {
    std::vector<int> candidates(times_.size());
    std::iota(candidates.begin(), candidates.end(), 0);
    return jv::detail::race(*this, candidates, options);
  }

  int wrong = no_candidate;
  int launches = 0;
  std::vector<int> order;

 private:
  std::vector<double> times_;
  jv::Random& random_;
  double noise_;
};

TEST_CASE("a wrong candidate is never timed, and a time that is not positive is never kept") {
  jv::Random random;
  Replay replay{{1, 0, -5, std::nan(""), 70}, random};
  replay.wrong = 0;
  auto const results = replay.race();
  CHECK(results[0].candidate == 4);
  CHECK(results[0].time_us == test::Approx(70).epsilon(0.1));
  CHECK(std::count(replay.order.begin(), replay.order.end(), 0) == 0);
  for (auto const& result : std::span{results}.subspan(1)) {
    CHECK(result.status == (result.candidate == 0 ? RowStatus::wrong : RowStatus::crashed));
    CHECK(result.time_us == 0);
  }
}

TEST_CASE("fixed iterations are kept exactly, in interleaved and shuffled rounds") {
  jv::Random random;
  Replay replay{{100, 900, 500}, random};
  for (auto const& result : replay.race({.warm_up_launches = 4, .timed_launches = 37})) CHECK(result.runs == 37);
  CHECK(replay.launches == 3 * (1 + 4 + 37));
  std::set<std::vector<int>> rounds;
  for (auto round = replay.order.begin(); round != replay.order.end(); round += 3) {
    CHECK(std::set(round, round + 3).size() == 3);
    rounds.emplace(round, round + 3);
  }
  CHECK(rounds.size() > 1);
}

TEST_CASE("clear losers are dropped early, and close rivals are not") {
  jv::Random random;
  auto const results = Replay{{100, 300, 100.5}, random}.race();
  CHECK(results[2].candidate == 1);
  CHECK(results[2].runs == 1);
  CHECK(results[1].runs >= 3);
}

TEST_CASE("the incumbent stays against an equal, and goes against a better one") {
  jv::Random random;
  auto const stays = [&](std::vector<double> const& times, std::optional<int> launches) {
    int count = 0;
    for (std::uint64_t seed = 0; seed < 1000; ++seed) {
      auto const results = Replay{times, random}.race({.timed_launches = launches, .incumbent = 0, .seed = seed});
      REQUIRE(results[0].time_us - results[0].margin_us <= results[1].time_us);
      count += results[0].candidate == 0 ? 1 : 0;
    }
    UNSCOPED_INFO("the incumbent stayed in " << count << " of 1000 races");
    return count;
  };
  CHECK(stays({100, 100}, {}) >= 950);
  CHECK(stays({5, 5}, {}) >= 950);
  CHECK(stays({100, 100}, 20) >= 950);
  CHECK(stays({100, 90}, {}) <= 20);
}

std::map<std::string, std::vector<double>> times_by_workload(std::string const& path) {
  auto const text = read_file(path).text;
  std::map<std::string, std::vector<double>> times;
  for (CsvReader csv{text, {"time_us"}}; csv.next();) {
    std::string workload;
    for (std::size_t at = 0; at < csv.column("candidate"); ++at) workload.append(csv[at]).append(",");
    times[workload].push_back(*csv.real(csv.column("time_us")));
  }
  return times;
}

TEST_CASE("on replayed GPU times with 5% noise, a quarter of the launches reach 0.99 efficiency", "[data]") {
  auto const folder = test::data_path("replay");
  if (folder.empty()) return;
  // The baseline checks each candidate, then gives it 10 warm-up and 100 timed launches.
  constexpr double exhaustive_launches = 111;
  for (std::string const name : {"gemm_a100", "gemm_mixed_a100", "spmv_csr_nvidia", "spmv_csr_radeonvii",
                                 "spmv_formats_mi100", "spmv_formats_radeonvii"}) {
    jv::Random random;
    double log_efficiency = 0;
    double launches = 0;
    double candidates = 0;
    auto const workloads = times_by_workload(folder + "/" + name + ".csv");
    for (auto const& [workload, times] : workloads) {
      Replay replay{times, random};
      auto const winner = static_cast<std::size_t>(replay.race({.seed = hash_text(workload)}).front().candidate);
      log_efficiency += std::log(*std::min_element(times.begin(), times.end()) / times[winner]);
      launches += replay.launches;
      candidates += static_cast<double>(times.size());
    }
    double const efficiency = std::exp(log_efficiency / static_cast<double>(workloads.size()));
    WARN(name << ": efficiency " << efficiency << " with " << launches / candidates << " launches for each candidate");
    CHECK(efficiency >= 0.99);
    CHECK(launches / candidates <= exhaustive_launches / 4);
  }
}

}  // namespace race_test
