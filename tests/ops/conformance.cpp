#include "ops/conformance.hpp"

#include <optional>

#include <jarnevon/core/detail/workload_text.hpp>
#include <jarnevon/core/ranking.hpp>
#include <jarnevon/io/error.hpp>
#include <jarnevon/table/detail/lookup/full_ranking.hpp>

#include "program/operations.hpp"
#include "support/devices.hpp"

namespace test {
namespace {

using jv::detail::OperationInfo;
using jv::detail::Problem;
using jv::detail::Query;

Problem parse_problem(jv::Tunable const& tunable, std::string_view text) {
  Problem problem;
  if (text.starts_with('@')) problem.file = jv::detail::take_until(text, ';').substr(1);
  problem.words = jv::detail::or_throw(parse_workload(tunable.operation->fields, text));
  if (!problem.file.empty()) tunable.describe_file(problem);
  return problem;
}

void check_selection(OperationInfo const& operation, Query const& query) {
  auto const ranked = full_ranking(operation, query).ranked;
  auto const choice = operation.scorer.best(query, {});
  REQUIRE(choice.index != jv::detail::no_candidate);
  CHECK(operation[choice.index].id == ranked.front().id);
  CHECK_FALSE(ranked.front().reason.empty());

  // Pruning keeps only the general candidates for certain, so they must cover whatever the full set covers.
  std::vector<std::uint8_t> not_general;
  for (auto const& candidate : operation.candidates()) not_general.push_back(candidate.general ? 0 : 1);
  for (auto const determinism : {jv::Determinism::none, jv::Determinism::run_to_run, jv::Determinism::any_table}) {
    CHECK(operation.scorer.best({query.words, query.device, {.determinism = determinism}}, {}).index !=
          jv::detail::no_candidate);
    for (auto const limit : {std::size_t{0}, jv::Requirements{}.max_workspace_bytes}) {
      Query const strict{query.words, query.device, {limit, determinism}};
      CAPTURE(name_of(determinism), limit);
      CHECK((operation.scorer.best(strict, {}).index == jv::detail::no_candidate) ==
            (operation.scorer.best(strict, not_general).index == jv::detail::no_candidate));
    }
  }
}

void check_kernels(jv::Tunable const& tunable, Problem const& problem, jv::Device const& device, bool reversed,
                   std::set<std::string>& ran) {
#if !JARNEVON_GPU
  std::optional<jv::host::ReversedLanes> order;
  if (reversed) order.emplace();
#endif
  auto const& operation = *tunable.operation;
  auto const trial = tunable.prepare(problem, device, {.captured = !reversed});
  for (int candidate = 0; candidate < operation.size(); ++candidate) {
    if (!operation.check(candidate, {problem.words, device}).support) continue;
    std::string const id{operation[candidate].id};
    CAPTURE(id, reversed);
    auto const fault = trial->verify(candidate);
    CAPTURE(fault);
    CHECK(fault.empty());
    ran.insert(id);
  }
}

}  // namespace

std::set<std::string> check_workloads(jv::Tunable const& tunable, std::vector<std::string> const& workloads) {
  std::set<std::string> ran;
  auto const all_devices = devices();
  // Each workload runs forwards at one subgroup size and reversed at the other, and the next one the other way round.
  std::size_t turn = 0;
  for (auto const& workload : workloads) {
    auto const problem = parse_problem(tunable, workload);
    for (std::size_t i = 0; i < all_devices.size(); ++i) {
      CAPTURE(workload, to_string(all_devices[i]));
      check_selection(*tunable.operation, {problem.words, all_devices[i]});
      check_kernels(tunable, problem, all_devices[i], (turn + i) % 2 == 1, ran);
    }
    for (auto const& preset : {jv::devices::mi300x, jv::devices::rx7900xtx, jv::devices::h100}) {
      CAPTURE(workload, to_string(preset));
      check_selection(*tunable.operation, {problem.words, preset});
    }
    ++turn;
  }
  return ran;
}

void check_conformance(jv::Tunable const& tunable, std::vector<std::string> const& workloads) {
  auto const ran = check_workloads(tunable, workloads);
  if (tunable.platform.is_gpu) return;  // One GPU has one subgroup size and one vendor.
  for (auto const& candidate : tunable.operation->candidates()) {
    CAPTURE(candidate.id);
    CHECK((ran.contains(std::string{candidate.id}) || jv::builtin::is_vendor_library(candidate.id)));
  }
}

}  // namespace test
