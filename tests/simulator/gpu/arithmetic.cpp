// How scalar, vector and packed instructions get their operands to an `Operation`, and its result into registers.
#include <algorithm>
#include <optional>

#include "operations.hpp"

namespace simulator {
namespace {

Values lane_values;  // Too large to set up for each instruction. Only one wave runs at a time.

Step scalar_step(Instruction const& instruction, Operation const& operation) {
  return [&operation, operands = instruction.operands](Wave& wave) {
    for (std::size_t i = 0; i < operation.sources.size(); ++i) {
      lane_values.sources[i][0] = wave.uniform(operands[1 + i], operation.sources[i]);
    }
    lane_values.results[0] = wave.uniform(operands[0], operation.result);
    lane_values.carries[0] = wave.scc;
    operation.apply(lane_values, 1);
    wave.scc = operation.tests_result ? lane_values.results[0] != 0 : lane_values.carries[0];
    if (operation.result.width == 64) return wave.set_pair(operands[0].first, lane_values.results[0]);
    wave.scalars[operands[0].first] = static_cast<U32>(lane_values.results[0]);
  };
}

/// A DPP instruction takes its first source from other lanes.
class LaneMoves {
 public:
  explicit LaneMoves(Instruction const& instruction) : zero_if_absent_(instruction.modifiers.contains("bound_ctrl")) {
    for (int lane = 0; lane < wave_size; ++lane) {
      from_[lane] = source_of(instruction, lane);
      auto const enabled =
          instruction.number("row_mask") >> lane / 16 & instruction.number("bank_mask") >> lane / 4 % 4;
      enabled_ |= static_cast<U64>(enabled & 1) << lane;
    }
  }

  /// Returns the lanes that take part.
  U64 apply(Wave const& wave, Lanes<U64>& source) const {
    auto const before = source;
    U64 active = wave.pair(exec) & enabled_;
    for (int lane = 0; lane < wave_size; ++lane) {
      bool const present = from_[lane] >= 0 && wave.is_active(from_[lane]);
      source[lane] = present ? before[from_[lane]] : 0;
      if (!present && !zero_if_absent_) active &= ~(U64{1} << lane);
    }
    return active;
  }

 private:
  /// Negative if there is none.
  static int source_of(Instruction const& instruction, int lane) {
    int const row = lane / 16 * 16;
    int const in_row = lane % 16;
    auto const by = [&](char const* control) { return static_cast<int>(instruction.number(control)); };
    if (instruction.mentions("quad_perm")) return lane / 4 * 4 + instruction.digit("quad_perm", lane % 4, 0);
    if (by("row_shr") != 0) return in_row >= by("row_shr") ? lane - by("row_shr") : -1;
    if (by("row_shl") != 0) return in_row + by("row_shl") < 16 ? lane + by("row_shl") : -1;
    if (by("row_ror") != 0) return row + ((in_row - by("row_ror")) & 15);
    if (by("row_bcast") != 0) return by("row_bcast") == 15 ? row - 1 : lane >= 32 ? 31 : -1;
    if (by("wave_shr") != 0) return lane - 1;
    if (by("wave_shl") != 0) return lane + 1 < wave_size ? lane + 1 : -1;
    if (instruction.mentions("row_mirror")) return lane ^ 15;
    if (instruction.mentions("row_half_mirror")) return lane ^ 7;
    instruction.refuse();
  }

  Lanes<int> from_ = {};
  U64 enabled_ = 0;
  bool zero_if_absent_;
};

class VectorStep {
 public:
  VectorStep(Instruction const& instruction, Operation const& operation, bool clamps)
      : operation_(&operation),
        operands_(instruction.operands),
        writes_carry_(instruction.has("_co_") || instruction.has("v_mad_u64") || instruction.has("v_mad_i64") ||
                      instruction.has("div_scale")),
        first_source_(writes_carry_ ? 2 : 1),
        part_(instruction.part("dst_sel")),
        keeps_rest_(instruction.mentions("UNUSED_PRESERVE")),
        clamps_(clamps) {
    bool const scales = instruction.modifiers.contains("mul") || instruction.modifiers.contains("div");
    bool const is_single = operation.result.is_real && operation.result.width == 32;
    if (scales || instruction.mentions("UNUSED_SEXT") || (clamps && !is_single)) instruction.refuse();
    int const sources = static_cast<int>(operation.sources.size());
    if (instruction.digit("op_sel", sources, 0) != 0) instruction.refuse();
    for (int i = 0; i < sources; ++i) {
      operands_[first_source_ + i].part =
          instruction.digit("op_sel", i, 0) != 0 ? Part{16, 16} : instruction.part("src" + std::to_string(i) + "_sel");
    }
    if (instruction.modifiers.contains("row_mask")) moves_.emplace(instruction);
  }

