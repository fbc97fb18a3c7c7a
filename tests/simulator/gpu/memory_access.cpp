// Loads, stores and atomics, in global memory, LDS and scratch memory.
#include <algorithm>
#include <cstring>
#include <iterator>

#include "memory.hpp"
#include "settings.hpp"
#include "wave.hpp"

namespace simulator {
namespace {

using Atomic = U64 (*)(U64 old, U64 given);

Atomic atomic_of(Instruction const& instruction, int bytes) {
  if (instruction.has("swap") || instruction.has("wrxchg")) return [](U64 /*old*/, U64 given) { return given; };
  if (instruction.has("pk_")) instruction.refuse();
  if (instruction.has("_add") && instruction.name.ends_with("f32")) {
    return [](U64 old, U64 given) { return pattern_of(as<float>(old) + as<float>(given)); };
  }
  if (instruction.has("_add") && instruction.name.ends_with("f64")) {
    return [](U64 old, U64 given) { return pattern_of(as<double>(old) + as<double>(given)); };
  }
  if (instruction.has("_add")) return [](U64 old, U64 given) { return old + given; };
  if (instruction.has("_sub")) return [](U64 old, U64 given) { return old - given; };
  if (instruction.has("_and")) return [](U64 old, U64 given) { return old & given; };
  if (instruction.has("_or")) return [](U64 old, U64 given) { return old | given; };
  if (instruction.has("_xor")) return [](U64 old, U64 given) { return old ^ given; };
  if (instruction.has("_umax")) return [](U64 old, U64 given) { return std::max(old, given); };
  if (instruction.has("_umin")) return [](U64 old, U64 given) { return std::min(old, given); };
  if (bytes == 4 && instruction.has("_smax"))
    return [](U64 old, U64 given) { return as<I32>(old) < as<I32>(given) ? given : old; };
  if (bytes == 4 && instruction.has("_smin"))
    return [](U64 old, U64 given) { return as<I32>(given) < as<I32>(old) ? given : old; };
  instruction.refuse();
}

/// Up to two numbers for each lane.
class Numbers {
 public:
  void add(U64 number) { numbers_[size_++] = number; }
  void add_once(U64 number) {
    if (std::find(std::make_reverse_iterator(end()), numbers_.rend(), number) == numbers_.rend()) add(number);
  }
  U64* begin() { return numbers_.data(); }
  U64* end() { return begin() + size_; }

 private:
  std::array<U64, 2 * wave_size> numbers_;
  std::size_t size_ = 0;
};

/// LDS serves 128 bytes in a turn, one word from each bank. Lanes that read or write the same word share a turn.
U64 bank_conflicts(Lanes<U64> const& addresses, U64 active, int bytes, bool is_atomic) {
  int const together = 32 / std::max(bytes / 4, 1);
  U64 conflicts = 0;
  for (int first = 0; first < wave_size; first += together) {
    Numbers words;
    for_each_lane(active & ones(together) << first, [&](int lane) {
      for (int byte = 0; byte < bytes; byte += 4) {
        is_atomic ? words.add((addresses[lane] + byte) / 4) : words.add_once((addresses[lane] + byte) / 4);
      }
    });
    std::array<U8, 32> in_bank{};
    U8 turns = 1;
    for (U64 const word : words) turns = std::max(turns, ++in_bank[word % 32]);
    conflicts += turns - 1;
  }
  return conflicts;
}

U64 transactions(Lanes<U64> const& addresses, U64 active, int bytes) {
  Numbers pieces;
  for_each_lane(active, [&](int lane) {
    if (addresses[lane] >= lds_aperture) return;
    pieces.add_once(addresses[lane] / 64);
    pieces.add_once((addresses[lane] + bytes - 1) / 64);
  });
  return pieces.end() - pieces.begin();
}

class MemoryStep {
 public:
  explicit MemoryStep(Instruction const& instruction)
      : text_(instruction.text),
        operands_(instruction.operands),
        loads_(instruction.has("_load") || instruction.has("_read")),
        parts_(instruction.has("read2") || instruction.has("write2") ? 2 : 1),
        compares_(instruction.has("cmpswap")),
        is_buffer_(instruction.name.starts_with("buffer_")),
        half_shift_(instruction.has("_hi") ? 16 : 0),
        loads_half_(instruction.has("d16")) {
    auto const any = [&](std::initializer_list<char const*> parts) {
      return std::any_of(parts.begin(), parts.end(), [&](char const* part) { return instruction.has(part); });
    };
    bool const stores = any({"_store", "_write"});
    returns_ = loads_ || (!stores && (any({"_rtn"}) || instruction.mentions("glc") || instruction.mentions("sc0")));
    aperture_ = instruction.name.starts_with("ds_") ? lds_aperture
                : is_buffer_ || any({"scratch_"})   ? scratch_aperture
                                                    : 0;
    address_ = is_buffer_ || returns_ ? 1 : 0;
    data_ = is_buffer_ ? 0 : address_ + 1;
    bytes_ = any({"byte", "_u8", "_i8", "_b8"})       ? 1
             : any({"short", "_u16", "_i16", "_b16"}) ? 2
             : loads_                                 ? 4 * operands_[0].count / parts_
                                                      : 4 * operands_[data_].count / (compares_ ? 2 : 1);
    is_signed_ = any({"sbyte", "sshort", "_i8", "_i16"});
    I64 const step = bytes_ * (any({"st64"}) ? 64 : 1);
    offsets_ = {instruction.number("offset") + instruction.number("offset0") * step,
                instruction.number("offset1") * step};
    if (!loads_ && !stores) atomic_ = atomic_of(instruction, bytes_);
  }

