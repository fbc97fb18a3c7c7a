#pragma once

#include <algorithm>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>

#include <jarnevon/core/detail/numbers.hpp>

#include "tools/import/formats.hpp"
#include "tools/shapes/workload_csv.hpp"

namespace jarnevon::tools {

using Json = nlohmann::json;

enum class IfNoJson : bool { discard, fail };

/// From a stream, as graphs are read, since each type of input would compile the parser again.
inline Json parse_json(std::string text, IfNoJson otherwise = IfNoJson::fail) {
  std::istringstream in{std::move(text)};
  return Json::parse(in, nullptr, otherwise == IfNoJson::fail);
}

inline std::string plain_text(Json const& value) { return value.is_string() ? value.get<std::string>() : value.dump(); }

/// An object has no order, so the parameters stand in that of their names.
inline std::string id_of_object(Json const& parameters) {
  std::string id;
  for (auto const& [name, value] : parameters.get_ref<Json::object_t const&>())
    append_field(id, name, plain_text(value));
  return id;
}

/// Whether `PythonJson` made this of NaN or an infinity.
inline bool is_not_finite(Json const& value) { return value == "NaN" || value == "Infinity" || value == "-Infinity"; }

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
  std::string text;               ///< NaN and the infinities have become strings.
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
      text += word != 0 ? concat("\"", source.substr(0, length), "\"") : std::string{source.substr(0, length)};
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

/// Parses a source, and gives what `read` makes of it.
template <class Read>
FileContents read_json(ImportSource const& source, Read const& read) {
  FileContents contents;
  reading(source.request.path, [&] { contents = read(parse_json(PythonJson{source.text}.text)); });
  return contents;
}

}  // namespace jarnevon::tools
