#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include <jarnevon/tune/detail/trial.hpp>

/// The commands. They are compiled once, as the CMake component `cli`, by a plain C++ compiler: a tuner's own source
/// then needs neither CLI11 nor a JSON library, and a GPU compiler never sees them.
namespace jarnevon::cli {

/// Runs a command line, without the program's name, over `operations`. Returns the exit status: 0 for success, 1 for a
/// failed check or a bad file, 2 for bad usage.
int run(std::vector<std::string> arguments, std::vector<Tunable> const& operations, std::ostream& out,
        std::ostream& err);

/// The whole of a tuner's `main`.
int main(int argc, char const* const* argv, std::vector<Tunable> const& operations);

}  // namespace jarnevon::cli