  void operator()(Wave& wave) const {
    Lanes<U64> bases;  // Read first, because a load may overwrite its own address.
    wave.fetch(operands_[address_], {64}, bases);
    U64 const mask = operands_[address_].count == 2 ? ones(64) : ones(32);
    U64 const active = wave.pair(exec);
    for (int part = 0; part < parts_; ++part) {
      U64 const offset = uniform_offset(wave) + offsets_[part];
      Lanes<U64> addresses;
      for (int lane = 0; lane < wave_size; ++lane) {
        U64 const address = (bases[lane] & mask) + offset;
        addresses[lane] = aperture_ == 0 ? address : aperture_ | (address & ones(32));
      }
      for_each_lane(active, [&](int lane) { access(wave, lane, part, addresses[lane]); });
      if (wave.counts == nullptr) continue;
      if (aperture_ == 0) wave.counts->transactions += transactions(addresses, active, bytes_);
      if (aperture_ == lds_aperture)
        wave.counts->bank_conflicts += bank_conflicts(addresses, active, bytes_, atomic_ != nullptr);
    }
  }

 private:
  using Words = std::array<U32, 4>;

  U64 uniform_offset(Wave const& wave) const {
    auto const& base = operands_.back();
    if (base.kind != Operand::Kind::scalar) return 0;
    // A buffer instruction's offset into scratch memory counts the bytes of the whole wave.
    return is_buffer_ ? wave.uniform(base) / wave_size : wave.uniform(base, {aperture_ == 0 ? 64 : 32});
  }

  std::byte* resolve(Wave& wave, int lane, U64 address) const {
    static Words const unwritten{~0U, ~0U, ~0U, ~0U};
    static Words nowhere;
    std::size_t const at = address & ones(32);
    std::size_t const scratch_bytes = wave.scratch.size() / wave_size;
    switch (address & ~ones(48)) {
      case lds_aperture:
        if (at + bytes_ <= wave.lds.size()) return &wave.lds[at];
        // Compilers read LDS speculatively, since that cannot fault.
        if (loads_) return reinterpret_cast<std::byte*>(&(nowhere = unwritten));
        break;
      case scratch_aperture:
        if (at + bytes_ <= scratch_bytes) return &wave.scratch[lane * scratch_bytes + at];
        break;
      default:
        if (auto* const global = std::bit_cast<std::byte*>(address); memory::is_reachable(global, bytes_))
          return global;
    }
    fault("memory access fault at address " + std::to_string(address) + ": " + text_);
  }

  void access(Wave& wave, int lane, int part, U64 address) const {
    std::byte* const memory = resolve(wave, lane, address);
    int const words = (bytes_ + 3) / 4;
    Words old{};
    if (loads_ || atomic_ != nullptr) std::memcpy(old.data(), memory, bytes_);
    if (!loads_) {
      Words given{};
      auto const& data = operands_[data_ + part];
      for (int i = 0; i < data.count; ++i) given[i] = wave.vectors[data.first + i][lane] >> half_shift_;
      if (atomic_ != nullptr) given = combined(old, given, words);
      std::memcpy(memory, given.data(), bytes_);
    }
    if (!returns_) return;
    if (is_signed_) old[0] = static_cast<U32>(sign_extended(old[0], 8 * bytes_));
    if (loads_half_) old[0] = (old[0] & 0xffff) << half_shift_;  // With ECC on, the other half is not kept.
    for (int i = 0; i < words; ++i) wave.vectors[operands_[0].first + part * words + i][lane] = old[i];
  }

  Words combined(Words const& old, Words const& given, int words) const {
    auto const value = [&](Words const& of, int at) { return of[at] | (words == 2 ? U64{of[at + 1]} << 32 : 0); };
    if (compares_ && value(old, 0) != value(given, words)) return old;
    U64 const result = atomic_(value(old, 0), value(given, 0));
    return {static_cast<U32>(result), static_cast<U32>(result >> 32)};
  }

  std::string text_;
  std::vector<Operand> operands_;
  bool loads_;
  int parts_;  ///< ds_read2 and ds_write2 have two addresses.
  bool compares_;
  bool is_buffer_;
  int half_shift_;
  bool loads_half_;
  bool returns_ = false;
  bool is_signed_ = false;
  U64 aperture_ = 0;
  int address_ = 0;  ///< This and `data_` are positions among the operands.
  int data_ = 0;
  int bytes_ = 0;
  std::array<I64, 2> offsets_ = {};
  Atomic atomic_ = nullptr;
};

}  // namespace

Step translate_memory_access(Instruction const& instruction) {
  if (instruction.name.starts_with("s_load_dword")) {
    return [operands = instruction.operands, offset = instruction.number("offset")](Wave& wave) {
      U64 const address = wave.pair(operands[1].first) + offset +
                          (operands[2].kind == Operand::Kind::scalar ? wave.uniform(operands[2]) : operands[2].integer);
      std::memcpy(&wave.scalars[operands[0].first], std::bit_cast<std::byte const*>(address & ~U64{3}),
                  4 * operands[0].count);
    };
  }
  for (auto const* const space : {"global_", "flat_", "scratch_", "buffer_", "ds_"}) {
    if (instruction.name.starts_with(space)) return MemoryStep{instruction};
  }
  return {};
}

}  // namespace simulator
