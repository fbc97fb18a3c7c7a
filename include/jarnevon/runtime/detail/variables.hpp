#pragma once

#include <unistd.h>

#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>

#include <jarnevon/core/detail/numbers.hpp>

namespace jarnevon::detail {

/// Nothing in a set-user-ID or other secure process, whose environment comes from a less trusted caller.
inline std::optional<std::string> variable(char const* name) {
  char const* const value = secure_getenv(name);
  return value != nullptr ? std::optional<std::string>{value} : std::nullopt;
}

/// The JARNEVON_ variables.
struct Variables {
  std::optional<std::string> table = {};
  std::string siblings = {};
  std::string pin = {};
  std::string ban = {};
  std::string log = {};
  std::string record = {};
  std::string sample = {};

  static Variables of_process() {
    auto const text = [](char const* name) { return variable(name).value_or(""); };
    return {variable("JARNEVON_TABLE"), text("JARNEVON_SIBLINGS"), text("JARNEVON_PIN"),   text("JARNEVON_BAN"),
            text("JARNEVON_LOG"),       text("JARNEVON_RECORD"),   text("JARNEVON_SAMPLE")};
  }
};

/// A process's place among those that a launcher started together.
struct Rank {
  int index = 0;
  int count = 1;
  int on_node = 0;
};

/// From the variables of Open MPI, of MPICH, or of Slurm's job steps and job arrays.
inline std::optional<Rank> launcher_rank() {
  auto const number = [](char const* name) { return parse_number<int>(variable(name).value_or("")); };
  auto const from = [&](char const* index, char const* count, char const* on_node) -> std::optional<Rank> {
    if (!number(index) || !number(count)) return std::nullopt;
    return Rank{*number(index), *number(count), number(on_node).value_or(0)};
  };
  auto rank = from("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_LOCAL_RANK");
  if (!rank) rank = from("PMI_RANK", "PMI_SIZE", "MPI_LOCALRANKID");
  if (!rank) rank = from("SLURM_PROCID", "SLURM_STEP_NUM_TASKS", "SLURM_LOCALID");
  auto const task = from("SLURM_ARRAY_TASK_ID", "SLURM_ARRAY_TASK_COUNT", "SLURM_LOCALID");
  if (!task) return rank;
  // An array may start anywhere and have a step, and each of its jobs may start several ranks.
  int const step = number("SLURM_ARRAY_TASK_STEP").value_or(1);
  int const job = (task->index - number("SLURM_ARRAY_TASK_MIN").value_or(0)) / (step > 0 ? step : 1);
  auto const inner = rank.value_or(Rank{});
  return Rank{job * inner.count + inner.index, task->count * inner.count, inner.on_node};
}

/// Replaces `%p` by the process id, `%r` by the rank (0 without a launcher), and `%%` by `%`.
inline std::string expand_path(std::string_view pattern, int rank = launcher_rank().value_or(Rank{}).index) {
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
