#include "cli/command.hpp"

namespace import_test {

using test::succeed;

/// The file that importing `text` gives.
std::string imported(std::string const& text, std::vector<std::string> options = {}) {
  test::TemporaryFolder const folder;
  options.insert(options.begin(), {"import", folder.write("in.txt", text), "-o", folder.path("out.csv")});
  succeed(options);
  return folder.read("out.csv");
}

void refused(std::string const& text, std::string const& message) {
  test::TemporaryFolder const folder;
  test::fail(1, message, {"import", folder.write("in.txt", text), "-o", folder.path("out.csv")});
  CHECK(folder.read("out.csv").empty());
}

TEST_CASE("--time-unit cannot contradict the file") {
  test::TemporaryFolder const folder;
  auto const times = folder.write("in.csv", "m,candidate,time_ms\n1,a,1.5\n");
  test::fail(1, "another unit", {"import", times, "--time-unit", "us", "-o", folder.path("out.csv")});
  succeed({"import", times, "--time-unit", "ms", "-o", folder.path("out.csv")});
  CHECK_THAT(folder.read("out.csv"), test::contains(",1500,"));
}

TEST_CASE("an imported operation answers without kernels, whatever its name") {
  test::TemporaryFolder const folder;
  auto const table = folder.path("t.csv");
  succeed(
      {"import",
       folder.write("in.csv",
                    "size,skew,mode,candidate,time_us\n1,0.5,a,x,9\n1,0.5,a,y,8\n2,3,b,x,1\n2,3,b,y,5\n2,3,b,y,7\n"),
       "-o", table, "--op", "reduce", "--device", "a100"});
  auto const explain = [&](std::string const& workload) {
    return succeed({"explain", "reduce", workload, "--table", table, "--json"}).json();
  };
  CHECK(explain("size=1;skew=5e-1;mode=a")["id"] == "y");
  CHECK(explain("size=2;skew=3.0;mode=b")["candidates"][1]["score"] == -6000);  // The median of the repeats.
  CHECK(explain("size=9;skew=1;mode=a")["id"] == "x");
  CHECK(explain("size=9;skew=1;mode=a")["imported"] == true);
  test::fail(2, "mode has no default", {"explain", "reduce", "size=1", "skew=1", "--table", table});
  CHECK(succeed({"table", "check", table, "--json"}).json()["invalid"] == 0);
}

TEST_CASE("timings whose columns are in another order replace and join the rows of the same problems") {
  test::TemporaryFolder const folder;
  auto const table = folder.path("t.csv");
  succeed({"import", folder.write("a.csv", "n,m,candidate,time_us\n1,2,x,9\n"), "-o", table, "--op", "op"});
  succeed({"import", folder.write("b.csv", "m,n,candidate,time_us\n2,1,x,7\n2,1,y,8\n"), "-o", table, "--op", "op"});
  CHECK(folder.read("t.csv") == imported("n,m,candidate,time_us\n1,2,x,7\n1,2,y,8\n", {"--op", "op"}));
}

TEST_CASE("importing a file again changes nothing, even if its first row leaves a field out") {
  test::TemporaryFolder const folder;
  std::string const timings = "a,b,c,candidate,time_us\n1,,2,x,5\n2,1,2,x,6\n";
  for (int round = 0; round < 2; ++round)
    succeed({"import", folder.write("in.txt", timings), "-o", folder.path("t.csv")});
  CHECK(folder.read("t.csv") == imported(timings));
}

TEST_CASE("tables imported from different column orders merge, show and compare as the same problems") {
  test::TemporaryFolder const folder;
  auto const a = folder.write("a.csv", imported("n,m,candidate,time_us\n1,2,x,9\n1,2,y,8\n"));
  auto const b = folder.write("b.csv", imported("m,n,candidate,time_us\n2,1,x,7\n"));
  auto const merged = imported("m,n,candidate,time_us\n2,1,x,7\n2,1,y,8\n");
  CHECK(succeed({"table", "merge", a, b}).out == merged);
  CHECK(succeed({"table", "merge", b, a}).out == merged);
  CHECK(succeed({"table", "show", a, b, "--json"}).json()["problems"].size() == 1);
  CHECK_THAT(succeed({"table", "diff", a, b}).out, test::contains("1 winners changed, 0 unchanged, 0 problems added"));
}

TEST_CASE("a CSV of timings as people save it") {
  auto const clean = imported("n,var,candidate,time_us\n1000,0.5,a;b=1,2.25\n");
  CHECK(imported("\xef\xbb\xbfResults\r\n\r\nN;Var;Candidate;Time_us\r\n1,0E+03;0,5;\"a;b=1\";2,25\r\n;;;\r\n") ==
        clean);
  refused("n,candidate,time_us\n1,a,2\n2,a,0\n", "in.txt:3: time_us must be above zero");
  refused("n,candidate,time_us\n\"1,000\",a,2\n", "in.txt:2: '1,000' is ambiguous");
  refused("n,candidate,time_us\n#N/A,a,2\n1,a,2\n", "in.txt:3: the column n holds numbers, but also '#N/A' on line 2");
  refused("n,candidate,time_us\n1,a,2\nNaN,a,2\n", "in.txt:3: the column n holds numbers, but also 'NaN'");
  refused("n,candidate\n1,a\n", "the format is not known");
}

TEST_CASE("tuners' JSON, with failures and interruptions") {
  std::string const open_cache =
      R"({"device_name": "GPU", "kernel_name": "k", "problem_size": [4, 5], "tune_params_keys": ["b", "a"],
    "cache": {"1,2": {"a": 2, "b": 1, "time": 0.5}, "3,4": {"a": 4, "b": 3, "time": "CompilationFailedConfig"},)";
  CHECK_THAT(imported(open_cache), test::contains("imported,k,GPU,size=4;size_2=5,b=1;a=2,,,ok,500,") &&
                                       test::contains("b=3;a=4,,,crashed,,"));

  std::string const t4 =
      R"({"results": [{"configuration": {"b": 8}, "times": {"runtimes": [1, 3]}, "invalidity": "correct", "correctness": 1},
    {"configuration": {"b": 9}, "times": {}, "invalidity": "timeout", "correctness": 0}]})";
  refused(t4, "result 1: the file gives no time unit");
  CHECK_THAT(imported(t4, {"--time-unit", "ms", "--workload", "n=7", "--device", "h100"}),
             test::contains("in,sm_90-cu132-wave32,n=7,b=8,,,ok,2000,") && test::contains("b=9,,,timed-out"));

  refused("{\"tunable_parameters\": [\"a\"], \"key\": \"k\"}\n\n{\"config\": [1, 2]}\n",
          "in.txt:3: config needs a value for each");
  refused("{\n\"tune_params_keys\": nonsense", "line 2");
  refused("{\"1\":" + std::string(100'000, '['), "nests deeper");
}

TEST_CASE("GEMM logs become profiles") {
  std::string const call =
      "hipblaslt-bench --x 1 -m 1  -n 2 -k 3 --transA T --transB N --batch_count 4 --a_type f32_r \n";
  CHECK_THAT(imported(call + "loss 0.3\n[rank 0] " + call),
             test::contains("gemm,m=1;n=2;k=3;batch=4;type=f32;trans_a=true;trans_b=false,2,"));
  CHECK_THAT(
      imported("Validator,PT_VERSION,2\nGemmStridedBatchedTunableOp_BFloat16_NT,nt_5_6_7_B_8_ld_5_6_5,Default,inf\n"),
      test::contains("gemm,m=5;n=6;k=7;batch=8;type=bf16;trans_a=false;trans_b=true,1,"));
  refused(call + "hipblaslt-bench -m 1 -n\n", "in.txt:2: n must be a whole number");
}

TEST_CASE("a GEMM log's types and counts are read, and never guessed") {
  auto const has = [](std::string const& text, std::string const& row) {
    CHECK_THAT(imported(text), test::contains(row));
  };
  has("hipblaslt-bench -m 1 -n 2 -k 3 -r bf16_r\n", "type=bf16;");
  has("hipblaslt-bench --sizem=1 -n 2 \\\n  -k 3 --precision f32_r\n", "m=1;n=2;k=3;batch=1;type=f32;");
  has("hipblaslt-bench -m 1 -n 2 -k 3 --a_type f8_r --b_type f16_r\n", "type=f8_by_f16;");
  has("   7300 hipblaslt-bench -m 1 -n 2 -k 3\n", "trans_b=false,7300,");
  has("     7\thipblaslt-bench -m 1 -n 2 -k 3\n", "trans_b=false,1,");
  has("hipblaslt-bench --grouped_gemm -m 1 -n 2 -k 3 -m 4 -n 2 -k 3 -m 4 -n 2 -k 3\n",
      "m=4;n=2;k=3;batch=1;type=f16;trans_a=false;trans_b=false,2,");
  has("./rocblas-bench -f axpy -n 9\n./rocblas-bench -f gemm -r d --transposeA T -m 1 -n 2 -k 3\n",
      "type=f64;trans_a=true;");
  has("transA,transB,M,N,batch_count,K,input_type,solution_index\nN,T,1,2,1,3,f64_r,7\n",
      "m=1;n=2;k=3;batch=1;type=f64;");
  refused("transA,transB,M,N,K,solution_index\nN,T,1,2,3,7\n", "in.txt:2: the type of the matrices is missing");
  refused("hipblaslt-bench --yaml problems.yaml\n", "in.txt:1: the command reads its problems from another file");

  std::string const call = "hipblaslt-bench --api_method c -m 1 -n 2 -k 2560 --a_type f32_r --compute_type f32_r\n";
  for (auto length = call.find("-m 1"); length < call.find("compute_type"); ++length) {
    CHECK(imported(call + call.substr(0, length)) == imported(call));
  }
  CHECK(imported(call + call.substr(0, call.size() - 1)) == imported(call + call));
}

TEST_CASE("Kernel Tuner caches with NaN, cut at any byte, or with another objective") {
  std::string const start = R"({"kernel_name": "k NaN", "tune_params_keys": ["a"], "objective": "score", "cache": {)";
  std::string const whole = start + R"("1": {"a": 1, "time": 2, "score": NaN, "power": -Infinity})";
  std::string const next = R"(, "2": {"a": 2, "times": [3, 5], "note": "}")";
  CHECK_THAT(imported(whole + next + "}}}"),
             test::contains("k NaN,unknown,,a=1,,,ok,2000,") && test::contains("a=2,,,ok,4000,"));
  for (std::size_t length = 0; length <= next.size(); ++length)
    CHECK(imported(whole + next.substr(0, length)) == imported(whole + "}}"));
  CHECK_THAT(imported(R"({"tune_params_keys": ["a"], "objective": ["time"], "cache": {"x": {"a": NaN, "time": 2}}})"),
             test::contains("a=NaN,,,ok,2000,"));
  refused(start + R"("1": {"a": 1, "time": "2"}}})", "its time is a number in quotes");
  refused(start + R"("1": {"a": 1, "score": 2}}})", "it has no time, and the objective 'score' is not one");
}

TEST_CASE("a T4 result's time measurement outranks its runtimes") {
  for (std::string const runtimes : {"[0.03]", "[]"}) {
    CHECK_THAT(
        imported(
            R"({"metadata": {"timeunit": "miliseconds"}, "results": [{"configuration": {"b": 8}, "invalidity": "correct",
      "measurements": [{"name": "time", "value": 4, "unit": ""}], "times": {"runtimes": )" +
            runtimes + "}}]}"),
        test::contains("b=8,,,ok,4000,"));
  }
}

TEST_CASE("a mark that may separate thousands is refused, wherever its row stands") {
  refused("m;candidate;time_us\n64;a;1.200\n64;b;950,5\n", "in.txt:2: '1.200' is ambiguous");
  refused("m;candidate;time_us\n1.000;a;7\n", "in.txt:2: '1.000' is ambiguous");
  refused("m;candidate;time_us\n1\u00a0000;a;7\n", "is ambiguous");
  refused("m;candidate;time_us\n1.000.000;a;7\n", "is ambiguous");
  CHECK(imported("m;candidate;time_us\n64;a;1.200\n64;b;950.5\n") ==
        imported("m,candidate,time_us\n64,a,1.2\n64,b,950.5\n"));
  refused("m,candidate,time_us\n1," + std::string(1 << 20, 'a') + ",1\n",
          "in.txt:2: the line is longer than the limit");
}

TEST_CASE("an imported name matches in any letter case, and one that was never seen is reported") {
  test::TemporaryFolder const folder;
  auto const table = folder.write("t.csv", imported("layout,candidate,time_us\nrow,a,1\nrow,b,2\ncol,a,9\ncol,b,1\n"));
  auto const ranked = test::command({"rank", table, folder.write("w.csv", "layout\nROW\ndiagonal\n")});
  CHECK(ranked.out == "a,b\n\n");
  CHECK_THAT(ranked.err, test::contains("w.csv:3: the table has never seen layout=diagonal") && !test::contains("ROW"));
}

TEST_CASE("the order of a CSV's columns changes no id, and an older table's spelling is kept") {
  std::vector<std::string> const options{"--workload-columns", "n"};
  CHECK(imported("n,b,a,time_us\n1,2,3,4\n", options) == imported("a,time_us,b,n\n3,4,2,1\n", options));
  test::TemporaryFolder const folder;
  auto const table = folder.write("t.csv", imported("n,candidate,time_us\n1,b=2;a=3,9\n"));
  CHECK_THAT(
      succeed({"import", folder.write("in.txt", "n,b,a,time_us\n1,2,3,4\n"), "--workload-columns", "n", "-o", table})
          .err,
      test::contains("1 older results are replaced"));
  CHECK(folder.read("t.csv") == imported("n,candidate,time_us\n1,b=2;a=3,4\n"));
}

TEST_CASE("a column that tells rows of one shape apart must be named") {
  test::TemporaryFolder const folder;
  auto const csv = folder.write("in.csv", "gfx,M,id,us,tflops\ngfx942,1,6,30,1.5\ngfx950,1,6,8,5.5\n");
  std::vector<std::string> command{
      "import", csv,  "--time-column",     "us", "--workload-columns", "M", "--candidate-columns",
      "id",     "-o", folder.path("t.csv")};
  test::fail(1, "in.csv:3: rows of one shape differ in gfx;", command);
  command.insert(command.end(), {"--device-columns", "gfx"});
  CHECK_THAT(succeed(command).err, test::contains("left out: tflops"));
  CHECK_THAT(folder.read("t.csv"),
             test::contains("gfx942,m=1,id=6,,,ok,30,") && test::contains("gfx950,m=1,id=6,,,ok,8,"));
}

TEST_CASE("a further result becomes neither a field nor a parameter") {
  test::TemporaryFolder const folder;
  auto const output = folder.path("t.csv");
  auto const csv = folder.write("in.csv", "m,candidate,time_us,TFLOPS\n1,a,30,1.5\n1,b,8,5.5\n");
  auto const space = folder.write("space.csv", "block,time_us,deviation_us,status\n64,30,2,ok\n");
  test::fail(1, "'TFLOPS' looks like a further result", {"import", csv, "-o", output});
  test::fail(1, "'deviation_us' looks like a further result", {"import", space, "-o", output});
  succeed({"import", csv, "--ignore", "tflops", "-o", output});
  CHECK_THAT(folder.read("t.csv"), test::contains(",m=1,b,"));
}

TEST_CASE("a page or a header replaces an earlier one, and no file of another kind") {
  test::TemporaryFolder const folder;
  auto const table = folder.path("t.csv");
  std::string const times = "m,candidate,time_us\n1,a,30\n1,b,8\n2,a,3\n2,b,8\n";
  succeed({"import", folder.write("in.csv", times), "-o", table});
  auto const page = folder.write("index.html", "<!DOCTYPE html>\n<html lang=\"en\"><title>Home</title></html>\n");
  auto const header = folder.write("other.h", "// Generated by the protocol buffer compiler.\n");
  for (std::string const command : {"report", "embed"}) {
    for (auto const& other : {folder.path("in.csv"), page, header})
      test::fail(1, "would replace this file with a file of another kind", {command, table, "-o", other});
    for (int run = 0; run < 2; ++run) succeed({command, table, "-o", folder.path(command)});
  }
  CHECK(folder.read("in.csv") == times);
  test::fail(2, "has no candidate 'c'", {"rank", table, folder.write("w.csv", "m\n1\n"), "--candidate", "c"});
}

TEST_CASE("every option is obeyed or refused") {
  std::string const times = "n,candidate,time_us\n1,a,2\n";
  std::string const log = "hipblaslt-bench -m 1 -n 2 -k 3\n";
  CHECK_THAT(imported(times, {"--workload", "layout=row;n=1"}), test::contains(",n=1;layout=row,"));
  CHECK_THAT(imported(log, {"--workload", "split=2"}), test::contains("trans_b=false;split=2,"));
  CHECK_THAT(imported("n,time_us\n1,2\n", {"--format", "shapes-csv"}), test::contains("n=1;time_us=2,1,"));
  test::TemporaryFolder const folder;
  auto const fails = [&](int status, std::string const& message, std::string const& text, char const* flag,
                         char const* value) {
    test::fail(status, message, {"import", folder.write("in.txt", text), flag, value, "-o", folder.path("out.csv")});
  };
  fails(2, "--workload contradicts", times, "--workload", "n=2");
  fails(1, "no column 'm'", times, "--ignore", "m");
  fails(2, "--device means nothing for the format bench-log", log, "--device", "a100");
  fails(2, "there is no format 'xml'", log, "--format", "xml");
  fails(1, "it has no timings and no shapes", log, "--format", "tunableop");
}

TEST_CASE("a log gives the same calls amid any other output, and its lines are counted") {
  std::string const command = "./rocblas-bench -f gemm -r f32_r -m 320 -n 48 -k 96";
  std::string const entry = "- { rocblas_function: \"rocblas_sgemm\", transA: 'N', transB: 'N', M: 320, N: 48, K: 96 }";
  auto const clean = imported(command + "\n");
  for (auto const& call : {command, entry}) {
    for (std::string const noise :
         {"{'loss': 1.25}\n", "{\"results\": [], \"1\": {}}\n", "Settings:\n  - activation_function: gelu\n",
          "[rank0]: ", "0: ", " 10%|#  | 1/10\r### 20% ", "\x1b[32mstep 10/10\x1b[0m", "rocblas-bench --help\n",
          "- { rocblas_function: \"rocblas_dgemmt\", N: 96, K: 48 }\n"}) {
      CAPTURE(noise, call);
      CHECK(imported(noise + call + "\x1b[0m\n# " + call + "\n") == clean);
    }
  }
  test::TemporaryFolder const folder;
  auto const log = folder.write("app.log", "start\n\n" + command + "\nrocblas-bench -f axpy -n 9\n");
  CHECK_THAT(succeed({"import", log, "-o", folder.path("p.csv")}).err,
             test::contains("bench-log: used 1 lines, and skipped 2"));
}

TEST_CASE("calls are added to a profile, also from a CSV without a column of calls") {
  test::TemporaryFolder const folder;
  auto const profile = folder.write("p.csv", imported("n,calls\n100,5\n", {"--op", "reduce"}));
  succeed({"import", folder.write("conv.csv", "Shapes\nh,w\n3,4\n3,4\n"), "-o", profile});
  CHECK_THAT(folder.read("p.csv"), test::contains("reduce,n=100,5,") && test::contains("conv,h=3;w=4,2,"));
  refused("M,N,kernelId,us\n1,2,3,4.5\n", "or else --time-column");
}

TEST_CASE("real files of other tools", "[data]") {
  auto const source = test::data_path("interchange");
  if (source.empty()) return;
  using Sample = std::pair<std::string, int>;
  for (auto const& [name, rows] :
       {Sample{"kernel_tuner_cache_vector_add.json", 15}, Sample{"kernel_tuner_cache_two_params.json", 15},
        Sample{"t4_results_ktt.json", 4}, Sample{"kernel_launcher_microhh.wisdom", 24},
        Sample{"kernel_launcher_fixture.wisdom", 12}}) {
    test::TemporaryFolder const folder;
    succeed({"import", source + "/" + name, "-o", folder.path("t.csv")});
    CHECK(succeed({"table", "check", folder.path("t.csv"), "--json"}).json()["rows"] == rows);
  }
  for (auto const& [name, shapes] :
       {Sample{"hipblaslt_bench_qwen3.log", 13}, Sample{"hipblaslt_tuning.txt", 1}, Sample{"tunableop_vllm.csv", 21}}) {
    test::TemporaryFolder const folder;
    succeed({"import", source + "/" + name, "-o", folder.path("p.csv")});
    CHECK(succeed({"profile", "show", folder.path("p.csv"), "--json"}).json()["shapes"] == shapes);
  }
}

}  // namespace import_test
