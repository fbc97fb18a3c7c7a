#pragma once

#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string>
#include <utility>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon {

/// Why something failed, in words for the user.
struct Error {
  std::string message;
};

/// A value, or the reason why there is none. Taking the value of a failure prints the reason and exits with 1.
template <class T>
class [[nodiscard]] Result {
 public:
  Result(T value) : value_(std::move(value)) {}
  Result(Error error) : error_(std::move(error)) {}

  explicit operator bool() const { return value_.has_value(); }
  std::string const& error() const { return error_.message; }

  T const& operator*() const& { return value_ ? *value_ : fail(); }
  T& operator*() & { return value_ ? *value_ : fail(); }
  T operator*() && { return std::move(value_ ? *value_ : fail()); }
  T const* operator->() const { return &**this; }
  T* operator->() { return &**this; }

 private:
  [[noreturn]] T& fail() const {
    std::fprintf(stderr, "jarnevon: %s\n", error_.message.c_str());
    std::exit(EXIT_FAILURE);
  }

  std::optional<T> value_;
  Error error_;
};

/// The outcome of a step that gives no value. `{}` is success.
template <>
class [[nodiscard]] Result<void> {
 public:
  Result() = default;
  Result(Error error) : error_(std::move(error)), failed_(true) {}

  explicit operator bool() const { return !failed_; }
  std::string const& error() const { return error_.message; }

 private:
  Error error_;
  bool failed_ = false;
};

}  // namespace jarnevon
