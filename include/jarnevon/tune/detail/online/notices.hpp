#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

#include <jarnevon/core/detail/text.hpp>
#include <jarnevon/core/status.hpp>
#include <jarnevon/runtime/log.hpp>

namespace jarnevon::detail {

/// Says why an `Autotuner` does not tune, and what to do about it: each reason once.
class Notices {
 public:
  explicit Notices(std::string_view operation) : operation_(operation) {}

  void shapes_never_repeat() {
    say("its shapes hardly repeat. Declare the field that keeps changing as bucketed, so that near shapes share a "
        "winner");
  }

  void outputs_are_too_large(std::size_t bytes) {
    say("a check needs more memory than AutotunerOptions::check_bytes allows. Set that to at least ",
        std::to_string(bytes));
  }

  void outputs_are_blank() {
    say("its outputs hold only zeros, infinities or NaN, so a check proves nothing. Give it real inputs");
  }

  void outputs_do_not_repeat() {
    say("the trusted candidate does not agree with itself. Name every buffer that it writes, as in_out if it is read "
        "or only partly written, and with a wider tolerance if its result varies");
  }

  void outputs_differ(std::string_view candidate, std::string_view trusted) {
    say("two candidates give different outputs, and only the second is used again. Mend the one at fault, and "
        "delete the table's wrong rows: ",
        concat(candidate, " and ", trusted));
  }

  /// For each call that finds one.
  void error_is_unread(Status error) {
    constexpr int patience = 1000;
    if (++calls_after_errors_ == patience)
      say("a trial could overwrite an error that the application has not read: ", error.message);
  }

 private:
  void say(std::string_view reason, std::string_view detail = {}) {
    if (said_.insert(reason).second)
      log(concat("jarnevon: the autotuner cannot tune some calls of ", operation_, ": ", reason, detail));
  }

  std::string_view operation_;
  std::set<std::string_view> said_;
  std::size_t calls_after_errors_ = 0;
};

}  // namespace jarnevon::detail
