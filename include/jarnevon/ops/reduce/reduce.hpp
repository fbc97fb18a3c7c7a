#pragma once

#include <array>
#include <string_view>

#include <jarnevon/core/space.hpp>
#include <jarnevon/ops/reduce/fixed_order.hpp>
#include <jarnevon/ops/reduce/grid_stride.hpp>
#include <jarnevon/ops/reduce/one_workgroup.hpp>
#include <jarnevon/ops/reduce/vendor.hpp>

namespace jarnevon {

/// For another set of candidates, derive from this and declare `candidates` again.
struct Reduce {
  static constexpr std::string_view name = "reduce";
  using Workload = ReduceShape;
  static constexpr std::array field_rules{unkeyed(&ReduceShape::alignment)};

  static constexpr auto general = join(only(reduction::OneWorkgroup{}), only(reduction::FixedOrder{}));
  static constexpr auto candidates =
      join(grid<reduction::GridStride>({64, 128, 256}, {4, 16}, {false, true}, {false, true}), general,
           only(reduction::Rocprim{}), only(reduction::Cub{}));

  static constexpr Support accepts(ReduceShape const& shape) {
    if (shape.n < 0 || shape.n > std::int64_t{1} << 48) return unsupported("n must be from 0 to 2^48");
    if (shape.type != Scalar::custom) {
      return supported_if(!shape.element_bytes, "element_bytes is only for a custom type");
    }
    return supported_if(shape.element_bytes > 0 && shape.element_bytes <= 4096,
                        "a custom type needs element_bytes from 1 to 4096");
  }
};

/// Runs the decision's candidate on `stream`. It does not allocate, wait or read back, so it can be captured.
///
/// `decision` must have been made for `workload_of(arguments)`, and `output` must not overlap the input.
template <class Op, std::uint64_t Edition, class T, class Combine>
Status reduce(Decision<Op, Edition> const& decision, ReduceArguments<T, Combine> const& arguments, Workspace workspace,
              backend::Stream stream = {}) {
  return detail::run_decision(decision, workload_of(arguments), arguments, workspace, stream);
}

}  // namespace jarnevon
