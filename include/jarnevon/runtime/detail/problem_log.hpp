#pragma once

#include <string>
#include <string_view>

#include <jarnevon/core/detail/trace_text.hpp>
#include <jarnevon/runtime/log.hpp>

// What JARNEVON_LOG says about each distinct problem.
namespace jarnevon::detail {

struct LogLevels {
  bool info = false;
  bool trace = false;
  bool bench = false;

  bool any() const { return info || bench; }
};

JARNEVON_LOCAL JARNEVON_COLD inline LogLevels parse_log_levels(std::string_view text) {
  LogLevels levels;
  while (!text.empty()) {
    auto const level = trim(take_until(text, ','));
    if (equal_ignoring_case(level, "info")) {
      levels.info = true;
    } else if (equal_ignoring_case(level, "trace")) {
      levels.info = levels.trace = true;
    } else if (equal_ignoring_case(level, "bench")) {
      levels.bench = true;
    } else if (!level.empty()) {
      log(concat("jarnevon: JARNEVON_LOG takes info, trace or bench, not ", in_quotes(level)));
    }
  }
  return levels;
}

/// `word` as a POSIX shell reads it back.
JARNEVON_COLD inline std::string shell_word(std::string_view word) {
  constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=.,:/@%";
  if (!word.empty() && word.find_first_not_of(plain) == std::string_view::npos) return std::string{word};
  std::string quoted = "'";
  for (char const character : word) quoted += character == '\'' ? "'\\''" : std::string(1, character);
  return quoted + "'";
}

JARNEVON_COLD inline std::string tune_command(OperationInfo const& operation, Query const& query) {
  auto command = "jarnevon tune " + shell_word(operation.name);
  auto const workload = format_workload(operation.fields, query.words, Spelling::call);
  for (std::string_view rest = workload; !rest.empty();) command += " " + shell_word(take_until(rest, ';'));
  if (query.device.vendor == Vendor::host) command += " --device host" + std::to_string(query.device.subgroup_size);
  return command + " -o table.csv";
}

JARNEVON_LOCAL JARNEVON_COLD inline void log_problem(LogLevels levels, OperationInfo const& operation,
                                                     std::string_view device, Query const& query,
                                                     Choice const& choice) {
  if (levels.info) {
    auto line = concat("jarnevon: ",
                       choice.invalidated                  ? "invalidated"
                       : choice.source == Source::measured ? "hit"
                                                           : "miss",
                       " op=", operation.name, " device=", device,
                       " workload=", format_workload(operation.fields, query.words), " source=", name_of(choice.source),
                       " id=", choice.index == no_candidate ? "none" : operation[choice.index].id);
    if (levels.trace) line += concat("\n", trim(trace(operation, query, choice)));
    log(line);
  }
  if (levels.bench) log(tune_command(operation, query));
}

}  // namespace jarnevon::detail
