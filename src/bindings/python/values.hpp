#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <span>
#include <string>
#include <vector>

#include "bindings/plain_selector.hpp"
#include "tools/shapes/workload_csv.hpp"

// Between Python's values and a table's text.
namespace jarnevon::bindings {

namespace nb = nanobind;

inline nb::object to_python(std::string_view text) {
  auto const [kind, word] = read_value(text);
  if (kind == FieldKind::symbol) return nb::str(text.data(), text.size());
  return kind == FieldKind::boolean   ? nb::cast(word != 0)
         : kind == FieldKind::integer ? nb::cast(word)
                                      : nb::cast(real_of(word));
}

inline nb::dict to_dict(std::string_view assignments) {
  nb::dict values;
  for (auto const& [name, value] : parameters_of(assignments))
    values[nb::str(name.data(), name.size())] = to_python(value);
  return values;
}

/// "a=1;b=x". A value of None is left out.
inline std::string to_text(nb::dict const& values) {
  std::string text;
  for (auto const& [name, value] : values) {
    if (!value.is_none()) tools::append_field(text, nb::str(name).c_str(), nb::str(value).c_str());
  }
  return text;
}

/// Reads keyword arguments as a workload.
class WorkloadReader {
 public:
  explicit WorkloadReader(Fields fields) : fields_(fields) {
    for (auto const& field : fields)
      names_.push_back(nb::steal<nb::str>(PyUnicode_InternFromString(std::string{field.name}.c_str())));
  }

  Words read(nb::dict const& given, Word (&words)[max_fields]) const {
    // Whatever is unusual goes through text, which also makes the error messages.
    std::size_t found = 0;
    for (std::size_t i = 0; i < fields_.size(); ++i) {
      PyObject* const value = PyDict_GetItem(given.ptr(), names_[i].ptr());
      if (value == nullptr || !read_word(fields_[i], value, words[i])) break;
      ++found;
    }
    if (found != fields_.size() || found != given.size())
      std::ranges::copy(or_throw<tools::UsageError>(parse_workload(fields_, to_text(given))), words);
    return {words, fields_.size()};
  }

 private:
  static bool read_word(Field const& field, nb::handle value, Word& word) {
    if (field.kind != FieldKind::symbol)
      return field.kind != FieldKind::boolean && nb::try_cast(value, word, false) && word < exact_integer_limit;
    std::string_view name;
    if (!nb::try_cast(value, name, false)) return false;
    word = symbol_word(name);
    return std::ranges::count(field.enumerators, word, &Enumerator::word) > 0;
  }

  Fields fields_;
  std::vector<nb::str> names_;
};

}  // namespace jarnevon::bindings
