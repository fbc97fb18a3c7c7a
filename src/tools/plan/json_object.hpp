#pragma once

#include <algorithm>
#include <initializer_list>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/io/detail/file.hpp>

#include "tools/context.hpp"

namespace jarnevon::tools {

/// An object of a JSON file that a person wrote. Every complaint names the file, the object's line, and the key.
class JsonObject {
 public:
  using Json = nlohmann::json;

  /// Parses a file's text, with its comments, noting in each object where it starts.
  static Json parse(std::string const& path, std::string const& text) {
    constexpr int deepest = 32;
    std::istringstream in{text};
    std::size_t line = 1;
    auto counted = text.begin();
    struct Open {
      std::size_t line;
      std::vector<std::string> keys;
    };
    std::vector<Open> open;
    auto const note = [&](int depth, Json::parse_event_t event, Json& value) {
      auto const read = text.end() - std::max<std::streamsize>(in.rdbuf()->in_avail(), 0);
      line += std::count(std::exchange(counted, read), read, '\n');
      auto const refuse = [&](std::string const& cause) { return InputError{detail::located(path, line, cause)}; };
      if (depth > deepest) throw refuse("values are nested too deeply");
      if (event == Json::parse_event_t::object_start) open.push_back({line, {}});
      if (event == Json::parse_event_t::key) {
        auto& keys = open.back().keys;
        keys.push_back(value.get<std::string>());
        if (keys.size() > most_keys) throw refuse("an object has too many keys");
        if (std::count(keys.begin(), keys.end(), keys.back()) > 1) {
          throw refuse(detail::in_quotes(keys.back()) + " is given twice");
        }
      }
      if (event == Json::parse_event_t::object_end) {
        value[line_key] = open.back().line;
        open.pop_back();
      }
      return true;
    };
    try {
      return Json::parse(in, note, true, true);
    } catch (Json::exception const& error) {
      std::string_view const message = error.what();
      throw InputError{detail::located(path, 0, message.substr(message.find("] ") + 2))};
    }
  }

  /// `what` names it in messages. The path and the value must outlive it.
  JsonObject(std::string const& path, Json const& json, std::string what)
      : path_(&path), json_(&json), what_(std::move(what)) {
    if (!json.is_object()) throw InputError{detail::located(path, 0, what_ + " must be an object")};
    if (auto const name = json.find("name"); name != json.end() && name->is_string()) {
      what_ += ' ' + detail::in_quotes(name->get<std::string>());
    }
  }

  InputError error(std::string const& cause) const { return located(what_ + ": " + cause); }
  InputError located(std::string const& cause) const {
    return InputError{detail::located(*path_, json_->at(line_key).get<std::size_t>(), cause)};
  }

  bool has(std::string const& key) const { return json_->contains(key); }

  void allow_only(std::initializer_list<std::string_view> keys) const {
    for (auto const& item : json_->items()) {
      if (item.key() == line_key || std::count(keys.begin(), keys.end(), item.key()) > 0) continue;
      throw error(
          detail::concat("there is no key ", detail::in_quotes(item.key()), "; the keys are ", detail::joined(keys)));
    }
  }

  /// Without a fallback, the key is required.
  std::string text(std::string const& key, std::optional<std::string> const& fallback = {}) const {
    return get(key, fallback, &Json::is_string, "a string");
  }
  double number(std::string const& key, std::optional<double> fallback = {}) const {
    return get(key, fallback, &Json::is_number, "a number");
  }
  bool flag(std::string const& key) const { return get<bool>(key, false, &Json::is_boolean, "true or false"); }

  std::size_t count(std::string const& key, std::size_t fallback) const {
    if (!has(key)) return fallback;
    double const value = number(key);
    if (value < 0 || value > 0x1p53 || value != std::floor(value)) {
      throw error(key + " must be a whole number from 0 to 2^53");
    }
    return static_cast<std::size_t>(value);
  }

  /// A list of strings, or one string.
  std::vector<std::string> names(std::string const& key) const {
    if (!has(key)) return {};
    Json const& value = json_->at(key);
    if (value.is_string()) return {value.get<std::string>()};
    if (value.is_array() &&
        std::all_of(value.begin(), value.end(), [](Json const& item) { return item.is_string(); })) {
      return value.get<std::vector<std::string>>();
    }
    throw error(key + " must be a list of names");
  }

  std::optional<JsonObject> object(std::string const& key) const {
    if (!has(key)) return std::nullopt;
    if (!json_->at(key).is_object()) throw error(key + " must be an object");
    return JsonObject{*path_, json_->at(key), key};
  }

  std::vector<JsonObject> objects(std::string const& key, std::string const& what) const {
    std::vector<JsonObject> items;
    if (!has(key)) return items;
    Json const& list = json_->at(key);
    if (!list.is_array() || !std::all_of(list.begin(), list.end(), [](Json const& item) { return item.is_object(); })) {
      throw error(key + " must be a list of objects");
    }
    for (Json const& item : list) items.emplace_back(*path_, item, what);
    return items;
  }

  /// "rows=5;type=f32", from that string or from an object with those members.
  std::string assignments(std::string const& key) const {
    if (!has(key) || !json_->at(key).is_object()) return text(key, "");
    std::string all;
    for (auto const& item : json_->at(key).items()) {
      if (item.key() == line_key) continue;
      all +=
          item.key() + '=' + (item.value().is_string() ? item.value().get<std::string>() : item.value().dump()) + ';';
    }
    return all;
  }

 private:
  static constexpr char const* line_key = "\nline";
  static constexpr std::size_t most_keys = 256;

  template <class T>
  T get(std::string const& key, std::optional<T> const& fallback, bool (Json::*has_type)() const,
        char const* type) const {
    if (!has(key) && fallback) return *fallback;
    if (!has(key)) throw error(key + " is missing");
    if (!(json_->at(key).*has_type)()) throw error(key + " must be " + type);
    return json_->at(key).get<T>();
  }

  std::string const* path_;
  Json const* json_;
  std::string what_;
};

}  // namespace jarnevon::tools
