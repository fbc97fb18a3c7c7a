#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include <jarnevon/core/detail/numbers.hpp>
#include <jarnevon/core/result.hpp>
#include <jarnevon/table/packed.hpp>

namespace jarnevon::detail {

/// A C++ expression for any bytes. Text from a table appears in a generated header in no other way.
inline std::string cpp_string_view(std::string_view text) {
  std::string literal = "std::string_view{\"";
  for (char const character : text) {
    auto const byte = static_cast<unsigned char>(character);
    // '?' could start a trigraph.
    if (byte >= ' ' && byte <= '~' && character != '"' && character != '\\' && character != '?') {
      literal += character;
    } else {
      literal += {'\\', static_cast<char>('0' + byte / 64), static_cast<char>('0' + byte / 8 % 8),
                  static_cast<char>('0' + byte % 8)};
    }
  }
  return concat(literal, "\", ", std::to_string(text.size()), "}");
}

template <class T>
std::string cpp_number(T value) {
  if (std::cmp_equal(value, absent_word)) return "INT64_MIN";  // The most negative 64-bit number has no literal.
  return concat(std::to_string(value), std::in_range<Word>(value) ? "" : "U");
}

constexpr bool is_identifier(std::string_view text) {
  for (char const character : text) {
    if (!is_digit(character) && character != '_' && (to_lower(character) < 'a' || to_lower(character) > 'z')) {
      return false;
    }
  }
  return !text.empty() && !is_digit(text.front());
}

/// Writes the arrays behind a table as constexpr variables, and gives the expressions that refer to them.
class ArrayWriter {
 public:
  explicit ArrayWriter(std::string_view table_name) : prefix_(concat(table_name, "_data_")) {}

  template <class T, class Spell>
  std::string array(std::string_view type, std::span<T const> values, Spell const& spell) {
    if (values.empty()) return "{}";
    std::string body;
    std::size_t line_start = 0;
    for (auto const& value : values) {
      if (body.size() - line_start > 100) line_start = body.append("\n   ").size();
      body += concat(" ", spell(value), ",");
    }
    auto name = prefix_ + std::to_string(count_++);
    text_ += concat("JARNEVON_LOCAL inline constexpr ", type, " ", name, "[] = {\n   ", body, "\n};\n");
    return name;
  }

  template <class T>
  std::string numbers(std::string_view type, std::span<T const> values) {
    return array(type, values, cpp_number<T>);
  }

  std::string const& text() const { return text_; }

