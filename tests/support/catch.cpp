#include "support/catch.hpp"

#include <unistd.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <set>
#include <stdexcept>

namespace test {
namespace {

/// Catch2's own `main`, which comes compiled, knows no status for a run that skipped something.
void exit_as_skipped(int status, void* /*argument*/) {
  constexpr int skipped = 77;
  if (status == EXIT_SUCCESS && std::cout.flush()) _exit(skipped);
}

}  // namespace

void skip(std::string const& reason) {
  static std::set<std::string> reasons;
  if (reasons.empty()) on_exit(exit_as_skipped, nullptr);
  if (reasons.insert(reason).second) std::cout << "SKIPPED: " << reason << '\n';
}

std::string data_path(std::string const& name) {
  char const* const root = std::getenv("JARNEVON_DATA");
  if (root != nullptr && *root != '\0') return root + ("/" + name);
  skip("JARNEVON_DATA is not set");
  return "";
}

TemporaryFolder::TemporaryFolder() : root_(std::filesystem::temp_directory_path() / "jarnevon-XXXXXX") {
  if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error{"cannot create " + root_};
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(root_, ignored);
}

std::string TemporaryFolder::write(std::string const& name, std::string const& text) const {
  std::ofstream{path(name), std::ios::binary} << text;
  return path(name);
}

std::string TemporaryFolder::read(std::string const& name) const {
  std::ifstream file{path(name), std::ios::binary};
  return {std::istreambuf_iterator<char>{file}, {}};
}

}  // namespace test
