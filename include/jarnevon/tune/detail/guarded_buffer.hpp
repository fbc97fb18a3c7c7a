#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/backend/buffer.hpp>
#include <jarnevon/tune/error.hpp>

namespace jarnevon::detail {

/// One argument of a trial: rotating copies on the device, each between two guard bands.
class GuardedBuffer {
 public:
  enum class Use : std::uint8_t { input, output, in_out, scratch };

  /// The position of the first wrong element, if there is one.
  using Check = std::function<std::optional<std::size_t>(std::span<std::byte const>)>;

  static constexpr std::size_t guard_bytes = 4096;
  // Huge as a float or an index, so that a value read from a guard band spoils the result.
  static constexpr std::byte guard_value{0x7b};

  GuardedBuffer(Use use, std::span<std::byte const> initial, std::size_t alignment, Check check = {})
      : use_(use),
        offset_(guard_bytes + alignment % 256),
        size_(initial.size()),
        image_((offset_ + size_ + guard_bytes + 255) / 256 * 256, guard_value),
        check_(std::move(check)) {
    std::copy(initial.begin(), initial.end(), image_.begin() + static_cast<std::ptrdiff_t>(offset_));
  }

  Use use() const { return use_; }
  std::size_t size() const { return size_; }
  std::byte* data(std::size_t copy) const { return slot(copy).data() + offset_; }

  void allocate(std::size_t copies) {
    // An in-out buffer has one more copy, which stays untouched and restores the others.
    copies_ = copies + (use_ == Use::in_out ? 1 : 0);
    memory_ = or_throw<BackendError>(backend::Buffer<std::byte>::uninitialised(copies_ * image_.size()));
    reset();
    for (std::size_t filled = 1; filled < copies_; filled *= 2) {
      auto const bytes = std::min(filled, copies_ - filled) * image_.size();
      or_throw(driver::copy_async(slot(filled).data(), memory_.bytes().first(bytes), {}));
    }
  }

  /// Gives the first copy its initial contents and guard bands.
  void reset() const { or_throw(driver::copy(memory_.data(), image_)); }

  void restore(std::size_t copy, backend::Stream stream) const {
    if (use_ == Use::in_out) or_throw(driver::copy_async(slot(copy).data(), slot(copies_ - 1), stream));
  }

  /// What is wrong with the first copy, given that a launch may write its first `writable` bytes; empty if nothing is.
  std::string inspect(std::size_t writable) const {
    std::vector<std::byte> found(image_.size());
    or_throw(driver::copy(found.data(), slot(0)));
    auto const changed = [&](std::size_t first, std::size_t last) {
      return !std::equal(found.data() + first, found.data() + last, image_.data() + first);
    };
    if (changed(0, offset_)) return "was overrun: a write before its start";
    if (changed(offset_ + writable, image_.size())) return "was overrun: a write past its end";
    if (use_ == Use::input && changed(offset_, offset_ + size_)) return "is an input, but was modified";
    auto const wrong = check_ ? check_(std::span{found}.subspan(offset_, size_)) : std::nullopt;
    if (!wrong) return "";
    if (!changed(offset_, offset_ + size_)) return "was not written";
    return "differs from the reference at element " + std::to_string(*wrong);
  }

 private:
  std::span<std::byte> slot(std::size_t copy) const {
    return memory_.bytes().subspan(copy * image_.size(), image_.size());
  }

  Use use_;
  std::size_t offset_;
  std::size_t size_;
  std::vector<std::byte> image_;  ///< One copy as it starts out, guard bands included.
  Check check_;
  std::size_t copies_ = 0;
  backend::Buffer<std::byte> memory_;
};

}  // namespace jarnevon::detail
