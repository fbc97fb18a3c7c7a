#pragma once

#include <string>

#include <jarnevon/runtime/detail/engine.hpp>

#include "support/catch.hpp"
#include "support/toy_operation.hpp"

// Tables and selectors for the toy operation.
namespace toy {

inline std::string const header =
    "kind,operation,device,workload,candidate,revision,toolchain,status,time_us,schema_version\n";

inline std::string row(std::string const& workload, std::string const& candidate, std::string const& time_us,
                       std::string const& on = "gfx942-cu304-wave64", std::string const& status = "ok") {
  return "measured,toy," + on + "," + workload + "," + candidate + ",1,hip-6.4," + status + "," + time_us + ",1\n";
}

/// For n=1 the measured order is 8, 4, 2, 1: the reverse of the heuristic's.
inline std::string const rows =
    row("n=1;layout=row", "tile;size=8", "1.5") + row("n=1;layout=row", "tile;size=4", "2.25") +
    row("n=1;layout=row", "tile;size=2", "30") + row("n=1;layout=row", "tile;size=1", "400.5") +
    row("n=8;layout=column", "tile;size=2", "7");

inline jv::LoadedTable load(std::string const& text) { return jv::load_table(std::as_bytes(std::span{text})); }

template <class Operation = Op>
jv::Selector<Operation> selector_in(jv::detail::Environment& environment, jv::SelectorOptions options = {},
                                    jv::Device const& on = device) {
  return jv::Selector<Operation>{
      make_engine(jv::detail::operation_info<Operation>, on, std::move(options), environment)};
}

/// A selector that the process's own variables cannot disturb.
template <class Operation = Op>
jv::Selector<Operation> selector(jv::SelectorOptions options, jv::Device const& on = device) {
  static jv::detail::Environment environment{{}};
  return selector_in<Operation>(environment, std::move(options), on);
}

template <class Operation = Op>
jv::Selector<Operation> selector(std::string const& table_rows) {
  return selector<Operation>(jv::SelectorOptions{.tables = {load(header + table_rows)}});
}

}  // namespace toy
