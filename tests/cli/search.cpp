#include <cmath>
#include <set>

#include <jarnevon/table/detail/file/read.hpp>

#include "cli/command.hpp"

namespace search_test {

using test::succeed;

/// 2,000 configurations, of which a tenth fail. The best is at x = `best_x`, y = 7, z = 3.
std::string space_csv(int best_x) {
  std::string text = "X,y,z,time_ms,status\n";
  for (int i = 0; i < 2000; ++i) {
    int const x = i % 20, y = i / 20 % 10, z = i / 200;
    double const time = 1 + 0.2 * std::abs(x - best_x) + 0.3 * std::abs(y - 7) + 0.1 * std::abs(z - 3);
    text += jv::detail::concat(std::to_string(x), ",", std::to_string(y), ",", std::to_string(z), ",",
                               y == 0 ? ",compile-failed" : std::to_string(time) + ",ok", "\n");
  }
  return text;
}

std::size_t timing_rows(std::string const& path) {
  auto const read = jv::detail::read_table(path);
  return static_cast<std::size_t>(std::ranges::count_if(read.table.rows(), &jv::detail::Row::is_timing));
}

TEST_CASE("a replayed search finds the best of 2,000 within its evaluations, repeats by its seed, and resumes") {
  test::TemporaryFolder const folder;
  auto const space = folder.write("space.csv", space_csv(13));
  auto const search = [&](std::string const& evaluations, std::string const& output) {
    return succeed({"tune", "--replay", space, "--evaluations", evaluations, "--seed", "3", "--noise", "0.01", "-o",
                    folder.path(output)})
        .out;
  };
  CHECK_THAT(search("60", "a.csv"), test::contains("X=13;y=7;z=3"));
  CHECK(timing_rows(folder.path("a.csv")) == 60);
  search("60", "b.csv");
  CHECK(folder.read("a.csv") == folder.read("b.csv"));
  CHECK_THAT(search("60", "a.csv"), test::contains("skipped 1"));
  search("70", "a.csv");
  CHECK(timing_rows(folder.path("a.csv")) == 70);
  test::fail(2, "must be another file", {"tune", "--replay", space, "-o", space});

  succeed({"report", folder.path("a.csv"), "-o", folder.path("r.html")});
  CHECK_THAT(folder.read("r.html"),
             test::contains("Progress against evaluations") && test::contains("Which parameters matter"));
}

TEST_CASE("a search starts where another GPU was fastest, and copies none of its rows") {
  test::TemporaryFolder const folder;
  auto const found = succeed({"tune", "--replay", folder.write("new.csv", space_csv(5)), "--from",
                              folder.write("old.csv", space_csv(4)), "--evaluations", "1", "-o", folder.path("t.csv")});
  CHECK_THAT(found.out, test::contains("X=4;y=7;z=3: 1200"));
  CHECK(timing_rows(folder.path("t.csv")) == 1);
}

/// 400 configurations on 24 shapes. The best x grows with n, and the best y is always 7.
double grid_time(int n, int x, int y) { return n * (1 + 0.05 * std::abs(x - n / 8 * 7 - 2) + 0.1 * std::abs(y - 7)); }

std::string grid_csv() {
  std::string text = "n,candidate,time_us\n";
  for (int i = 0; i < 24 * 400; ++i) {
    int const n = i / 400, x = i % 20, y = i / 20 % 20;
    text += jv::detail::concat(std::to_string(n + 1), ",x=", std::to_string(x), ";y=", std::to_string(y), ",",
                               std::to_string(grid_time(n, x, y) + 0.01), "\n");
  }
  return text;
}

TEST_CASE("a search for a set spends its budget and no more, drops poor configurations, and follows a profile") {
  test::TemporaryFolder const folder;
  auto const grid = folder.write("grid.csv", grid_csv());
  auto const tune = [&](std::string const& output, std::vector<std::string> more) {
    more.insert(more.begin(),
                {"tune", "--replay", grid, "--budget", "50", "--costs", "1,0.02", "-o", folder.path(output)});
    return succeed(more).out;
  };
  CHECK_THAT(tune("t.csv", {"--keep", "3"}), test::contains("tuned 24\n") && test::contains("improving") &&
                                                 test::contains("\n  x=2;y=7\n") && test::contains("\n  x=9;y=7\n") &&
                                                 test::contains("\n  x=16;y=7\n"));
  auto const read = jv::detail::read_table(folder.path("t.csv"));
  std::set<std::string_view> compiled;
  for (auto const& row : read.table.rows()) compiled.insert(row.candidate);
  double const spent = static_cast<double>(compiled.size()) + 0.02 * static_cast<double>(read.table.rows().size());
  CHECK((spent > 46 && spent <= 50));
  CHECK(read.table.rows().size() < compiled.size() * 24 * 2 / 3);

  // A second run pays for nothing twice, so it has the time to race every shape again.
  CHECK_THAT(tune("t.csv", {"--keep", "3"}), !test::contains("budget ran out"));
  CHECK_THAT(tune("short.csv", {"--keep", "3", "--evaluations", "3"}), test::contains("too few to tell"));

  auto const profile = folder.write("calls.csv", "n,calls\n2,100000\n12,1\n24,1\n");
  CHECK_THAT(tune("u.csv", {"--keep", "1", "--profile", profile}), test::contains("to keep are\n  x=2;y=7\n"));
}

TEST_CASE("a search of a small space finishes its shapes, and its figures say what the rows can tell") {
  test::TemporaryFolder const folder;
  std::string text = "n,candidate,time_us\n";
  for (int n = 1; n <= 12; ++n) {
    for (int x = 1; x <= 40; ++x)
      text += jv::detail::concat(std::to_string(n), ",x=", std::to_string(x), ",",
                                 std::to_string(10 + std::abs(x - 3 * n)), "\n");
  }
  auto const grid = folder.write("grid.csv", text);
  auto const tune = [&](std::string const& budget, std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"tune", "--replay", grid, "--keep=3", "--costs=1,0.02", "--budget", budget, "-o",
                               folder.path(budget + ".csv")});
    return succeed(more).out;
  };
  for (auto const* const budget : {"10", "20", "30"}) CHECK_THAT(tune(budget), test::contains("tuned 12\n"));
  CHECK_THAT(tune("2"), test::contains("The rows cannot tell"));

  // The best single candidate is x=3, which is the winner of nearly all calls.
  auto const profile = folder.write("calls.csv", "n,calls\n1,1000000\n6,1\n7,1\n11,1\n12,1\n");
  CHECK_THAT(tune("90", {"--profile", profile}), test::contains("the speed-up on the tuned shapes is 1.000x"));
}

