#pragma once

#include <cstddef>
#include <map>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/language.hpp>

namespace jarnevon::detail {

/// Expressions over unknowns, each stored once, so that equal expressions have equal numbers.
class SymbolicValues {
 public:
  using Value = int;
  using Function = int;

  Value unknown() { return intern({no_function, {static_cast<Value>(expressions_.size())}}); }

  Value apply(Function function, std::vector<Value> arguments) { return intern({function, std::move(arguments)}); }

  /// Makes `values` the most specific expressions that describe both themselves and `others`: what was equal in both
  /// stays equal, and nothing else does. Returns whether anything was forgotten, which can happen only finitely often.
  bool generalise(std::vector<Value>& values, std::vector<Value> const& others) {
    Merge merge;
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = generalise(values[i], others[i], merge);
    return merge.forgot;
  }

 private:
  static constexpr Function no_function = -1;
  using Expression = std::pair<Function, std::vector<Value>>;

  struct Merge {
    std::map<std::pair<Value, Value>, Value> results;
    /// What each of the old unknowns stands for in the others.
    std::map<Value, Value> meanings;
    bool forgot = false;
  };

  // NOLINTNEXTLINE(misc-no-recursion): as deep as the longest chain of operations.
  Value generalise(Value value, Value other, Merge& merge) {
    if (auto const known = merge.results.find({value, other}); known != merge.results.end()) return known->second;
    auto [function, arguments] = expressions_[value];
    Value result = 0;
    if (function != no_function && function == expressions_[other].first) {
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        arguments[i] = generalise(arguments[i], expressions_[other].second[i], merge);
      }
      result = apply(function, std::move(arguments));
    } else if (function == no_function && merge.meanings.emplace(value, other).second) {
      result = value;
    } else {
      merge.forgot = true;
      result = unknown();
    }
    return merge.results[{value, other}] = result;
  }

  Value intern(Expression expression) {
    auto const [entry, added] = numbers_.emplace(expression, static_cast<Value>(expressions_.size()));
    if (added) expressions_.push_back(std::move(expression));
    return entry->second;
  }

  std::vector<Expression> expressions_;
  std::map<Expression, Value> numbers_;
};

}  // namespace jarnevon::detail
