#pragma once

#include <cstdint>

#include <jarnevon/backend/backend.hpp>
#include <jarnevon/ops/fft/detail/butterfly.hpp>
#include <jarnevon/ops/fft/detail/ends.hpp>
#include <jarnevon/ops/fft/detail/pass.hpp>
#include <jarnevon/ops/fft/detail/roots.hpp>

namespace jarnevon::detail {

/// Runs an `FftPass` of any smooth length. The first stage reads memory and the last writes it, straight from
/// registers, so a pass of three stages goes through LDS twice and has two barriers.
template <class T, int Size, int MaxRadix>
struct FftPassKernel {
  static_assert(MaxRadix == 8 || MaxRadix == 16, "jarnevon: an FFT's radix must be 8 or 16");
  static constexpr int workgroup_size = Size;
  struct Shared {
    Complex<T> values[fft_lds_elements(Size * MaxRadix)];
  };

  FftSource<T> source;
  FftSink<T> sink;
  Roots<T> roots;
  std::int64_t batch;
  FftPass pass;

  JARNEVON_DEVICE void operator()(backend::Thread const& thread, Shared& shared) const {
    Tile const tile = tile_of(static_cast<unsigned>(thread.workgroup()));
    for (int index = 0; index < pass.stage_count; ++index) {
      if (index > 0) thread.barrier();
      FftStage const stage = pass.stages[index];
      for (unsigned task = thread.index(); task < pass.lines.value * stage.butterflies.value; task += Size) {
        Butterfly const at = locate(tile, stage, index, task);
        if (at.line >= tile.lines) continue;
        switch (stage.radix.value) {
          case 1: run<1>(shared, tile, at); break;
          case 2: run<2>(shared, tile, at); break;
          case 3: run<3>(shared, tile, at); break;
          case 4: run<4>(shared, tile, at); break;
          case 5: run<5>(shared, tile, at); break;
          case 7: run<7>(shared, tile, at); break;
          case 8: run<8>(shared, tile, at); break;
          default:
            if constexpr (MaxRadix == 16) run<16>(shared, tile, at);
        }
      }
    }
  }

 private:
  struct Tile {
    std::int64_t transform;  ///< Of the first line.
    unsigned column;         ///< Of the first line.
    unsigned lines;
  };

  struct Butterfly {
    bool first;
    bool last;
    unsigned line;
    unsigned transform;  ///< Counted from the tile's.
    Strided input;       ///< Within the transform, if `first`.
    Strided output;      ///< Within the transform, if `last`.
    Strided lds;
    Strided powers;  ///< Of the twiddle factors that follow it.
  };

  JARNEVON_DEVICE Tile tile_of(unsigned workgroup) const {
    unsigned const lines = pass.lines.value;
    if (pass.columns == 1) {
      auto const first = std::int64_t{workgroup} * lines;
      return {first, 0, batch - first < lines ? static_cast<unsigned>(batch - first) : lines};
    }
    unsigned const column = workgroup % pass.tiles_per_transform * lines;
    return {workgroup / pass.tiles_per_transform, column,
            pass.columns - column < lines ? pass.columns - column : lines};
  }

  JARNEVON_DEVICE Butterfly locate(Tile const& tile, FftStage const& stage, int index, unsigned task) const {
    Butterfly at{};
    at.first = index == 0;
    at.last = index + 1 == pass.stage_count;
    unsigned const output_stride = pass.keeps_columns ? pass.columns : pass.done;

    // Neighbouring lanes take whatever is contiguous in memory: the lines of a tile, or the butterflies of a line.
    bool const across_lines = (at.first && pass.columns > 1) || (at.last && output_stride > 1);
    auto const inner = across_lines ? pass.lines : stage.butterflies;
    unsigned const outer = inner.quotient(task);
    unsigned const number = across_lines ? outer : task - outer * inner.value;
    at.line = across_lines ? task - outer * inner.value : outer;
    at.transform = pass.columns == 1 ? at.line : 0;
    unsigned const column = tile.column + at.line - at.transform;

    at.lds.first = at.line * pass.line_pitch;
    if (at.first) {
      at.input = {column + number * pass.columns, stage.span.value * pass.columns};
      at.lds = {at.lds.first + number, static_cast<unsigned>(pass.row_pitch)};
      at.powers.step = number * stage.root_step;
    } else {
      unsigned const in_row = pass.stages[0].radix.quotient(number);
      unsigned const row = number - in_row * pass.stages[0].radix.value;
      unsigned const block = stage.span.quotient(in_row);
      unsigned const in_block = in_row - block * stage.span.value;
      unsigned const place = at.last ? digit_reversed(in_row) : block * stage.span.value * stage.radix.value + in_block;
      at.lds = {at.lds.first + row * pass.row_pitch + place, stage.span.value};
      at.powers.step = in_block * stage.root_step;
    }
    if (at.last) {
      unsigned const group = more_passes() ? column / pass.done * pass.done : 0;
      unsigned const start = pass.keeps_columns ? column : column - group + group * pass.length;
      at.output = {start + number * output_stride, stage.butterflies.value * output_stride};
      at.powers = {group * number, group * stage.butterflies.value};
    }
    return at;
  }

  /// Where in its row the stages between the first and the last have left the inputs of a last butterfly.
  JARNEVON_DEVICE unsigned digit_reversed(unsigned digits) const {
    unsigned place = 0;
    for (int index = 1; index + 1 < pass.stage_count; ++index) {
      unsigned const higher = pass.stages[index].radix.quotient(digits);
      place += (digits - higher * pass.stages[index].radix.value) * pass.stages[index].span.value;
      digits = higher;
    }
    return place;
  }

  JARNEVON_DEVICE bool more_passes() const { return pass.done < pass.columns; }

  template <int Radix>
  JARNEVON_DEVICE void run(Shared& shared, Tile const& tile, Butterfly const& at) const {
    Complex<T> values[Radix];
    if (at.first) {
      source.load(tile.transform, at.transform, at.input, values);
    } else {
      JARNEVON_UNROLL
      for (int k = 0; k < Radix; ++k) values[k] = shared.values[at.lds[k]];
    }
    butterfly(values);
    if (!at.last || more_passes()) Twiddles<T, Radix>{roots, at.powers.first, at.powers.step}.apply(values);
    if (at.last) {
      sink.store(tile.transform, at.transform, at.output, values);
    } else {
      JARNEVON_UNROLL
      for (int k = 0; k < Radix; ++k) shared.values[at.lds[k]] = values[k];
    }
  }
};

}  // namespace jarnevon::detail