 private:
  std::string prefix_;
  std::string text_;
  std::size_t count_ = 0;
};

inline std::string embed_variant(Variant const& variant) {
  return concat("{", cpp_string_view(variant.id), ", ", std::to_string(variant.revision),
                variant.fingerprint.empty() ? "" : ", " + cpp_string_view(variant.fingerprint), "}");
}

/// The members with which both `PackedRows` and `PackedClasses` begin.
template <class Packed>
std::string embed_names(Packed const& packed, std::span<std::string_view const> names, ArrayWriter& arrays) {
  auto text = concat(cpp_string_view(packed.operation), ", ", cpp_string_view(packed.device),
                     packed.imported ? ", true" : ", false");
  text += ", " + arrays.array("std::string_view", names, cpp_string_view);
  return text + ", " + arrays.array("::jarnevon::detail::Variant", packed.variants, embed_variant);
}

inline std::string embed_classes(PackedClasses const& classes, ArrayWriter& arrays) {
  using std::to_string;
  auto const& [numbers, paired, symbolic, symbols, reach] = classes.inputs;
  auto const& [depth, candidates, nodes, leaves, evidence] = classes.forest;
  auto text = "{" + embed_names(classes, classes.names, arrays);
  text += ", " + arrays.numbers("std::int16_t", classes.base_costs);
  text += concat(", {", to_string(numbers), ", ", to_string(paired), ", ", to_string(symbolic));
  text += ", " + arrays.array("::jarnevon::detail::ClassSymbol", symbols, [](ClassSymbol const& symbol) {
    return concat("{", cpp_number(symbol.word), ", ", to_string(symbol.input), "}");
  });
  text += ", " + arrays.numbers("std::uint64_t", reach);
  text += concat("}, {", to_string(depth), ", ", to_string(candidates));
  text += ", " + arrays.numbers("std::uint64_t", nodes);
  text += ", " + arrays.numbers("std::uint8_t", leaves);
  text += ", " + arrays.array("::jarnevon::detail::ClassEvidence", evidence, [](ClassEvidence const& entry) {
    return concat("{", to_string(entry.workloads), ", ", to_string(entry.permille), "}");
  });
  return concat(text, "}, ", cpp_string_view(classes.reason), ".data()}");
}

inline std::string embed_rows(PackedRows const& group, ArrayWriter& arrays) {
  auto text = "{" + embed_names(group, group.columns, arrays);
  text += ", " + arrays.numbers("std::int64_t", group.keys);
  for (auto const numbers : {group.starts, group.row_variants, group.row_times_ns, group.slots}) {
    text += ", " + arrays.numbers("std::uint32_t", numbers);
  }
  for (auto const statuses : {group.row_statuses, group.variant_statuses}) {
    text += ", " + arrays.numbers("std::uint8_t", statuses);
  }
  return text + "}";
}

struct CppName {
  std::string_view scope;
  std::string_view name;
};

/// Splits "lib::table" into its namespaces and its last part.
inline Result<CppName> split_cpp_name(std::string_view name) {
  for (auto rest = name;; rest.remove_prefix(rest.find("::") + 2)) {
    if (!is_identifier(rest.substr(0, rest.find("::")))) return Error{concat(in_quotes(name), " is not a C++ name")};
    if (rest.find("::") == std::string_view::npos) break;
  }
  auto const last = name.rfind("::");
  return last == std::string_view::npos ? CppName{"", name} : CppName{name.substr(0, last), name.substr(last + 2)};
}

/// A header that defines `table` as the constexpr `PackedTable` called `name`, which may have namespaces
/// ("lib::table").
inline Result<std::string> embed(PackedTable const& table, std::string_view name) {
  auto const parts = split_cpp_name(name);
  if (!parts) return Error{parts.error()};
  auto const scope = parts->scope;
  auto const variable = parts->name;

  ArrayWriter arrays{variable};
  auto const groups = arrays.array("::jarnevon::detail::PackedRows", table.groups,
                                   [&](PackedRows const& group) { return embed_rows(group, arrays); });
  auto const classes = arrays.array("::jarnevon::detail::PackedClasses", table.classes,
                                    [&](PackedClasses const& packed) { return embed_classes(packed, arrays); });
  auto const cutoffs = arrays.array("::jarnevon::Cutoff", table.summary.cutoffs, [](Cutoff const& cutoff) {
    return concat("{", format_real(cutoff.percent.value()), ", ", std::to_string(cutoff.threshold), "U, ",
                  std::to_string(cutoff.shapes), "U}");
  });
  auto const suspects = arrays.array("::jarnevon::detail::Suspect", table.suspects, [](Suspect const& suspect) {
    return concat("{", cpp_string_view(suspect.operation), ", ", cpp_string_view(suspect.device), ", ",
                  embed_variant(suspect.variant), "}");
  });
  auto const preamble =
      concat("// Generated by `jarnevon embed`. Do not edit.\n// NOLINTBEGIN\n#pragma once\n\n",
             "#include <jarnevon/table/kept_in.hpp>\n\nstatic_assert(::jarnevon::detail::packed_version == ",
             std::to_string(packed_version), ", \"jarnevon: run `jarnevon embed` again for this release\");\n\n");
  auto const definitions = concat(arrays.text(), "JARNEVON_LOCAL inline constexpr ::jarnevon::PackedTable ", variable,
                                  "{", groups, ", {", cutoffs, "}, ", classes, ", ", suspects, "};\n");
  return concat(preamble, scope.empty() ? definitions : concat("namespace ", scope, " {\n", definitions, "}\n"),
                "// NOLINTEND\n");
}

}  // namespace jarnevon::detail