  void operator()(Wave& wave) const {
    auto const offset = [&](std::size_t operand) {
      return (wave.indexed_operands >> operand & 1) != 0 ? wave.index : 0;
    };
    auto const& sources = operation_->sources;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      wave.fetch(operands_[first_source_ + i], sources[i], lane_values.sources[i], offset(i));
    }
    if (operation_->reads_destination) wave.fetch(operands_[0], operation_->result, lane_values.results);
    if (operation_->uses_carry) {
      U64 const carries = operands_.size() > first_source_ + sources.size() ? wave.uniform(operands_.back(), {64}) : 0;
      for (int lane = 0; lane < wave_size; ++lane) lane_values.carries[lane] = (carries >> lane & 1) != 0;
    }
    U64 const active = moves_ ? moves_->apply(wave, lane_values.sources[0]) : wave.pair(exec);
    operation_->apply(lane_values, wave_size);
    store(wave, operands_[0].first + offset(3), active);
  }

 private:
  void store(Wave& wave, int destination, U64 active) const {
    if (clamps_) {
      for (U64& result : lane_values.results) result = pattern_of(std::min(std::max(0.F, as<float>(result)), 1.F));
    }
    auto& low = wave.vectors[destination];
    if (part_.width < 32) {
      U64 const mask = ones(part_.width) << part_.shift;
      for (int lane = 0; lane < wave_size; ++lane) {
        lane_values.results[lane] =
            (lane_values.results[lane] << part_.shift & mask) | (keeps_rest_ ? low[lane] & ~mask : 0);
      }
    }
    write(low, 0, active);
    if (operation_->result.width == 64) write(wave.vectors[destination + 1], 32, active);
    if (!writes_carry_) return;
    U64 carries = 0;
    for (int lane = 0; operation_->uses_carry && lane < wave_size; ++lane)
      carries |= U64{lane_values.carries[lane]} << lane;
    wave.set_pair(operands_[1].first, carries & active);
  }

  static void write(Lanes<U32>& to, int shift, U64 active) {
    auto const one = [&](int lane) { to[lane] = static_cast<U32>(lane_values.results[lane] >> shift); };
    if (active != ones(wave_size)) return for_each_lane(active, one);
    for (int lane = 0; lane < wave_size; ++lane) one(lane);
  }

