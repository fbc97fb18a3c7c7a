// `jarnevon embed` for build steps. It needs only Hana, so any project can build it for its build machine.
#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/table/detail/file/read.hpp>
#include <jarnevon/table/detail/load.hpp>

#include "tools/fingerprint/registration.hpp"
#include "tools/tables/embedded_header.hpp"
#include "tools/tables/outputs.hpp"

namespace jarnevon::tools {
namespace {

std::string text_of(std::string const& path) {
  auto file = read_file(path);
  if (!file.error.empty()) throw InputError{located(path, 0, file.error)};
  return std::move(file.text);
}

Table whole_table(std::string const& path) {
  auto read = read_table(path);
  if (!read.error.empty()) throw InputError{located(path, 0, read.error)};
  if (!read.malformed.empty())
    throw InputError{located(path, read.malformed.front().line, read.malformed.front().cause)};
  return std::move(read.table);
}

/// Removes the rows and classes of other code than that of `fingerprints`, so that not even a constant expression is
/// served by them. Gives the number of problems that have lost all their rows.
std::size_t remove_outdated(Table& table, std::string_view fingerprints) {
  auto const problems = [&] {
    std::size_t count = 0;
    table.for_each_problem([&](auto const& /*rows*/) { ++count; });
    return count;
  };
  auto const before = problems();
  code::for_each_fingerprint(fingerprints, [&](std::string_view operation, std::string_view fingerprint) {
    table.remove_if(
        [&](Row const& row) { return row.operation == operation && is_other_code(row.fingerprint, fingerprint); });
  });
  return before - problems();
}

/// `mend` is the command that measures the table again.
void write_header(std::string const& table_path, std::string const& header_path, std::string const& name,
                  std::string const& fingerprints, std::string const& mend) {
  auto table = whole_table(table_path);
  if (auto const outdated = remove_outdated(table, fingerprints); outdated != 0) {
    std::fprintf(stderr,
                 "jarnevon: warning: the code or its flags have changed since %s was measured. %zu of its shapes, and "
                 "their classes, "
                 "will not serve. To measure them again, run this where the GPU is:\n  %s\n",
                 table_path.c_str(), outdated, mend.c_str());
  }
  auto const loaded = load_rows(std::move(table));
  auto const registration = fingerprints.empty() ? "" : code::registration(fingerprints, name);
  write_text({header_path, FileKind::table_header}, or_throw(embed(loaded.packed(), name)) + registration);
}

/// Stands in for a step that could make nothing of a table. False if that had another cause than outdated rows.
bool copy_if_outdated(std::string const& table_path, std::string const& copy_path, std::string const& fingerprints) {
  auto table = whole_table(table_path);
  if (remove_outdated(table, fingerprints) == 0) return false;
  or_throw(FileUpdate{copy_path}.commit(text_of(table_path)));
  return true;
}

int run(std::vector<std::string> const& words) {
  if (words.size() == 4 && words[0] == "--copy-if-outdated")
    return copy_if_outdated(words[1], words[2], text_of(words[3])) ? 0 : 1;
  if (words.size() != 3 && words.size() != 5) {
    std::fputs(
        "usage: jarnevon_embed TABLE HEADER NAME [FINGERPRINTS MENDING_COMMAND]\n"
        "       jarnevon_embed --copy-if-outdated TABLE COPY FINGERPRINTS\n",
        stderr);
    return 2;
  }
  write_header(words[0], words[1], words[2], words.size() == 5 ? text_of(words[3]) : "", words.back());
  return 0;
}

}  // namespace
}  // namespace jarnevon::tools

int main(int argc, char** argv) try {
  return jarnevon::tools::run({argv + 1, argv + argc});
} catch (jarnevon::InputError const& error) {
  std::fprintf(stderr, "jarnevon: %s\n", error.what());
  return 1;
}
