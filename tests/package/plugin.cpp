// Built as several shared objects that agree on every name, and differ in their candidates and tables.
#include <jarnevon/jarnevon.hpp>

#include "plugin.hpp"
#include "table.hpp"

struct Length {
  int n = 0;
};
BOOST_HANA_ADAPT_STRUCT(Length, n);

struct Tile {
  static constexpr std::string_view name = "tile";
  int size;
  constexpr jarnevon::Score score(Length const&, jarnevon::Device const&) const { return {size, "the largest"}; }
};
BOOST_HANA_ADAPT_STRUCT(Tile, size);

struct Copy {
  static constexpr std::string_view name = "copy";
  using Workload = Length;
  static constexpr auto candidates = jarnevon::grid<Tile>({TILE_SIZES});
};

extern "C" __attribute__((visibility("default"))) void ask(int n, Answer& answer) {
  static int messages = 0;
  jarnevon::set_log_sink([](std::string_view) { ++messages; });
  static jarnevon::Selector<Copy> const selector{jarnevon::devices::host64, {.tables = {table}}};
  auto const decision = selector.select({n});
  answer.id = decision.id();
  answer.dispatched = jarnevon::dispatch(decision, []<class C>(C) { return C::config.size; });
  answer.scored = jarnevon::select<Copy>({n}, jarnevon::devices::host64).id();
  answer.candidates = selector.rank({n}).size();
  answer.trace = to_string(decision);
  answer.shapes = jarnevon::statistics().shapes;
  answer.messages = messages;
}
