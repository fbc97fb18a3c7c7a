#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

#include <jarnevon/core/cost.hpp>
#include <jarnevon/core/details.hpp>
#include <jarnevon/core/score.hpp>
#include <jarnevon/ops/fft/detail/pass.hpp>
#include <jarnevon/ops/fft/workload.hpp>

namespace jarnevon::detail {

/// How a strategy cuts a transform into passes and tiles, and the cost model that all share.
struct FftTiling {
  int workgroup_size;
  int radix;
  int segment_bytes =
      0;  ///< The shortest contiguous access of a pass over columns. 0 is one pass, over whole transforms.
  bool separate_transpose = false;

  /// Each thread has one butterfly of the largest radix.
  constexpr int tile() const { return workgroup_size * radix; }
  constexpr int lds_bytes(FftShape const& shape) const { return fft_lds_elements(tile()) * element_size(shape); }
  constexpr int longest_line(FftShape const& shape) const {
    return tile() / std::max(segment_bytes / element_size(shape), 1);
  }
  constexpr Factors lengths(FftShape const& shape) const {
    int const length = std::max(transform_length(shape.n), 1);
    return segment_bytes == 0 ? Factors{{length}, 1} : pass_lengths(length, longest_line(shape), 2);
  }

  constexpr FftPass pass(int length, int line_length, int done, std::int64_t batch, Device const& device) const {
    // A small batch is spread over the compute units.
    auto const most_lines =
        line_length < length ? tile() : std::clamp<std::int64_t>(batch / device.compute_units, 1, tile());
    FftPass planned{length, line_length, done, radix, tile(), static_cast<int>(most_lines)};
    planned.keeps_columns = separate_transpose && done == 1;
    return planned;
  }

  constexpr Support supports(FftShape const& shape) const {
    if (lds_bytes(shape) > portable_lds_bytes) return unsupported("the tile is too large for LDS");
    int const length = transform_length(shape.n);
    if (segment_bytes == 0) return supported_if(length <= tile(), "the transform does not fit in the tile");
    if (longest_line(shape) < 64) return unsupported("the tile is too small for such segments");
    return supported_if(length > 512, "the transform is too short to split");
  }

  /// Bluestein's padded transforms take one buffer, and several passes one more.
  constexpr std::int64_t workspace_bytes(FftShape const& shape) const {
    int const length = transform_length(shape.n);
    int const buffers = (length != shape.n ? 1 : 0) + (segment_bytes > 0 ? 1 : 0);
    return buffers * shape.batch * length * element_size(shape);
  }

  constexpr Details details(FftShape const& shape) const {
    return {{"transform_length", transform_length(shape.n)},
            {"passes", lengths(shape).count},
            {"lds_bytes", lds_bytes(shape)}};
  }

  constexpr std::int64_t estimate_ns(FftShape const& shape, Device const& device) const {
    int const length = std::max(transform_length(shape.n), 1);
    std::int64_t total = 0;
    int done = 1;
    for (int const line_length : lengths(shape)) {
      total += pass_ns(shape, device, pass(length, line_length, done, shape.batch, device));
      done *= line_length;
    }
    if (separate_transpose) {
      total += cost::launch_ns + cost::transfer_ns(device, 2 * shape.batch * length * element_size(shape));
    }
    return length == shape.n ? total : 2 * total;
  }

 private:
  constexpr std::int64_t pass_ns(FftShape const& shape, Device const& device, FftPass const& planned) const {
    int const words = element_size(shape) / 8;
    auto const lines = static_cast<int>(planned.lines.value);
    std::int64_t issued = 0;  // By a tile, idle lanes included.
    std::int64_t chain_ns = cost::memory_latency_ns;
    for (int index = 0; index < planned.stage_count; ++index) {
      auto const& stage = planned.stages[index];
      auto const butterflies = std::int64_t{lines} * stage.butterflies.value;
      // Finding a butterfly costs the same at any radix. Each value is then loaded, turned and stored.
      std::int64_t const instructions =
          70 + stage.radix.value * (6 + words * (8 + 2 * std::bit_width(stage.radix.value)));
      issued += cost::round_up(butterflies, device.subgroup_size) * instructions;
      chain_ns +=
          cost::ceil_div(butterflies, workgroup_size) * (instructions + (index == 0 ? cost::memory_latency_ns : 100));
    }
    auto const workgroups = planned.workgroups(shape.batch);
    auto bytes = 2 * shape.batch * planned.length * planned.columns * element_size(shape);
    if (planned.columns > 1) bytes += bytes * 24 / (lines * element_size(shape));  // Short segments waste the bus.
    auto const issue_ns = cost::ceil_div(workgroups, device.compute_units) * issued * 1000 /
                          (std::int64_t{cost::issue_lanes(device)} * device.clock_mhz);
    cost::Resources const resources{workgroup_size, 32 + 4 * radix * words, lds_bytes(shape)};
    return std::max(cost::estimate_ns(device, {resources, workgroups, bytes, chain_ns}),
                    cost::launch_ns + chain_ns + issue_ns);
  }
};

}  // namespace jarnevon::detail
