#include "operations.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numbers>
#include <utility>

// Each operation is a lambda. Its parameters give the operands' types, and may end with one of the three kinds below.
namespace simulator {
namespace {

/// The lane's bit of the carry or condition, or SCC.
using Carry = bool&;

/// The destination's value before the instruction.
template <class T>
struct Old {
  T value;
};

struct Lane {
  U64 number;
};

template <class T>
constexpr bool is_old = false;
template <class T>
constexpr bool is_old<Old<T>> = true;

template <class Parameter>
Parameter argument(Values& values, std::size_t position, int lane) {
  if constexpr (std::is_same_v<Parameter, Carry>) {
    return values.carries[lane];
  } else if constexpr (std::is_same_v<Parameter, Lane>) {
    return {static_cast<U64>(lane)};
  } else if constexpr (is_old<Parameter>) {
    return {as<decltype(Parameter::value)>(values.results[lane])};
  } else {
    return as<Parameter>(values.sources[position][lane]);
  }
}

template <class Function, class Result, class... Parameter, std::size_t... Position>
void apply_to(Values& values, int lanes, std::index_sequence<Position...> /*positions*/) {
  for (int lane = 0; lane < lanes; ++lane) {
    values.results[lane] = pattern_of<Result>(Function{}(argument<Parameter>(values, Position, lane)...));
  }
}

class Catalogue {
 public:
  Catalogue() {
    add_integer_operations<U32>("32");
    add_integer_operations<U64>("64");
    add_scalar_operations();
    add_vector_sums();
    add_vector_bit_operations();
    add_extremes<U32>("u32");
    add_extremes<I32>("i32");
    add_short_operations();
    add_real_operations<F16, float>("f16");
    add_real_operations<float, float>("f32");
    add_real_operations<double, double>("f64");
    add_single_operations();
  }

  Operation const* find(std::string const& name) const {
    auto const found = operations_.find(name);
    return found == operations_.end() ? nullptr : &found->second;
  }

 private:
  struct Signature {
    Type type;
    bool is_carry;
    bool is_old;
    bool is_lane;
  };

  Operation& insert(std::string_view name, std::string_view suffix, Type result,
                    std::initializer_list<Signature> parameters, void (*apply)(Values&, int)) {
    auto& operation = operations_[std::string{name}.append(suffix)] = {.result = result, .sources = {}, .apply = apply};
    for (auto const& parameter : parameters) {
      operation.uses_carry |= parameter.is_carry;
      operation.reads_destination |= parameter.is_old;
      if (!parameter.is_carry && !parameter.is_old && !parameter.is_lane) operation.sources.push_back(parameter.type);
    }
    return operation;
  }

  template <class Function, class Result, class... Parameter>
  Operation& add(std::string_view name, std::string_view suffix, Result (Function::* /*call*/)(Parameter...) const) {
    return insert(
        name, suffix, type_of<Result>,
        {{type_of<Parameter>, std::is_same_v<Parameter, Carry>, is_old<Parameter>, std::is_same_v<Parameter, Lane>}...},
        [](Values& values, int lanes) {
          apply_to<Function, Result, Parameter...>(values, lanes, std::index_sequence_for<Parameter...>{});
        });
  }

  /// Adds the instruction `name`, with the present suffix.
  template <class Function>
  Operation& add(std::string_view name, Function /*function*/) {
    return add<Function>(name, suffix_, &Function::operator());
  }

  template <class Function>
  void add_testing(std::string_view name, Function function) {
    add(name, function).tests_result = true;
  }

  template <class Function>
  void add_logic(std::string const& name, Function function) {
    add_testing("s_" + name + "_b", function);
    add("v_" + name + "_b", function);
  }

  template <class T>
  static U32 position_or_none(T value, int position) {
    return value == 0 ? ~0U : static_cast<U32>(position);
  }

