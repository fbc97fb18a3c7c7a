#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/core/detail/field.hpp>
#include <jarnevon/core/detail/numbers.hpp>
#include <jarnevon/core/result.hpp>

// The one spelling of a workload, "rows=1000;nnz=5000", in tables, profiles, logs and command lines.
namespace jarnevon::detail {

struct Assignment {
  std::string_view name;
  std::string_view value;
};

inline Result<std::vector<Assignment>> split_assignments(std::string_view text) {
  std::vector<Assignment> assignments;
  while (!text.empty()) {
    auto const whole = trim(take_until(text, ';'));
    if (whole.empty()) continue;
    auto rest = whole;
    auto const name = trim(take_until(rest, '='));
    if (name.empty() || trim(rest).empty()) return Error{concat("expected name=value, found ", in_quotes(whole))};
    for (auto const& earlier : assignments) {
      if (earlier.name == name) return Error{concat("the field ", in_quotes(name), " is given twice")};
    }
    if (assignments.size() == max_fields) return Error{concat("more than ", std::to_string(max_fields), " fields")};
    assignments.push_back({name, trim(rest)});
  }
  return assignments;
}

struct SpelledValue {
  FieldKind kind;
  Word word;
};

/// What a value is, judged by its spelling alone.
inline SpelledValue read_value(std::string_view text) {
  if (auto const integer = parse_number<Word>(text); integer && *integer != absent_word) {
    return {FieldKind::integer, *integer};
  }
  if (equal_ignoring_case(text, "true")) return {FieldKind::boolean, 1};
  if (equal_ignoring_case(text, "false")) return {FieldKind::boolean, 0};
  // "inf" and "nan" are names: an enumerator may be called so.
  if (auto const real = parse_number<double>(text); real && text.find_first_of("nN") == std::string_view::npos) {
    auto const word = real_word(*real);
    return {static_cast<double>(word) == *real ? FieldKind::integer : FieldKind::real, word};
  }
  return {FieldKind::symbol, symbol_word(text)};
}

inline Result<Word> parse_value(Field const& field, std::string_view text) {
  auto const [kind, word] = read_value(text);
  auto const refuse = [&](std::string_view expected) {
    return Error{concat(field.name, " must be ", expected, ", not ", in_quotes(text))};
  };
  switch (field.kind) {
    case FieldKind::integer:
      if (kind != FieldKind::integer) return refuse("a whole number");
      if (word >= field.min && word <= field.max) return word;
      return refuse(concat("from ", std::to_string(field.min), " to ", std::to_string(field.max)));
    case FieldKind::boolean:
      if (kind != FieldKind::symbol && (word == 0 || word == 1)) return word;
      return refuse("true or false");
    case FieldKind::real:
    case FieldKind::single_real: {
      auto const real = parse_number<double>(text);
      if (!real) return refuse("a number");
      return real_word(field.kind == FieldKind::real ? *real : static_cast<double>(static_cast<float>(*real)));
    }
    case FieldKind::symbol: break;
  }
  if (field.enumerators.empty()) return word;
  std::string names;
  for (auto const& enumerator : field.enumerators) {
    if (enumerator.word == word) return word;
    names += concat(names.empty() ? "one of " : ", ", enumerator.name);
  }
  for (auto const& enumerator : field.enumerators) {
    if (equal_ignoring_case(enumerator.name, text)) return enumerator.word;
  }
  if (field.is_open) return word;
  return refuse(names);
}

inline std::string format_value(Field const& field, Word word) {
  if (field.kind == FieldKind::boolean) return word != 0 ? "true" : "false";
  if (field.kind == FieldKind::real || field.kind == FieldKind::single_real) return format_real(real_of(word));
  for (auto const& enumerator : field.enumerators) {
    if (enumerator.word == word) return std::string{enumerator.name};
  }
  return std::to_string(word);
}

/// "64 128 256", or "16..4096+16".
inline std::string format_values(Values const& values) {
  using std::to_string;
  if (values.step() != 0)
    return concat(to_string(values[0]), "..", to_string(values[values.size() - 1]), "+", to_string(values.step()));
  std::string text;
  for (std::size_t i = 0; i < values.size(); ++i) text += concat(i == 0 ? "" : " ", to_string(values[i]));
  return text;
}

enum class Spelling : std::uint8_t {
  key,   ///< The key's fields, rounded up to their buckets.
  call,  ///< Also the other fields, where they differ from their defaults.
};

inline std::string format_workload(Fields fields, Words words, Spelling spelling = Spelling::key) {
  std::string text;
  for (std::size_t i = 0; i < fields.size(); ++i) {
    bool const shown = fields[i].in_key() || (spelling == Spelling::call && words[i] != fields[i].default_value);
    if (!shown || words[i] == absent_word) continue;
    text += concat(text.empty() ? "" : ";", fields[i].name, "=",
                   format_value(fields[i], spelling == Spelling::key ? fields[i].keyed(words[i]) : words[i]));
  }
  return text;
}

/// Fields that `text` leaves out take their defaults.
inline Result<std::vector<Word>> parse_workload(Fields fields, std::string_view text) {
  auto const assignments = split_assignments(text);
  if (!assignments) return Error{assignments.error()};
  std::vector<Word> words;
  for (auto const& field : fields) words.push_back(field.default_value);
  for (auto const& assignment : *assignments) {
    auto index = find_field(fields, assignment.name);
    for (std::size_t i = 0; index == fields.size() && i < fields.size(); ++i) {
      if (equal_ignoring_case(fields[i].name, assignment.name)) index = i;
    }
    if (index == fields.size()) {
      std::string names;
      for (auto const& field : fields) names += concat(names.empty() ? "" : ", ", field.name);
      return Error{concat("there is no field ", in_quotes(assignment.name), "; the fields are ", names)};
    }
    auto const word = parse_value(fields[index], assignment.value);
    if (!word) return Error{word.error()};
    words[index] = *word;
  }
  for (std::size_t i = 0; i < fields.size(); ++i) {
    if (words[i] == absent_word && !fields[i].is_hint) {
      return Error{concat(fields[i].name, " has no default, and must be given")};
    }
  }
  return words;
}

}  // namespace jarnevon::detail
