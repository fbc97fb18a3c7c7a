#include <jarnevon/core/detail/workload_text.hpp>
#include <jarnevon/core/scalar.hpp>
#include <jarnevon/tune/random.hpp>

#include "support/catch.hpp"

namespace text_test {

struct Everything {
  std::int64_t big = 7;
  std::uint8_t small = 0;
  bool flag = false;
  double real = 0;
  float single = 0;
  jv::Scalar type = jv::Scalar::f32;
  jv::Hint hint = {};
};

}  // namespace text_test

BOOST_HANA_ADAPT_STRUCT(text_test::Everything, big, small, flag, real, single, type, hint);

namespace text_test {

using namespace jv::detail;

constexpr auto fields = describe_fields<Everything>({});

TEST_CASE("a key survives its text, and a table can index the text without the types") {
  jv::Random random;
  for (int i = 0; i < 300; ++i) {
    Everything const workload{static_cast<std::int64_t>(random.bits()) | 1,
                              static_cast<std::uint8_t>(i),
                              i % 2 == 0,
                              i % 3 == 0 ? i : std::ldexp(random.real(-1, 1), i - 150),
                              static_cast<float>(random.real()),
                              static_cast<jv::Scalar>(i % 13),
                              i % 5 == 0 ? jv::Hint{} : jv::Hint{-i}};
    auto const words = encode(workload);
    auto const text = format_workload(fields, words);
    CAPTURE(text);
    CHECK(*parse_workload(fields, text) == std::vector(words.begin(), words.end()));
    CHECK(encode(decode<Everything>(words)) == words);
    std::size_t field = 0;
    for (auto const& assignment : *split_assignments(text)) CHECK(read_value(assignment.value).word == words[field++]);
  }
}

TEST_CASE("each value has one spelling") {
  CHECK(format_workload(fields, *parse_workload(fields, " Type = F64 ; big=1e3;flag=1;real=-0.0;")) ==
        "big=1000;small=0;flag=true;real=0;single=0;type=f64");
}

TEST_CASE("a bad workload names the field and the cause") {
  CHECK_THAT(parse_workload(fields, "small=256").error(), test::contains("small must be from 0 to 255"));
  CHECK_THAT(parse_workload(fields, "big=1.5").error(), test::contains("big must be a whole number"));
  CHECK_THAT(parse_workload(fields, "big=99999999999999999999").error(), test::contains("big must be a whole number"));
  CHECK_THAT(parse_workload(fields, "type=f33").error(), test::contains("one of f16, bf16"));
  CHECK_THAT(parse_workload(fields, "size=1").error(), test::contains("no field 'size'; the fields are big, small"));
  CHECK_THAT(parse_workload(fields, "big=1;big=2").error(), test::contains("given twice"));
  CHECK_THAT(parse_workload(fields, "big").error(), test::contains("expected name=value"));
}

static_assert(matches_pattern("tile*=8", "tile;size=8") && matches_pattern("*", "") && matches_pattern("t?le", "tile"));
static_assert(!matches_pattern("tile*=8", "tile;size=80") && !matches_pattern("tile", "tiles"));

}  // namespace text_test
