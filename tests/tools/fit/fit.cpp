#include "tools/fit/fit.hpp"

#include <jarnevon/table/detail/classes/reader.hpp>

#include "support/sweep.hpp"

namespace sweep {

struct Tail {
  std::int64_t last_wave = 0;
};

}  // namespace sweep

BOOST_HANA_ADAPT_STRUCT(sweep::Tail, last_wave);

namespace sweep {

struct OpWithFeatures : Op {
  static constexpr Tail features(Shape const& shape) { return {.last_wave = 1 + shape.rows % 304}; }
};

TEST_CASE("a fit does not depend on the order of rows, the compiler or the machine") {
  std::vector<std::pair<int, int>> cells;
  for (int n = 1; n <= 60; ++n) {
    for (int candidate = 0; candidate < 3; ++candidate) cells.emplace_back(n, candidate);
  }
  for (int const seed : {1, 2}) {
    jv::Random{static_cast<std::uint64_t>(seed)}.shuffle(cells);
    detail::Table table;
    for (auto const& [n, candidate] : cells) {
      add_imported(table, "n=" + std::to_string(n * n), "c" + std::to_string(candidate),
                   20 + (n * (candidate + 1)) % 17);
    }
    CHECK(detail::ClassReader::split_workload(with_classes(table).rows().back()).first ==
          "classes=17833123046020479778");
  }
}

TEST_CASE("timings hold valid rows only, and tell gaps from failures") {
  detail::Table table;
  measure(table, {10, 40}, {1, 4});
  auto row = table.rows().front();
  row.candidate = "lanes;count=16";
  row.status = detail::RowStatus::crashed;
  table.add(row);
  row.status = detail::RowStatus::ok;
  row.candidate = "lanes;count=64";
  row.revision = 3;
  table.add(row);
  row.workload = "columns=3";
  table.add(row);
  table.normalize();
  auto const timings = detail::all_timings(table, known).at(0);
  CHECK(timings.workloads == std::vector<std::string>{"rows=10;nnz=40;type=f32"});
  CHECK(std::vector{timings.time(0, 0), timings.time(0, 1), timings.time(0, 2), timings.time(0, 3)} ==
        std::vector<double>{16, 10, detail::Timings::failed, detail::Timings::gap});
  CHECK(timings.winner(0) == 1);
  CHECK(timings.slowest(0) == 16);
}

TEST_CASE("a program that lacks the operation fits classes that serve it") {
  auto const decision = selector_for(with_classes(measured(200), {})).select({50'001, 800'016});
  CHECK(decision.source() == jv::Source::classes);
  CHECK(decision.id() == id(16));
}

TEST_CASE("one workload is enough, and its class says that it is untested") {
  detail::Table table;
  measure(table, {1000, 16'000});
  auto const decision = selector_for(with_classes(table)).select({2000, 30'000});
  CHECK(decision.id() == id(16));
  CHECK_THAT(to_string(decision), test::contains("a class of 1, untested"));
}

TEST_CASE("a table with only the winners teaches who wins where") {
  detail::Table table;
  for (int n = 1; n <= 40; ++n) add_imported(table, "n=" + std::to_string(100 * n), n <= 10 ? "small" : "large", n);
  table = with_classes(table);
  CHECK(rank_imported(table, "n=450").at(0).id == "small");
  CHECK(rank_imported(table, "n=2450").at(0).id == "large");
  auto const far = rank_imported(table, "n=1000000000").at(0);
  CHECK(far.id == "large");
  CHECK(far.source == jv::Source::heuristic);
}

TEST_CASE("a candidate that fails in a region is last there") {
  detail::Table table;
  for (int n = 1; n <= 40; ++n) {
    auto const workload = "n=" + std::to_string(100 * n);
    add_imported(table, workload, "safe", 12);
    add_imported(table, workload, "fast", 10);
    if (n <= 30) continue;
    auto row = table.rows().back();
    row.status = detail::RowStatus::crashed;
    row.runs = 1;
    table.add(row);
  }
  table = with_classes(table);
  CHECK(rank_imported(table, "n=1450").at(0).id == "fast");
  CHECK(rank_imported(table, "n=3550").at(0).id == "safe");
}

TEST_CASE("candidates that a search timed on few shapes neither win by luck nor lose by their gaps") {
  jv::Random random;
  detail::Table table;
  for (int n = 1; n <= 60; ++n) {
    auto const workload = "n=" + std::to_string(100 * n);
    for (int i = 0; i < 6; ++i) add_imported(table, workload, "fair" + std::to_string(i), 11 + 0.1 * i);
    if (random.bits() % 3 == 0) add_imported(table, workload, "best", 10);
    if (n == 2) add_imported(table, workload, "lucky", 10.5);
  }
  table = with_classes(table);
  for (int n = 1050; n < 6000; n += 500) {
    auto const ranked = rank_imported(table, "n=" + std::to_string(n));
    CHECK(ranked.at(0).id == "best");
    CHECK(ranked.at(1).id == "fair0");
  }
}

TEST_CASE("classes carry the fingerprint of their rows") {
  detail::Table table;
  for (auto row : fitted().rows()) {
    row.fingerprint = "f1";
    if (row.is_timing()) table.add(row);
  }
  auto const refitted = with_classes(table, {});
  REQUIRE(refitted.rows().back().kind == detail::RowKind::classes);
  CHECK(std::ranges::count(refitted.rows(), "f1", &detail::Row::fingerprint) == std::ssize(refitted.rows()));
}

TEST_CASE("small reals are learned, and a column of names is ignored") {
  detail::Table table;
  for (int i = 1; i <= 60; ++i) {
    auto const workload = "matrix=m" + std::to_string(i) + ";density=" + std::to_string(i) + "e-7";
    add_imported(table, workload, "sparse", i <= 20 ? 1 : 2);
    add_imported(table, workload, "dense", 1.5);
  }
  table = with_classes(table);
  CHECK(rank_imported(table, "matrix=new;density=1.05e-6").at(0).id == "sparse");
  CHECK(rank_imported(table, "matrix=new;density=4.05e-6").at(0).id == "dense");
}

TEST_CASE("of hundreds of candidates the specialists are kept, and the rows stay small") {
  detail::Table table;
  jv::Random random;
  for (int n = 1; n <= 40; ++n) {
    auto const workload = "n=" + std::to_string(100 * n);
    for (int i = 0; i < 150; ++i) add_imported(table, workload, "fair" + std::to_string(i), random.real(20, 21));
    add_imported(table, workload, "specialist", n <= 8 ? 10 : 100);
  }
  table = with_classes(table);
  auto const ranked = rank_imported(table, "n=350");
  CHECK(ranked.size() == 151);
  CHECK(ranked.at(0).id == "specialist");
  CHECK(detail::read_classes(table).at(0).model.candidates.size() == detail::max_class_candidates);

  constexpr std::size_t leaves = std::size_t{1} << detail::max_class_depth;
  constexpr std::size_t longest_tree = leaves * (2 + detail::max_class_candidates + 5) + (leaves - 1) * 6;
  static_assert(longest_tree < 32'000 && detail::class_trees * longest_tree < 320 << 10);
}

TEST_CASE("an operation's own feature teaches what the fields cannot") {
  jv::Random random;
  detail::Table table;
  for (int i = 0; i < 150; ++i) {
    auto const shape = draw(random);
    auto const workload = detail::format_workload(known[0]->fields, detail::encode(shape));
    for (int const count : {1, 64}) {
      table.add({.operation = Op::name,
                 .device = to_string(device),
                 .workload = workload,
                 .candidate = id(count),
                 .revision = 1,
                 .time_us = (shape.rows % 304 < 100) == (count == 1) ? 10.0 : 15.0});
    }
  }
  table = with_classes(table, std::array{&detail::operation_info<OpWithFeatures>});
  auto const selector = selector_for<OpWithFeatures>(table);
  for (std::int64_t waves = 10; waves < 2000; waves *= 2) {
    CHECK(selector.select({304 * waves + 50, 2000 * waves}).id() == id(1));
    CHECK(selector.select({304 * waves + 200, 2000 * waves}).id() == id(64));
  }
  CHECK(selector_for(table).select({50'001, 800'016}).source() == jv::Source::heuristic);
}

}  // namespace sweep
