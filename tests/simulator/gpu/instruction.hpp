#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "bits.hpp"

namespace simulator {

/// The numbers of the scalar registers that have names.
inline constexpr int vcc = 106;
inline constexpr int exec = 126;

/// A flat address with one of these in its top 16 bits is in LDS, or in the lane's scratch memory.
inline constexpr U64 lds_aperture = U64{1} << 48;
inline constexpr U64 scratch_aperture = U64{2} << 48;

/// The bits of a register that a sub-dword (SDWA) instruction reads or writes.
struct Part {
  int shift = 0;
  int width = 32;
};

struct Operand {
  enum class Kind : U8 { off, vector, scalar, integer, literal, real };
  Kind kind = Kind::off;
  int first = 0;  ///< Its first register. The accumulation registers follow the 256 vector ones.
  int count = 1;
  I64 integer = 0;
  double real = 0;
  Part part = {};
  bool negated = false;
  bool absolute = false;
  bool extends_sign = false;
};

/// One line of llvm-objdump's text.
struct Instruction {
  explicit Instruction(std::string line);

  bool has(std::string_view in_name) const { return name.find(in_name) != std::string::npos; }
  bool mentions(std::string_view in_text) const { return text.find(in_text) != std::string::npos; }

  /// The number after "offset:" or a like modifier; 0 if it is not there.
  I64 number(std::string const& modifier) const;

  /// A digit of a list such as "op_sel:[0,1]".
  int digit(std::string const& modifier, int position, int otherwise) const;

  /// What "src0_sel:BYTE_1" or a like modifier selects.
  Part part(std::string const& modifier) const;

  [[noreturn]] void refuse() const;

  std::string text;
  std::string name;  ///< Without the suffix of its encoding.
  std::vector<Operand> operands;
  std::map<std::string, std::string> modifiers;
};

}  // namespace simulator
