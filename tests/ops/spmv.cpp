#include <cmath>
#include <limits>

#include <jarnevon/backend/buffer.hpp>
#include <jarnevon/core/select.hpp>
#include <jarnevon/ops/spmv/matrix_market.hpp>
#include <jarnevon/ops/spmv/spmv.hpp>

#include "support/devices.hpp"

namespace spmv_test {

constexpr auto choice_for(std::int64_t rows, std::int64_t per_row) {
  return jv::select<jv::Spmv>({.rows = rows, .nnz = rows * per_row}, jv::devices::mi300x);
}

static_assert(choice_for(1'000'000, 3).strategy() == "scalar-row");
static_assert(choice_for(1'000'000, 40).strategy() == "subgroup-row");
static_assert(choice_for(10'000, 5'000).strategy() == "workgroup-row");
static_assert(choice_for(8, 10'000'000).strategy() == "long-row");

TEST_CASE("the row length picks the strategy, at compile time and at run time") {
  for (std::int64_t const rows : {100, 1'000, 10'000, 100'000, 1'000'000, 10'000'000}) {
    CAPTURE(rows);
    CHECK(choice_for(rows, 3).strategy() == "scalar-row");
    CHECK(choice_for(rows, 40).strategy() == "subgroup-row");
    CHECK(choice_for(rows, 5'000).strategy() == "workgroup-row");
  }
  constexpr auto compiled = choice_for(8, 10'000'000);
  std::int64_t const volatile rows = 8;
  CHECK(choice_for(rows, 10'000'000).id() == compiled.id());
  CHECK(choice_for(rows, 10'000'000).score() == compiled.score());
}

TEST_CASE("a hint of one long row steers away from a thread for each row") {
  CHECK(jv::select<jv::Spmv>({.rows = 100'000, .nnz = 300'000, .max_row = 50'000}, jv::devices::mi300x).strategy() !=
        "scalar-row");
}

TEST_CASE("spmv scales by alpha and beta, and ignores y when beta is 0") {
  using jv::backend::Buffer;
  double const nan = std::numeric_limits<double>::quiet_NaN();
  for (auto const& device : test::devices()) {
    // [1 0 2; 0 0 0; 0 3 4] times (1, 10, 100) is (201, 0, 430).
    auto const offsets = *Buffer<int>::upload(std::vector{0, 2, 2, 4});
    auto const columns = *Buffer<int>::upload(std::vector{0, 2, 1, 2});
    auto const values = *Buffer<double>::upload(std::vector{1.0, 2.0, 3.0, 4.0});
    auto const x = *Buffer<double>::upload(std::vector{1.0, 10.0, 100.0});
    for (auto const& ranked : jv::rank<jv::Spmv>({.rows = 3, .nnz = 4}, device)) {
      auto const run = [&](std::vector<double> const& before, double beta) {
        auto const y = *Buffer<double>::upload(before);
        auto const workspace = *Buffer<std::byte>::uninitialised(ranked.workspace_bytes);
        jv::SpmvArguments<double> const arguments{
            {3, 4, offsets.data(), columns.data(), values.data()}, x.data(), y.data(), 2, beta};
        REQUIRE(jv::spmv(jv::select<jv::Spmv>(workload_of(arguments), device, {.candidate = ranked.id}), arguments,
                         workspace.bytes()));
        return *y.download();
      };
      CAPTURE(ranked.id);
      CHECK(run({nan, nan, nan}, 0) == std::vector{402.0, 0.0, 860.0});
      CHECK(run({1, 2, 3}, -3) == std::vector{399.0, -6.0, 851.0});
    }
  }
}

jv::Result<jv::CsrMatrix> parse(std::string const& kind, std::string const& body) {
  return jv::detail::MatrixMarketReader{"%%MatrixMarket matrix coordinate " + kind + "\n" + body, "m.mtx"}.read();
}

TEST_CASE("Matrix Market symmetries are mirrored") {
  auto const skew = *parse("Integer Skew-Symmetric\r", "% note\r\n\r\n3 3 2\r\n3\t1 +5\r\n2 1 -7");
  CHECK(skew.row_offsets == std::vector<std::int64_t>{0, 2, 3, 4});
  CHECK(skew.columns == std::vector<std::int64_t>{1, 2, 0, 0});
  CHECK(skew.values == std::vector{7.0, -5.0, -7.0, 5.0});
  CHECK(parse("pattern symmetric", "2 2 2\n1 1\n2 1\n")->values == std::vector{1.0, 1.0, 1.0});
  CHECK(std::isinf(parse("real general", "1 2 1\n1 2 inf\n")->values.front()));
  CHECK(parse("real general", "0 0 0\n")->nnz() == 0);
}

TEST_CASE("a broken Matrix Market file gets its line and cause") {
  CHECK_THAT(parse("complex general", "1 1 1\n1 1 1 0\n").error(),
             test::contains("m.mtx:1: 'complex' matrices are not supported"));
  CHECK_THAT(parse("real general", "2 2 2\n1 1 1\n").error(),
             test::contains("m.mtx:3: the file ends after 1 of 2 entries"));
  CHECK_THAT(parse("real general", "2 2 1\n1 1 1\n2 2 1\n").error(), test::contains("m.mtx:4: there are more entries"));
  CHECK_THAT(parse("real general", "2 2 1\n0 1 1\n").error(),
             test::contains("m.mtx:3: the row must be a whole number from 1 to 2"));
  CHECK_THAT(parse("real general", "2 2 1\n1 1 1,5\n").error(),
             test::contains("m.mtx:3: the value '1,5' is not a number"));
  CHECK_THAT(parse("real symmetric", "2 3 0\n").error(), test::contains("must be square"));
  CHECK_THAT(parse("real general", "999999999999 2 0\n").error(), test::contains("m.mtx:2: the number of rows"));
  CHECK_THAT(jv::read_matrix_market("no/such.mtx").error(), test::contains("no/such.mtx: No such file"));
}

}  // namespace spmv_test
