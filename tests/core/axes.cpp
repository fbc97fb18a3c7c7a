#include <variant>

#include <jarnevon/core/split.hpp>
#include <jarnevon/table/kept_in.hpp>

#include "support/toy.hpp"

namespace axes_test {

struct Call {
  int context = 1;
  int head = 64;
  jv::Scalar type = jv::Scalar::f32;
};

struct Config {
  int block;
  int splits;
  toy::Layout layout = toy::Layout::column;

  constexpr jv::Support supports(Call const& call, jv::Device const&) const {
    return jv::supported_if(splits <= call.context, "too few keys");
  }
  constexpr bool has_kernel(Call const& call) const { return block >= call.head; }
};

}  // namespace axes_test

BOOST_HANA_ADAPT_STRUCT(axes_test::Call, context, head, type);
JARNEVON_ADAPT_STRUCT(axes_test::Config, block, splits, layout);

namespace axes_test {

struct Op {
  static constexpr std::string_view name = "toy";
  using Workload = Call;
  static constexpr std::array field_rules{jv::bucketed(&Call::context, jv::powers_of_two(64, 4096))};
  static constexpr auto candidates =
      jv::space(jv::axis(&Config::block, jv::powers_of_two(64, 256)), jv::runtime(&Config::splits, jv::range(1, 304)))
          .where([](Config const& config) { return config.splits != 13; });
  static constexpr Config prefer(Call const& call, jv::Device const&) {
    return {call.context == 7 ? 100 : 64, (call.context + 99) / 100};
  }
};

TEST_CASE("a ladder's choice is taken where it can be, and otherwise the nearest, with a reason") {
  STATIC_REQUIRE(Op::candidates.size() == 3 * 304);
  STATIC_REQUIRE(jv::select<Op>({.context = 1200}, toy::device).config().splits == 12);
  auto const exact = jv::select<Op>({.context = 1200}, toy::device);
  CHECK(exact.id() == "config;block=64;splits=12;layout=column");
  CHECK(exact.reason() == "the operation's own choice");
  for (auto const& [call, id] : {std::pair{Call{.context = 7}, "block=128;splits=1;"},
                                 {{.context = 1300}, "block=64;splits=14;"},
                                 {{.context = 99'999}, "block=64;splits=304;"},
                                 {{.context = 500, .head = 128}, "block=128;splits=5;"}}) {
    auto const nearest = jv::select<Op>(call, toy::device);
    CHECK_THAT(std::string{nearest.id()}, test::contains(id));
    CHECK_THAT(std::string{nearest.reason()}, test::contains("nearest"));
    CHECK(jv::rank<Op>(call, toy::device)[0].id == nearest.id());
  }
}

struct Layouts : Op {
  static constexpr auto candidates =
      jv::space(jv::axis(&Config::block, {128, 256}), jv::runtime(&Config::splits, {3, 5, 9}),
                jv::runtime(&Config::layout, {toy::Layout::row, toy::Layout::column}));
};

template <class Decision>
std::string id_through_parts(Decision const& decision) {
  auto const spell = [](auto candidate) { return std::string{jv::detail::spell_id(candidate.chosen).view()}; };
  return jv::with_part<2>(decision, [&]<class Part>(Part) { return jv::dispatch_part<Part>(decision, spell); });
}

TEST_CASE("run-time numbers and enums reach the visitor, also through parts") {
  auto const ranking = jv::rank<Layouts>({.context = 500}, toy::device);
  REQUIRE(ranking.size() == 12);
  for (auto const& ranked : ranking) {
    CHECK(id_through_parts(jv::select<Layouts>({.context = 500}, toy::device, {.candidate = ranked.id})) == ranked.id);
  }
}

struct Other {
  static constexpr std::string_view name = "other";
};

struct TwoStrategies : Op {
  static constexpr auto candidates = jv::join(jv::only(Other{}), Op::candidates);
  static constexpr std::variant<Other, Config> prefer(Call const& call, jv::Device const&) {
    return call.context < 9 ? std::variant<Other, Config>{} : Config{256, 9};
  }
};

TEST_CASE("a ladder may choose among strategies") {
  CHECK(jv::select<TwoStrategies>({.context = 8}, toy::device).id() == "other");
  auto const decision = jv::select<TwoStrategies>({.context = 9}, toy::device);
  CHECK(decision.config<Config>().splits == 9);
  CHECK(jv::dispatch(decision, []<class C>(C candidate) {
          if constexpr (std::is_same_v<typename C::Strategy, Config>) {
            static_assert(!std::is_convertible_v<decltype(C::config.splits), int>);
            static_assert(!std::is_convertible_v<decltype(C::config), Config> && !std::is_default_constructible_v<C>);
            return std::pair{std::integral_constant<int, C::config.block>::value, candidate.chosen.splits};
          } else {
            return std::pair{0, 0};
          }
        }) == std::pair{256, 9});
}

TEST_CASE("every id leads back to its candidate") {
  auto const& info = jv::detail::operation_info<Op>;
  for (int index = 0; index < info.size(); ++index) {
    CHECK(info.find(info[index].id) == (index % 304 == 12 ? jv::detail::no_candidate : index));
  }
  for (auto const* const id : {"config;block=64;splits=305;layout=column", "config;block=64;splits=01;layout=column",
                               "config;block=64;splits=1;layout=row", "config", ""}) {
    CHECK(info.find(id) == jv::detail::no_candidate);
  }
}

TEST_CASE("dispatch lifts fields, and instantiates only what has a kernel") {
  auto const run = [](Call const& call, std::string& launched) {
    return jv::dispatch(jv::select<Op>(call, toy::device), jv::lift<&Call::head, 64, 128>(),
                        jv::lift<&Call::type, float, double>(), [&]<class C, class Head, class T>(C, Head, T) {
                          static_assert(C::config.block >= Head::value);
                          launched = std::to_string(C::config.block) + " " + std::to_string(Head::value) + " " +
                                     std::to_string(sizeof(typename T::type));
                          return jv::Status{};
                        });
  };
  std::string launched;
  CHECK(run({.head = 128, .type = jv::Scalar::f64}, launched));
  CHECK(launched == "128 128 8");
  CHECK(run({.head = 32}, launched).code == jv::StatusCode::invalid_argument);
  CHECK(run({.head = 512}, launched).code == jv::StatusCode::no_candidate);
}

TEST_CASE("a row serves its whole bucket, and supports sees the true value") {
  auto const selector =
      toy::selector<Op>(toy::row("context=128;head=64;type=f32", "config;block=256;splits=100;layout=column", "1") +
                        toy::row("context=128;head=64;type=f32", "config;block=128;splits=2;layout=column", "2"));
  CHECK(selector.select({.context = 100}).config().splits == 100);
  CHECK(selector.select({.context = 65}).config().splits == 2);
  CHECK(selector.select({.context = 64}).source() == jv::Source::heuristic);
  CHECK(selector.select({.context = 129}).source() == jv::Source::heuristic);
  auto const& fields = jv::detail::operation_info<Op>.fields;
  CHECK(format_workload(fields, jv::detail::encode(Call{.context = 4097})) == "context=4097;head=64;type=f32");
  STATIC_REQUIRE(jv::range(16, 64, 16).round_up(17) == 32);
}

struct Searched : Op {
  static constexpr auto search_space =
      jv::space(jv::axis(&Config::block, jv::range(1, 100'000)), jv::axis(&Config::splits, jv::range(1, 100'000)));
  static constexpr auto general = jv::only(Config{64, 1});
  static constexpr auto candidates = general;
};

TEST_CASE("a row of the search space is valid, and serves only once it is compiled") {
  jv::detail::Environment environment{{}};
  auto const rows = toy::load(
      toy::header + toy::row("context=64;head=64;type=f32", "config;block=99999;splits=1;layout=column", "1"));
  auto const decision = toy::selector_in<Searched>(environment, {.tables = {rows}}).select({});
  CHECK(decision.config().block == 64);
  CHECK_THAT(to_string(decision), test::contains("not in this build"));
  CHECK_FALSE(jv::detail::choice_of(decision).invalidated);
  CHECK(jv::kept_in<Searched>(rows.packed()).size() == 2);
}

}  // namespace axes_test
