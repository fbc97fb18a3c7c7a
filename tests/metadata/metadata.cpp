#include <cxxabi.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <memory>
#include <set>
#include <sstream>

#include <jarnevon/core/detail/workload_text.hpp>
#include <jarnevon/core/presets.hpp>
#include <jarnevon/io/error.hpp>

#include "metadata/code_objects.hpp"
#include "metadata/dry_run.hpp"
#include "program/operations.hpp"
#include "support/catch.hpp"

namespace metadata_test {

/// For each operation, each type that it is compiled for, at sizes that reach every candidate.
std::vector<std::string> workloads_of(std::string_view operation) {
  using List = std::vector<std::string>;
  struct Axes {
    List types;
    List sizes;
  };
  std::map<std::string_view, Axes> const axes{
      {"reduce", {{"type=f32", "type=f64", "type=i32", "op=max"}, {"n=100", "n=100000"}}},
      {"spmv",
       {{"type=f32", "type=f64", "type=f32;index=i64", "type=f64;index=i64"},
        {"rows=2;nnz=40000", "rows=3000;nnz=60000;max_row=20000;short_rows=50"}}},
      {"fft", {{"type=f32", "type=f64"}, {"n=64", "n=1024;batch=3", "n=8192"}}},
      {"sort", {{"type=u32", "type=f64;value_bytes=4"}, {"n=100", "n=20000"}}},
      {"gemm",
       {{"type=f16", "type=bf16", "type=f32", "type=f64"},
        {"m=64;n=64;k=16", "m=32;n=32;k=2048", "m=1;n=64;k=1024", "m=64;n=4;k=1024", "m=64;n=1;k=64;trans_a=true"}}}};
  List workloads;
  for (auto const& type : axes.at(operation).types) {
    for (auto const& size : axes.at(operation).sizes) workloads.push_back(type + ";" + size);
  }
  return workloads;
}

/// This program links the same objects as `jarnevon`, so it reads itself.
std::map<std::string, test::Kernels> const& targets() {
  static auto const found = [] {
    std::ostringstream program;
    program << std::ifstream{"/proc/self/exe", std::ios::binary}.rdbuf();
    return test::read_code_objects(program.str());
  }();
  return found;
}

std::string demangled(std::string const& name) {
  std::unique_ptr<char, void (*)(void*)> const text{abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr),
                                                    std::free};
  return text ? text.get() : name;
}

/// Vendors' kernels are theirs to tune.
bool is_ours(std::string const& name) { return name.starts_with("_ZN8jarnevon"); }

std::set<std::string> kernels_with_scratch(test::Kernels const& kernels) {
  std::set<std::string> names;
  for (auto const& [name, use] : kernels) {
    if (is_ours(name) && use.scratch_bytes != 0) names.insert(demangled(name));
  }
  return names;
}

int largest_lds(test::Kernels const& kernels, std::vector<std::string> const& launched) {
  REQUIRE_FALSE(launched.empty());
  int largest = 0;
  for (auto const& name : launched) largest = std::max(largest, kernels.at(name).lds_bytes);
  return largest;
}

jv::Device device_for(std::string const& target) {
  for (auto const& preset : jv::detail::presets) {
    if (preset.device.architecture.name() == target) return preset.device;
  }
  return jv::detail::device_like(target.c_str(), 100, target.starts_with("gfx9") ? 64 : 32);
}

TEST_CASE("no kernel uses scratch memory, but the one that is written to") {
  REQUIRE(std::ssize(targets()) == JARNEVON_GPU_TARGETS);
  test::launch_faulty_kernel();
  auto const faulty = test::take_launches().back();
  for (auto const& [target, kernels] : targets()) {
    INFO(target);
    CHECK(kernels_with_scratch(kernels) == std::set{demangled(faulty)});
    CHECK(largest_lds(kernels, {faulty}) == test::faulty_lds_bytes);
  }
}

/// Returns the ids of the candidates that the workload reaches: here, or at a subgroup size that this target lacks.
std::set<std::string_view> check_lds(jv::Tunable const& tunable, std::string const& workload,
                                     std::string const& target) {
  auto const& operation = *tunable.operation;
  auto const device = device_for(target);
  jv::detail::Problem const problem{jv::detail::or_throw(parse_workload(operation.fields, workload))};
  jv::detail::Query const query{problem.words, device};
  auto const trial = tunable.prepare(problem, device, {});
  std::set<std::string_view> reached;
  for (int candidate = 0; candidate < operation.size(); ++candidate) {
    auto const id = operation[candidate].id;
    if (operation.check(candidate, {problem.words, jv::devices::host64}).support) reached.insert(id);
    if (jv::builtin::is_vendor_library(id) || !operation.check(candidate, query).support) continue;
    INFO(target << " " << operation.name << " " << workload << " " << id);
    test::take_launches();
    trial->verify(candidate);
    auto const assumed = operation.scorer.details(candidate, query)["lds_bytes"].value_or(0);
    CHECK(assumed == largest_lds(targets().at(target), test::take_launches()));
    reached.insert(id);
  }
  return reached;
}

TEST_CASE("each candidate's lds_bytes is the most that a kernel it launches has") {
  for (auto const& tunable : jv::builtin::operations()) {
    std::set<std::string_view> reached;
    for (auto const& workload : workloads_of(tunable.operation->name)) {
      for (auto const& target : targets()) reached.merge(check_lds(tunable, workload, target.first));
    }
    for (auto const& candidate : tunable.operation->candidates()) {
      INFO("no workload reaches " << candidate.id);
      CHECK((reached.contains(candidate.id) || jv::builtin::is_vendor_library(candidate.id)));
    }
  }
}

TEST_CASE("list", "[.]") {
  std::cout << "target\tregisters\tlds_bytes\tscratch_bytes\tkernel\n";
  for (auto const& [target, kernels] : targets()) {
    for (auto const& [name, use] : kernels) {
      if (!is_ours(name)) continue;
      CHECK(use.registers > 0);
      std::cout << target << '\t' << use.registers << '\t' << use.lds_bytes << '\t' << use.scratch_bytes << '\t'
                << demangled(name) << '\n';
    }
  }
}

}  // namespace metadata_test
