#pragma once

#include <type_traits>

#include <jarnevon/core/detail/operation/warn.hpp>
#include <jarnevon/core/device.hpp>

// An optional member under a wrong name is never called, and nothing else would say so. C++ cannot list a class's
// members, so we look for the likely wrong names wherever the right one is absent.
namespace jarnevon::detail {

// A function or a constant counts, but not a parameter of the strategy, which may have any name. The call finds
// templates and overloads, which have no address.
// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define JARNEVON_HAS(name)                                                         \
  (requires { requires !std::is_member_object_pointer_v<decltype(&T::name)>; } ||  \
   requires(T owner, W workload, Device device) { owner.name(workload, device); } || \
   requires(T owner, W workload) { owner.name(workload); })

#define JARNEVON_FOR(right, wrong)                                                                   \
  if constexpr (JARNEVON_HAS(wrong)) {                                                               \
    struct Misspelt {                                                                                \
      [[deprecated("jarnevon: the member `" #wrong "` is ignored; did you mean `" #right "`?")]]     \
      static constexpr void report() {}                                                              \
    };                                                                                               \
    warn_of<Misspelt>();                                                                             \
  }
// NOLINTEND(bugprone-macro-parentheses)

template <class T, class W>
constexpr void warn_of_misspelt_strategy_members() {
  if constexpr (!JARNEVON_HAS(supports)) {
    JARNEVON_FOR(supports, support) JARNEVON_FOR(supports, supported) JARNEVON_FOR(supports, Supports)
    JARNEVON_FOR(supports, is_supported) JARNEVON_FOR(supports, isSupported) JARNEVON_FOR(supports, suports)
    JARNEVON_FOR(supports, supprots) JARNEVON_FOR(supports, supportes) JARNEVON_FOR(supports, supports_workload)
    JARNEVON_FOR(supports, can_run) JARNEVON_FOR(supports, accepts)
  }
  if constexpr (!JARNEVON_HAS(workspace_bytes)) {
    JARNEVON_FOR(workspace_bytes, workspace) JARNEVON_FOR(workspace_bytes, workspace_size)
    JARNEVON_FOR(workspace_bytes, workspace_byte) JARNEVON_FOR(workspace_bytes, workspace_size_bytes)
    JARNEVON_FOR(workspace_bytes, workspaceBytes) JARNEVON_FOR(workspace_bytes, workspaceSize)
    JARNEVON_FOR(workspace_bytes, WorkspaceBytes) JARNEVON_FOR(workspace_bytes, workspacebytes)
    JARNEVON_FOR(workspace_bytes, work_space_bytes) JARNEVON_FOR(workspace_bytes, worksapce_bytes)
    JARNEVON_FOR(workspace_bytes, get_workspace_size) JARNEVON_FOR(workspace_bytes, scratch_bytes)
    JARNEVON_FOR(workspace_bytes, temp_storage_bytes)
  }
  if constexpr (!JARNEVON_HAS(determinism)) {
    JARNEVON_FOR(determinism, deterministic) JARNEVON_FOR(determinism, is_deterministic)
    JARNEVON_FOR(determinism, Determinism) JARNEVON_FOR(determinism, determinsm) JARNEVON_FOR(determinism, determinisim)
    JARNEVON_FOR(determinism, determinacy)
  }
  if constexpr (!JARNEVON_HAS(details)) {
    JARNEVON_FOR(details, detail) JARNEVON_FOR(details, Details) JARNEVON_FOR(details, detials)
    JARNEVON_FOR(details, get_details)
  }
  if constexpr (!JARNEVON_HAS(revision)) {
    JARNEVON_FOR(revision, revisions) JARNEVON_FOR(revision, Revision) JARNEVON_FOR(revision, revison)
    JARNEVON_FOR(revision, revsion) JARNEVON_FOR(revision, rev) JARNEVON_FOR(revision, version)
  }
}

template <class T, class W>
constexpr void warn_of_misspelt_operation_members() {
  if constexpr (!JARNEVON_HAS(accepts)) {
    JARNEVON_FOR(accepts, accept) JARNEVON_FOR(accepts, accepted) JARNEVON_FOR(accepts, Accepts)
    JARNEVON_FOR(accepts, acepts) JARNEVON_FOR(accepts, accepts_workload) JARNEVON_FOR(accepts, supports)
  }
  if constexpr (!JARNEVON_HAS(features)) {
    JARNEVON_FOR(features, feature) JARNEVON_FOR(features, Features) JARNEVON_FOR(features, featurs)
    JARNEVON_FOR(features, get_features)
  }
  if constexpr (!JARNEVON_HAS(field_rules)) {
    JARNEVON_FOR(field_rules, field_rule) JARNEVON_FOR(field_rules, fields_rules) JARNEVON_FOR(field_rules, fieldRules)
    JARNEVON_FOR(field_rules, FieldRules) JARNEVON_FOR(field_rules, fieldrules) JARNEVON_FOR(field_rules, feild_rules)
    JARNEVON_FOR(field_rules, rules)
  }
  if constexpr (!JARNEVON_HAS(general)) {
    JARNEVON_FOR(general, generals) JARNEVON_FOR(general, General) JARNEVON_FOR(general, generic)
    JARNEVON_FOR(general, genral) JARNEVON_FOR(general, general_candidates)
  }
}
// clang-format on

#undef JARNEVON_FOR
#undef JARNEVON_HAS

}  // namespace jarnevon::detail
