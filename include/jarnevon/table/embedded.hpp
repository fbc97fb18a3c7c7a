#pragma once

#include <jarnevon/table/kept_in.hpp>
#include <jarnevon/table/select.hpp>

/// The names that a header written by `jarnevon embed` uses. Such a header compiles with every later release: the
/// order of these types' members is kept, and a release that needs another layout adds another namespace.
namespace jarnevon::embedded_v2 {

using Variant = detail::Variant;
using Rows = detail::Sheet;
using Classes = detail::PackedClasses;
using Symbol = detail::ClassSymbol;
using Evidence = detail::ClassEvidence;

}  // namespace jarnevon::embedded_v2
