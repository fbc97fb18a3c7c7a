#include <utility>

#include "wave.hpp"

namespace simulator {
namespace {

Step branch(Instruction const& instruction) {
  I64 const distance = 4 * sign_extended(instruction.operands[0].integer, 16);
  bool const wanted = instruction.name.ends_with("nz") || instruction.name.ends_with("1");
  if (instruction.name == "s_branch") return [=](Wave& wave) { wave.pc += distance; };
  if (instruction.has("scc")) return [=](Wave& wave) { wave.pc += wave.scc == wanted ? distance : 0; };
  if (!instruction.has("vcc") && !instruction.has("exec")) instruction.refuse();
  return [=, mask = instruction.has("vcc") ? vcc : exec](Wave& wave) {
    wave.pc += (wave.pair(mask) != 0) == wanted ? distance : 0;
  };
}

}  // namespace

Step translate_control(Instruction const& instruction) {
  auto const& name = instruction.name;
  auto const& operands = instruction.operands;
  // Every instruction ends before the next begins, and there are no caches, so these have nothing to do.
  for (auto const* const prefix :
       {"s_nop", "v_nop", "s_waitcnt", "s_sleep", "s_setprio", "s_setreg", "s_dcache", "buffer_wb", "buffer_inv"}) {
    if (name.starts_with(prefix)) return [](Wave& /*wave*/) {};
  }
  if (name == "s_endpgm") return [](Wave& wave) { wave.ended = true; };
  if (name == "s_barrier") return [](Wave& wave) { wave.at_barrier = true; };
  if (name == "s_branch" || name.starts_with("s_cbranch")) return branch(instruction);
  if (name == "s_getpc_b64") return [=](Wave& wave) { wave.set_pair(operands[0].first, wave.pc); };
  if (name == "s_setpc_b64") return [=](Wave& wave) { wave.pc = wave.pair(operands[0].first); };
  if (name == "s_swappc_b64") {
    return [=](Wave& wave) { wave.set_pair(operands[0].first, std::exchange(wave.pc, wave.pair(operands[1].first))); };
  }
  if (name == "s_getreg_b32" && instruction.mentions("MEM_BASES")) {
    auto const base = static_cast<U32>((instruction.mentions("16, 16") ? lds_aperture : scratch_aperture) >> 48);
    return [=](Wave& wave) { wave.scalars[operands[0].first] = base; };
  }
  if (name == "s_set_gpr_idx_off") return [](Wave& wave) { wave.indexed_operands = 0; };
  if (name != "s_set_gpr_idx_on") return {};
  U32 indexed = 0;
  for (auto const* const operand : {"DST", "SRC2", "SRC1", "SRC0"})
    indexed = 2 * indexed + U32{instruction.mentions(operand)};
  return [=](Wave& wave) {
    wave.index = static_cast<int>(wave.uniform(operands[0]) & 255);
    wave.indexed_operands = indexed;
  };
}

Step translate(Instruction const& instruction) {
  for (auto const part : {translate_control, translate_comparison, translate_lane_exchange, translate_memory_access,
                          translate_arithmetic}) {
    if (auto step = part(instruction)) return step;
  }
  instruction.refuse();
}

}  // namespace simulator
