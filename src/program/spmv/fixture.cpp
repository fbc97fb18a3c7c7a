#include <cmath>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <numeric>
#include <vector>

#include <jarnevon/core/select.hpp>
#include <jarnevon/ops/spmv/spmv.hpp>
#include <jarnevon/tune/tunable.hpp>

#include "program/limits.hpp"
#include "program/operations.hpp"
#include "program/spmv/generated_matrix.hpp"

namespace jarnevon::builtin {
namespace {

template <class To, class From>
std::vector<To> converted(std::vector<From> const& values) {
  std::vector<To> result;
  result.reserve(values.size());
  for (auto const value : values) result.push_back(static_cast<To>(value));
  return result;
}

/// Outside any lambda, where nvcc would take `long double` for device code.
template <class T>
double precise_sum(std::vector<T> const& values) {
  long double sum = 0;
  for (T const value : values) sum += value;
  return static_cast<double>(sum);
}

/// A x in extended precision. Unless the sums are `exact`, the tolerance grows with the root of the row's length.
template <class T>
Expected<T> product(CsrMatrix const& matrix, std::vector<T> const& values, std::vector<T> const& x, bool exact) {
  std::vector<T> y;
  std::vector<double> tolerances;
  for (std::size_t row = 0; row + 1 < matrix.row_offsets.size(); ++row) {
    auto const begin = static_cast<std::size_t>(matrix.row_offsets[row]);
    auto const end = static_cast<std::size_t>(matrix.row_offsets[row + 1]);
    long double sum = 0;
    long double magnitude = 0;
    for (auto entry = begin; entry < end; ++entry) {
      auto const term = static_cast<long double>(values[entry]) * x[static_cast<std::size_t>(matrix.columns[entry])];
      sum += term;
      magnitude += std::abs(term);
    }
    auto const ulp = static_cast<double>(magnitude * std::numeric_limits<T>::epsilon() + std::numeric_limits<T>::min());
    y.push_back(static_cast<T>(sum));
    tolerances.push_back(exact ? 0 : ulp * (4 + 2 * std::sqrt(static_cast<double>(end - begin))));
  }
  return within(std::move(y), std::move(tolerances));
}

/// With a hint of reuse, only every `reuse`th launch of a candidate runs its set-up. The trial overwrites its own
/// workspace between launches, so each candidate then keeps another.
class KeptWorkspaces {
 public:
  KeptWorkspaces(CsrShape const& shape, Device const& device) : reuse_(shape.reuse.value_or(1)) {
    if (reuse_ <= 1) return;
    for (auto const& ranked : rank<Spmv>(shape, device)) {
      kept_.push_back({ranked.id, detail::or_throw<BackendError>(
                                      backend::Buffer<std::byte>::uninitialised(ranked.workspace_bytes))});
    }
  }

  /// Replaces `workspace` for one launch, and says whether it is already prepared.
  bool lend(std::string_view id, Workspace& workspace) {
    for (auto& kept : kept_) {
      if (kept.id != id) continue;
      workspace = kept.memory.bytes();
      return kept.launches++ % reuse_ != 0;
    }
    return false;
  }

 private:
  struct Kept {
    std::string_view id;
    backend::Buffer<std::byte> memory;
    std::int64_t launches = 0;
  };
  std::int64_t reuse_;
  std::vector<Kept> kept_;
};

/// A pipe can be read only once, so its matrix is kept for the trial.
CsrMatrix const& matrix_in(std::string const& path) {
  static std::string last_path;
  static CsrMatrix last;
  std::error_code ignored;
  if (path != last_path || std::filesystem::is_regular_file(path, ignored)) {
    constexpr double bytes_for_each_row = 3 * sizeof(double);
    auto const most_rows = static_cast<std::int64_t>(max_problem_bytes(JARNEVON_GPU == 0) / bytes_for_each_row);
    last = detail::or_throw(read_matrix_market(path, most_rows));
    last_path = path;
  }
  return last;
}

template <class T, class Index>
Launcher<Spmv> prepare(CsrShape const& shape, Fixture& fixture) {
  if (std::max(shape.rows, shape.nnz) > std::numeric_limits<Index>::max()) {
    throw InputError{"the matrix needs index=i64"};
  }
  auto const bytes = static_cast<double>(shape.nnz) * (sizeof(T) + sizeof(Index)) +
                     static_cast<double>(shape.rows) * (2 * sizeof(T) + sizeof(Index));
  check_problem_size(bytes, fixture.device());

  Random random;
  bool const generated = fixture.file().empty();
  auto const matrix = generated ? generated_matrix(shape, random) : matrix_in(fixture.file());
  auto const host_values = converted<T>(matrix.values);
  auto const host_x = generated ? random.whole_numbers<T>(matrix.cols, 8) : random.reals<T>(matrix.cols);

  auto const offsets = fixture.input(converted<Index>(matrix.row_offsets));
  auto const columns = fixture.input(converted<Index>(matrix.columns));
  auto const values = fixture.input(host_values);
  auto const x = fixture.input(host_x);
  auto const y = fixture.output(product(matrix, host_values, host_x, generated));
  fixture.work(bytes, 2 * static_cast<double>(shape.nnz));

  fixture.figure("rows", [=](auto const& /*run*/) { return static_cast<double>(shape.rows); });
  fixture.figure("nnz", [=](auto const& /*run*/) { return static_cast<double>(shape.nnz); });
  fixture.figure("y_sum", [=](auto const& run) {
    std::vector<T> const ones(x.size(), 1);
    std::vector<T> result(y.size());
    detail::or_throw(
        detail::driver::copy(reinterpret_cast<std::byte*>(const_cast<T*>(x.data())), std::as_bytes(std::span{ones})));
    run();
    detail::or_throw(detail::driver::copy(reinterpret_cast<std::byte*>(result.data()),
                                          std::as_bytes(std::span{y.data(), y.size()})));
    return precise_sum(result);
  });

  auto const kept = std::make_shared<KeptWorkspaces>(shape, fixture.device());
  return [=](Decision<Spmv> const& decision, Workspace workspace, backend::Stream stream) {
    CsrView<T, Index> const view{shape.rows, shape.nnz, offsets.data(), columns.data(), values.data()};
    bool const prepared = kept->lend(decision.id(), workspace);
    return spmv(decision, SpmvArguments<T, Index>{view, x.data(), y.data(), 1, 0, prepared}, workspace, stream);
  };
}

Launcher<Spmv> prepare_any(CsrShape const& shape, Fixture& fixture) {
  bool const narrow = shape.index == Scalar::i32;
  if (shape.type == Scalar::f32) {
    return narrow ? prepare<float, std::int32_t>(shape, fixture) : prepare<float, std::int64_t>(shape, fixture);
  }
  return narrow ? prepare<double, std::int32_t>(shape, fixture) : prepare<double, std::int64_t>(shape, fixture);
}

CsrShape describe(CsrShape shape, std::string const& path) {
  auto const& matrix = matrix_in(path);
  shape.rows = matrix.rows;
  shape.nnz = matrix.nnz();
  return with_hints<std::int64_t>(shape, matrix.row_offsets);
}

}  // namespace

Tunable spmv_tunable() { return tunable<Spmv>(prepare_any, describe); }

}  // namespace jarnevon::builtin
