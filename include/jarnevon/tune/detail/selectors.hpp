#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <mutex>
#include <utility>

#include <jarnevon/backend/backend.hpp>
#include <jarnevon/core/detail/lasting_text.hpp>
#include <jarnevon/runtime/detail/static_storage.hpp>
#include <jarnevon/runtime/selector.hpp>

namespace jarnevon::detail {

/// A selector for each GPU, made when that GPU is first current. The tag keeps the backends' versions apart.
template <class Op, class Backend = backend::Stream>
class Selectors {
 public:
  constexpr Selectors() = default;
  Selectors(Selectors const&) = delete;
  Selectors& operator=(Selectors const&) = delete;
  JARNEVON_NOINLINE ~Selectors() {
    if (is_in_static_storage(this)) return;  // Other threads may still call while the process exits.
    for (auto const* const selector : selectors_) delete selector;
  }

  /// Finds the current GPU's selector. `options()` is called if it must be made.
  template <class Options>
  JARNEVON_INLINE Status current(Selector<Op> const*& found, Options const& options) const {
    auto const index = static_cast<std::size_t>(driver::current_device());
    found = index < selectors_.size() ? std::atomic_ref{selectors_[index]}.load(std::memory_order_acquire) : nullptr;
    return found != nullptr ? Status{} : make(index, found, options);
  }

 private:
  template <class Options>
  JARNEVON_NOINLINE JARNEVON_COLD Status make(std::size_t index, Selector<Op> const*& found,
                                              Options const& options) const {
    auto const device = backend::device(index < selectors_.size() ? static_cast<int>(index) : 0);
    if (!device)
      return {device.error() == no_gpu_text ? StatusCode::no_device : StatusCode::backend_error,
              lasting(device.error())};
    if (index >= selectors_.size()) return {StatusCode::no_device, "the current GPU is not among the first 128"};
    std::lock_guard const lock{making_};
    if (selectors_[index] == nullptr) std::atomic_ref{selectors_[index]}.store(new Selector<Op>{*device, options()});
    found = selectors_[index];
    return {};
  }

  mutable std::array<Selector<Op> const*, 128> selectors_ = {};  // GCC may not inline the load of an atomic pointer.
  mutable std::mutex making_;
};

}  // namespace jarnevon::detail
