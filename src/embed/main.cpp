// `jarnevon embed` for build steps. It needs only Hana, so any project can build it for its build machine.
#include <cstdio>
#include <string>
#include <utility>

#include <jarnevon/table/detail/atomic_file.hpp>
#include <jarnevon/table/detail/embed.hpp>
#include <jarnevon/table/detail/pack.hpp>
#include <jarnevon/table/detail/read.hpp>

namespace jarnevon::detail {
namespace {

/// Returns the error; empty on success.
std::string write_header(std::string const& table_path, std::string const& header_path, std::string const& name) {
  auto read = read_table(table_path);
  if (!read.error.empty()) return located(table_path, 0, read.error);
  if (!read.malformed.empty()) return located(table_path, read.malformed.front().line, read.malformed.front().cause);
  Pack const pack{std::move(read.table)};
  auto const header = embed(pack.view(), name);
  return header ? FileUpdate{header_path}.commit(*header) : header.error();
}

}  // namespace
}  // namespace jarnevon::detail

int main(int argc, char** argv) {
  if (argc != 4) {
    std::fputs("usage: jarnevon_embed TABLE HEADER NAME\n", stderr);
    return 2;
  }
  auto const error = jarnevon::detail::write_header(argv[1], argv[2], argv[3]);
  if (!error.empty()) std::fprintf(stderr, "jarnevon: %s\n", error.c_str());
  return error.empty() ? 0 : 1;
}
