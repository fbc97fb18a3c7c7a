#pragma once

#include <stdexcept>
#include <type_traits>
#include <utility>

#include <jarnevon/core/result.hpp>
#include <jarnevon/core/status.hpp>

namespace jarnevon {

/// Input that an offline tool cannot use. The message names the cause and, where there is one, the file and line.
/// Nothing that an application calls to select or launch ever throws.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The backend failed while a tool was using it.
class BackendError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

namespace detail {

template <class Failure = InputError, class T>
T or_throw(Result<T> result) {  // NOLINT(performance-unnecessary-value-param): a value is moved out.
  if (!result) throw Failure{result.error()};
  if constexpr (!std::is_void_v<T>) return *std::move(result);
}

inline void or_throw(Status status) {
  if (!status) throw BackendError{status.message};
}

}  // namespace detail

}  // namespace jarnevon
