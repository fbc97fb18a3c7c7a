#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <jarnevon/core/detail/operation_info.hpp>
#include <jarnevon/profile/profile.hpp>
#include <jarnevon/table/detail/imported_operation.hpp>
#include <jarnevon/table/detail/table.hpp>

#include "context.hpp"

// Turns the arguments that several commands share into tables, operations, devices and problems.
namespace jarnevon::cli {

/// The text of a file.
std::string read_text(std::string const& path);

/// Replaces a file atomically.
void write_text(std::string const& path, std::string const& text);

enum class OnMalformed : std::uint8_t {
  notify,  ///< For reading: the other rows serve.
  refuse,  ///< For writing the table out again, which would lose the row.
};

/// A normalized table.
detail::Table open_table(Context const& context, std::string const& path,
                         OnMalformed on_malformed = OnMalformed::notify);

/// How tables call the device that `--device` names: a preset's key, or else the name itself.
std::string device_label(std::string const& name);

/// An operation on a device, for a command that needs no kernel.
struct Subject {
  detail::OperationInfo const* operation = nullptr;
  Device device = {};  ///< Meaningless for an imported operation.
  std::string device_name = {};
  std::shared_ptr<detail::ImportedOperation const> imported = {};
};

/// The built-in or imported operation called `operation`; if that is empty, the table's only one. Without `device`, it
/// is the only device that the table has for the operation, or else this machine's. `table` must outlive the result.
Subject find_subject(Context const& context, detail::Table const& table, std::string operation,
                     std::string const& device);

Tunable const& require_tunable(Context const& context, std::string const& name);

/// From arguments such as "rows=5" and "nnz=7;type=f32".
std::vector<detail::Word> parse_fields(detail::OperationInfo const& operation, std::vector<std::string> const& fields);

/// The same, completed from a data file if there is one.
detail::Problem parse_problem(Tunable const& tunable, std::vector<std::string> const& fields, std::string const& file);

/// Where `run` and `tune` execute.
struct DeviceChoice {
  int index = 0;
  std::optional<Device> pose_as = {};
};

/// From `--device`: a GPU's number or, on the host backend, host32 or host64.
DeviceChoice parse_device_choice(Context const& context, std::string const& text);

/// The options that put requirements on a call.
struct RequirementOptions {
  std::optional<std::size_t> max_workspace_bytes;
  std::string determinism = "none";
  std::string candidate;

  template <class App>
  void declare(App& app) {
    app.add_option("--workspace-limit", max_workspace_bytes, "The most workspace that the call may use, in bytes");
    app.add_option("--determinism", determinism, "none, run_to_run or any_table");
    app.add_option("--candidate", candidate, "The id of the only acceptable candidate");
  }
  Requirements parse() const;
};

}  // namespace jarnevon::cli
