#pragma once

#include <array>
#include <string_view>

#include <jarnevon/core/space.hpp>
#include <jarnevon/ops/sort/one_workgroup.hpp>
#include <jarnevon/ops/sort/onesweep.hpp>
#include <jarnevon/ops/sort/tile_histograms.hpp>
#include <jarnevon/ops/sort/vendor.hpp>

namespace jarnevon {

/// For another set of candidates, derive from this and declare `candidates` again.
struct Sort {
  static constexpr std::string_view name = "sort";
  using Workload = SortShape;
  static constexpr std::array field_rules{unkeyed(&SortShape::alignment), unkeyed(&SortShape::in_place)};

  // With 56 bytes for each of 512 threads, two workgroups fit in the 64 KiB of an AMD compute unit.
  static constexpr auto general = join(only(radix::OneWorkgroup{512, 56}), only(radix::TileHistograms{8, 512, 56}));
  static constexpr auto candidates = join(
      only(radix::Onesweep{8, 1024, 56, true}, radix::Onesweep{8, 512, 56, true}, radix::Onesweep{8, 512, 56, false},
           radix::Onesweep{8, 256, 32, true}, radix::Onesweep{6, 256, 32, true}),
      only(radix::TileHistograms{6, 256, 32}), only(radix::OneWorkgroup{256, 16}), general,
      only(radix::Rocprim{false, false}), only(radix::Cub{false, false}));

  static constexpr Support accepts(SortShape const& shape) {
    if (shape.n < 0 || shape.n >= std::int64_t{1} << 32) return unsupported("n must be from 0 to 2^32 - 1");
    int const bits = 8 * size_of(shape.type);
    if (bits < 32) return unsupported("type must be u32, i32, f32, u64, i64 or f64");
    if (shape.value_bytes < 0 || shape.value_bytes > 256 || shape.value_bytes % 4 != 0) {
      return unsupported("value_bytes must be a multiple of 4, up to 256");
    }
    if (shape.n * shape.value_bytes >= std::int64_t{1} << 34) {
      return unsupported("the values must take less than 16 GiB");
    }
    return supported_if(
        shape.skip_low_bits >= 0 && shape.skip_high_bits >= 0 && shape.skip_low_bits <= bits - shape.skip_high_bits,
        "the bit range must lie within the key");
  }
};

/// Runs the decision's candidate on `stream`. It does not allocate, wait or read back, so it can be captured.
///
/// `decision` must have been made for `workload_of(arguments)`.
template <class Op, std::uint64_t Edition, class Key, class Value>
Status sort(Decision<Op, Edition> const& decision, SortArguments<Key, Value> const& arguments, Workspace workspace,
            backend::Stream stream = {}) {
  return detail::run_decision(decision, workload_of(arguments), detail::arrays_of(arguments), workspace, stream);
}

}  // namespace jarnevon
