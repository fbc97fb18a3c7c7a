#pragma once

#include <cstddef>
#include <string_view>
#include <type_traits>

#include <jarnevon/ops/sort/detail/histogram.hpp>
#include <jarnevon/ops/sort/detail/tiling.hpp>

#if defined(__HIP__)
#include <iostream>  // rocPRIM 5 uses it without including it.
#include <rocprim/device/device_radix_sort.hpp>
#elif defined(__CUDACC__)
#include <cub/device/device_radix_sort.cuh>
#endif

namespace jarnevon::detail {

/// What rocPRIM's and CUB's sorts have in common. Each signedness and order is a costly instantiation of theirs, so
/// each is a candidate of its own, and only the listed ones are compiled.
struct VendorSort {
  bool signed_keys;
  bool descending;

  constexpr Support supports(SortShape const& shape) const {
    // CUB takes -0 and +0 as equal, and so does rocPRIM in some releases.
    if (!is_integer(shape.type)) return unsupported("it does not put -0 before +0");
    if (signed_keys != (shape.type == Scalar::i32 || shape.type == Scalar::i64) || descending != shape.descending) {
      return unsupported("it is compiled for another signedness or order");
    }
    if (shape.value_bytes > 4) return unsupported("it is compiled for values of 4 bytes");
    if (shape.skip_low_bits + shape.skip_high_bits == 8 * size_of(shape.type)) {
      return unsupported("the bit range is empty");
    }
    if (shape.n == 0 || shape.n >= std::int64_t{1} << 31) return unsupported("n must be from 1 to 2^31 - 1");
    return supported_if(!shape.in_place, "it does not sort in place");
  }

  /// An upper bound, since selection never calls the driver: a spare copy, and counters.
  static constexpr std::int64_t workspace_bytes(SortShape const& shape) {
    return shape.n * (size_of(shape.type) + shape.value_bytes + 2) + (4 << 20);
  }

  /// As a sweep of ours that also clears its counters before each pass.
  static constexpr std::int64_t estimate_ns(SortShape const& shape, Device const& device) {
    constexpr SortTiling like{8, 512, 56, true};
    return 2 * cost::launch_ns + histogram_ns(shape, device) +
           like.passes(shape) * (cost::launch_ns + like.pass_ns(shape, device, 16 * like.bins()));
  }

  /// Calls `sort(storage, bytes, keys, sorted_keys, begin_bit, end_bit)`.
  template <bool Signed, class Bits, class Sort>
  static Status run(StrategyCall<SortShape> const& call, SortArrays<Bits> const& arrays, Sort const& sort) {
    using Key = std::conditional_t<Signed, std::make_signed_t<Bits>, Bits>;
    return with_vendor_storage(call.workspace, [&](std::byte* storage, std::size_t& bytes) {
      return sort(storage, bytes, reinterpret_cast<Key const*>(arrays.keys), reinterpret_cast<Key*>(arrays.sorted_keys),
                  call.workload.skip_low_bits, 8 * static_cast<int>(sizeof(Key)) - call.workload.skip_high_bits);
    });
  }
};

}  // namespace jarnevon::detail

// Both candidates exist in every build, so that any build can check and explain a table from any device.
namespace jarnevon::radix {

struct Rocprim {
  static constexpr std::string_view name = "rocprim";
  bool signed_keys;
  bool descending;

  constexpr Support supports(SortShape const& shape, Device const& device) const {
    if (device.vendor != Vendor::amd) return unsupported("rocPRIM needs an AMD GPU");
    // To mask such a range, rocPRIM 5 shifts by the key's whole width.
    if (shape.skip_low_bits > 0 && shape.skip_high_bits == 0) return unsupported("the bit range ends at the top bit");
    return detail::VendorSort{signed_keys, descending}.supports(shape);
  }
  constexpr Determinism determinism(SortShape const& /*shape*/) const { return Determinism::any_table; }
  constexpr std::int64_t workspace_bytes(SortShape const& shape, Device const& /*device*/) const {
    return detail::VendorSort::workspace_bytes(shape);
  }
  constexpr Score score(SortShape const& shape, Device const& device) const {
    return predicted_ns(detail::VendorSort::estimate_ns(shape, device), "rocprim::radix_sort");
  }

