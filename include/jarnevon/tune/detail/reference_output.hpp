#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/numbers.hpp>
#include <jarnevon/tune/detail/agreement.hpp>
#include <jarnevon/tune/detail/guarded_buffer.hpp>
#include <jarnevon/tune/detail/scalar_bytes.hpp>

// An output that must hold what a trusted launch left in it.
namespace jarnevon::detail {

/// It throws if the reference holds a NaN, which is what an element that was never written holds.
inline double scale_of(std::span<std::byte const> reference, BufferInfo const& info, std::size_t number) {
  double sum = 0;
  double shares = 0;
  for (std::size_t i = 0; i < info.count; ++i) {
    double const value = value_at(reference, info.type, i);
    if (std::isnan(value)) {
      throw InputError{concat("the reference launch left element ", std::to_string(i), " of buffer ",
                              std::to_string(number),
                              " unwritten, or NaN; a buffer that is written only in part must be in_out")};
    }
    sum += scale_share(value);
    shares += scale_share(value) != 0 ? 1 : 0;
  }
  return shares == 0 ? 0 : sum / shares;
}

/// Values that are wrong for every element: NaN, or the reference's integer with its highest bit turned.
inline std::vector<std::byte> poison_for(std::vector<std::byte> reference, BufferInfo const& info) {
  if (auto const step = with_storage(info.type, []<class T>(T) { return std::is_integral_v<T> ? sizeof(T) : 0; })) {
    for (auto last = step - 1; last < reference.size(); last += step) reference[last] ^= std::byte{0x80};
  } else {
    reference.assign(reference.size(), std::byte{0xff});
  }
  return reference;
}

inline bool is_all_zeros(std::span<std::byte const> bytes, BufferInfo const& info) {
  for (std::size_t i = 0; i < info.count; ++i) {
    if (value_at(bytes, info.type, i) != 0) return false;
  }
  return true;
}

/// Makes what the buffer holds now its reference. `number` is for messages.
inline void expect_its_contents(GuardedBuffer& buffer, BufferInfo const& info, std::size_t number) {
  auto contents = buffer.contents();
  auto const poison = poison_for(contents, info);
  double const scale = scale_of(contents, info, number);
  double const tolerance = info.tolerance >= 0 ? info.tolerance : default_tolerance(info.type);
  buffer.expect(poison, [=, reference = std::move(contents)](std::span<std::byte const> found, bool exact) {
    return with_storage(info.type, [&]<class T>(T) -> std::optional<std::size_t> {
      for (std::size_t i = 0; i < reference.size() / sizeof(T); ++i) {
        if (!agrees(element_of<T>(found, i), element_of<T>(reference, i), exact ? 0 : tolerance, scale)) return i;
      }
      return std::nullopt;
    });
  });
}

}  // namespace jarnevon::detail