TEST_CASE("a replay does not clear a wrong result, even by force") {
  test::TemporaryFolder const folder;
  auto const output = folder.path("t.csv");
  auto const replay = [&](std::string const& second) {
    auto const times = folder.write("times.csv", "n,candidate,time_us,status\n1,a,5,ok\n1,b," + second + "\n");
    return test::command({"tune", "--replay", times, "--force", "-o", output}).status;
  };
  CHECK(replay(",wrong") == 1);
  CHECK(replay("1,ok") == 1);
  CHECK_THAT(folder.read("t.csv"), test::contains("n=1,b,,,wrong"));
}

TEST_CASE("an option that cannot be obeyed is refused") {
  test::TemporaryFolder const folder;
  auto const output = folder.path("t.csv");
  auto const space = folder.write("space.csv", "x,time_ms,status\n1,1,ok\n");
  for (std::string const option : {"--top=1", "--max-workspace=1", "--timing=queue", "--rotating=1", "--timeout=1",
                                   "--refresh", "--kernel-cache=k", "--jobs=1", "--hot=50", "--by-time", "--costs=1"})
    test::fail(2, option.substr(0, option.find('=')), {"tune", "--replay", space, option, "-o", output});
  test::fail(2, "--replay", {"tune", "reduce", "n=1", "--costs", "1,1", "-o", output});
  test::fail(2, "--shard", {"tune", "reduce", "n=1", "--keep", "2", "--shard", "0/2", "-o", output});
  test::fail(2, "give the workload", {"tune", "-o", output});
  test::fail(1, "no times",
             {"tune", "--replay", folder.write("E=8,N=8,device_name=X.json", R"({"1": {"M": 16}})"), "-o", output});
}