  Operation const* operation_;
  std::vector<Operand> operands_;
  bool writes_carry_;
  std::size_t first_source_;
  Part part_;
  bool keeps_rest_;
  bool clamps_;
  std::optional<LaneMoves> moves_;
};

/// v_pk_ instructions do the same to both halves of their operands, and each half may come from either.
Step packed_step(Instruction const& instruction) {
  auto const* const operation = find_operation("v_" + instruction.name.substr(std::size("v_pk_") - 1));
  if (operation == nullptr || instruction.modifiers.contains("clamp")) instruction.refuse();
  bool const is_move = instruction.name == "v_pk_mov_b32";
  int const width = operation->result.width;
  struct Input {
    Operand operand;
    int shift;
    U64 flip;
  };
  std::array<std::vector<Input>, 2> halves;
  for (int half = 0; half < 2; ++half) {
    for (int i = 0; i < std::ssize(operation->sources); ++i) {
      int const source = is_move ? half : i;  // A move takes each half from a source of its own.
      int const from =
          half == 0 || is_move ? instruction.digit("op_sel", source, 0) : instruction.digit("op_sel_hi", i, 1);
      auto const negated = static_cast<U64>(instruction.digit(half == 0 ? "neg_lo" : "neg_hi", i, 0));
      halves[half].push_back({instruction.operands[1 + source], from * width, negated << (width - 1)});
    }
  }
  return [=, destination = instruction.operands[0].first](Wave& wave) {
    Lanes<U64> both{};
    for (int half = 0; half < 2; ++half) {
      for (std::size_t i = 0; i < halves[half].size(); ++i) {
        auto const& [operand, shift, flip] = halves[half][i];
        wave.fetch(operand, operand.count == 2 ? Type{64} : operation->sources[i], lane_values.sources[i]);
        for (U64& value : lane_values.sources[i]) value = value >> shift ^ flip;
      }
      operation->apply(lane_values, wave_size);
      for (int lane = 0; lane < wave_size; ++lane) both[lane] |= lane_values.results[lane] << half * width;
    }
    for_each_lane(wave.pair(exec), [&](int lane) {
      wave.vectors[destination][lane] = static_cast<U32>(both[lane]);
      if (width == 32) wave.vectors[destination + 1][lane] = static_cast<U32>(both[lane] >> 32);
    });
  };
}

/// v_fma_mix instructions multiply and add in 32 bits, from and to values that may have 16.
Step mixed_step(Instruction const& instruction) {
  if (instruction.modifiers.contains("clamp")) instruction.refuse();
  auto operands = instruction.operands;
  for (int i = 0; i < 3; ++i) {
    if (instruction.digit("op_sel_hi", i, 0) != 0) operands[1 + i].part = {16 * instruction.digit("op_sel", i, 0), 16};
  }
  auto const to = instruction.has("mixlo") ? Part{0, 16} : instruction.has("mixhi") ? Part{16, 16} : Part{};
  return [=, fma = find_operation("v_fma_f32")](Wave& wave) {
    for (int i = 0; i < 3; ++i) {
      int const width = operands[1 + i].part.width;
      wave.fetch(operands[1 + i], {width, true}, lane_values.sources[i]);
      if (width == 32) continue;
      for (U64& value : lane_values.sources[i]) value = pattern_of<float>(as<F16>(value));
    }
    fma->apply(lane_values, wave_size);
    for_each_lane(wave.pair(exec), [&](int lane) {
      U32& result = wave.vectors[operands[0].first][lane];
      U64 const value =
          to.width == 32 ? lane_values.results[lane] : pattern_of(F16{as<float>(lane_values.results[lane])});
      result = static_cast<U32>((result & ~(ones(to.width) << to.shift)) | value << to.shift);
    });
  };
}

/// s_and_saveexec_b64 and its like save the mask of active lanes, and combine it with another.
Step save_exec_step(Instruction const& instruction) {
  auto const* const operation = find_operation(instruction.name.substr(0, instruction.name.find("saveexec")) + "b64");
  if (operation == nullptr) instruction.refuse();
  return [=, operands = instruction.operands](Wave& wave) {
    lane_values.sources[0][0] = wave.uniform(operands[1], {64});
    lane_values.sources[1][0] = wave.pair(exec);
    operation->apply(lane_values, 1);
    wave.set_pair(operands[0].first, wave.pair(exec));
    wave.set_pair(exec, lane_values.results[0]);
    wave.scc = lane_values.results[0] != 0;
  };
}

}  // namespace

Step translate_arithmetic(Instruction const& instruction) {
  if (instruction.has("v_pk_")) return packed_step(instruction);
  if (instruction.has("v_fma_mix")) return mixed_step(instruction);
  if (instruction.has("_saveexec_b64")) return save_exec_step(instruction);
  bool const clamps = instruction.modifiers.contains("clamp");
  if (auto const* const saturating = clamps ? find_operation(instruction.name + " clamp") : nullptr) {
    return VectorStep{instruction, *saturating, false};
  }
  auto const* const operation = find_operation(instruction.name);
  if (operation == nullptr) return {};
  return instruction.name.starts_with("v_") ? VectorStep{instruction, *operation, clamps}
                                            : scalar_step(instruction, *operation);
}

}  // namespace simulator
