// bench_learning REPLAY_FOLDER DRAWS: what a starting point adds to few shapes, on a fifth of the workloads that is
// left out.
#include <cmath>
#include <cstdio>
#include <set>

#include <jarnevon/core/detail/operation/catalog.hpp>
#include <jarnevon/core/tile_model.hpp>
#include <jarnevon/table/detail/load.hpp>
#include <jarnevon/table/detail/lookup/full_ranking.hpp>
#include <jarnevon/tune/random.hpp>

#include "tools/fit/fit.hpp"
#include "tools/fit/folds.hpp"
#include "tools/import/import.hpp"

namespace learning {

using namespace jarnevon;
using namespace jarnevon::tools;

enum class Element : std::uint8_t { f16, bf16, f32, tf32 };
enum class Layout : std::uint8_t { row, col };

struct Product {
  std::int64_t m, n, k;
  Element dtype;
  Layout layout_a, layout_b;
};

}  // namespace learning

JARNEVON_ADAPT_ENUM(learning::Element, f16, bf16, f32, tf32);
JARNEVON_ADAPT_ENUM(learning::Layout, row, col);
BOOST_HANA_ADAPT_STRUCT(learning::Product, m, n, k, dtype, layout_a, layout_b);

namespace learning {

/// The file's tiles, as a compiled operation that the tile model scores.
struct ScoredTiles {
  static inline std::vector<cost::Tile> tiles;
  static constexpr auto fields = describe_fields<Product>({});

  static Score score(int candidate, Query const& query) {
    auto const product = decode<Product>(query.words);
    int const bytes = product.dtype < Element::f32 ? 2 : 4;
    cost::MatrixProduct const sizes{.m = product.m,
                                    .n = product.n,
                                    .k = product.k,
                                    .a_bytes = bytes,
                                    .b_bytes = bytes,
                                    .matrix_units = product.dtype != Element::f32};
    return predicted_ns(cost::tile_ns(query.device, sizes, tiles[candidate]), "the tile model");
  }

  static Choice best(Query const& query, std::span<std::uint8_t const> /*excluded*/) {
    Choice choice;
    for (int candidate = 0; candidate < std::ssize(tiles); ++candidate) {
      if (auto const value = score(candidate, query).value; candidate == 0 || value > choice.score)
        choice = {.index = candidate, .score = value};
    }
    return choice;
  }

