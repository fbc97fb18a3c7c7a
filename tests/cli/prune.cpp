#include <nlohmann/json.hpp>
#include <sstream>

#include <jarnevon/cli/main.hpp>
#include <jarnevon/core/detail/operation/catalog.hpp>

#include "../../bench/tile_times.hpp"
#include "support/catch.hpp"

namespace pruning {

struct Size {
  int n = 0;
};

/// Only the general one, with 1 lane, runs everywhere. Only the one with 2 lanes gives the same bits from run to run.
struct Lanes {
  static constexpr std::string_view name = "lanes";
  int count;

  constexpr jv::Support supports(Size const& size, jv::Device const&) const {
    return jv::supported_if(size.n % count == 0, "n is no multiple of the lanes");
  }
  constexpr jv::Determinism determinism(Size const&) const {
    return count == 2 ? jv::Determinism::run_to_run : jv::Determinism::none;
  }
  constexpr jv::Score score(Size const&, jv::Device const&) const { return {count, ""}; }
};

}  // namespace pruning

BOOST_HANA_ADAPT_STRUCT(pruning::Size, n);
BOOST_HANA_ADAPT_STRUCT(pruning::Lanes, count);

namespace pruning {

struct Scan {
  static constexpr std::string_view name = "scan";
  using Workload = Size;
  static constexpr auto general = jv::only(Lanes{1});
  static constexpr auto candidates = jv::grid<Lanes>({1, 2, 4, 8});
};

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;

  nlohmann::json json() const {
    INFO(err);
    REQUIRE(status == 0);
    return nlohmann::json::parse(out);
  }
  std::string keep() const { return json()["keep"].dump(); }
  double figure(char const* name) const { return json()[name].get<double>(); }
};

Outcome run(std::vector<std::string> const& arguments) {
  std::ostringstream out;
  std::ostringstream err;
  int const status = jv::cli::run(arguments, {{&jv::detail::operation_info<Scan>}}, out, err);
  return {status, out.str(), err.str()};
}

/// A table with the operation "op", on which a is best for small shapes, b for the large one, and c on average.
struct Imported {
  test::TemporaryFolder folder;
  std::string table = folder.path("t.csv");

  Imported() {
    add("1,x,a,1\n1,x,b,4\n1,x,c,1.2\n2,x,a,1\n2,x,b,4\n2,x,c,1.2\n3,y,a,400\n3,y,b,100\n3,y,c,120\n", "a100");
  }

  void add(std::string const& rows, std::string const& device, std::string const& operation = "op") const {
    auto const file = folder.write("times.csv", "n,type,candidate,time_us\n" + rows);
    REQUIRE(run({"import", file, "-o", table, "--device", device, "--op", operation}).status == 0);
  }
  Outcome prune(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"prune", table});
    return run(arguments);
  }
};

TEST_CASE_METHOD(Imported, "prune takes each budget") {
  auto const one = prune({"--keep", "1", "--json"});
  CHECK(one.keep() == R"(["c"])");
  CHECK(one.figure("efficiency") == test::Approx(1 / 1.2));
  CHECK(one.figure("bound") == one.figure("efficiency"));
  CHECK(one.figure("most_wins") == test::Approx(std::cbrt(0.25)));
  CHECK(one.json()["optimal"] == true);
  CHECK(one.json()["curve"].size() == 2);
  CHECK(prune({"--keep", "2", "--json"}).figure("greedy") == test::Approx(std::cbrt(1 / 1.2)));
  CHECK(prune({"--keep", "99", "--json"}).keep() == R"(["a","b"])");
  CHECK(prune({"--efficiency", "0.9", "--json"}).keep() == R"(["a","b"])");
  CHECK_THAT(prune({"--keep", "1"}).out, test::contains("proved optimal"));
  CHECK(prune({"--bytes", "0K", "--objects", "/proc/self/exe", "--kernel", "b=", "--kernel", "a=pruning::run",
               "--kernel", "c=pruning::run", "--json"})
            .keep() == R"(["b"])");
  CHECK(prune({"--keep", "1", "--write-lp", folder.path("p.lp")}).status == 0);
  CHECK_THAT(folder.read("p.lp"), test::contains("x0_a + x1_b + x2_c <= 1"));
}

TEST_CASE("prune warns if it cannot tell that a kept candidate runs every shape") {
  test::TemporaryFolder const folder;
  auto const warnings_for = [&](std::string const& operation) {
    auto const row = "measured," + operation + ",gfx942-cu304-wave64,n=8,lanes;count=";
    auto const table =
        folder.write("t.csv", "kind,operation,device,workload,candidate,revision,time_us,schema_version\n" + row +
                                  "1,1,1,1\n" + row + "2,1,2,1\n");
    auto const outcome = run({"prune", table, "--keep", "2"});
    REQUIRE(outcome.status == 0);
    return outcome.err;
  };
  CHECK_THAT(warnings_for("other"), test::contains("may be left without a candidate"));
  CHECK_THAT(warnings_for("scan"), !test::contains("may be left without a candidate"));
}

