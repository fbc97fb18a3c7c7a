#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <utility>

#include <jarnevon/core/ranking.hpp>
#include <jarnevon/runtime/detail/call_counts.hpp>

namespace jarnevon::detail {

/// A call's requirements as one more word of its memo key. `named` is 0, or what `EngineFront::named` gave.
constexpr Word requirements_word(Requirements const& requirements, int named) {
  // No workspace comes near 2^42 bytes, so higher limits are all the same. The defaults give 0, which needs no hashing.
  auto const limit = std::min<std::uint64_t>(requirements.max_workspace_bytes, (std::uint64_t{1} << 42) - 1);
  return static_cast<Word>(~limit << 22 | static_cast<std::uint64_t>(named) << 2 |
                           static_cast<std::uint64_t>(requirements.determinism));
}

/// What a `Selector` sees of its `Engine`. A hit is inlined; all else is virtual, so that it can be compiled elsewhere.
class EngineFront {
 public:
  EngineFront(EngineFront const&) = delete;
  EngineFront& operator=(EngineFront const&) = delete;
  virtual ~EngineFront() = default;

  Device const& device() const { return device_; }

  /// The remembered choice, or null. `key` is the workload's words and then `requirements_word`.
  template <LookIn Where = LookIn::all_slots, std::size_t Extent>
  JARNEVON_INLINE Choice const* recall(std::span<Word const, Extent> key) const {
    auto const* const choice = memo_.find<Where>(key);
    if (choice != nullptr && counts_ != nullptr) [[unlikely]] {
      return counts_->counted(*choice);
    }
    return choice;
  }

  /// A number for the candidate that a call names, known or not.
  virtual int named(std::string_view id) const = 0;

  /// Works a choice out, remembers it, and counts the call.
  virtual Choice decide(Words key, Query const& query, Scratch scratch) = 0;

  // The same in steps, for a caller that may settle on another choice later.
  virtual Choice work_out(Query const& query, Scratch scratch) = 0;
  virtual void record(Words key) = 0;  ///< Counts a call that `recall` did not answer. It locks while recording is on.
  void remember(Words key, Choice const& choice) {
    if (memo_.find(key) == nullptr) memo_.add(key, choice);
  }

  virtual void rank(Query const& query, Scratch scratch, RankingSink& sink) const = 0;

  /// Takes the place of `delete` when the handle at `holder` is destroyed.
  virtual void dispose(void const* holder) = 0;

 protected:
  EngineFront(Device const& device, std::size_t key_words, std::size_t capacity)
      : memo_(key_words, capacity), device_(device) {}

  Memo memo_;
  CallCounts const* counts_ = nullptr;  ///< Null unless calls are recorded.
  Device device_;
};

/// Owns an engine. Unlike a `unique_ptr`, it still points to the engine after its destructor has run, because other
/// threads may go on using a static selector while the process exits.
class EngineHandle {
 public:
  explicit EngineHandle(EngineFront* owned) : engine_(owned) {}
  EngineHandle(EngineHandle&& other) noexcept : engine_(std::exchange(other.engine_, nullptr)) {}
  EngineHandle& operator=(EngineHandle&& other) noexcept {
    delete std::exchange(engine_, std::exchange(other.engine_, nullptr));
    return *this;
  }
  ~EngineHandle() {
    if (engine_ != nullptr) engine_->dispose(this);
  }

  JARNEVON_INLINE EngineFront* operator->() const { return engine_; }

 private:
  EngineFront* engine_;
};

}  // namespace jarnevon::detail