  template <class T>
  static T reversed(T value) {
    T result = 0;
    for (std::size_t bit = 0; bit < 8 * sizeof(T); ++bit) result = result << 1 | (value >> bit & 1);
    return result;
  }

  static U32 low_half(U64 value) { return static_cast<U32>(value); }
  static U32 high_half(U64 value) { return static_cast<U32>(value >> 32); }
  static U32 with_carry(U64 wide, Carry carry) {
    carry = wide >> 32 != 0;
    return low_half(wide);
  }
  static U32 with_overflow(I64 wide, Carry overflow) {
    overflow = !std::in_range<I32>(wide);
    return low_half(wide);
  }
  static U64 bit(bool carry) { return carry ? 1 : 0; }
  static I64 product_24(U32 a, U32 b) { return sign_extended(a, 24) * sign_extended(b, 24); }
  static U64 unsigned_product_24(U32 a, U32 b) { return (a & ones(24)) * (b & ones(24)); }

  template <class Integer, class Real>
  static Integer saturated(Real value) {
    using Limits = std::numeric_limits<Integer>;
    return std::isnan(value) ? 0 : static_cast<Integer>(std::clamp<double>(value, Limits::min(), Limits::max()));
  }

  template <class T>
  void add_integer_operations(std::string_view width) {
    using Signed = std::make_signed_t<T>;
    constexpr U32 last = 8 * sizeof(T) - 1;
    suffix_ = width;
    add_logic("and", [](T a, T b) { return a & b; });
    add_logic("or", [](T a, T b) { return a | b; });
    add_logic("xor", [](T a, T b) { return a ^ b; });
    add_logic("andn2", [](T a, T b) { return a & ~b; });
    add_logic("orn2", [](T a, T b) { return a | ~b; });
    add_logic("nand", [](T a, T b) { return ~(a & b); });
    add_logic("nor", [](T a, T b) { return ~(a | b); });
    add_logic("xnor", [](T a, T b) { return ~(a ^ b); });
    add_logic("not", [](T a) { return ~a; });
    for (auto const* const name : {"s_mov_b", "v_mov_b", "v_accvgpr_read_b", "v_accvgpr_write_b", "v_accvgpr_mov_b"}) {
      add(name, [](T a) { return a; });
    }
    add("s_cmov_b", [](T a, Old<T> old, Carry scc) { return scc ? a : old.value; });
    add("s_cselect_b", [](T a, T b, Carry scc) { return scc ? a : b; });
    add_testing("s_lshl_b", [](T a, U32 b) { return a << (b & last); });
    add_testing("s_lshr_b", [](T a, U32 b) { return a >> (b & last); });
    add_testing("s_ashr_i", [](Signed a, U32 b) { return a >> (b & last); });
    add("v_lshlrev_b", [](U32 a, T b) { return b << (a & last); });
    add("v_lshrrev_b", [](U32 a, T b) { return b >> (a & last); });
    add("v_ashrrev_i", [](U32 a, Signed b) { return b >> (a & last); });
    add("v_lshl_add_u", [](T a, U32 b, T c) { return (a << (b & last)) + c; });
    add_testing("s_bfe_u", [](T a, U32 b) { return static_cast<T>(a >> (b & last) & ones(b >> 16 & 127)); });
    add_testing("s_bfe_i",
                [](Signed a, U32 b) { return static_cast<T>(sign_extended(a >> (b & last), b >> 16 & 127)); });
    add("s_bfm_b", [](U32 a, U32 b) { return static_cast<T>(ones(a & last) << (b & last)); });
    add("s_brev_b", [](T a) { return reversed(a); });
    add_testing("s_bcnt1_i32_b", [](T a) { return std::popcount(a); });
    add("s_ff1_i32_b", [](T a) { return position_or_none(a, std::countr_zero(a)); });
    add("s_flbit_i32_b", [](T a) { return position_or_none(a, std::countl_zero(a)); });
    add("s_bitset0_b", [](U32 a, Old<T> old) { return old.value & ~(T{1} << (a & last)); });
    add("s_bitset1_b", [](U32 a, Old<T> old) { return old.value | T{1} << (a & last); });
  }

