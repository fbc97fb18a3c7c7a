#include <set>

#include <jarnevon/io/detail/csv.hpp>

#include "tune/replay.hpp"

namespace tune_test {

TEST_CASE("fixed iterations are kept exactly, in interleaved and shuffled rounds") {
  jv::Random random;
  Replay replay{{100, 900, 500}, random};
  for (auto const& result : replay.race({.warm_up_launches = 4, .timed_launches = 37}).timed) CHECK(result.runs == 37);
  CHECK(replay.launches == 3 * (3 + 4 + 37) + 1);  // Three checks each, and one more of the winner.
  std::set<std::vector<int>> rounds;
  for (auto round = replay.order.begin(); round != replay.order.end(); round += 3) {
    CHECK(std::set(round, round + 3).size() == 3);
    rounds.emplace(round, round + 3);
  }
  CHECK(rounds.size() > 1);
}

TEST_CASE("clear losers are dropped early, and close rivals are not") {
  jv::Random random;
  auto const results = Replay{{100, 300, 100.5}, random}.race().timed;
  CHECK(results[2].candidate == 1);
  CHECK(results[2].runs == 2);
  CHECK(results[1].runs >= 3);
}

TEST_CASE("one slow sample does not drop the best candidate, even after a slow warm-up") {
  jv::Random random;
  for (int const slow_launch : {4, 5, 6}) {
    Replay replay{{100, 120, 125}, random, 0.01};
    replay.slowdown = [&](int candidate, int launch) {
      return candidate == 0 && (launch == 2 || launch == slow_launch) ? 50 : 1;
    };
    CHECK(replay.race().timed.front().candidate == 0);
  }
}

TEST_CASE("the incumbent stays against an equal, and goes against a better one") {
  jv::Random random;
  auto const stays = [&](std::vector<double> const& times, std::optional<int> launches) {
    int count = 0;
    for (std::uint64_t seed = 0; seed < 1000; ++seed) {
      auto const results = Replay{times, random}.race({.timed_launches = launches, .incumbent = 0, .seed = seed}).timed;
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

TEST_CASE("on replayed GPU times with 5% noise, few launches come close to the best", "[data]") {
  auto const folder = test::data_path("replay");
  if (folder.empty()) return;
  for (std::string const name : {"gemm_a100", "gemm_mixed_a100", "spmv_csr_nvidia", "spmv_csr_radeonvii",
                                 "spmv_formats_mi100", "spmv_formats_radeonvii"}) {
    jv::Random random;
    double log_efficiency = 0;
    double launches = 0;
    double candidates = 0;
    auto const workloads = times_by_workload(folder + "/" + name + ".csv");
    for (auto const& [workload, times] : workloads) {
      Replay replay{times, random};
      auto const winner = static_cast<std::size_t>(replay.race({.seed = hash_text(workload)}).timed.front().candidate);
      log_efficiency += std::log(*std::min_element(times.begin(), times.end()) / times[winner]);
      launches += replay.launches;
      candidates += static_cast<double>(times.size());
    }
    double const efficiency = std::exp(log_efficiency / static_cast<double>(workloads.size()));
    WARN(name << ": efficiency " << efficiency << " with " << launches / candidates << " launches for each candidate");
    CHECK(efficiency >= 0.995);
    CHECK(launches / candidates < 14);
  }
}

}  // namespace tune_test
