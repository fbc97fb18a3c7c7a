#pragma once

#include <atomic>
#include <cstddef>
#include <cstdlib>
#include <memory>

namespace jarnevon::detail {

/// Integers that start at zero. Pages that are never touched cost no memory, so capacities can be generous.
template <class T>
class ZeroedArray {
 public:
  explicit ZeroedArray(std::size_t size) : values_(static_cast<T*>(std::calloc(size + 1, sizeof(T)))) {
    if (!values_) std::abort();  // As `new` does without exceptions.
  }

  T* data() const { return values_.get(); }
  std::atomic_ref<T> operator[](std::size_t index) const { return std::atomic_ref<T>{values_.get()[index]}; }

 private:
  struct Free {
    void operator()(T* values) const { std::free(values); }
  };
  std::unique_ptr<T, Free> values_;
};

}  // namespace jarnevon::detail
