#pragma once

#include <set>
#include <string>
#include <vector>

#include <jarnevon/tune/detail/trial.hpp>

namespace test {

/// The suite that every operation passes. For each workload ("n=5;type=f64", or "@path" and further fields after a
/// `;`), on each device, every supported candidate must match the reference, stay within its buffers and its declared
/// workspace, and work under stream capture; on the host, also with lanes in reverse order. Selection must agree with
/// the ranking, and have an answer under each requirement. Returns the ids that ran.
std::set<std::string> check_workloads(jarnevon::Tunable const& tunable, std::vector<std::string> const& workloads);

/// `check_workloads`, and the workloads must reach every candidate of ours.
void check_conformance(jarnevon::Tunable const& tunable, std::vector<std::string> const& workloads);

}  // namespace test
