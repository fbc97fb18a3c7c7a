// Laws 4 and 5: a loaded table, an embedded one, `rank`, C and the planner agree, on random workloads and devices.
#include <jarnevon/jarnevon.h>

#include <functional>

#include <jarnevon/graph/costs.hpp>
#include <jarnevon/io/detail/csv.hpp>
#include <jarnevon/jarnevon.hpp>
#include <jarnevon/ops/reduce/reduce.hpp>
#include <jarnevon/table/select.hpp>

#include "laws/program.hpp"
#include "laws/random_tables.hpp"
#include "version_3.hpp"

namespace laws {

struct Call {
  std::int64_t n;
  std::string type;

  jv::ReduceShape shape() const { return {.n = n, .type = type == "f32" ? jv::Scalar::f32 : jv::Scalar::f64}; }
};

std::vector<Call> random_calls(Dice& dice) {
  std::vector<Call> calls;
  while (calls.size() < 12)
    calls.push_back({dice.one_in(2) ? dice.usual_size() : dice.between(1, 99'999), dice.pick(types)});
  return calls;
}

/// For each call, what `jarnevon rank` prints. Nothing if it refuses the device.
std::vector<Texts> ranked_by_command(test::TemporaryFolder const& folder, std::vector<Call> const& calls,
                                     Gpu const& gpu) {
  std::string text = "n,type\n";
  for (auto const& call : calls) text += std::to_string(call.n) + "," + call.type + "\n";
  auto const out = run(folder, "rank t.csv " + folder.write("calls.csv", text) + " --device " + gpu.preset).out;
  std::vector<Texts> rankings;
  for (std::string_view lines = out; !lines.empty();) {
    auto& ids = rankings.emplace_back();
    for (auto line = jv::detail::take_until(lines, '\n'); !line.empty();)
      ids.emplace_back(jv::detail::take_until(line, ','));
  }
  return rankings;
}

class TableInC {
 public:
  TableInC(std::string const& path, Gpu const& gpu) {
    jarnevon_open(path.c_str(), nullptr, gpu.preset.c_str(), &table_);
  }
  TableInC(TableInC const&) = delete;
  TableInC& operator=(TableInC const&) = delete;
  ~TableInC() { jarnevon_close(table_); }

  bool is_open() const { return table_ != nullptr; }

  /// Empty if there is no candidate.
  std::string select(Call const& call, std::function<bool(std::string const&)> const& supports) const {
    std::function<bool(int)> accepts = [&](int index) { return supports(jarnevon_candidate_id(table_, index)); };
    auto const callback = [](int index, void* user) { return (*static_cast<decltype(accepts)*>(user))(index) ? 1 : 0; };
    std::int64_t const words[] = {call.n, jarnevon_name_value(call.type.c_str()), jarnevon_name_value("sum")};
    jarnevon_choice choice{};
    auto const status = jarnevon_select(table_, words, jarnevon_field_count(table_), callback, &accepts, &choice);
    return status == JARNEVON_OK ? jarnevon_candidate_id(table_, choice.candidate) : "";
  }

 private:
  jarnevon_table* table_ = nullptr;
};

/// Some tables get classes, and some of those also for a device without rows.
void write_table(test::TemporaryFolder const& folder, Dice& dice, Operation const& operation) {
  folder.write("t.csv", dice.table(operation));
  if (!dice.one_in(3))
    run(folder, dice.one_in(2) ? "fit t.csv" : "fit t.csv --from t.csv --device " + gpus.back().preset);
}

/// Returns how many calls the table answered.
int check_compiled_operation(test::TemporaryFolder const& folder, Dice& dice, Gpu const& gpu,
                             jv::LoadedTable const& table) {
  auto const device = *jv::find_device(gpu.preset);
  jv::Selector<jv::Reduce> const selector{device, {.tables = {table}}};
  TableInC const in_c{folder.path("t.csv"), gpu};
  auto const calls = random_calls(dice);
  auto const printed = ranked_by_command(folder, calls, gpu);
  REQUIRE(printed.size() == calls.size());
  int answered = 0;
  for (std::size_t i = 0; i < calls.size(); ++i) {
    CAPTURE(gpu.preset, calls[i].n, calls[i].type);
    auto const shape = calls[i].shape();
    auto const decision = selector.select(shape);
    Texts ranked;
    for (auto const& entry : selector.rank(shape)) ranked.emplace_back(entry.id);
    CHECK(ranked.at(0) == decision.id());
    CHECK(printed[i] == ranked);
    CHECK(jv::GraphCosts{device, {table}}.of<jv::Reduce>(shape, {"sum"}).candidates.at(0).id == decision.id());

    // C has no scorers.
    if (decision.source() == jv::Source::heuristic) continue;
    ++answered;
    auto const supports = [&](std::string const& id) {
      return bool{jv::select<jv::Reduce>(shape, device, {.candidate = id})};
    };
    CHECK(in_c.is_open());
    if (in_c.is_open()) CHECK(in_c.select(calls[i], supports) == decision.id());
  }
  return answered;
}

TEST_CASE("a loaded table, rank, the planner and C agree on a compiled operation") {
  int answered = 0;
  for (std::uint64_t seed = 1; seed <= 12; ++seed) {
    CAPTURE(seed);
    Dice dice{seed};
    test::TemporaryFolder const folder;
    write_table(folder, dice, built_in);
    for (auto const& gpu : gpus)
      answered += check_compiled_operation(folder, dice, gpu, jv::load_table(folder.path("t.csv")));
  }
  CHECK(answered > 50);
}

TEST_CASE("an embedded table answers as all those do with its file") {
  auto const text = jv::detail::read_file(JARNEVON_TESTS_DIR "/table/version_3.csv").text;
  test::TemporaryFolder const folder;
  auto const loaded = jv::load_table(folder.write("t.csv", text));
  Dice dice{1};
  for (auto const& gpu : gpus) {
    CHECK(check_compiled_operation(folder, dice, gpu, version_3) > 0);
    auto const device = *jv::find_device(gpu.preset);
    jv::Selector<jv::Reduce> const from_file{device, {.tables = {loaded}}};
    for (auto const& call : random_calls(dice)) {
      CHECK(to_string(jv::select_from<jv::Reduce>(version_3, call.shape(), device)) ==
            to_string(from_file.select(call.shape())));
    }
  }
}

bool has_run(std::string const& table, std::string const& id, std::string const& type) {
  for (jv::detail::CsvReader csv{table, {"schema_version"}}; csv.next();) {
    bool const has_served = !csv["time_us"].empty() || csv["status"] == "won";
    if (has_served && csv["candidate"] == id && csv["workload"].ends_with(type)) return true;
  }
  return false;
}

TEST_CASE("rank and C agree on an imported operation, and offer a candidate only for a type with which it has run") {
  std::size_t offered = 0;
  for (std::uint64_t seed = 1; seed <= 20; ++seed) {
    Dice dice{seed};
    test::TemporaryFolder const folder;
    write_table(folder, dice, imported);
    for (auto const& gpu : gpus) {
      CAPTURE(seed, gpu.preset);
      auto const calls = random_calls(dice);
      auto const printed = ranked_by_command(folder, calls, gpu);
      TableInC const in_c{folder.path("t.csv"), gpu};
      CHECK(in_c.is_open() == !printed.empty());
      for (std::size_t i = 0; in_c.is_open() && i < printed.size(); ++i) {
        CAPTURE(calls[i].n, calls[i].type);
        CHECK(in_c.select(calls[i], [](std::string const&) { return true; }) ==
              (printed[i].empty() ? "" : printed[i][0]));
        for (auto const& id : printed[i]) CHECK(has_run(folder.read("t.csv"), id, calls[i].type));
        offered += printed[i].size();
      }
    }
  }
  CHECK(offered > 500);
}

}  // namespace laws
