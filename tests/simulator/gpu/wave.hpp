#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <functional>
#include <span>
#include <vector>

#include "instruction.hpp"

namespace simulator {

inline constexpr int wave_size = 64;

template <class T>
using Lanes = std::array<T, wave_size>;

/// What a launch did. None of it is a time.
struct Counts {
  U64 instructions = 0;    ///< Each counts once for its whole wave.
  U64 transactions = 0;    ///< The 64-byte pieces of global memory that each vector instruction touches.
  U64 bank_conflicts = 0;  ///< The extra turns that LDS needs, because lanes meet in one of its 32 banks.
};

struct Wave {
  std::array<U32, 128> scalars;
  bool scc;
  U64 pc;
  bool ended;
  bool at_barrier;
  int index;             ///< Added to register numbers, between s_set_gpr_idx_on and s_set_gpr_idx_off.
  U32 indexed_operands;  ///< A bit for each source, and 8 for the destination.
  std::span<std::byte> lds;
  std::vector<std::byte> scratch;
  Counts* counts;  ///< Null unless memory accesses are counted, which is slow.
  std::array<Lanes<U32>, 513> vectors;

  U64 pair(int first) const { return scalars[first] | U64{scalars[first + 1]} << 32; }
  void set_pair(int first, U64 value) {
    scalars[first] = static_cast<U32>(value);
    scalars[first + 1] = static_cast<U32>(value >> 32);
  }
  bool is_active(int lane) const { return (pair(exec) >> lane & 1) != 0; }

  /// The value of an operand that is the same for all lanes.
  U64 uniform(Operand const& operand, Type type = {}) const {
    switch (operand.kind) {
      case Operand::Kind::scalar: return type.width == 64 ? pair(operand.first) : scalars[operand.first];
      case Operand::Kind::real:
        if (type.width == 64) return pattern_of(operand.real);
        return type.width == 16 && type.is_real ? pattern_of(F16{static_cast<float>(operand.real)})
                                                : pattern_of(static_cast<float>(operand.real));
      default: break;
    }
    auto const value = static_cast<U64>(operand.integer);
    // A double's literal holds only its upper half.
    if (operand.kind == Operand::Kind::literal && type.width == 64 && type.is_real && value >> 32 == 0)
      return value << 32;
    return type.width == 64 ? value : value & ones(32);
  }

  /// Each lane's value of an operand, after its modifiers.
  void fetch(Operand const& operand, Type type, Lanes<U64>& values, int offset = 0) const {
    if (operand.kind != Operand::Kind::vector) {
      values.fill(uniform(operand, type));
    } else {
      auto const& low = vectors[operand.first + offset];
      auto const& high = vectors[operand.first + offset + 1];
      for (int lane = 0; lane < wave_size; ++lane) values[lane] = low[lane] | U64{high[lane]} << 32;
    }
    auto const [shift, width] = operand.part;
    if (width < 32) {
      for (U64& value : values) {
        value = operand.extends_sign ? static_cast<U64>(sign_extended(value >> shift, width))
                                     : value >> shift & ones(width);
      }
    }
    if (!operand.absolute && !operand.negated) return;
    U64 const sign = U64{1} << (type.width - 1);
    for (U64& value : values) value = (operand.absolute ? value & ~sign : value) ^ (operand.negated ? sign : 0);
  }
};

template <class Visitor>
void for_each_lane(U64 mask, Visitor const& visit) {
  for (; mask != 0; mask &= mask - 1) visit(std::countr_zero(mask));
}

/// An instruction that is ready to run.
using Step = std::function<void(Wave&)>;

Step translate(Instruction const& instruction);

// The parts of `translate`. Each gives no step for an instruction of another kind.
Step translate_control(Instruction const& instruction);
Step translate_comparison(Instruction const& instruction);
Step translate_lane_exchange(Instruction const& instruction);
Step translate_memory_access(Instruction const& instruction);
Step translate_arithmetic(Instruction const& instruction);

}  // namespace simulator
