#pragma once

#include <unistd.h>

#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include <jarnevon/core/detail/numbers.hpp>

namespace jarnevon::detail {

/// Nothing in a set-user-ID or other secure process, whose environment comes from a less trusted caller.
JARNEVON_COLD inline std::optional<std::string> variable(char const* name) {
  char const* const value = secure_getenv(name);
  return value != nullptr ? std::optional<std::string>{value} : std::nullopt;
}

/// The JARNEVON_ variables.
struct Variables {
  std::optional<std::string> table = {};
  std::string pin = {};
  std::string ban = {};
  std::string log = {};
  std::string record = {};
  std::string sample = {};
  std::string borrow = {};

  JARNEVON_COLD static Variables of_process() {
    auto const text = [](char const* name) { return variable(name).value_or(""); };
    return {variable("JARNEVON_TABLE"), text("JARNEVON_PIN"),    text("JARNEVON_BAN"),   text("JARNEVON_LOG"),
            text("JARNEVON_RECORD"),    text("JARNEVON_SAMPLE"), text("JARNEVON_BORROW")};
  }
};

/// A process's place among those that a launcher started together.
struct ProcessPlace {
  int index = 0;
  int count = 1;
  std::optional<int> on_node = {};  ///< Its index among the processes of its machine.
};

JARNEVON_COLD inline std::optional<int> number_in(char const* name) {
  return parse_number<int>(variable(name).value_or(""));
}

/// Launchers set each other's rank variables, so the local rank is read on its own, from whichever has one. Slurm's
/// comes last, because the processes that mpirun starts under Slurm all inherit one value of it.
inline std::optional<int> rank_on_node() {
  for (char const* const name :
       {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "PALS_LOCAL_RANKID",
        "PMI_LOCAL_RANK", "JSM_NAMESPACE_LOCAL_RANK", "FLUX_TASK_LOCAL_ID", "LOCAL_RANK", "SLURM_LOCALID"}) {
    if (auto const rank = number_in(name); rank >= 0) return rank;
  }
  return std::nullopt;
}

/// From the variables of an MPI launcher, Flux, torchrun, or Slurm's job steps and job arrays.
JARNEVON_COLD inline std::optional<ProcessPlace> process_place() {
  auto const from = [&](char const* index, char const* count) -> std::optional<ProcessPlace> {
    if (!number_in(index) || !number_in(count)) return std::nullopt;
    return ProcessPlace{*number_in(index), *number_in(count), rank_on_node()};
  };
  auto place = from("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE");
  if (!place) place = from("MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE");
  if (!place) place = from("PMI_RANK", "PMI_SIZE");
  if (!place) place = from("JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE");
  if (!place) place = from("FLUX_TASK_RANK", "FLUX_JOB_SIZE");
  if (!place && number_in("LOCAL_RANK")) place = from("RANK", "WORLD_SIZE");
  if (!place) place = from("SLURM_PROCID", "SLURM_STEP_NUM_TASKS");
  auto const task = from("SLURM_ARRAY_TASK_ID", "SLURM_ARRAY_TASK_COUNT");
  if (!task) return place;
  // An array may start anywhere and have a step, and each of its jobs may start several ranks.
  int const step = number_in("SLURM_ARRAY_TASK_STEP").value_or(1);
  int const job = (task->index - number_in("SLURM_ARRAY_TASK_MIN").value_or(0)) / (step > 0 ? step : 1);
  auto const inner = place.value_or(ProcessPlace{.on_node = 0});
  return ProcessPlace{job * inner.count + inner.index, task->count * inner.count, inner.on_node};
}

/// Replaces `%p` by the process id, `%r` by the rank (0 without a launcher), and `%%` by `%`.
JARNEVON_COLD inline std::string expand_path(std::string_view pattern,
                                             int rank = process_place().value_or(ProcessPlace{}).index) {
  std::string path;
  while (!pattern.empty()) {
    auto const code = pattern.substr(0, 2);
    bool const known = code == "%p" || code == "%r" || code == "%%";
    path += code == "%p"   ? std::to_string(getpid())
            : code == "%r" ? std::to_string(rank)
                           : std::string(1, pattern.front());
    pattern.remove_prefix(known ? 2 : 1);
  }
  return path;
}

}  // namespace jarnevon::detail
