#include <jarnevon/profile/detail/file.hpp>
#include <jarnevon/profile/detail/summarize.hpp>
#include <jarnevon/tune/random.hpp>

#include "support/catch.hpp"

namespace profile_test {

using jv::Cutoff;
using jv::detail::add_usage;
using jv::detail::format_profile;
using jv::detail::merge;
using jv::detail::parse_profile;

jv::Profile of_counts(std::vector<std::uint64_t> const& counts) {
  jv::Profile profile;
  for (auto const count : counts) {
    REQUIRE(add_usage(profile, {"op", "n=" + std::to_string(profile.shapes.size())}, {count, count}));
  }
  return profile;
}

TEST_CASE("thresholds and shape counts") {
  auto const profile = of_counts({1, 0, 2, 2, 5});
  CHECK(profile.cutoff(50) == Cutoff{50, 5, 1});
  CHECK(profile.cutoff(90) == Cutoff{90, 2, 3});
  CHECK(profile.cutoff(95) == Cutoff{95, 1, 4});
  CHECK(profile.cutoff(100) == Cutoff{100, 1, 4});
  CHECK(profile.cutoff(50.000001) == Cutoff{50.000001, 2, 3});
  CHECK(profile.hot(90).front().first.workload == "n=4");
  CHECK(of_counts({3, 3, 3, 3}).cutoff(1) == Cutoff{1, 3, 4});
  CHECK(of_counts({9999, 1}).cutoff(99.99) == Cutoff{99.99, 9999, 1});
  CHECK(of_counts({0}).hot(100).empty());

  auto const cutoffs = profile.cutoffs();
  jv::Summary const summary{cutoffs};
  CHECK(summary.at(90)->shapes == 3);
  CHECK_FALSE(summary.at(50));
  CHECK((summary.is_hot(2, 90) && !summary.is_hot(1, 90) && summary.is_hot(1, 91) && !summary.is_hot(0, 100)));
}

TEST_CASE("counts near 2^63 are exact") {
  constexpr std::uint64_t huge = std::uint64_t{1} << 63;
  CHECK(of_counts({huge, huge - 1, 1}).cutoff(50) == Cutoff{50, huge, 1});
  CHECK(of_counts({huge, huge - 1, 2}).cutoff(50) == Cutoff{50, huge - 1, 2});
  auto profile = of_counts({huge});
  CHECK(parse_profile(format_profile(profile), "p")->cutoff(90).threshold == huge);
  CHECK_THAT(merge(profile, of_counts({huge})).error(), test::contains("passes 2^64"));
}

TEST_CASE("the summary is its definition") {
  jv::Random random;
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<std::uint64_t> counts{1 + random.bits() % 20};
    while (random.bits() % 8 != 0) counts.push_back(random.bits() % 20);
    auto const percent = 1 + random.bits() % 100;
    Cutoff expected{static_cast<double>(percent)};
    for (std::uint64_t threshold = 1; threshold <= 20; ++threshold) {
      std::uint64_t total = 0;
      std::uint64_t covered = 0;
      std::uint64_t shapes = 0;
      for (auto const count : counts) {
        total += count;
        covered += count >= threshold ? count : 0;
        shapes += count >= threshold ? 1 : 0;
      }
      if (covered * 100 >= total * percent) expected = {expected.percent, threshold, shapes};
    }
    CHECK(of_counts(counts).cutoff(expected.percent) == expected);
  }
}

TEST_CASE("profiles merge in any order, with weights") {
  auto sampled = of_counts({1, 2, 3});
  sampled.flavour = jv::ProfileFlavour::sampled;
  sampled.percents = {50};
  jv::Profile forwards;
  jv::Profile backwards;
  CHECK((merge(forwards, sampled, 10) && merge(forwards, of_counts({5}))));
  CHECK((merge(backwards, of_counts({5})) && merge(backwards, sampled, 10)));
  CHECK(format_profile(forwards) == format_profile(backwards));
  CHECK(jv::detail::weights_of(forwards.shapes) == std::vector<std::uint64_t>{15, 20, 30});
  CHECK(forwards.flavour == jv::ProfileFlavour::sampled);
  sampled.flavour = jv::ProfileFlavour::measured_time;
  CHECK_THAT(merge(forwards, sampled).error(), test::contains("weighted by time"));
}

TEST_CASE("a version 1 profile opens whole, two concatenated add up, and a torn one is refused") {
  auto const text = jv::detail::read_file(JARNEVON_TESTS_DIR "/profile/version_1.csv").text;
  CHECK(format_profile(*parse_profile(text, "p")) == text);
  CHECK(jv::detail::weights_of(parse_profile(text + text, "p")->shapes) == std::vector<std::uint64_t>{18, 2});
  CHECK_THAT(parse_profile(text.substr(0, text.size() - 3), "p").error(),
             test::contains("p:5: the last row is cut short"));
}

}  // namespace profile_test