TEST_CASE("prune and fit replace rows of other code only if the program knows those to be outdated") {
  test::TemporaryFolder const folder;
  auto const rows_of = [](std::string const& code) {
    std::string text = "kind,operation,device,workload,candidate,revision,time_us,fingerprint,schema_version\n";
    for (auto const* const count : {"1", "2", "4"})
      text += jv::detail::concat("measured,scan,gfx942-cu304-wave64,n=8,lanes;count=", count, ",1,", count, ",", code,
                                 ",3\n");
    return text;
  };
  auto const input = folder.write("input.csv", rows_of("fone-gcc-O2"));
  auto const output = folder.write("output.csv", rows_of("ftwo-gcc-O2"));
  std::vector<std::string> command{GENERATE("prune", "fit"), input, "-o", output};
  if (command[0] == "prune") command.emplace_back("--keep=2");
  CHECK_THAT(run(command).err,
             test::contains("output.csv:2: the output would replace this measurement, which is of other code"));
  CHECK(folder.read("output.csv") == rows_of("ftwo-gcc-O2"));

  jv::detail::register_fingerprint("scan", "fone-gcc-O2");
  CHECK(run(command).status == 0);
  jv::detail::register_fingerprint("scan", "");
  CHECK_THAT(folder.read("output.csv"), test::contains("fone") && !test::contains("ftwo"));
  CHECK(run(command).status == 0);
}

TEST_CASE_METHOD(Imported, "prune says what its figures are relative to, and gives none for winners alone") {
  CHECK_THAT(prune({"--keep", "1"}).out, test::contains("relative to the fastest candidate that was timed"));
  add("1,x,a,1\n2,x,b,1\n", "mi300x");
  auto const refused = prune({"--keep", "1", "--device", "mi300x"});
  CHECK(refused.status == 1);
  CHECK_THAT(refused.err, test::contains("the rows cannot tell what dropping one would cost"));
}

TEST_CASE_METHOD(Imported, "a device without rows gets classes for the kept candidates") {
  add("1,x,d,9\n", "a100");
  REQUIRE(run({"fit", table, "--from", table, "--device", "h100"}).status == 0);
  REQUIRE(prune({"--keep", "2", "-o", folder.path("few.csv")}).status == 0);
  CHECK(run({"rank", folder.path("few.csv"), folder.write("w.csv", "n,type\n1,x\n"), "--device", "h100"}).out ==
        "a,b\n");
  CHECK_THAT(folder.read("few.csv"), test::contains("class,op,sm_90"));
}

TEST_CASE_METHOD(Imported, "a profile turns the objective to total time") {
  auto const csv = folder.write("app.csv", "Model,TYPE,n,calls\r\nu,x,1,6\r\nv,x,1.0,4\r\nu,y,3,3\r\nu,y,77,13\r\n");
  REQUIRE(run({"import", csv, "-o", folder.path("app.profile")}).status == 0);
  for (auto const& profile : {csv, folder.path("app.profile")}) {
    auto const outcome = prune({"--keep", "1", "--profile", profile, "--json"});
    CHECK(outcome.keep() == R"(["b"])");
    CHECK(outcome.figure("efficiency") == test::Approx(310.0 / 340));
    CHECK_THAT(outcome.err, test::contains("50.0% of the calls") && test::contains("'model' is no field"));
  }
  CHECK(prune({"--keep", "1", "--profile", csv, "--objective", "geomean", "--json"}).keep() == R"(["c"])");
  CHECK(prune({"--keep", "1", "--profile", csv, "--floor", "0.8", "--json"}).keep() == R"(["c"])");
  CHECK(prune({"--keep", "1", "--profile", csv, "--floor", "0.9", "--hot", "80", "--json"}).keep() == R"(["a"])");
  auto const foreign = prune({"--keep", "1", "--profile", folder.write("other.csv", "n,calls\n1,5\n")});
  CHECK(foreign.status == 1);
  CHECK_THAT(foreign.err, test::contains("other.csv: the table has none") && test::contains("type has no default"));
}

TEST_CASE_METHOD(Imported, "one set serves several devices, and each operation has its own") {
  add("1,x,b,1\n1,x,d,2\n", "mi300x");
  auto const both = prune({"--keep", "2", "--json"});
  CHECK(both.keep() == R"(["a","b"])");
  CHECK(both.json()["devices"].size() == 2);
  CHECK(prune({"--keep", "1", "--json"}).keep() == R"(["b"])");
  CHECK(prune({"--keep", "1", "--device", "a100", "--json"}).keep() == R"(["c"])");
  add("1,x,e,1\n1,x,f,2\n", "a100", "another");
  CHECK(prune({"--keep", "1", "--json"}).status == 2);
  REQUIRE(prune({"--keep", "1", "-o", folder.path("few.csv")}).status == 0);
  CHECK_THAT(folder.read("few.csv"),
             test::contains(",b,") && test::contains(",e,") && !test::contains(",a,") && !test::contains(",f,"));
}