  void add_scalar_operations() {
    suffix_ = "";
    for (auto const* const name : {"s_movk_i32", "s_sext_i32_i16"}) add(name, [](I16 a) { return I32{a}; });
    add("s_sext_i32_i8", [](U32 a) { return low_half(sign_extended(a, 8)); });
    add("s_add_i32", [](I32 a, I32 b, Carry scc) { return with_overflow(I64{a} + b, scc); });
    add("s_sub_i32", [](I32 a, I32 b, Carry scc) { return with_overflow(I64{a} - b, scc); });
    add("s_addk_i32", [](I16 a, Old<I32> old, Carry scc) { return with_overflow(I64{old.value} + a, scc); });
    add("s_mulk_i32", [](I16 a, Old<I32> old) { return low_half(I64{old.value} * a); });
    add_testing("s_abs_i32", [](I32 a) { return low_half(std::abs(I64{a})); });
    add("s_pack_ll_b32_b16", [](U16 a, U16 b) { return a | U32{b} << 16; });
    add("s_pack_lh_b32_b16", [](U16 a, U32 b) { return a | (b & 0xffff0000); });
    add("s_pack_hh_b32_b16", [](U32 a, U32 b) { return a >> 16 | (b & 0xffff0000); });
    add("s_lshl1_add_u32", [](U32 a, U32 b, Carry scc) { return with_carry((U64{a} << 1) + b, scc); });
    add("s_lshl2_add_u32", [](U32 a, U32 b, Carry scc) { return with_carry((U64{a} << 2) + b, scc); });
    add("s_lshl3_add_u32", [](U32 a, U32 b, Carry scc) { return with_carry((U64{a} << 3) + b, scc); });
    add("s_lshl4_add_u32", [](U32 a, U32 b, Carry scc) { return with_carry((U64{a} << 4) + b, scc); });
  }

  /// For an instruction that both the scalar and the vector unit have.
  template <class Function>
  void add_both(std::string_view scalar, std::string_view vector, Function function) {
    add(scalar, function);
    add(vector, function);
  }

  void add_vector_sums() {
    add_both("s_add_u32", "v_add_co_u32", [](U32 a, U32 b, Carry c) { return with_carry(U64{a} + b, c); });
    add_both("s_sub_u32", "v_sub_co_u32", [](U32 a, U32 b, Carry c) { return with_carry(U64{a} - b, c); });
    add_both("s_addc_u32", "v_addc_co_u32", [](U32 a, U32 b, Carry c) { return with_carry(bit(c) + a + b, c); });
    add_both("s_subb_u32", "v_subb_co_u32", [](U32 a, U32 b, Carry c) { return with_carry(U64{a} - b - bit(c), c); });
    add("v_subrev_co_u32", [](U32 a, U32 b, Carry c) { return with_carry(U64{b} - a, c); });
    add("v_subbrev_co_u32", [](U32 a, U32 b, Carry c) { return with_carry(U64{b} - a - bit(c), c); });
    add_both("v_add_i32", "v_add_u32", [](U32 a, U32 b) { return a + b; });
    add_both("v_sub_i32", "v_sub_u32", [](U32 a, U32 b) { return a - b; });
    add("v_subrev_u32", [](U32 a, U32 b) { return b - a; });
    add("v_add_u32 clamp", [](U32 a, U32 b) { return a + b < a ? ~0U : a + b; });
    add("v_sub_u32 clamp", [](U32 a, U32 b) { return a < b ? 0 : a - b; });
    add("v_add_i32 clamp", [](I32 a, I32 b) { return saturated<I32>(static_cast<double>(I64{a} + b)); });
    add("v_sub_i32 clamp", [](I32 a, I32 b) { return saturated<I32>(static_cast<double>(I64{a} - b)); });
    add("v_add3_u32", [](U32 a, U32 b, U32 c) { return a + b + c; });
    add_both("s_mul_i32", "v_mul_lo_u32", [](U32 a, U32 b) { return a * b; });
    add_both("s_mul_hi_u32", "v_mul_hi_u32", [](U32 a, U32 b) { return high_half(U64{a} * b); });
    add_both("s_mul_hi_i32", "v_mul_hi_i32", [](I32 a, I32 b) { return high_half(I64{a} * b); });
    add("v_mul_u32_u24", [](U32 a, U32 b) { return low_half(unsigned_product_24(a, b)); });
    add("v_mul_i32_i24", [](U32 a, U32 b) { return low_half(product_24(a, b)); });
    add("v_mul_hi_u32_u24", [](U32 a, U32 b) { return high_half(unsigned_product_24(a, b)); });
    add("v_mul_hi_i32_i24", [](U32 a, U32 b) { return high_half(product_24(a, b)); });
    add("v_mad_u32_u24", [](U32 a, U32 b, U32 c) { return low_half(unsigned_product_24(a, b)) + c; });
    add("v_mad_i32_i24", [](U32 a, U32 b, U32 c) { return low_half(product_24(a, b)) + c; });
    add("v_mad_u64_u32", [](U32 a, U32 b, U64 c, Carry carry) {
      carry = U64{a} * b + c < c;
      return U64{a} * b + c;
    });
    add("v_mad_i64_i32", [](I32 a, I32 b, U64 c) { return static_cast<U64>(I64{a} * b) + c; });
  }

