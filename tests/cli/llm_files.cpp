#include <filesystem>
#include <fstream>
#include <map>

#include <jarnevon/tune/random.hpp>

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

using Json = nlohmann::json;
using Files = std::map<std::string, Json>;

/// Files of several shapes, types and devices, each with tiles of its own. A `_down` file agrees with its partner.
Files random_moe_files(jv::Random& random) {
  Files files;
  for (int count = 0; count < 5; ++count) {
    auto const pick = [&](std::vector<std::string> const& parts) { return parts[random.bits() % parts.size()]; };
    auto stem = "E=8,N=" + std::to_string(128 * (count + 1)) + pick({",device_name=A", ",device_name=B"});
    stem += pick({"", ",dtype=fp8_w8a8", ",dtype=fp8_w8a8,block_shape=[128,128]", ",dtype=int8,block_shape=[64, 128]"});
    bool const has_down = random.bits() % 2 == 0;
    for (int const tokens : {1, 4, 16, 64, 256, 1024}) {
      if (tokens > 1 && random.bits() % 3 == 0) continue;
      auto const block = 16 << random.bits() % 3;
      auto const config = [&] { return Json{{"BLOCK_SIZE_M", block}, {"BLOCK_SIZE_K", 32 << random.bits() % 4}}; };
      files[stem + ".json"][std::to_string(tokens)] = config();
      if (has_down) files[stem + "_down.json"][std::to_string(tokens)] = config();
    }
  }
  return files;
}

Files files_in(std::string const& folder) {
  Files files;
  for (auto const& entry : std::filesystem::directory_iterator{folder})
    files[entry.path().filename()] = Json::parse(std::ifstream{entry.path()});
  return files;
}

/// As vLLM and SGLang read a file.
Json served_by(Json const& file, int tokens) {
  std::map<std::pair<int, int>, Json> by_distance;
  for (auto const& entry : file.items())
    by_distance[{std::abs(std::stoi(entry.key()) - tokens), std::stoi(entry.key())}] = entry.value();
  return by_distance.begin()->second;
}

void check_safe_to_serve(Files const& given, Files const& exported) {
  REQUIRE(exported.size() == given.size());
  for (auto const& [name, file] : given) {
    CAPTURE(name);
    for (auto const& entry : file.items()) CHECK(exported.at(name).at(entry.key()) == entry.value());
    for (auto const& config : exported.at(name)) CHECK(std::find(file.begin(), file.end(), config) != file.end());
    auto const down = exported.find(name.substr(0, name.rfind('.')) + "_down.json");
    for (int tokens = 1; down != exported.end() && tokens < 2048; tokens += 1 + tokens / 8)
      CHECK(served_by(exported.at(name), tokens)["BLOCK_SIZE_M"] == served_by(down->second, tokens)["BLOCK_SIZE_M"]);
  }
}

TEST_CASE("any folder of winners goes out as it came, and further sizes get only their own file's configurations") {
  auto const seed = GENERATE(1, 2, 3, 4, 5, 6);
  CAPTURE(seed);
  jv::Random random{static_cast<std::uint64_t>(seed)};
  test::TemporaryFolder const folder;
  auto const table = folder.path("t.csv");
  auto const files = random_moe_files(random);
  std::filesystem::create_directory(folder.path("in"));
  folder.write("in/README", "These files are tuned.\n");
  for (auto const& [name, file] : files) folder.write("in/" + name, file.dump());
  CHECK_THAT(succeed({"import", folder.path("in"), "-o", table}).err, test::contains("skipped 1 files"));
  succeed({"export", table, "-o", folder.path("out")});
  CHECK(files_in(folder.path("out")) == files);

  succeed({"export", table, "--tokens", "2,11,100,700,5000", "-o", folder.path("out")});
  auto const before_fit = files_in(folder.path("out"));
  check_safe_to_serve(files, before_fit);
  for (auto const& [name, file] : files) {
    for (int const tokens : {2, 11, 100, 700, 5000})
      CHECK(served_by(before_fit.at(name), tokens) == served_by(file, tokens));
  }
  succeed({"fit", table});
  succeed({"export", table, "--tokens", "2,11,100,700,5000", "-o", folder.path("out")});
  check_safe_to_serve(files, files_in(folder.path("out")));
}

TEST_CASE("a retuned file replaces the old winners, and an export replaces no choice that the table lacks") {
  test::TemporaryFolder const folder;
  std::string const name = "E=8,N=256,device_name=X,block_shape=[128,128].json";
  auto const table = folder.path("t.csv");
  for (std::string const block : {"16", "32"})
    succeed({"import", folder.write(name, R"({"1": {"BLOCK_SIZE_M": )" + block + "}}"), "-o", table});
  succeed({"export", table, "--names", "sglang", "-o", folder.path("out")});
  CHECK_THAT(folder.read("out/E=8,N=256,device_name=X,block_shape=[128, 128].json"), test::contains(": 32"));
  folder.write(name, R"({"1": {"BLOCK_SIZE_M": 64}})");
  test::fail(1, "the table lacks its choice for '1'", {"export", table, "-o", folder.path("")});
  CHECK_THAT(folder.read(name), test::contains("64"));
  folder.write(name, "<html>");
  test::fail(1, "it is of another kind", {"export", table, "-o", folder.path("")});
  folder.write(name, "");
  succeed({"export", table, "-o", folder.path("")});
  folder.write(name, R"({"triton_version": "3.4.0", "1": {"BLOCK_SIZE_M": 32}})");
  succeed({"export", table, "-o", folder.path("")});
  CHECK_THAT(folder.read(name), test::contains(R"("triton_version": "3.4.0")"));
  folder.write(name, R"({"1": {"BLOCK_SIZE_M": 64}})");

  succeed({"import", folder.path(name), "--device", "mi300x", "-o", table});
  test::fail(2, "--device-name", {"export", table, "-o", folder.path("out")});
  test::fail(2, "several GPUs one name", {"export", table, "--device-name", "X", "-o", folder.path("out")});
  CHECK_THAT(
      succeed({"export", table, "--device", "mi300x", "--device-name", "AMD Instinct MI300X", "-o", folder.path("out")})
          .out,
      test::contains("device_name=AMD_Instinct_MI300X,"));
}

TEST_CASE("of equal medians Triton's choice wins, and its key may hold an empty string") {
  test::TemporaryFolder const folder;
  auto const cache =
      folder.write("k.autotune.json", R"({"key": [""], "configs_timings": [[{"kwargs": {"B": 1}}, [2, 2, 2]],
    [{"kwargs": {"B": 3}}, [2, 1, 2]], [{"kwargs": {"B": 2}}, [2, 1, 2]]]})");
  succeed({"import", cache, "--workload", "n=5", "-o", folder.path("t.csv")});
  CHECK(succeed({"explain", "k", "n=5", "--table", folder.path("t.csv"), "--json"}).json()["id"] == "B=3");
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
