#include <array>
#include <vector>

#include <jarnevon/core/detail/hash_index.hpp>

#include "support/catch.hpp"

TEST_CASE("a hash index finds its keys and no others, and most regular keys in their first slot") {
  using jv::detail::Word;
  auto const spell = GENERATE(
      +[](Word n) { return n; }, +[](Word n) { return 4096 * n; }, +[](Word n) { return Word{1} << n; },
      +[](Word n) { return jv::detail::real_word(static_cast<double>(n) + 0.5); });
  std::vector<std::array<Word, 3>> keys;
  for (Word n = 0; n < 4096; ++n) keys.push_back({spell(n / 256), spell(n / 16 % 16), spell(n % 16)});
  std::vector<jv::detail::HashSlot> slots(4 * keys.size());
  auto const mask = static_cast<jv::detail::HashSlot>(slots.size() - 1);
  for (unsigned i = 0; i < keys.size(); ++i) jv::detail::add_key(slots.data(), mask, keys[i], i + 1);

  auto const key_of = [&](unsigned number) { return keys[number - 1].data(); };
  std::size_t at_once = 0;
  for (unsigned i = 0; i < keys.size(); ++i) {
    auto key = keys[i];
    std::span<Word const, 3> const typed{key};
    REQUIRE(jv::detail::find_key(slots.data(), mask, typed, key_of) == i + 1);
    REQUIRE(jv::detail::find_key(slots.data(), mask, jv::detail::Words{key}, key_of) == i + 1);
    at_once += jv::detail::find_key<jv::detail::LookIn::first_slot>(slots.data(), mask, typed, key_of) == i + 1 ? 1 : 0;
    key[i % 3] = spell(16);
    REQUIRE(jv::detail::find_key(slots.data(), mask, typed, key_of) == 0);
  }
  CHECK(at_once > keys.size() * 8 / 10);  // Random keys give seven in eight.
}
