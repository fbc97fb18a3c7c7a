#if JARNEVON_CATCH_MAJOR >= 3
#include <catch2/catch_session.hpp>
#else
#define CATCH_CONFIG_RUNNER
#endif

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <iterator>
#include <set>
#include <stdexcept>

#include "support/catch.hpp"

namespace test {
namespace {

std::set<std::string>& skip_reasons() {
  static std::set<std::string> reasons;
  return reasons;
}

}  // namespace

void skip(std::string const& reason) {
  if (skip_reasons().insert(reason).second) std::cout << "SKIPPED: " << reason << '\n';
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

int main(int argc, char** argv) {
  constexpr int skipped = 77;
  if (Catch::Session{}.run(argc, argv) != 0) return EXIT_FAILURE;
  return test::skip_reasons().empty() ? EXIT_SUCCESS : skipped;
}
