#pragma once

#include <string_view>

#include <jarnevon/core/space.hpp>
#include <jarnevon/ops/spmv/long_row.hpp>
#include <jarnevon/ops/spmv/merge_path.hpp>
#include <jarnevon/ops/spmv/row_buckets.hpp>
#include <jarnevon/ops/spmv/scalar_row.hpp>
#include <jarnevon/ops/spmv/subgroup_row.hpp>
#include <jarnevon/ops/spmv/workgroup_row.hpp>

namespace jarnevon {

namespace detail {

template <class C, class Matrix>
Status set_up_candidate([[maybe_unused]] StrategyCall<CsrShape> const& call, [[maybe_unused]] Matrix const& matrix) {
  if constexpr (requires { C::Strategy::template set_up<C>(call, matrix); }) {
    return C::Strategy::template set_up<C>(call, matrix);
  } else {
    return {};
  }
}

}  // namespace detail

/// For another set of candidates, derive from this and declare `candidates` again.
struct Spmv {
  static constexpr std::string_view name = "spmv";
  using Workload = CsrShape;

  static constexpr auto general = only(csr::ScalarRow{256});
  static constexpr auto candidates =
      join(grid<csr::ScalarRow>({64, 128, 256}), grid<csr::SubgroupRow>({128, 256}, {4, 8, 16, 32, 64}),
           grid<csr::WorkgroupRow>({128, 256}), grid<csr::LongRow>({8, 64, 512}),
           only(csr::MergePath{128, 5}, csr::MergePath{256, 7}), grid<csr::RowBuckets>({8, 32}));

  static constexpr Support accepts(CsrShape const& shape) {
    constexpr std::int64_t limit = std::int64_t{1} << 48;
    if (shape.rows < 0 || shape.rows > limit || shape.nnz < 0 || shape.nnz > limit) {
      return unsupported("rows and nnz must be from 0 to 2^48");
    }
    if (shape.rows == 0 && shape.nnz > 0) return unsupported("a matrix without rows has no entries");
    if (shape.type != Scalar::f32 && shape.type != Scalar::f64) return unsupported("type must be f32 or f64");
    return supported_if(shape.index == Scalar::i32 || shape.index == Scalar::i64, "index must be i32 or i64");
  }
};

/// Runs the set-up of the decision's candidate, if it has one, into `workspace`. It reads only the row offsets.
///
/// Later calls of `spmv` with this decision, this workspace and the same offsets may then say `prepared`, one call at a
/// time, for as long as nothing else writes to the workspace. Values, columns, x and y may change.
template <class Op, std::uint64_t Edition, class T, class Index>
Status prepare_spmv(Decision<Op, Edition> const& decision, CsrView<T, Index> const& matrix, Workspace workspace,
                    backend::Stream stream = {}) {
  JARNEVON_TRY(detail::check_call(decision, workload_of(SpmvArguments<T, Index>{matrix}), workspace));
  detail::StrategyCall<CsrShape> const call{decision.workload(), decision.device(), workspace, stream};
  return dispatch(decision, [&]<class C>(C) { return detail::set_up_candidate<C>(call, matrix); });
}

/// Runs the decision's candidate on `stream`. It does not allocate, wait or read back, so it can be captured.
///
/// `decision` must have been made for `workload_of(arguments)`, with or without hints.
template <class Op, std::uint64_t Edition, class T, class Index>
Status spmv(Decision<Op, Edition> const& decision, SpmvArguments<T, Index> const& arguments, Workspace workspace,
            backend::Stream stream = {}) {
  return detail::run_decision(decision, workload_of(arguments), arguments, workspace, stream);
}

}  // namespace jarnevon
