// `jarnevon embed` for build steps. It needs only Hana, so any project can build it for its build machine.
#include <cstdio>
#include <string>
#include <utility>

#include <jarnevon/table/detail/file/read.hpp>
#include <jarnevon/table/detail/lookup/pack.hpp>

#include "tools/tables/embedded_header.hpp"
#include "tools/tables/outputs.hpp"

namespace jarnevon::tools {
namespace {

void write_header(std::string const& table_path, std::string const& header_path, std::string const& name) {
  check_outputs({{header_path}}, {table_path});
  auto read = read_table(table_path);
  if (!read.error.empty()) throw InputError{located(table_path, 0, read.error)};
  if (!read.malformed.empty())
    throw InputError{located(table_path, read.malformed.front().line, read.malformed.front().cause)};
  Pack const pack{std::move(read.table)};
  or_throw(FileUpdate{header_path}.commit(or_throw(embed(pack.view(), name))));
}

}  // namespace
}  // namespace jarnevon::tools

int main(int argc, char** argv) try {
  if (argc != 4) {
    std::fputs("usage: jarnevon_embed TABLE HEADER NAME\n", stderr);
    return 2;
  }
  jarnevon::tools::write_header(argv[1], argv[2], argv[3]);
} catch (jarnevon::InputError const& error) {
  std::fprintf(stderr, "jarnevon: %s\n", error.what());
  return 1;
}