TEST_CASE_METHOD(Imported, "prune refuses bad options") {
  for (auto const& arguments : std::vector<std::vector<std::string>>{{},
                                                                     {"--keep", "0"},
                                                                     {"--keep", "-3"},
                                                                     {"--efficiency", "95"},
                                                                     {"--efficiency", "nan"},
                                                                     {"--bytes", "1M"},
                                                                     {"--bytes", "many", "--objects", table},
                                                                     {"--keep", "1", "--floor", "2"},
                                                                     {"--keep", "1", "--objective", "speed"},
                                                                     {"--keep", "1", "--device", "h100"}}) {
    CAPTURE(arguments);
    CHECK(prune(arguments).status == 2);
  }
  CHECK_THAT(prune({"--bytes", "1M", "--objects", table}).err, test::contains("t.csv: it is no 64-bit ELF file"));
}

TEST_CASE_METHOD(Imported, "the report has the curve") {
  REQUIRE(run({"report", table, "-o", folder.path("r.html")}).status == 0);
  CHECK_THAT(folder.read("r.html"), test::contains("1 kept: 0.8333") && test::contains("2 kept: 1.0000"));
}

TEST_CASE("a pruned table stays complete, and has classes for what is left") {
  test::TemporaryFolder const folder;
  std::string text = "kind,operation,device,workload,candidate,revision,toolchain,status,time_us,runs,schema_version\n";
  for (int n = 8; n <= 160; n += 8) {
    for (int const count : {1, 2, 4, 8}) {
      text += jv::detail::concat("measured,scan,gfx942-cu304-wave64,n=", std::to_string(n),
                                 ",lanes;count=", std::to_string(count), ",1,hip,ok,",
                                 std::to_string(n * 8 / (n > 96 && count == 2 ? 16 : count)), ",5,1\n");
    }
  }
  auto const table = folder.write("t.csv", text);
  auto const few = folder.path("few.csv");
  CHECK(run({"prune", table, "--keep", "3", "-o", few, "--json"}).keep() ==
        R"(["lanes;count=1","lanes;count=2","lanes;count=8"])");
  CHECK_THAT(folder.read("few.csv"),
             test::contains(";lane=2,") && !test::contains(";lane=3,") && !test::contains("count=4,1,hip"));
  auto const decision = run({"explain", "scan", "n=88", "--table", few, "--json"}).json();
  CHECK(decision["id"] == "lanes;count=8");
  CHECK(decision["source"] == "measured");
  CHECK_THAT(run({"prune", table, "--keep", "1"}).err,
             test::contains("completeness takes at least 2") && test::contains("with determinism run_to_run"));
}

TEST_CASE("the known optima of real measurements are proved", "[data]") {
  struct Known {
    char const* file;
    char const* keep;
    double most_wins;
    double greedy;
    double optimum;
  };
  test::TemporaryFolder const folder;
  for (auto const& known : {Known{"gemm_mixed_a100.csv", "4", 0.8730, 0.9309, 0.934021},
                            Known{"gemm_mixed_a100.csv", "6", 0.9354, 0.9621, 0.968270},
                            Known{"spmv_formats_radeonvii.csv", "4", 0.9575, 0.9717, 0.974408}}) {
    auto const path = test::data_path(std::string{"replay/"} + known.file);
    if (path.empty()) return;
    auto const table = folder.path(known.file);
    if (folder.read(known.file).empty()) REQUIRE(run({"import", path, "-o", table}).status == 0);
    auto const outcome = run({"prune", table, "--keep", known.keep, "--json"});
    CHECK(outcome.json()["optimal"] == true);
    CHECK(outcome.figure("efficiency") == test::Approx(known.optimum).epsilon(0).margin(5e-7));
    CHECK(outcome.figure("greedy") == test::Approx(known.greedy).epsilon(0).margin(5e-5));
    CHECK(outcome.figure("most_wins") == test::Approx(known.most_wins).epsilon(0).margin(5e-5));
  }
}

TEST_CASE("2,000 tiles on 500 shapes prune to 12 with a gap under 1%", "[.exhaustive]") {
  auto const shapes = test::data_path("shapes/pytorch_training_gemm.csv");
  if (shapes.empty()) return;
  std::ostringstream times;
  tile_times::write(times, shapes, 1);
  test::TemporaryFolder const folder;
  REQUIRE(run({"import", folder.write("tiles.csv", times.str()), "-o", folder.path("t.csv")}).status == 0);
  auto const outcome = run({"prune", folder.path("t.csv"), "--keep", "12", "--gap", "1", "--json"});
  CHECK_THAT(outcome.err, test::contains("500 workloads, 2000 candidates"));
  CHECK(outcome.json()["keep"].size() == 12);
  CHECK(outcome.figure("gap") < 0.01);
}

}  // namespace pruning
