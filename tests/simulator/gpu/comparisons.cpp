#include <cmath>
#include <map>

#include "wave.hpp"

namespace simulator {
namespace {

/// A comparison is the set of outcomes for which it holds.
enum Outcome : U32 { less = 1, equal = 2, greater = 4, unordered = 8 };

template <class T>
U32 compare(U64 left, U64 right) {
  T const a = as<T>(left);
  T const b = as<T>(right);
  return a < b ? less : a == b ? equal : a > b ? greater : unordered;
}

/// v_cmp_class holds if the value's class has its bit in `mask`: NaN, then from minus infinity to plus infinity.
template <class T>
U32 classify(U64 value, U64 mask) {
  int const kind = std::fpclassify(as<T>(value));
  int const size = kind == FP_ZERO ? 0 : kind == FP_SUBNORMAL ? 1 : kind == FP_NORMAL ? 2 : 3;
  return mask >> (kind == FP_NAN ? 1 : std::signbit(as<T>(value)) ? 5 - size : 6 + size) & 1;
}

struct Comparer {
  Type type;
  U32 (*outcome)(U64, U64);
};

template <class T>
constexpr Comparer comparer{type_of<T>, compare<T>};

}  // namespace

Step translate_comparison(Instruction const& instruction) {
  auto const& name = instruction.name;
  auto operands = instruction.operands;
  if (name.starts_with("s_bitcmp")) {
    return [=, wanted = U64{instruction.has("cmp1")}, width = name.ends_with("64") ? 64 : 32](Wave& wave) {
      wave.scc = (wave.uniform(operands[0], {width}) >> wave.uniform(operands[1]) % width & 1) == wanted;
    };
  }
  if (!name.starts_with("s_cmp") && !name.starts_with("v_cmp_")) return {};

  static std::map<std::string, U32> const conditions{{"f", 0},
                                                     {"lt", less},
                                                     {"eq", equal},
                                                     {"le", less | equal},
                                                     {"gt", greater},
                                                     {"lg", less | greater},
                                                     {"ne", less | greater},
                                                     {"ge", greater | equal},
                                                     {"o", ~unordered},
                                                     {"u", unordered},
                                                     {"t", ~0U},
                                                     {"class", 1},
                                                     {"nlt", ~less},
                                                     {"neq", ~equal},
                                                     {"ngt", ~greater},
                                                     {"nle", ~(less | equal)},
                                                     {"nlg", ~(less | greater)},
                                                     {"nge", ~(greater | equal)}};
  static std::map<std::string, Comparer> const comparers{{"u16", comparer<U16>},
                                                         {"u32", comparer<U32>},
                                                         {"u64", comparer<U64>},
                                                         {"i16", comparer<I16>},
                                                         {"i32", comparer<I32>},
                                                         {"i64", comparer<I64>},
                                                         {"f16", comparer<F16>},
                                                         {"f32", comparer<float>},
                                                         {"f64", comparer<double>},
                                                         {"class_f32", {type_of<float>, classify<float>}},
                                                         {"class_f64", {type_of<double>, classify<double>}}};
  auto const tail = name.substr(name.find('_', 2) + 1);
  auto const condition = conditions.find(tail.substr(0, tail.find('_')));
  auto const found = comparers.find(instruction.has("class") ? tail : tail.substr(tail.find('_') + 1));
  if (condition == conditions.end() || found == comparers.end()) instruction.refuse();
  auto const holds = [wanted = condition->second, outcome = found->second.outcome](U64 left, U64 right) {
    return (outcome(left, right) & wanted) != 0;
  };
  Type const type = found->second.type;

  if (name.starts_with("s_")) {
    if (instruction.has("cmpk") && name.ends_with("i32")) operands[1].integer = sign_extended(operands[1].integer, 16);
    return [=](Wave& wave) { wave.scc = holds(wave.uniform(operands[0], type), wave.uniform(operands[1], type)); };
  }
  operands[1].part = instruction.part("src0_sel");
  operands[2].part = instruction.part("src1_sel");
  return [=, right_type = instruction.has("class") ? Type{} : type](Wave& wave) {
    Lanes<U64> left;
    Lanes<U64> right;
    wave.fetch(operands[1], type, left);
    wave.fetch(operands[2], right_type, right);
    U64 result = 0;
    for_each_lane(wave.pair(exec), [&](int lane) { result |= U64{holds(left[lane], right[lane])} << lane; });
    wave.set_pair(operands[0].first, result);
  };
}

}  // namespace simulator
