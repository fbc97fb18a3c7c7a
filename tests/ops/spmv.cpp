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

TEST_CASE("skew calls for balance, and reuse decides whether sorting the rows pays") {
  auto const strategy = [](jv::CsrShape const& shape) {
    return jv::select<jv::Spmv>(shape, jv::devices::mi300x).strategy();
  };
  CHECK(strategy({.rows = 1'000'000, .nnz = 5'000'000, .max_row = 500'000, .short_rows = 90}) == "merge-path");
  jv::CsrShape mixed{.rows = 20'000, .nnz = 200'000, .max_row = 1'000, .short_rows = 80};
  CHECK(strategy(mixed) != "row-buckets");
  mixed.reuse = 100;
  CHECK(strategy(mixed) == "row-buckets");
  CHECK(strategy({.rows = 200'000, .nnz = 600'000, .max_row = 3, .short_rows = 100, .reuse = 100}) == "scalar-row");
}

TEST_CASE("spmv runs on a prepared workspace with the hints of its offsets") {
  using jv::backend::Buffer;
  for (auto const& device : test::devices()) {
    std::vector const host_offsets{0, 2, 3};
    auto const offsets = *Buffer<int>::upload(host_offsets);
    auto const columns = *Buffer<int>::upload(std::vector{0, 1, 1});
    auto const values = *Buffer<double>::upload(std::vector{1.0, 2.0, 3.0});
    auto const x = *Buffer<double>::upload(std::vector{1.0, 10.0});
    auto const y = *Buffer<double>::uninitialised(2);

    jv::CsrView<double> const matrix{2, 3, offsets.data(), columns.data(), values.data()};
    jv::SpmvArguments<double> const arguments{.matrix = matrix, .x = x.data(), .y = y.data(), .prepared = true};
    auto shape = jv::with_hints<int>(workload_of(arguments), host_offsets);
    shape.reuse = 100;
    auto const decision = jv::select<jv::Spmv>(shape, device);
    auto const workspace = *Buffer<std::byte>::uninitialised(decision.workspace_bytes());
    REQUIRE(jv::prepare_spmv(decision, matrix, workspace.bytes()));
    REQUIRE(jv::spmv(decision, arguments, workspace.bytes()));

    CHECK(*y.download() == std::vector{21.0, 30.0});
  }
}

TEST_CASE("one set-up serves many products, even if the hints are wrong") {
  if (test::devices().empty()) return;
  using jv::backend::Buffer;
  // Lengths at the limits of each bucket and of a tile, with runs of empty rows that fill whole tiles.
  std::vector<int> offsets{0};
  for (int const length : {0, 4, 5, 16, 17, 128, 129, 0, 512, 513, 8192, 1, 8193, 639, 640, 1792, 3}) {
    offsets.insert(offsets.end(), length == 1 ? 700 : 0, offsets.back());
    offsets.push_back(offsets.back() + length);
  }
  auto const rows = std::ssize(offsets) - 1;
  auto const device_offsets = *Buffer<int>::upload(offsets);
  auto const columns = *Buffer<int>::upload(std::vector<int>(offsets.back()));
  auto const values = *Buffer<double>::upload(std::vector<double>(offsets.back(), 1));
  auto const x = *Buffer<double>::upload(std::vector{3.0});
  jv::CsrView<double> const matrix{rows, offsets.back(), device_offsets.data(), columns.data(), values.data()};
  std::vector<double> wanted;
  for (std::int64_t row = 0; row < rows; ++row) wanted.push_back(4 + 18.0 * (offsets[row + 1] - offsets[row]));

  for (auto const& device : test::devices()) {
    for (jv::Hint const max_row : {jv::Hint{}, jv::Hint{2}}) {
      for (char const* const id :
           {"merge-path;workgroup_size=128;items_per_thread=5", "merge-path;workgroup_size=256;items_per_thread=7",
            "row-buckets;lanes=8", "row-buckets;lanes=32", "scalar-row;workgroup_size=64"}) {
        CAPTURE(id, max_row.has_value());
        auto const decision = jv::select<jv::Spmv>({.rows = rows, .nnz = matrix.nnz, .max_row = max_row, .reuse = 2},
                                                   device, {.candidate = id});
        auto const workspace = *Buffer<std::byte>::uninitialised(decision.workspace_bytes());
        auto const y = *Buffer<double>::upload(std::vector<double>(rows, 1));
        REQUIRE(jv::prepare_spmv(decision, matrix, workspace.bytes()));
        jv::SpmvArguments<double> const arguments{
            .matrix = matrix, .x = x.data(), .y = y.data(), .alpha = 2, .beta = 2, .prepared = true};
        REQUIRE(jv::spmv(decision, arguments, workspace.bytes()));
        REQUIRE(jv::spmv(decision, arguments, workspace.bytes()));
        CHECK(*y.download() == wanted);
        CHECK(static_cast<bool>(jv::prepare_spmv(decision, matrix, {})) == (decision.workspace_bytes() == 0));
      }
    }
  }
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
  return jv::detail::MatrixMarketReader{"%%MatrixMarket matrix coordinate " + kind + "\n" + body, "m.mtx", 300'000'000}
      .read();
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
  CHECK_THAT(parse("real general", "999999999999 2 0\n").error(), test::contains("m.mtx:2: the matrix has more rows"));
  CHECK_THAT(jv::read_matrix_market("no/such.mtx").error(), test::contains("no/such.mtx: No such file"));
}

}  // namespace spmv_test
