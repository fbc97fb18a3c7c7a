#include <utility>

#include "wave.hpp"

namespace simulator {
namespace {

/// Each active lane gets the value of lane `source_of(lane)`, or 0 if that is not active.
template <class Source>
void gather(Wave& wave, int destination, int source, Source const& source_of) {
  Lanes<U32> gathered{};
  for_each_lane(wave.pair(exec), [&](int lane) {
    int const other = source_of(lane);
    gathered[lane] = wave.is_active(other) ? wave.vectors[source][other] : 0;
  });
  for_each_lane(wave.pair(exec), [&](int lane) { wave.vectors[destination][lane] = gathered[lane]; });
}

/// The pattern is in the instruction's text: "swizzle(SWAP,16)" or "swizzle(BROADCAST,32,15)".
Step swizzle(Instruction const& instruction) {
  auto const& pattern = instruction.modifiers.at("offset");
  bool const swaps = pattern.starts_with("swizzle(SWAP");
  if (!swaps && !pattern.starts_with("swizzle(BROADCAST")) instruction.refuse();
  int const group = std::stoi(pattern.substr(pattern.find(',') + 1));
  int const chosen = std::stoi(pattern.substr(pattern.rfind(',') + 1));
  return [=, operands = instruction.operands](Wave& wave) {
    gather(wave, operands[0].first, operands[1].first,
           [&](int lane) { return swaps ? lane ^ group : lane / group * group + chosen; });
  };
}

}  // namespace

Step translate_lane_exchange(Instruction const& instruction) {
  auto const& name = instruction.name;
  if (instruction.operands.size() < 2) return {};
  int const to = instruction.operands[0].first;
  Operand const from = instruction.operands[1];
  Operand const last = instruction.operands.back();
  if (name == "v_readfirstlane_b32") {
    return
        [=](Wave& wave) { wave.scalars[to] = wave.vectors[from.first][std::countr_zero(wave.pair(exec)) % wave_size]; };
  }
  if (name == "v_readlane_b32") {
    return [=](Wave& wave) { wave.scalars[to] = wave.vectors[from.first][wave.uniform(last) % wave_size]; };
  }
  if (name == "v_writelane_b32") {
    return [=](Wave& wave) { wave.vectors[to][wave.uniform(last) % wave_size] = static_cast<U32>(wave.uniform(from)); };
  }
  if (name == "v_swap_b32") {
    return [=](Wave& wave) {
      for_each_lane(wave.pair(exec),
                    [&](int lane) { std::swap(wave.vectors[to][lane], wave.vectors[from.first][lane]); });
    };
  }
  if (name == "ds_swizzle_b32") return swizzle(instruction);
  if (name != "ds_bpermute_b32") return {};
  return [=, offset = instruction.number("offset")](Wave& wave) {
    gather(wave, to, last.first,
           [&](int lane) { return static_cast<int>((wave.vectors[from.first][lane] + offset) / 4 % wave_size); });
  };
}

}  // namespace simulator
