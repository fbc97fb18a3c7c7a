#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <jarnevon/core/detail/numbers.hpp>

// The few pieces of HTML and SVG that the report and the timeline need.
namespace jarnevon::detail {

/// Markup. Text converts to it by being escaped, so a name from a table cannot become a tag.
class Html {
 public:
  Html() = default;
  Html(char const* text) : Html(std::string_view{text}) {}
  Html(std::string const& text) : Html(std::string_view{text}) {}
  Html(std::string_view text) {
    for (char const character : text) {
      switch (character) {
        case '&': markup_ += "&amp;"; break;
        case '<': markup_ += "&lt;"; break;
        case '>': markup_ += "&gt;"; break;
        case '"': markup_ += "&quot;"; break;
        case '\'': markup_ += "&#39;"; break;
        default: markup_ += static_cast<unsigned char>(character) < ' ' ? ' ' : character;
      }
    }
  }

  /// Only for the project's own markup.
  static Html verbatim(std::string markup) {
    Html html;
    html.markup_ = std::move(markup);
    return html;
  }

  Html& operator+=(Html const& more) {
    markup_ += more.markup_;
    return *this;
  }
  friend Html operator+(Html left, Html const& right) { return left += right; }

  std::string const& markup() const { return markup_; }

 private:
  std::string markup_;
};

struct Attribute {
  Attribute(char const* attribute, Html const& value) : markup(concat(" ", attribute, "=\"", value.markup(), "\"")) {}
  Attribute(char const* attribute, double value) : Attribute(attribute, format_fixed(value, 1)) {}

  std::string markup;
};

inline Html element(char const* tag, std::initializer_list<Attribute> attributes, Html const& content) {
  auto markup = concat("<", tag);
  for (auto const& attribute : attributes) markup += attribute.markup;
  return Html::verbatim(concat(markup, ">", content.markup(), "</", tag, ">"));
}

inline Html element(char const* tag, Html const& content) { return element(tag, {}, content); }

using HtmlRow = std::vector<Html>;

inline Html html_table(HtmlRow const& header, std::span<HtmlRow const> rows) {
  auto const line = [](char const* tag, HtmlRow const& cells) {
    Html html;
    for (auto const& cell : cells) html += element(tag, cell);
    return element("tr", html);
  };
  auto html = line("th", header);
  for (auto const& row : rows) html += line("td", row);
  return element("table", html);
}

}  // namespace jarnevon::detail
