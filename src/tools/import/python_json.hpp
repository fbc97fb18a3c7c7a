#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include <jarnevon/core/detail/numbers.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

using Json = nlohmann::json;

inline std::string plain_text(Json const& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

/// Runs `read`, and names the place in any error.
template <class Read>
void reading(std::string const& place, Read const& read) {
  try {
    read();
  } catch (Json::exception const& error) {
    std::string_view cause = error.what();
    take_until(cause, ' ');  // The library's own error number.
    throw InputError{concat(place, ": ", cause)};
  } catch (InputError const& error) {
    throw InputError{concat(place, ": ", error.what())};
  }
}

/// Text from Python's `json`, made fit for a strict parser.
struct PythonJson {
  std::string text;               ///< NaN and the infinities have become null.
  bool is_open = false;           ///< It ends inside a value.
  std::size_t whole_records = 0;  ///< Where the last object ends that is a member of a member of the outermost one.

  explicit PythonJson(std::string_view source) {
    int depth = 0;
    for (bool in_string = false; !source.empty();) {
      char const next = source.front();
      auto const word = in_string                         ? 0
                        : source.starts_with("NaN")       ? 3
                        : source.starts_with("Infinity")  ? 8
                        : source.starts_with("-Infinity") ? 9
                                                          : 0;
      auto const length = std::min<std::size_t>(word != 0 ? word : in_string && next == '\\' ? 2 : 1, source.size());
      text += word != 0 ? "null" : source.substr(0, length);
      source.remove_prefix(length);
      in_string ^= next == '"';
      if (in_string) continue;
      depth += next == '{' || next == '[' ? 1 : next == '}' || next == ']' ? -1 : 0;
      if (depth > 32) throw InputError{"the JSON nests deeper than the limit of 32"};
      if (depth == 2 && next == '}') whole_records = text.size();
    }
    is_open = depth > 0;
  }
};

}  // namespace jarnevon::tools
