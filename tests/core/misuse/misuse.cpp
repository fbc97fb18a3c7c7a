// A well-formed operation. Each macro breaks it in one way, and CMakeLists.txt states the message that must result.
#include <jarnevon/core/presets.hpp>
#include <jarnevon/core/select.hpp>

namespace jv = jarnevon;

struct Shape {
  int n = 0;
#ifdef UNLISTED_FIELD
  int alignment = 0;
#endif
#ifdef UNLISTED_IN_PADDING
  bool packed = false;
  bool aliased = false;
  constexpr Shape() = default;
#endif
};
#if defined(UNLISTED_IN_PADDING)
BOOST_HANA_ADAPT_STRUCT(Shape, n, packed);
#elif !defined(UNADAPTED_WORKLOAD)
BOOST_HANA_ADAPT_STRUCT(Shape, n);
#endif

struct Tile {
  static constexpr std::string_view name = "tile";
#ifdef REAL_PARAMETER
  double size;
#else
  int size;
#endif
#ifdef UNLISTED_PARAMETER
  jv::OneOf<float, double> type = {};
#endif
#ifndef NO_SCORE
  constexpr jv::Score score(Shape const& /*shape*/, jv::Device const& /*device*/) const { return {}; }
#endif
#ifdef WRONG_SUPPORTS
  constexpr bool supports(Shape const& /*shape*/, jv::Device const& /*device*/) const { return false; }
#endif
};
BOOST_HANA_ADAPT_STRUCT(Tile, size);

struct Library {
  static constexpr std::string_view name = "library";
  constexpr jv::Score score(Shape const& /*shape*/, jv::Device const& /*device*/) const { return {}; }
};

struct Op {
#ifndef NO_NAME
  static constexpr std::string_view name = "op";
#endif
  using Workload = Shape;
#if defined(NO_CANDIDATE)
  static constexpr auto candidates = jv::grid<Tile>({1, 2}).where([](Tile) { return false; });
#elif defined(SAME_ID)
  static constexpr auto candidates = jv::grid<Tile>({1, 1});
#elif defined(SAME_KERNEL)
  static constexpr auto candidates =
      jv::join(jv::space(jv::runtime(&Tile::size, {1, 2})), jv::space(jv::runtime(&Tile::size, {4, 8})));
#elif defined(TWO_STRATEGIES)
  static constexpr auto candidates = jv::join(jv::grid<Tile>({1, 2}), jv::only(Library{}));
#else
  static constexpr auto candidates = jv::grid<Tile>({1, 2});
#endif
#ifdef SCORE_AND_PREFER
  static constexpr Tile prefer(Shape const& /*shape*/, jv::Device const& /*device*/) { return {1}; }
#endif
};

int main() {
#ifdef TWO_STRATEGIES
  return jv::select<Op>({}, jv::devices::mi300x).config().size;
#else
  return jv::select<Op>({}, jv::devices::mi300x) ? 0 : 1;
#endif
}