  static OperationInfo like(OperationInfo info) {
    for (auto const& candidate : info.candidates()) {
      std::vector<int> values;
      for (auto const& given : or_throw(split_assignments(candidate.id)))
        values.push_back(*parse_number<int>(given.value));
      tiles.push_back({.m = values[0],
                       .n = values[1],
                       .k = values[2],
                       .workgroup_size = 32 * values[4],
                       .buffers = std::max(values[3] - 1, 1)});
    }
    info.fields = fields;
    info.imported = false;
    info.scorer = {[](Words) { return supported; }, [](int, Query const&) { return Fitness{}; }, score, nullptr, best};
    return info;
  }
};

template <class Keep>
Table only(Table table, Keep const& keep) {
  table.remove_if([&](Row const& row) { return !keep(row); });
  return table;
}

template <class Change>
Table changed(Table const& table, Change const& change) {
  Table result;
  for (auto row : table.rows()) result.add((change(row), row));
  result.normalize();
  return result;
}

/// The mean over the draws. `others` lose the workloads that are tested, too.
double efficiency(Table const& table, std::size_t shapes, int draws, OperationInfo const* compiled = nullptr,
                  Table const* others = nullptr) {
  std::vector<Tunable> operations;
  if (compiled != nullptr) operations.push_back({compiled});
  Context const context{operations};
  auto const timings = all_timings(table, context.known_operations()).at(0);
  double sum = 0;
  for (int draw = 1; draw <= draws; ++draw) {
    auto order = all_workloads(timings);
    Random{static_cast<std::uint64_t>(draw)}.shuffle(order);
    auto const tested = Subset{order}.first(order.size() / 5);
    auto const names_of = [&](Subset workloads) {
      std::set<std::string_view> names;
      for (auto const workload : workloads) names.insert(timings.workloads[workload]);
      return names;
    };
    auto known = only(table, [names = names_of(Subset{order}.subspan(tested.size(), shapes))](Row const& row) {
      return names.contains(row.workload);
    });
    auto const start = only(others != nullptr ? *others : Table{},
                            [names = names_of(tested)](Row const& row) { return !names.contains(row.workload); });
    bool const has_only_start = shapes == 0 && others != nullptr;
    if (has_only_start) known = start;
    fit(context, known,
        {others != nullptr ? &start : nullptr, has_only_start ? std::string{timings.group.device} : ""});

    // As a program would, it knows only the order that the fitted rows give.
    ImportedOperation const imported{known, timings.group.operation, timings.group.device};
    auto operation = compiled != nullptr ? *compiled : imported.info();
    operation.fields = timings.operation->fields;
    auto const loaded = load_rows(known);
    auto const packed = loaded.packed();
    Lookup const lookup{operation, timings.group.device, {&packed, 1}};
    double logs = 0;
    for (auto const workload : tested) {
      std::vector<int> ranked;
      for (auto const& one : full_ranking(lookup, {timings.words(workload), devices::a100}).ranked)
        ranked.push_back(timings.operation->find(one.id));
      logs += std::log(outcome_of(timings, workload, ranked).efficiency);
    }
    sum += std::exp(logs / static_cast<double>(tested.size()));
  }
  return sum / draws;
}

void run(std::string const& folder, int draws) {
  auto const open = [&](std::string const& name, std::string const& device) {
    return only(import_file({}, {folder + "/" + name + ".csv", "op", device}).rows,
                [](Row const& row) { return row.candidate != "vendor"; });
  };
  auto const gemm = open("gemm_a100", "a100");
  auto const mi100 = open("spmv_formats_mi100", "mi100");

  ImportedOperation const imported{gemm, "op", gemm.rows().front().device};
  auto const scored = ScoredTiles::like(imported.info());
  auto const measured = changed(gemm, [](Row& row) { row.kind = RowKind::measured; });
  std::printf("tiles, the scorer alone: %.4f\n", efficiency(measured, 0, draws, &scored));
  for (std::size_t const shapes : {5, 10, 25, 50, 100}) {
    std::printf("tiles, %zu shapes: %.4f with the scorer, %.4f without\n", shapes,
                efficiency(measured, shapes, draws, &scored), efficiency(gemm, shapes, draws));
  }

  ImportedOperation const formats{mi100, "op", mi100.rows().front().device};
  auto const radeon = only(open("spmv_formats_radeonvii", "radeonvii"),
                           [&](Row const& row) { return formats.info().find(row.candidate) != no_candidate; });
  for (std::size_t const shapes : {0, 25, 100})
    std::printf("MI100 from Radeon VII, %zu shapes: %.4f\n", shapes,
                efficiency(mi100, shapes, draws, nullptr, &radeon));
  Random random;
  auto const shuffled =
      changed(radeon, [&](Row& row) { row.time_us = radeon.rows()[random.bits() % radeon.rows().size()].time_us; });
  std::printf("MI100, 100 shapes: %.4f from shuffled times, %.4f from nothing\n",
              efficiency(mi100, 100, draws, nullptr, &shuffled), efficiency(mi100, 100, draws));
}

}  // namespace learning

int main(int argc, char** argv) try {
  int const draws = argc == 3 ? jarnevon::detail::parse_number<int>(argv[2]).value_or(0) : 0;
  if (draws < 1) throw jarnevon::InputError{"usage: bench_learning REPLAY_FOLDER DRAWS"};
  learning::run(argv[1], draws);
} catch (std::exception const& error) {
  std::fprintf(stderr, "bench_learning: %s\n", error.what());
  return 1;
}
