#include <set>

#include <jarnevon/table/detail/file/read.hpp>

#include "cli/command.hpp"

namespace loop_test {

using test::succeed;

std::string const small_matrix = "%%MatrixMarket matrix coordinate real symmetric\n3 3 3\n1 1 2.5\n3 1 -1\n3 2 4\n";

std::set<std::string> workloads_in(std::string const& path) {
  std::set<std::string> workloads;
  auto const read = jv::detail::read_table(path);
  for (auto const& row : read.table.rows()) {
    if (row.is_timing()) workloads.emplace(row.workload.substr(0, row.workload.find(';')));
  }
  return workloads;
}

TEST_CASE("explain gives the decision and every candidate") {
  auto const json =
      succeed({"explain", "spmv", "rows=100000", "nnz=4000000", "--device", "rx7900xtx", "--json"}).json();
  CHECK(json["source"] == "heuristic");
  CHECK(json["id"] == json["candidates"][0]["id"]);
  CHECK(json["score"] == json["candidates"][0]["score"]);
  CHECK(json["details"]["rows_per_workgroup"] ==
        json["details"]["workgroup_size"].get<int>() / json["details"]["lanes"].get<int>());
  CHECK(json["candidates"].size() == jv::builtin::spmv_tunable().operation->candidates().size());
  CHECK_THAT(json.dump(), test::contains("it needs more lanes than a subgroup has"));
  CHECK(succeed({"explain", "reduce", "n=99999", "--determinism", "any-table", "--json"}).json()["id"] ==
        "fixed-order");
}

TEST_CASE("the whole loop: run, tune, and run from the table") {
  test::TemporaryFolder const folder;
  auto const matrix = folder.write("a matrix.mtx", small_matrix);
  auto const table = folder.path("t.csv");
  auto const before = succeed({"run", "spmv", "--matrix", matrix, "--json"}).json();
  CHECK(before["source"] == "heuristic");
  CHECK(before["verified"] == true);
  CHECK(before["rows"] == 3);
  CHECK(before["nnz"] == 5);
  CHECK(before["y_sum"] == 8.5);

  auto const tuned = succeed({"tune", "spmv", "--matrix", matrix, "--top", "4", "-o", table});
  CHECK_THAT(tuned.out, test::contains(" GB/s") && !test::contains("gain"));  // A CPU's gain would mislead.
  auto const after = succeed({"run", "spmv", "--matrix", matrix, "--table", table, "--json"}).json();
  CHECK(after["source"] == "measured");
  CHECK_THAT(tuned.out, test::contains(after["id"].get<std::string>() + ": "));
  CHECK(succeed({"explain", "spmv", "--table", table, "--matrix", matrix, "--json"}).json()["id"] == after["id"]);
  CHECK(
      succeed({"run", "spmv", "--matrix", matrix, "--table", table, "--device", "host32", "--json"}).json()["source"] ==
      "heuristic");
  CHECK(succeed({"table", "check", table, "--json"}).json()["rows"] == 4);
}

TEST_CASE("tune takes the hot shapes, hottest first, and only those without valid rows") {
  test::TemporaryFolder const folder;
  auto const shapes = folder.write("shapes.csv", "n,calls\n10,1\n20,9\n30,90\n");
  auto const table = folder.path("t.csv");
  auto const tune = [&](std::vector<std::string> more) {
    more.insert(more.begin(), {"tune", "reduce", "--profile", shapes, "--top", "2", "-o", table});
    return succeed(more);
  };
  CHECK_THAT(tune({"--budget", "0"}).out, test::contains("left 3"));
  auto const first = tune({"--hot", "99"});
  CHECK(first.out.find("n=30") < first.out.find("n=20"));
  CHECK(workloads_in(table) == std::set<std::string>{"n=20", "n=30"});
  CHECK(succeed({"table", "show", table, "--json"}).json()["summary"][0] ==
        nlohmann::json{{"percent", 90}, {"threshold", 90}, {"shapes", 1}});
  test::fail(1, "n=10 has no valid row", {"table", "check", table, "--covers", shapes, "--op", "reduce"});
  CHECK_THAT(tune({}).out, test::contains("tuned 1, skipped 2"));
  succeed({"table", "check", table, "--covers", shapes, "--op", "reduce"});

  auto text = folder.read("t.csv");
  text.replace(text.find("host+"), 5, "host+old-");
  folder.write("t.csv", text);
  CHECK(succeed({"table", "check", table, "--json"}).json()["aged"] == 1);
  CHECK_THAT(tune({}).out, test::contains("tuned 0, skipped 3"));
  CHECK_THAT(tune({"--refresh"}).out, test::contains("tuned 1, skipped 2"));
  CHECK(succeed({"table", "check", table, "--json"}).json()["aged"] == 0);
  CHECK_THAT(tune({"--force"}).out, test::contains("tuned 3\n"));
}

TEST_CASE("a run in which everything fails replaces no row, and the next run tries again") {
  test::TemporaryFolder const folder;
  std::vector<std::string> const tune{"tune", "reduce", "n=5000", "--top", "2", "-o", folder.path("t.csv")};
  auto hasty = tune;
  hasty.insert(hasty.end(), {"--force", "--timeout", "0.000001"});
  test::fail(1, "none is blamed", hasty);
  CHECK_THAT(succeed(tune).out, test::contains("tuned 1"));
  auto const measured = folder.read("t.csv");
  test::fail(1, "none is blamed", hasty);
  CHECK(folder.read("t.csv") == measured);
}

TEST_CASE("tune records what it had to leave out, and keeps other builds' rows") {
  test::TemporaryFolder const folder;
  auto const table = folder.write("t.csv",
                                  "kind,operation,device,workload,candidate,revision,time_us,schema_version\n"
                                  "measured,reduce,host-cu4-wave64,n=9000;type=f32;op=sum,elsewhere,1,5,1\n"
                                  "measured,reduce,host-cu4-wave64,n=9000;type=f32;op=sum,one-workgroup,9,6,1\n");
  CHECK_THAT(succeed({"tune", "reduce", "n=9000", "--top", "1", "-o", table}).err, test::contains("this build lacks"));
  CHECK_THAT(folder.read("t.csv"), test::contains("elsewhere,1") && test::contains("one-workgroup,9"));
  CHECK_THAT(succeed({"tune", "reduce", "n=90001", "--max-workspace", "0", "-o", table}).err,
             test::contains("fixed-order is left out: --max-workspace 1 admits it"));
  CHECK(succeed({"explain", "reduce", "n=90001", "--table", table, "--workspace-limit", "0", "--json"})
            .json()["source"] == "measured");
  CHECK_THAT(succeed({"explain", "reduce", "n=90001", "--table", table}).out, test::contains("had to leave it out"));
}

TEST_CASE("no output replaces an input, a table or another output") {
  test::TemporaryFolder const folder;
  auto const table = folder.path("t.csv");
  auto const other = folder.path("other.csv");
  succeed({"tune", "reduce", "n=5", "--top", "1", "-o", table});
  succeed({"tune", "reduce", "n=6", "--top", "1", "-o", other});
  auto const before = folder.read("t.csv");
  auto const shapes = folder.write("s.csv", "n,calls\n5,1\n");
  auto const graph =
      folder.write("g.json", R"({"blocks": [{"name": "b ", "operations": [{"name": " a ", "time_us": 1}]}]})");
  auto const again = folder.path("./t.csv");
  test::fail(1, "replace this input", {"report", table, "-o", again});
  test::fail(1, "replace this input", {"embed", table, "-o", again});
  test::fail(1, "replace this input", {"prune", table, "--keep", "3", "--write-lp", again});
  test::fail(1, "replace this input", {"profile", "merge", shapes, "-o", shapes});
  test::fail(1, "replace this table", {"profile", "merge", shapes, "-o", table});
  test::fail(1, "replace this table", {"schedule", graph, "--svg", table});
  test::fail(1, "replace this measurement", {"fit", other, "-o", table});
  test::fail(1, "two outputs", {"schedule", graph, "-o", folder.path("new"), "--svg", folder.path("./new")});
  CHECK(folder.read("t.csv") == before);
  succeed({"schedule", graph, "-o", folder.path("plan.csv")});
  succeed({"schedule", graph, "--check", folder.path("plan.csv")});
}

TEST_CASE("shards cover each problem once, counted from 0 or from 1") {
  test::TemporaryFolder const folder;
  auto const shapes = folder.write("shapes.csv", "N\r\n1\r\n2\r\n3\r\n");
  for (std::string const shard : {"0", "1", "2"}) {
    succeed({"tune", "reduce", "--profile", shapes, "--top", "1", "--shard", shard + "/2", "-o",
             folder.path(shard + ".csv")});
  }
  CHECK(workloads_in(folder.path("0.csv")) == std::set<std::string>{"n=1", "n=3"});
  CHECK(workloads_in(folder.path("1.csv")) == std::set<std::string>{"n=2"});
  CHECK(workloads_in(folder.path("2.csv")) == workloads_in(folder.path("0.csv")));
}

TEST_CASE("a shape that cannot be tuned does not stop the others") {
  test::TemporaryFolder const folder;
  test::fail(1, "cannot tune reduce n=5;type=u8",
             {"tune", "reduce", "--profile", folder.write("s.csv", "n,type\n5,u8\n6,f32\n"), "--top", "1", "-o",
              folder.path("t.csv")});
  CHECK(workloads_in(folder.path("t.csv")) == std::set<std::string>{"n=6"});
}

TEST_CASE("bad usage exits with 2, and a bad file with 1") {
  test::TemporaryFolder const folder;
  test::fail(2, "subcommand", {});
  test::fail(2, "no operation 'spvm'; it has reduce", {"explain", "spvm"});
  test::fail(2, "no field 'row'", {"explain", "spmv", "row=5"});
  test::fail(2, "n must be from 0", {"run", "reduce", "n=-1"});
  test::fail(2, "no device 'mi999'", {"explain", "reduce", "--device", "mi999"});
  test::fail(2, "cannot run on 'mi300x'", {"run", "reduce", "--device", "mi300x"});
  test::fail(2, "--shard takes", {"tune", "reduce", "n=1", "--shard", "3/2", "-o", folder.path("t.csv")});
  test::fail(1, "none.csv: No such file", {"explain", "reduce", "--table", folder.path("none.csv")});
  test::fail(1, "cannot write", {"tune", "reduce", "n=1", "-o", folder.path("no/t.csv")});
  test::fail(1, "notes.txt: not a table", {"tune", "reduce", "n=1", "-o", folder.write("notes.txt", "mine\n")});
  test::fail(1, "exceed 1 GiB", {"run", "reduce", "n=1000000000000"});
  test::fail(
      1, "m.mtx:2: the size line",
      {"run", "spmv", "--matrix", folder.write("m.mtx", "%%MatrixMarket matrix coordinate real general\n1 1 1 1\n")});
  test::fail(1, "m.mtx:2: the matrix has more rows or columns than the limit",
             {"run", "spmv", "--matrix",
              folder.write("m.mtx", "%%MatrixMarket matrix coordinate real general\n300000000 1 0\n")});
  test::fail(1, "rocPRIM needs an AMD GPU", {"run", "reduce", "n=1", "--candidate", "rocprim"});
  CHECK_THAT(succeed({"tune", "--help"}).out, test::contains("Examples:"));
}

}  // namespace loop_test
