#pragma once

#include <atomic>
#include <cstdio>
#include <string>
#include <string_view>

#include <jarnevon/core/detail/attributes.hpp>

namespace jarnevon {

/// Takes one message without its last line end. It may be called from any thread, and at exit.
using LogSink = void (*)(std::string_view message);

namespace detail {

JARNEVON_LOCAL inline std::atomic<LogSink> log_sink = nullptr;

JARNEVON_LOCAL inline void log(std::string const& message) {
  if (auto const sink = log_sink.load()) return sink(message);
  std::fputs((message + "\n").c_str(), stderr);
}

}  // namespace detail

/// Sends everything that the library says to `sink`; null restores standard error. Each shared object has its own.
JARNEVON_LOCAL inline void set_log_sink(LogSink sink) { detail::log_sink = sink; }

}  // namespace jarnevon
