// A libFuzzer target for the table and profile readers. Whatever is read must pack, and must survive a rewrite.
#include <cstdint>
#include <cstdlib>

#include <jarnevon/profile/detail/file.hpp>
#include <jarnevon/table/detail/file/write.hpp>
#include <jarnevon/table/detail/load.hpp>
#include <jarnevon/table/detail/lookup/lookup.hpp>

#include "tools/tables/imported_operation.hpp"

namespace {

using namespace jarnevon::detail;

void look_up_last_row(Table const& table) {
  auto const loaded = load_rows(table);
  auto const packed = loaded.packed();
  if (table.rows().empty()) return;
  auto const& row = table.rows().back();
  ImportedOperation const operation{table, row.operation, row.device};
  auto const words = parse_workload(operation.info().fields, row.workload);
  std::vector<std::uint8_t> scratch(operation.info().candidates().size());
  if (words) static_cast<void>(Lookup{operation.info(), row.device, {&packed, 1}}.choose({*words, {}}, scratch));
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(std::uint8_t const* data, std::size_t size) {
  std::string_view const text{reinterpret_cast<char const*>(data), size};
  auto table = parse_table(text).table;
  table.normalize();
  look_up_last_row(table);
  auto const written = format_table(table);
  auto const again = parse_table(written);
  if (!again.error.empty() || !again.malformed.empty() || format_table(again.table) != written) std::abort();

  if (auto const profile = parse_profile(text, "fuzz")) {
    auto const profile_again = parse_profile(format_profile(*profile), "fuzz");
    if (!profile_again || format_profile(*profile_again) != format_profile(*profile)) std::abort();
  }
  return 0;
}
