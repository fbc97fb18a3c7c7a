#pragma once

#include <atomic>
#include <cstddef>
#include <cstdlib>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon::detail {

/// Integers that start at zero. Pages that are never touched cost no memory, so capacities can be generous.
template <class T>
class ZeroedArray {
 public:
  explicit ZeroedArray(std::size_t size) : values_(static_cast<T*>(std::calloc(size + 1, sizeof(T)))) {
    if (values_ == nullptr) std::abort();  // As `new` does without exceptions.
  }
  ZeroedArray(ZeroedArray const&) = delete;
  ZeroedArray& operator=(ZeroedArray const&) = delete;
  ~ZeroedArray() { std::free(values_); }

  T* data() const { return values_; }
  std::atomic_ref<T> operator[](std::size_t index) const { return std::atomic_ref<T>{values_[index]}; }

 private:
  T* values_;  // A unique_ptr for each T would add to the compile time of every source with a Selector.
};

}  // namespace jarnevon::detail