  /// v_perm_b32 picks each byte of its result from eight, or makes it of a sign bit, zeros or ones.
  static U32 permuted(U64 bytes, U32 selectors) {
    U32 result = 0;
    for (int shift = 0; shift < 32; shift += 8) {
      U32 const select = selectors >> shift & 255;
      U64 const byte = select < 8     ? bytes >> 8 * select
                       : select < 12  ? 0 - (bytes >> (16 * (select - 8) + 15) & 1)
                       : select == 12 ? 0
                                      : 255;
      result |= low_half(byte & 255) << shift;
    }
    return result;
  }

  void add_vector_bit_operations() {
    add("v_cndmask_b32", [](float a, float b, Carry condition) { return condition ? b : a; });
    add("v_add_lshl_u32", [](U32 a, U32 b, U32 c) { return (a + b) << (c & 31); });
    add("v_lshl_or_b32", [](U32 a, U32 b, U32 c) { return a << (b & 31) | c; });
    add("v_and_or_b32", [](U32 a, U32 b, U32 c) { return (a & b) | c; });
    add("v_or3_b32", [](U32 a, U32 b, U32 c) { return a | b | c; });
    add("v_xad_u32", [](U32 a, U32 b, U32 c) { return (a ^ b) + c; });
    add("v_bfe_u32", [](U32 a, U32 b, U32 c) { return low_half(a >> (b & 31) & ones(c & 31)); });
    add("v_bfe_i32", [](I32 a, U32 b, U32 c) { return low_half(sign_extended(a >> (b & 31), c & 31)); });
    add("v_bfi_b32", [](U32 a, U32 b, U32 c) { return (a & b) | (~a & c); });
    add("v_bfm_b32", [](U32 a, U32 b) { return low_half(ones(a & 31) << (b & 31)); });
    add("v_bfrev_b32", [](U32 a) { return reversed(a); });
    add("v_alignbit_b32", [](U32 a, U32 b, U32 c) { return low_half((U64{a} << 32 | b) >> (c & 31)); });
    add("v_alignbyte_b32", [](U32 a, U32 b, U32 c) { return low_half((U64{a} << 32 | b) >> 8 * (c & 3)); });
    add("v_perm_b32", [](U32 a, U32 b, U32 c) { return permuted(U64{a} << 32 | b, c); });
    add("v_bcnt_u32_b32", [](U32 a, I32 b) { return std::popcount(a) + b; });
    add("v_mbcnt_lo_u32_b32", [](U32 a, I32 b, Lane lane) { return std::popcount(a & ones(lane.number)) + b; });
    add("v_mbcnt_hi_u32_b32",
        [](U32 a, I32 b, Lane lane) { return std::popcount(U64{a} << 32 & ones(lane.number)) + b; });
    add("v_ffbh_u32", [](U32 a) { return position_or_none(a, std::countl_zero(a)); });
    add("v_ffbl_b32", [](U32 a) { return position_or_none(a, std::countr_zero(a)); });
    add_both("s_flbit_i32", "v_ffbh_i32", [](I32 a) {
      auto const magnitude = static_cast<U32>(a < 0 ? ~a : a);
      return position_or_none(magnitude, std::countl_zero(magnitude));
    });
  }