  template <class C, class Bits>
  static Status launch([[maybe_unused]] detail::StrategyCall<SortShape> const& call,
                       [[maybe_unused]] detail::SortArrays<Bits> const& arrays) {
#if defined(__HIP__)
    auto const n = static_cast<unsigned>(call.workload.n);
    bool const pairs = call.workload.value_bytes > 0;
    auto const sort = [&](std::byte* storage, std::size_t& bytes, auto keys, auto sorted, unsigned begin,
                          unsigned end) {
      if constexpr (C::config.descending) {
        return detail::gpu::status_of(
            pairs ? rocprim::radix_sort_pairs_desc(storage, bytes, keys, sorted, arrays.values, arrays.sorted_values, n,
                                                   begin, end, call.stream)
                  : rocprim::radix_sort_keys_desc(storage, bytes, keys, sorted, n, begin, end, call.stream));
      } else {
        return detail::gpu::status_of(
            pairs ? rocprim::radix_sort_pairs(storage, bytes, keys, sorted, arrays.values, arrays.sorted_values, n,
                                              begin, end, call.stream)
                  : rocprim::radix_sort_keys(storage, bytes, keys, sorted, n, begin, end, call.stream));
      }
    };
    return detail::VendorSort::run<C::config.signed_keys>(call, arrays, sort);
#else
    return {StatusCode::invalid_argument, "rocPRIM needs the hip backend"};
#endif
  }
};

struct Cub {
  static constexpr std::string_view name = "cub";
  bool signed_keys;
  bool descending;

  constexpr Support supports(SortShape const& shape, Device const& device) const {
    if (device.vendor != Vendor::nvidia) return unsupported("CUB needs an NVIDIA GPU");
    return detail::VendorSort{signed_keys, descending}.supports(shape);
  }
  constexpr Determinism determinism(SortShape const& /*shape*/) const { return Determinism::any_table; }
  constexpr std::int64_t workspace_bytes(SortShape const& shape, Device const& /*device*/) const {
    return detail::VendorSort::workspace_bytes(shape);
  }
  constexpr Score score(SortShape const& shape, Device const& device) const {
    return predicted_ns(detail::VendorSort::estimate_ns(shape, device), "cub::DeviceRadixSort");
  }

  template <class C, class Bits>
  static Status launch([[maybe_unused]] detail::StrategyCall<SortShape> const& call,
                       [[maybe_unused]] detail::SortArrays<Bits> const& arrays) {
#if defined(__CUDACC__) && !defined(__HIP__)
    using Library = cub::DeviceRadixSort;
    auto const n = static_cast<int>(call.workload.n);
    bool const pairs = call.workload.value_bytes > 0;
    auto const sort = [&](std::byte* storage, std::size_t& bytes, auto keys, auto sorted, int begin, int end) {
      if constexpr (C::config.descending) {
        return detail::gpu::status_of(
            pairs ? Library::SortPairsDescending(storage, bytes, keys, sorted, arrays.values, arrays.sorted_values, n,
                                                 begin, end, call.stream)
                  : Library::SortKeysDescending(storage, bytes, keys, sorted, n, begin, end, call.stream));
      } else {
        return detail::gpu::status_of(
            pairs ? Library::SortPairs(storage, bytes, keys, sorted, arrays.values, arrays.sorted_values, n, begin, end,
                                       call.stream)
                  : Library::SortKeys(storage, bytes, keys, sorted, n, begin, end, call.stream));
      }
    };
    return detail::VendorSort::run<C::config.signed_keys>(call, arrays, sort);
#else
    return {StatusCode::invalid_argument, "CUB needs the cuda backend"};
#endif
  }
};

}  // namespace jarnevon::radix

BOOST_HANA_ADAPT_STRUCT(jarnevon::radix::Rocprim, signed_keys, descending);
BOOST_HANA_ADAPT_STRUCT(jarnevon::radix::Cub, signed_keys, descending);
