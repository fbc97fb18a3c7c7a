#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <cstddef>
#include <cstring>
#include <deque>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/ops/workspace.hpp>
#include <jarnevon/tune/detail/guarded_buffer.hpp>
#include <jarnevon/tune/detail/launch_status.hpp>
#include <jarnevon/tune/detail/scalar_bytes.hpp>
#include <jarnevon/tune/detail/trial.hpp>
#include <jarnevon/tune/expected.hpp>

namespace jarnevon {

namespace detail {

class DeviceTrial;

/// Runs the chosen candidate once, on freshly initialised buffers.
using RunOnce = std::function<void()>;

}  // namespace detail

/// A buffer of a `Fixture`. Ask for `data()` at each launch: the tuner rotates through copies to defeat the caches.
template <class T>
class FixtureBuffer {
 public:
  /// For the library.
  FixtureBuffer(detail::GuardedBuffer const& buffer, std::size_t const& current)
      : buffer_(&buffer), current_(&current) {}

  T* data() const { return reinterpret_cast<T*>(buffer_->data(*current_)); }
  std::size_t size() const { return buffer_->size() / sizeof(T); }

 private:
  detail::GuardedBuffer const* buffer_;
  std::size_t const* current_;
};

/// Where an operation puts the inputs and expected outputs of one problem. The tuner then poisons the outputs, guards
/// every buffer, and restores in-out buffers between launches.
///
/// A buffer's address is a multiple of `alignment` and, below 256, of no higher power of two.
class Fixture {
 public:
  /// For the library.
  Fixture(Device const& device, std::string file) : device_(device), file_(std::move(file)) {}
  Fixture(Fixture const&) = delete;
  Fixture& operator=(Fixture const&) = delete;

  Device const& device() const { return device_; }

  /// The file that holds the problem's data; empty if the data is to be generated.
  std::string const& file() const { return file_; }

  template <class T>
  FixtureBuffer<T const> input(std::vector<T> const& values, int alignment = 256) {
    return add<T const>(Use::input, values, alignment, {});
  }

  template <class T>
  FixtureBuffer<T> output(Expected<T> expected, int alignment = 256) {
    // Each element starts as a value that is wrong for it, so that one which is never written cannot pass.
    std::vector<T> poison(expected.count, filled<T>(0xff));
    for (std::size_t i = 0; i < poison.size(); ++i) {
      if (expected.accepts(i, poison[i])) poison[i] = filled<T>(0x5a);
    }
    return add<T>(Use::output, poison, alignment, check_of(std::move(expected)));
  }

  template <class T>
  FixtureBuffer<T> in_out(std::vector<T> const& initial, Expected<T> expected, int alignment = 256) {
    if (initial.size() != expected.count) throw InputError{"an in-out buffer and its reference differ in length"};
    return add<T>(Use::in_out, initial, alignment, check_of(std::move(expected)));
  }

  /// `count` random values: reals from -1 to 1, or whole numbers from 0 to 100. `T` is only the type of the pointer.
  template <class T = std::byte>
  FixtureBuffer<T const> random_input(Scalar type, std::size_t count) {
    return add_bytes<T const>(Use::input, detail::random_bytes(random_, type, count), 256, {});
  }
  template <class T>
  FixtureBuffer<T const> random_input(std::size_t count) {
    return random_input<T>(detail::scalar_for<T>(), count);
  }

  /// An output that must hold what the `reference` launch leaves in it. An element may differ by `tolerance`, times its
  /// size if that is above 1.
  template <class T = std::byte>
  FixtureBuffer<T> output_like_reference(Scalar type, std::size_t count, double tolerance) {
    std::vector const poison(count * static_cast<std::size_t>(size_of(type)), std::byte{0xff});
    return like_reference<T>(Use::output, poison, type, tolerance);
  }
  template <class T>
  FixtureBuffer<T> output_like_reference(std::size_t count, double tolerance) {
    return output_like_reference<T>(detail::scalar_for<T>(), count, tolerance);
  }

  /// The same for a buffer that starts with random values, and is updated in place.
  template <class T = std::byte>
  FixtureBuffer<T> in_out_like_reference(Scalar type, std::size_t count, double tolerance) {
    return like_reference<T>(Use::in_out, detail::random_bytes(random_, type, count), type, tolerance);
  }
  template <class T>
  FixtureBuffer<T> in_out_like_reference(std::size_t count, double tolerance) {
    return in_out_like_reference<T>(detail::scalar_for<T>(), count, tolerance);
  }

