#include <jarnevon/table/detail/classes/reader.hpp>

#include "support/sweep.hpp"
#include "tools/fit/train.hpp"
#include "tools/tables/stale_classes.hpp"

namespace sweep {

template <class Edit>
detail::Table edited(Edit const& edit) {
  detail::Table table;
  for (auto row : fitted().rows()) {
    std::string data{row.data};
    edit(row, data);
    row.data = data;
    table.add(row);
  }
  table.normalize();
  return table;
}

std::string staleness(detail::Table const& table) {
  return detail::why_stale(table, detail::read_classes(table).at(0), known[0]);
}

TEST_CASE("classes read back as they were fitted") {
  auto const source = source_of(fitted());
  auto const model = detail::train_classes(source.timings, all_workloads(source.timings), source.start_or_null()).model;
  auto const stored = detail::read_classes(fitted()).at(0).model;
  CHECK(stored.names == std::vector<std::string>{"rows", "nnz", "type"});
  CHECK(stored.nodes == model.nodes);
  CHECK(stored.leaves == model.leaves);
  CHECK(stored.reach == model.reach);
  CHECK(stored.depth == model.depth);
}

TEST_CASE("changing the rows makes classes stale") {
  CHECK(staleness(fitted()).empty());
  CHECK(staleness(edited([](auto& row, auto&) { row.toolchain = "another"; })).empty());
  auto const first = fitted().rows().front().identity();
  CHECK_THAT(staleness(edited([&](auto& row, auto&) { row.time_us += row.identity() == first ? 0.001 : 0; })),
             test::contains("rows have changed"));
  auto fewer = fitted();
  fewer.remove_if([&](auto const& row) { return row.identity() == first; });
  CHECK_THAT(staleness(fewer), test::contains("rows have changed"));
}

TEST_CASE("damaged classes are reported and not used") {
  auto cut = fitted();
  cut.remove_if([](auto const& row) { return row.workload.ends_with(";tree=7"); });
  auto const changed = edited([](auto& row, auto& data) {
    if (row.workload.ends_with(";lane=0")) data += "0";
  });
  for (auto const& table : {cut, changed}) {
    CHECK_THAT(staleness(table), test::contains("edited, or some are missing"));
    CHECK(selector_for(table).select({50'001, 800'016}).source() == jv::Source::heuristic);
  }
}

TEST_CASE("class rows that are wrong but have the right checksum cannot lead look-up astray") {
  jv::Random random;
  std::vector<detail::Row> parts;
  std::ranges::copy_if(fitted().rows(), std::back_inserter(parts), [](auto const& row) { return !row.is_timing(); });
  int refused = 0;
  for (int round = 0; round < 100; ++round) {
    auto rows = parts;
    auto& victim = rows[random.bits() % rows.size()];
    std::string data{victim.data};
    data[random.bits() % data.size()] = detail::class_alphabet[random.bits() % 64];
    victim.data = data;
    auto const part = [](auto const& row) { return detail::ClassReader::split_workload(row).second; };
    std::uint64_t checksum = 0;
    for (auto const& row : rows) checksum += detail::class_checksum(part(row), row.candidate, row.revision, row.data);
    detail::Table table;
    for (auto row : rows) {
      auto const workload = detail::concat("classes=", std::to_string(checksum), ";", part(row));
      row.workload = workload;
      table.add(row);
    }
    auto const loaded = detail::load_rows(table);
    refused += loaded.packed().classes.empty() ? 1 : 0;
    REQUIRE(jv::Selector<Op>{device, {.tables = {loaded.packed()}, .memo_capacity = 1}}.select(draw(random)));
  }
  CHECK(refused > 0);
  CHECK(refused < 100);
}

TEST_CASE("after a merge the better-founded classes serve, and a refit leaves one set") {
  auto merged = with_classes(measured(20));
  merged.add(fitted());
  merged.normalize();
  auto const sets = detail::read_classes(merged);
  REQUIRE(sets.size() == 2);
  CHECK(sets[0].workloads == 200);
  CHECK(sets[1].fault.empty());
  CHECK(detail::format_table(with_classes(merged)) == detail::format_table(fitted()));
}

}  // namespace sweep
