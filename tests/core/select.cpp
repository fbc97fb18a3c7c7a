#include <sstream>

#include "support/toy.hpp"

namespace select_test {

using toy::device;
using toy::Op;

static_assert(jv::Operation<Op> && !jv::Operation<toy::Tile> && jv::StrategyFor<toy::Tile, toy::Shape>);
static_assert(jv::select<Op>({.n = 4}, device).id() == "tile;size=4");
static_assert(jv::select<Op>({.n = 4}, device).source() == jv::Source::heuristic);
static_assert(jv::select<Op>({.n = 40}, device).details()["tiles_per_call"] == 5);
static_assert(jv::select<Op>({.n = 40}, device).workspace_bytes() == 100);
static_assert(jv::rank<Op>({.n = 8}, device, 2)[1].id == "tile;size=4");
static_assert(jv::dispatch(jv::select<Op>({.n = 2}, device), [](auto candidate) { return candidate.id(); }) ==
              "tile;size=2");

struct Reversed : Op {
  static constexpr auto candidates = jv::join(jv::only(toy::Library{}), jv::grid<toy::Tile>({8, 4, 2, 1}));
};

TEST_CASE("a tie goes to the id, wherever the candidates stand") {
  CHECK(jv::select<Op>({.n = 3}, device).id() == "tile;size=2");
  CHECK(jv::select<Reversed>({.n = 3}, device).id() == "tile;size=2");
}

TEST_CASE("requirements rule candidates out, and rank says why") {
  CHECK(jv::select<Op>({.n = 8}, device, {.max_workspace_bytes = 99}).id() == "tile;size=4");
  CHECK(jv::select<Op>({.n = 8}, device, {.max_workspace_bytes = 100}).id() == "tile;size=8");
  CHECK(jv::select<Op>({.n = 8}, device, {.determinism = jv::Determinism::run_to_run}).id() == "tile;size=4");
  CHECK(jv::select<Op>({.n = 8}, device, {.determinism = jv::Determinism::any_table}).id() == "tile;size=1");

  auto const ranking = jv::rank<Op>({.n = 8, .alignment = 4}, device, 1);
  REQUIRE(ranking.size() == 1);
  CHECK(ranking[0].id == "tile;size=2");
  REQUIRE(ranking.refusals().size() == 2);
  CHECK(ranking.refusals()[0].id == "tile;size=4");
  CHECK(ranking.refusals()[0].reason == "it needs 16-byte alignment");
}

TEST_CASE("a named candidate is the one, or an error") {
  CHECK(jv::select<Op>({.n = 8}, device, {.candidate = "library"}).source() == jv::Source::pinned);
  auto const refused = jv::select<Op>({.n = 8, .alignment = 4}, device, {.candidate = "tile;size=8"});
  CHECK_FALSE(refused);
  CHECK_THAT(to_string(refused), test::contains("tile;size=8: it needs 16-byte alignment"));
  CHECK_THAT(to_string(jv::select<Op>({}, device, {.candidate = "tile;size=3"})), test::contains("does not exist"));
}

struct OnlyLarge : Op {
  static constexpr auto candidates =
      Op::candidates.where([](toy::Tile tile) { return tile.size >= 4; }).where([](toy::Library) { return false; });
};

TEST_CASE("without a supported candidate, the error gives each one's reason") {
  auto const decision = jv::select<OnlyLarge>({.alignment = 1}, device);
  CHECK(decision.id().empty());
  CHECK(to_string(decision) ==
        "operation toy\nerror     no candidate can run this call\n"
        "  tile;size=4: it needs 16-byte alignment\n  tile;size=8: it needs 16-byte alignment\n");
  CHECK(jv::dispatch(decision, [](auto) { return jv::Status{}; }).code == jv::StatusCode::no_candidate);
}

TEST_CASE("a filtered-out candidate is never instantiated") {
  CHECK(jv::dispatch(jv::select<OnlyLarge>({}, device), []<class C>(C) {
          static_assert(C::config.size >= 4);
          return C::config.size;
        }) == 4);
}

TEST_CASE("a decision prints as a trace") {
  std::ostringstream text;
  text << jv::select<Op>({.n = 16}, device);
  CHECK(text.str() ==
        "operation toy\nstrategy  tile\nreason    heuristic: nearest to n\n  size 8\n  tiles per call 2\n  workspace "
        "bytes 100\n");
}

struct Counted {
  static constexpr std::string_view name = "counted";
  static inline int scored = 0;
  int value;
  bool flag;
  toy::Layout layout;
  jv::OneOf<float, double> sum;

  jv::Support supports(toy::Shape const& /*shape*/, jv::Device const& /*device*/) const {
    return jv::supported_if(flag, "no flag");
  }
  jv::Score score(toy::Shape const& shape, jv::Device const& /*device*/) const {
    ++scored;
    return jv::preferred_if(value == shape.n && layout == shape.layout && sum.is<double>(), "the old switch");
  }
};

}  // namespace select_test

BOOST_HANA_ADAPT_STRUCT(select_test::Counted, value, flag, layout, sum);

namespace select_test {

struct Wide : Op {
  static constexpr auto candidates =
      jv::grid<Counted>({-1, 0, 1, 2, 3, 4, 5, 6, 7}, {false, true}, {toy::Layout::row, toy::Layout::column},
                        {jv::type<float>, jv::type<double>});
};

TEST_CASE("each supported candidate is scored once, and ids spell every kind of value") {
  Counted::scored = 0;
  CHECK(jv::select<Wide>({-1, toy::Layout::column}, device).id() == "counted;value=-1;flag=true;layout=column;sum=f64");
  CHECK(Counted::scored == 36);
}

TEST_CASE("dispatch reaches every candidate's own type") {
  for (auto const& ranked : jv::rank<Wide>({}, device)) {
    jv::dispatch(jv::select<Wide>({}, device, {.candidate = ranked.id}), [&]<class C>(C) {
      CHECK(C::id() == ranked.id);
      CHECK(sizeof(jv::Type<C::config.sum>) == (ranked.id.ends_with("f64") ? 8 : 4));
    });
  }
}

}  // namespace select_test