  template <class T>
  void add_extremes(std::string_view type) {
    suffix_ = type;
    add("s_min_", [](T a, T b, Carry scc) {
      scc = a < b;
      return scc ? a : b;
    });
    add("s_max_", [](T a, T b, Carry scc) {
      scc = a > b;
      return scc ? a : b;
    });
    add("v_min_", [](T a, T b) { return std::min(a, b); });
    add("v_max_", [](T a, T b) { return std::max(a, b); });
    add("v_min3_", [](T a, T b, T c) { return std::min(a, std::min(b, c)); });
    add("v_max3_", [](T a, T b, T c) { return std::max(a, std::max(b, c)); });
    add("v_med3_", [](T a, T b, T c) { return std::clamp(c, std::min(a, b), std::max(a, b)); });
  }

  void add_short_operations() {
    suffix_ = "";
    add("v_add_u16", [](U16 a, U16 b) { return static_cast<U16>(a + b); });
    add("v_sub_u16", [](U16 a, U16 b) { return static_cast<U16>(a - b); });
    add("v_subrev_u16", [](U16 a, U16 b) { return static_cast<U16>(b - a); });
    add("v_mul_lo_u16", [](U16 a, U16 b) { return static_cast<U16>(U32{a} * b); });
    add("v_mad_legacy_u16", [](U16 a, U16 b, U16 c) { return static_cast<U16>(U32{a} * b + c); });
    add("v_lshlrev_b16", [](U16 a, U16 b) { return static_cast<U16>(b << (a & 15)); });
    add("v_lshrrev_b16", [](U16 a, U16 b) { return static_cast<U16>(b >> (a & 15)); });
    add("v_ashrrev_i16", [](U16 a, I16 b) { return static_cast<I16>(b >> (a & 15)); });
    add("v_min_u16", [](U16 a, U16 b) { return std::min(a, b); });
    add("v_max_u16", [](U16 a, U16 b) { return std::max(a, b); });
    add("v_pack_b32_f16", [](F16 a, F16 b) { return low_half(pattern_of(a) | pattern_of(b) << 16); });
  }

  /// The hardware passes over a NaN, and puts -0 below +0.
  template <class T>
  static T larger(T a, T b) {
    return a == b ? (std::signbit(a) ? b : a) : std::fmax(a, b);
  }
  template <class T>
  static T smaller(T a, T b) {
    return -larger(-a, -b);
  }