  /// The launch that you trust, as `launch(workspace, stream)`. Without this call it is that of the candidate which
  /// serves when there is no table.
  template <class Launch>
  void reference(Launch launch, std::size_t workspace_bytes = 0) {
    reference_workspace_bytes_ = workspace_bytes;
    reference_ = [launch](Workspace workspace, backend::Stream stream) {
      return detail::status_of_launch([&] { return launch(workspace, stream); });
    };
  }

  /// For results in memory of your own: `is_right()` is called after each verifying launch has finished.
  void check(std::function<bool()> is_right) { checks_.push_back(std::move(is_right)); }

  /// What one launch moves and computes, so that the tuner can print rates.
  void work(double bytes, double flops) { work_ = {bytes, flops}; }

  /// A figure that `run` prints. `compute` may change the buffers, and call its argument to run the chosen candidate.
  void figure(std::string name, std::function<double(detail::RunOnce const&)> compute) {
    figures_.emplace_back(std::move(name), std::move(compute));
  }

 private:
  friend class detail::DeviceTrial;
  using Use = detail::GuardedBuffer::Use;

  template <class T>
  static T filled(unsigned char byte) {
    std::array<unsigned char, sizeof(T)> bytes{};
    bytes.fill(byte);
    return std::bit_cast<T>(bytes);
  }

  template <class T>
  static detail::GuardedBuffer::Check check_of(Expected<T> expected) {
    return [wanted = std::move(expected)](std::span<std::byte const> bytes) -> std::optional<std::size_t> {
      for (std::size_t i = 0; i < wanted.count; ++i) {
        std::array<std::byte, sizeof(T)> element{};
        std::memcpy(element.data(), &bytes[i * sizeof(T)], sizeof(T));
        if (!wanted.accepts(i, std::bit_cast<T>(element))) return i;
      }
      return std::nullopt;
    };
  }

  template <class T>
  FixtureBuffer<T> like_reference(Use use, std::span<std::byte const> initial, Scalar type, double tolerance) {
    auto const wanted = std::make_shared<std::vector<std::byte>>();
    auto const count = initial.size() / detail::with_storage(type, [](auto value) { return sizeof value; });
    learners_.emplace_back([this, wanted, type, count, number = buffers_.size()] {
      *wanted = buffers_[number].contents();
      for (std::size_t i = 0; i < count; ++i) {
        if (!std::isnan(detail::element_of(*wanted, type, i))) continue;
        throw InputError{"the reference launch left element " + std::to_string(i) + " of buffer " +
                         std::to_string(number + 1) + " unwritten, or NaN"};
      }
    });
    return add_bytes<T>(use, initial, 256, [=](std::span<std::byte const> found) -> std::optional<std::size_t> {
      for (std::size_t i = 0; i < count; ++i) {
        double const right = detail::element_of(*wanted, type, i);
        double const value = detail::element_of(found, type, i);
        bool const is_near =
            std::isfinite(right) && std::abs(value - right) <= tolerance * std::max(std::abs(right), 1.0);
        if (value != right && !is_near) return i;
      }
      return std::nullopt;
    });
  }

  template <class T>
  FixtureBuffer<T> add(Use use, std::span<T const> values, int alignment, detail::GuardedBuffer::Check check) {
    return add_bytes<T>(use, std::as_bytes(values), alignment, std::move(check));
  }

  template <class T>
  FixtureBuffer<T> add_bytes(Use use, std::span<std::byte const> values, int alignment,
                             detail::GuardedBuffer::Check check) {
    auto const bytes = static_cast<std::size_t>(alignment);
    if (!std::has_single_bit(bytes) || bytes < alignof(T)) {
      throw InputError{"the alignment must be a power of two, and at least " + std::to_string(alignof(T))};
    }
    return {buffers_.emplace_back(use, values, bytes, std::move(check)), current_};
  }

  Device device_;
  std::string file_;
  std::deque<detail::GuardedBuffer> buffers_;
  std::size_t current_ = 0;
  std::vector<std::function<bool()>> checks_;
  Random random_;
  std::function<Status(Workspace, backend::Stream)> reference_;
  std::size_t reference_workspace_bytes_ = 0;
  std::vector<std::function<void()>> learners_;  ///< Each keeps what the reference launch left in a buffer.
  detail::Work work_;
  std::vector<std::pair<std::string, std::function<double(detail::RunOnce const&)>>> figures_;
};

}  // namespace jarnevon
