#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <jarnevon/backend/backend.hpp>
#include <jarnevon/core/result.hpp>

namespace jarnevon::JARNEVON_BACKEND {

/// Owned device memory, for tests, tuners and examples. No entry point asks for one.
template <class T>
class Buffer {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  Buffer() = default;

  static Result<Buffer> uninitialised(std::size_t count) {
    std::byte* memory = nullptr;
    if (auto const status = detail::driver::allocate(memory, count * sizeof(T)); !status) return Error{status.message};
    Buffer buffer;
    buffer.memory_.reset(memory);
    buffer.size_ = count;
    return Result<Buffer>{std::move(buffer)};
  }

  static Result<Buffer> upload(std::span<T const> values) {
    auto buffer = uninitialised(values.size());
    if (!buffer) return buffer;
    if (auto const status = detail::driver::copy(buffer->memory_.get(), std::as_bytes(values)); !status)
      return Error{status.message};
    return buffer;
  }

  /// Waits for all earlier work.
  Result<std::vector<T>> download() const {
    std::vector<T> values(size_);
    if (auto const status = detail::driver::copy(reinterpret_cast<std::byte*>(values.data()), bytes()); !status) {
      return Error{status.message};
    }
    return values;
  }

  T* data() const { return reinterpret_cast<T*>(memory_.get()); }
  std::size_t size() const { return size_; }
  std::span<std::byte> bytes() const { return {memory_.get(), size_ * sizeof(T)}; }

 private:
  struct Release {
    void operator()(std::byte* memory) const { detail::driver::release(memory); }
  };
  std::unique_ptr<std::byte, Release> memory_;
  std::size_t size_ = 0;
};

}  // namespace jarnevon::JARNEVON_BACKEND