  /// Values of type `T` are computed as `Wide`.
  template <class T, class Wide>
  void add_real_operations(std::string const& type) {
    suffix_ = type;
    add("v_add_", [](T a, T b) -> T { return a + b; });
    add("v_sub_", [](T a, T b) -> T { return a - b; });
    add("v_subrev_", [](T a, T b) -> T { return b - a; });
    add("v_mul_", [](T a, T b) -> T { return a * b; });
    add("v_max_", [](T a, T b) -> T { return larger<Wide>(a, b); });
    add("v_min_", [](T a, T b) -> T { return smaller<Wide>(a, b); });
    add("v_max3_", [](T a, T b, T c) -> T { return larger<Wide>(larger<Wide>(a, b), c); });
    add("v_min3_", [](T a, T b, T c) -> T { return smaller<Wide>(smaller<Wide>(a, b), c); });
    for (auto const* const name : {"v_fma_", "v_fmaak_", "v_fmamk_", "v_div_fmas_"}) {
      add(name, [](T a, T b, T c) -> T { return std::fma(Wide{a}, Wide{b}, Wide{c}); });
    }
    add("v_fmac_", [](T a, T b, Old<T> old) -> T { return std::fma(Wide{a}, Wide{b}, Wide{old.value}); });
    add_both("v_rcp_iflag_", "v_rcp_", [](T a) -> T { return 1 / Wide{a}; });
    add("v_sqrt_", [](T a) -> T { return std::sqrt(Wide{a}); });
    add("v_rsq_", [](T a) -> T { return 1 / std::sqrt(Wide{a}); });
    add("v_exp_", [](T a) -> T { return std::exp2(Wide{a}); });
    add("v_log_", [](T a) -> T { return std::log2(Wide{a}); });
    add("v_trunc_", [](T a) -> T { return std::trunc(Wide{a}); });
    add("v_floor_", [](T a) -> T { return std::floor(Wide{a}); });
    add("v_ceil_", [](T a) -> T { return std::ceil(Wide{a}); });
    add("v_rndne_", [](T a) -> T { return std::nearbyint(Wide{a}); });
    add("v_fract_", [](T a) -> T { return a - std::floor(Wide{a}); });
    add("v_ldexp_", [](T a, I32 b) -> T { return std::ldexp(Wide{a}, b); });
    add("v_frexp_mant_", [](T a) -> T {
      int exponent = 0;
      return std::frexp(Wide{a}, &exponent);
    });
    add("v_frexp_exp_i32_", [](T a) { return a == 0 || !std::isfinite(Wide{a}) ? 0 : std::ilogb(Wide{a}) + 1; });
    // The last step of a division has both operands, so the steps before it need not scale them.
    add("v_div_scale_", [](T a, T /*b*/, T /*c*/) { return a; });
    add("v_div_fixup_", [](T /*quotient*/, T b, T c) -> T { return c / b; });
    add("v_cvt_i32_", [](T a) { return saturated<I32, Wide>(a); });
    add("v_cvt_u32_", [](T a) { return saturated<U32, Wide>(a); });
    suffix_ = "";
    add("v_cvt_" + type + "_i32", [](I32 a) -> T { return static_cast<Wide>(a); });
    add("v_cvt_" + type + "_u32", [](U32 a) -> T { return static_cast<Wide>(a); });
    add("v_cvt_" + type + "_f32", [](float a) -> T { return a; });
    add("v_cvt_f32_" + type, [](T a) { return static_cast<float>(a); });
  }

  void add_single_operations() {
    for (auto const* const name : {"v_mad_f32", "v_madmk_f32", "v_madak_f32"}) {
      add(name, [](float a, float b, float c) { return a * b + c; });
    }
    add("v_mac_f32", [](float a, float b, Old<float> old) { return a * b + old.value; });
    add("v_med3_f32", [](float a, float b, float c) { return larger(smaller(a, b), smaller(larger(a, b), c)); });
    add("v_sin_f32", [](float a) { return static_cast<float>(std::sin(2 * std::numbers::pi * a)); });
    add("v_cos_f32", [](float a) { return static_cast<float>(std::cos(2 * std::numbers::pi * a)); });
    add("v_cvt_f32_ubyte0", [](U32 a) { return static_cast<float>(a & 255); });
  }

  std::map<std::string, Operation> operations_;
  std::string suffix_;
};

}  // namespace

Operation const* find_operation(std::string const& name) {
  static auto const* const catalogue = new Catalogue;
  return catalogue->find(name);
}

}  // namespace simulator
