#pragma once

#include <algorithm>
#include <cstdint>

#include <jarnevon/backend/config.hpp>
#include <jarnevon/core/cost.hpp>
#include <jarnevon/ops/fft/detail/lengths.hpp>

namespace jarnevon::detail {

/// Divides by a multiplication. The product of dividend and divisor must be below 2^31.
struct SmallDivisor {
  unsigned value = 1;
  unsigned reciprocal = 1U << 31;

  constexpr SmallDivisor() = default;
  constexpr explicit SmallDivisor(int divisor) : value(divisor), reciprocal(((1U << 31) + value - 1) / value) {}

  JARNEVON_HOST_DEVICE unsigned quotient(unsigned dividend) const {
    return static_cast<unsigned>(std::uint64_t{2 * dividend} * reciprocal >> 32);
  }
};

struct FftStage {
  SmallDivisor radix;
  SmallDivisor butterflies;  ///< In a line.
  SmallDivisor span;         ///< The product of the later radices.
  unsigned root_step = 0;    ///< The length of the whole transform, over radix times span.
};

/// The values that a tile of so many holds in LDS, padding included.
constexpr int fft_lds_elements(int tile) { return tile + tile / 8 + tile / 64; }

/// One trip through memory, of Stockham's decimation in frequency. Line j of a transform is every `columns`th value
/// from j on. Each workgroup transforms a tile of neighbouring lines; if a line is a whole transform, of neighbouring
/// transforms.
///
/// In LDS a line has a row for each output of the first stage. Later stages work in place within the rows, and put
/// neighbouring lanes on neighbouring rows, so odd pitches avoid bank conflicts.
struct FftPass {
  int length = 1;              ///< Of a line.
  int columns = 1;             ///< Lines in a transform.
  int done = 1;                ///< The product of the earlier passes' lengths.
  bool keeps_columns = false;  ///< Writes each line where it came from, and leaves the transposition to another kernel.
  SmallDivisor lines;          ///< In a tile.
  int tiles_per_transform = 1;
  int row_pitch = 1;
  int line_pitch = 1;
  int stage_count = 0;
  FftStage stages[max_fft_factors];

  constexpr FftPass(int transform_length, int line_length, int earlier, int max_radix, int tile, int most_lines)
      : length(line_length), columns(transform_length / line_length), done(earlier) {
    int span = length;
    for (int const radix : stage_radices(length, max_radix)) {
      auto const root_step = static_cast<unsigned>(transform_length / span);
      span /= radix;
      stages[stage_count++] = {SmallDivisor{radix}, SmallDivisor{length / radix}, SmallDivisor{span}, root_step};
    }
    row_pitch = static_cast<int>(stages[0].span.value | 1);
    line_pitch = static_cast<int>(stages[0].radix.value) * row_pitch | (columns > 1 ? 1 : 0);
    int count = std::min({tile / length, fft_lds_elements(tile) / line_pitch, most_lines});
    if (columns > 1) count = std::min(count > 4 ? count / 4 * 4 : count, columns);  // Whole sectors.
    lines = SmallDivisor{count};
    tiles_per_transform = (columns + count - 1) / count;
  }

  constexpr std::int64_t workgroups(std::int64_t batch) const {
    return columns > 1 ? batch * tiles_per_transform : cost::ceil_div(batch, lines.value);
  }
};

}  // namespace jarnevon::detail
