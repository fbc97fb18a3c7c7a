#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "wave.hpp"

namespace simulator {

/// A kernel, as its code object describes it.
struct Kernel {
  struct Argument {
    std::string kind;
    std::size_t offset;
    std::size_t size;
  };
  std::string name;
  std::vector<Argument> arguments;
  std::size_t argument_bytes = 0;
  U32 max_workgroup_size = 0;
  U32 registers = 0;
  std::byte const* descriptor = nullptr;
};

/// One translation unit's machine code for one GPU. Each function is disassembled when it first runs.
class CodeObject {
 public:
  /// Null if the offload bundle has no code for `target`.
  static std::unique_ptr<CodeObject> from_bundle(char const* bundle, std::string_view target);

  explicit CodeObject(std::string_view elf);

  Kernel const& kernel(std::string const& name) const { return kernels_.at(name); }

  /// Runs the instruction at the wave's program counter.
  void step(Wave& wave) {
    auto const offset = wave.pc - std::bit_cast<U64>(image_.data());
    auto const& line = offset < image_.size() && lines_[offset / 4] && lines_[offset / 4]->step ? *lines_[offset / 4]
                                                                                                : prepare(offset);
    wave.pc += line.bytes;
    line.step(wave);
  }

 private:
  struct Line {
    std::string text;
    U64 bytes;
    Step step = {};
  };

  Line const& prepare(U64 offset);
  void disassemble_function_at(U64 offset);

  std::string_view elf_;
  std::vector<std::byte> image_;
  std::map<U64, U64> function_sizes_;
  std::map<std::string, Kernel> kernels_;
  std::vector<std::unique_ptr<Line>> lines_;  ///< For every four bytes of the image.
};

}  // namespace simulator
