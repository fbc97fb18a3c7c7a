#include "cli/command.hpp"

namespace llm_files_test {

using test::succeed;

TEST_CASE("fused-MoE configurations come in without times, and go out as they came") {
  test::TemporaryFolder const folder;
  std::string const name = "E=8,N=256,device_name=AMD_Instinct_MI300X,dtype=fp8_w8a8,block_shape=[128,128].json";
  std::string const configs = R"({"1": {"BLOCK_SIZE_M": 16, "num_warps": 4}, "8": {"BLOCK_SIZE_M": 16, "num_warps": 4},
                                  "512": {"BLOCK_SIZE_M": 128, "num_warps": 8}, "2048": {"BLOCK_SIZE_M": 128, "num_warps": 8}})";
  auto const table = folder.path("t.csv");
  succeed({"import", folder.write(name, configs), "-o", table});
  CHECK_THAT(folder.read("t.csv"), test::contains("fused_moe,AMD_Instinct_MI300X,m=512;block_shape=128x128;") &&
                                       test::contains("num_warps=8,,,won,,"));
  succeed({"export", table, "-o", folder.path("out")});
  CHECK(nlohmann::json::parse(folder.read("out/" + name)) == nlohmann::json::parse(configs));
  succeed({"fit", table});
  succeed({"export", table, "--tokens", "3,1000", "-o", folder.path("out")});
  auto const fitted = nlohmann::json::parse(folder.read("out/" + name));
  CHECK(fitted["3"]["BLOCK_SIZE_M"] == 16);
  CHECK(fitted["1000"]["BLOCK_SIZE_M"] == 128);
  test::fail(1, "in the file's name", {"import", folder.write("renamed.json", configs), "-o", table});
  test::fail(1, "`jarnevon import`", {"fit", folder.path(name)});
}

TEST_CASE("Triton's cache gives medians in milliseconds, and infinity for a failure") {
  test::TemporaryFolder const folder;
  auto const cache = folder.write("matmul.autotune.json", R"({"key": [64, 32, "torch.float16"], "configs_timings": [
    [{"kwargs": {"BM": 16}, "num_warps": 4, "maxnreg": null}, [0.25, 0.2, 0.3]], [{"kwargs": {"BM": 999}, "num_warps": 4}, [Infinity, Infinity, Infinity]]]})");
  succeed({"import", cache, "--workload-columns", "M,N", "-o", folder.path("t.csv")});
  CHECK_THAT(folder.read("t.csv"),
             test::contains("matmul,unknown,m=64;n=32;key_3=torch.float16,BM=16;num_warps=4,,,ok,250,") &&
                 test::contains("BM=999;num_warps=4,,,crashed"));
}

TEST_CASE("profile YAML gives calls, whatever else the log holds") {
  test::TemporaryFolder const folder;
  auto const log = folder.write("run.log",
                                "step 1: loss 3\r\n- { function: matmul, M: 8, N: 16, K: 32, transA: T, transB: N, "
                                "batch_count: 1, a_type: bf16_r, b_type: bf16_r, call_count: 64 }\r\n"
                                "- { rocblas_function: \"rocblas_sgemm\", transA: 'N', transB: 'N', M: 1, N: 2, K: 3, "
                                "call_count: 5 }\n- { rocblas_function: \"rocblas_sdot\", N: 4 }\n");
  CHECK_THAT(succeed({"import", log, "-o", folder.path("p.csv")}).err,
             test::contains("1 entries are of other functions"));
  CHECK_THAT(folder.read("p.csv"), test::contains("m=8;n=16;k=32;batch=1;type=bf16;trans_a=true;trans_b=false,64") &&
                                       test::contains("type=f32;trans_a=false;trans_b=false,5"));
  test::fail(1, "bad.log:1",
             {"import", folder.write("bad.log", "- { function: matmul, M: [ }\n"), "-o", folder.path("p.csv")});
}

TEST_CASE("options name the columns of any CSV, which may be gzipped") {
  test::TemporaryFolder const folder;
  auto const csv = folder.write("tuned.csv", "cu_num,M,N,K,kernelId,splitK,us,tflops\n304,1,64,32,7,0,4.5,15.2\n");
  REQUIRE(std::system(("gzip '" + csv + "'").c_str()) == 0);  // NOLINT(bugprone-command-processor)
  succeed({"import", csv + ".gz", "--time-column", "us", "--workload-columns", "M,N,K", "--candidate-columns",
           "kernelId,splitK", "-o", folder.path("t.csv")});
  CHECK_THAT(folder.read("t.csv"), test::contains("tuned,unknown,m=1;n=64;k=32,kernelId=7;splitK=0,,,ok,4.5,"));
  test::fail(1, "no column 'Q'",
             {"import", csv + ".gz", "--time-column", "us", "--workload-columns", "Q", "-o", folder.path("t.csv")});
  test::fail(1, "total.csv:3",
             {"import", folder.write("total.csv", "note,M,id,us\n,1,7,4\nTotal,1,7,4\n"), "--time-column", "us",
              "--workload-columns", "M", "--candidate-columns", "id", "-o", folder.path("t.csv")});
  test::fail(1, "jarnevon import", {"fit", csv + ".gz"});
  std::filesystem::resize_file(csv + ".gz", 40);
  test::fail(1, "cut short", {"import", csv + ".gz", "-o", folder.path("t.csv")});
}

}  // namespace llm_files_test
