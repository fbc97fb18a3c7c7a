#pragma once

#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <vector>

#include <jarnevon/cli/main.hpp>

#include "program/operations.hpp"
#include "support/catch.hpp"

namespace test {

struct Outcome {
  int status = 0;
  std::string out;
  std::string err;

  nlohmann::json json() const { return nlohmann::json::parse(out); }
};

/// Runs a command line in this process.
inline Outcome command(std::vector<std::string> const& arguments,
                       std::vector<jv::Tunable> const& operations = jv::builtin::operations()) {
  std::ostringstream out;
  std::ostringstream err;
  int const status = jv::cli::run(arguments, operations, out, err);
  return {status, out.str(), err.str()};
}

/// The same, for one that must succeed.
inline Outcome succeed(std::vector<std::string> const& arguments,
                       std::vector<jv::Tunable> const& operations = jv::builtin::operations()) {
  auto outcome = command(arguments, operations);
  CAPTURE(arguments, outcome.out, outcome.err);
  REQUIRE(outcome.status == 0);
  return outcome;
}

/// The same, for one that must end with `status`, and say `message`.
inline void fail(int status, std::string const& message, std::vector<std::string> const& arguments) {
  auto const outcome = command(arguments);
  CAPTURE(arguments);
  CHECK(outcome.status == status);
  CHECK_THAT(outcome.err, contains(message));
}

}  // namespace test
