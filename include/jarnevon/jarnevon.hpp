#pragma once

// Selection, tables and recording. It needs Boost.Hana and the standard library: nothing to link, no GPU header, and
// neither exceptions nor RTTI.
#include <jarnevon/core/core.hpp>
#include <jarnevon/core/cost.hpp>
#include <jarnevon/core/trace.hpp>
#include <jarnevon/runtime/selector.hpp>
