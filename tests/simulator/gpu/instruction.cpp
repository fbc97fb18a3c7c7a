#include "instruction.hpp"

#include <cctype>
#include <cstdlib>
#include <optional>
#include <utility>

#include "settings.hpp"

namespace simulator {
namespace {

using Kind = Operand::Kind;

bool is_digit(char character) { return std::isdigit(static_cast<unsigned char>(character)) != 0; }

/// Splits at spaces and commas that stand outside brackets.
std::vector<std::string> words_of(std::string const& text) {
  std::vector<std::string> words{""};
  int depth = 0;
  for (char const character : text) {
    depth += character == '[' || character == '(' ? 1 : character == ']' || character == ')' ? -1 : 0;
    if (depth > 0 || (character != ' ' && character != ',')) {
      words.back() += character;
    } else if (!words.back().empty()) {
      words.emplace_back();
    }
  }
  if (words.back().empty()) words.pop_back();
  return words;
}

std::optional<Operand> parse_operand(std::string word) {
  Operand operand;
  auto const unwrap = [&](std::string_view opening) {
    if (!word.starts_with(opening)) return false;
    word = word.substr(opening.size(), word.size() - opening.size() - 1);
    return true;
  };
  operand.extends_sign = unwrap("sext(");
  operand.negated = unwrap("neg(");
  if (word[0] == '-' && !is_digit(word[1])) {
    operand.negated = true;
    word.erase(0, 1);
  }
  operand.absolute = unwrap("|");
  unwrap("lit(");

  static std::map<std::string, int> const named{{"vcc", vcc},   {"vcc_lo", vcc},          {"vcc_hi", vcc + 1},
                                                {"exec", exec}, {"exec_lo", exec},        {"exec_hi", exec + 1},
                                                {"m0", 124},    {"flat_scratch_lo", 102}, {"flat_scratch_hi", 103}};
  if (auto const found = named.find(word); found != named.end()) {
    operand.kind = Kind::scalar;
    operand.first = found->second;
  } else if (word == "src_shared_base" || word == "src_private_base") {
    operand.kind = Kind::integer;
    operand.integer = static_cast<I64>(word == "src_shared_base" ? lds_aperture : scratch_aperture);
  } else if (word.find_first_of("vsa") == 0 && (word[1] == '[' || is_digit(word[1]))) {
    operand.kind = word[0] == 's' ? Kind::scalar : Kind::vector;
    int const number = std::stoi(word.substr(word[1] == '[' ? 2 : 1));
    if (word[1] == '[') operand.count = std::stoi(word.substr(word.find(':') + 1)) - number + 1;
    operand.first = number + (word[0] == 'a' ? 256 : 0);
  } else if (word[0] != '-' && !is_digit(word[0])) {
    if (word != "off") return std::nullopt;
  } else if (word.find('.') != std::string::npos) {
    operand.kind = Kind::real;
    operand.real = std::stod(word);
  } else {
    operand.kind = word.find("0x") != std::string::npos ? Kind::literal : Kind::integer;
    operand.integer = static_cast<I64>(std::strtoull(word.c_str(), nullptr, 0));
  }
  return operand;
}

}  // namespace

Instruction::Instruction(std::string line) : text(std::move(line)) {
  for (auto const& word : words_of(text)) {
    auto const colon = word.find(':');
    if (name.empty()) {
      name = word;
    } else if (colon < word.find('[')) {
      modifiers[word.substr(0, colon)] = word.substr(colon + 1);
    } else if (auto const operand = parse_operand(word)) {
      operands.push_back(*operand);
    } else {
      modifiers[word] = "";
    }
  }
  for (std::string_view const suffix : {"_e32", "_e64", "_sdwa", "_dpp"}) {
    if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());
  }
}

I64 Instruction::number(std::string const& modifier) const {
  auto const found = modifiers.find(modifier);
  return found == modifiers.end() ? 0 : std::stoll(found->second, nullptr, 0);
}

int Instruction::digit(std::string const& modifier, int position, int otherwise) const {
  auto const found = modifiers.find(modifier);
  int const at = 1 + 2 * position;
  return found == modifiers.end() || at >= std::ssize(found->second) ? otherwise : found->second[at] - '0';
}

Part Instruction::part(std::string const& modifier) const {
  auto const found = modifiers.find(modifier);
  if (found == modifiers.end() || found->second == "DWORD") return {};
  int const width = found->second.starts_with("WORD") ? 16 : 8;
  return {(found->second.back() - '0') * width, width};
}

void Instruction::refuse() const { give_up("this instruction is not implemented: " + text); }

}  // namespace simulator