TEST_CASE("ranges are tuned from both ends inwards, and fitted") {
  test::TemporaryFolder const folder;
  auto const table = folder.path("t.csv");
  auto const tuned =
      succeed({"tune", "reduce", "n=1..4000", "type=f32,i32", "--shapes", "4", "--top", "2", "-o", table});
  CHECK_THAT(tuned.err, test::contains("[1/4] reduce n=1;") && test::contains("[2/4] reduce n=4000;"));
  CHECK_THAT(tuned.out, test::contains("4 workloads"));
  CHECK(succeed({"tune", "reduce", "n=1..4000", "--budget", "0", "-o", table}).out ==
        "tuned 0, left 4000 when the budget ran out\n");
  CHECK_THAT(succeed({"tune", "reduce", "n=1..4000", "type=f32,i32", "--shapes", "5", "--top", "2", "-o", table}).out,
             test::contains("tuned 1, skipped 4"));
  CHECK_THAT(succeed({"tune", "--top", "2", "-o", table}).out, test::contains("tuned 0, skipped 5"));
  test::fail(2, "reversed", {"tune", "reduce", "n=9..1", "-o", table});
  test::fail(2, "a value is missing", {"tune", "reduce", "n=9..", "-o", table});
  test::fail(2, "accepts no shape", {"tune", "reduce", "n=-9..-1", "-o", table});
  test::fail(2, "not thousands", {"tune", "reduce", "n=1,000", "-o", table});

  std::string list = "n\n";
  for (int n = 1; n <= 1200; ++n) list += std::to_string(n) + "\n";
  auto const listed = succeed({"tune", "reduce", "--profile", folder.write("list.csv", list), "--shapes", "2", "--top",
                               "1", "-o", folder.path("u.csv")});
  CHECK_THAT(listed.err, test::contains("[2/2] reduce n=1200"));
}

TEST_CASE("classes from another device answer by themselves, and a few shapes correct them") {
  test::TemporaryFolder const folder;
  auto const import = [&](std::string const& device, int first, int step, int border) {
    std::string text = "n,candidate,time_us\n";
    for (int n = first; n <= 400; n += step)
      text += jv::detail::concat(std::to_string(n), ",small,10\n", std::to_string(n), ",large,",
                                 n < border ? "20" : "5", "\n");
    succeed(
        {"import", folder.write("in.csv", text), "--op", "k", "--device", device, "-o", folder.path(device + ".csv")});
    return folder.path(device + ".csv");
  };
  auto const old = import("mi100", 1, 3, 100);
  auto const young = import("mi300x", 300, 50, 100);
  CHECK_THAT(succeed({"fit", young, "--from", old}).out, test::contains("start from measurements on gfx908"));
  CHECK_THAT(succeed({"explain", "k", "n=8", "--table", young}).out,
             test::contains("strategy  small") && test::contains("class: measurements on gfx908"));
  CHECK_THAT(succeed({"explain", "k", "n=4", "--table", old, "--device", "mi355x", "--borrow", "vendor"}).out,
             test::contains("borrowed from gfx908"));
  succeed({"fit", old, "--from", old, "--device", "h100", "-o", folder.path("both.csv")});
  CHECK(succeed({"explain", "k", "n=333", "--table", folder.path("both.csv"), "--device", "h100", "--json"})
            .json()["id"] == "large");

  succeed({"table", "merge", young, "-o", old});
  auto const groups =
      succeed({"evaluate", old, "--leave-device-out", "--curve", "--device", "mi300x", "--json"}).json()["groups"];
  CHECK(groups[0]["borrowed"][0] == nlohmann::json{{"shapes", 0}, {"geomean", 1.0}});
  CHECK(groups[0]["curve"].size() == 1);
}

}  // namespace search_test
