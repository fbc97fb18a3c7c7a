// jarnevon._core. The package's __init__.py has the documentation.
#include <nanobind/nanobind.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <optional>

#include <jarnevon/core/detail/trace_text.hpp>
#include <jarnevon/table/detail/file/write.hpp>

#include "bindings/python/callable_station.hpp"
#include "bindings/python/values.hpp"
#include "tools/evaluate/evaluate.hpp"
#include "tools/import/import.hpp"
#include "tools/prune/prune.hpp"
#include "tools/search/sample.hpp"
#include "tools/tables/files.hpp"
#include "tools/tune/tune.hpp"

namespace jarnevon::bindings {
namespace {

using namespace tools;
using namespace nb::literals;

Context const& warning_context() {
  static Context const context{{}, [](std::string const& text) {
                                 if (PyErr_WarnEx(PyExc_UserWarning, text.c_str(), 1) != 0) throw nb::python_error{};
                               }};
  return context;
}

struct Selection {
  explicit Selection(Table const& table, std::string const& operation, std::string const& device)
      : selector(table, operation, device), reader(selector.operation().fields) {}

  PlainSelector selector;
  WorkloadReader reader;
};

struct PythonChoice {
  std::shared_ptr<Selection const> selection;
  Choice choice;

  std::string_view id() const { return selection->selector.operation()[choice.index].id; }
};

class PythonFilter final : public CandidateFilter {
 public:
  PythonFilter(OperationInfo const& operation, nb::handle function) : operation_(operation), function_(function) {}
  bool supports(int candidate) const override {
    return static_cast<bool>(nb::bool_(function_(to_dict(operation_[candidate].id))));
  }

 private:
  OperationInfo const& operation_;
  nb::handle function_;
};

class PythonTable {
 public:
  PythonTable(Table rows, std::string operation, std::string device)
      : rows_(std::move(rows)), operation_(std::move(operation)), device_(std::move(device)) {}

  PythonChoice select(nb::args const& supports, nb::kwargs const& workload) {
    auto const current = selection();
    Word words[max_fields];
    std::optional<PythonFilter> filter;
    if (supports.size() > 1) throw nb::type_error("select takes the workload by keywords, after at most one function");
    if (supports.size() == 1) filter.emplace(current->selector.operation(), supports[0]);
    auto const choice = current->selector.select(current->reader.read(workload, words), filter ? &*filter : nullptr);
    if (choice.index == no_candidate) throw InputError{choice.reason};
    return {current, choice};
  }

  std::vector<PythonChoice> rank(nb::kwargs const& workload) {
    auto const current = selection();
    Word words[max_fields];
    std::vector<PythonChoice> choices;
    for (auto const& one : current->selector.rank(current->reader.read(workload, words)).ranked) {
      choices.push_back({current,
                         {.index = current->selector.operation().find(one.id),
                          .source = one.source,
                          .score = one.score,
                          .reason = one.reason.data()}});
    }
    return choices;
  }

  nb::list rows() {
    nb::list records;
    for (auto const& row : normalized().rows()) {
      if (!row.is_timing()) continue;
      auto record = to_dict(row.workload);
      record["operation"] = row.operation;
      record["device"] = row.device;
      record["candidate"] = row.candidate;
      record["status"] = spelled(row.status);
      record["time_us"] = has_time(row.status) ? nb::cast(row.time_us) : nb::none();
      records.append(record);
    }
    return records;
  }

  void add(nb::handle candidate, double time_us, nb::kwargs const& workload) {
    if (!(time_us > 0 && std::isfinite(time_us))) throw UsageError{"time_us must be above zero"};
    auto const id = nb::isinstance<nb::dict>(candidate) ? to_text(nb::borrow<nb::dict>(candidate))
                                                        : std::string{trim(nb::cast<std::string_view>(candidate))};
    if (id.empty() || id.find_first_of("\r\n") != std::string::npos)
      throw UsageError{"a candidate's id must be one line of text"};
    auto const fields = to_text(workload);
    or_throw<UsageError>(split_assignments(fields));
    if (!knows_group_) {
      auto const groups = groups_of(normalized());
      if ((operation_.empty() || device_.empty()) && groups.size() > 1)
        throw UsageError{"name the op and the device when the table is loaded"};
      if (operation_.empty()) operation_ = groups.empty() ? "kernel" : groups.front().operation;
      device_ = !device_.empty() ? device_label(device_)
                : groups.empty() ? "unknown"
                                 : std::string{groups.front().device};
      if (!rows_.rows_of(RowGroup{RowKind::measured, operation_, device_}).empty())
        throw UsageError{"these rows are of a compiled operation; add to them with its tuner"};
      knows_group_ = true;
    }
    added_[{fields, id}] = time_us;
    selection_.reset();
  }

  void fit(PythonTable* others) {
    if (tools::fit({}, normalized(), {others != nullptr ? &others->normalized() : nullptr}).empty())
      throw InputError{"the table has no valid time to learn from"};
    selection_.reset();
  }

  std::map<std::string, double> evaluate(int folds) {
    if (folds < 2 || folds > 100) throw UsageError{"folds must be from 2 to 100"};
    auto const studies = tools::evaluate({}, normalized(), {operation_, device_, "", folds});
    if (studies.size() > 1) throw UsageError{"name the op and the device when the table is loaded"};
    if (!studies.front().evaluation) throw InputError{"evaluation needs two workloads of one operation and device"};
    std::map<std::string, double> geomeans;
    for (auto const& selector : studies.front().evaluation->selectors)
      geomeans[std::string{selector.name}] = summarise(selector.efficiencies()).geomean;
    return geomeans;
  }

  PythonTable prune(std::size_t keep) {
    PruneRequest request{.keep = keep, .operation = operation_};
    if (!device_.empty()) request.devices = {device_};
    auto const pruned = tools::prune({}, normalized(), request);
    return {keep_only({}, rows_, pruned), operation_, device_};
  }

  void save(nb::handle path) { write_derived_table(path_of(path), normalized(), rows_); }

  static std::string path_of(nb::handle path) {
    return nb::cast<std::string>(nb::module_::import_("os").attr("fsdecode")(path));
  }

 private:
  Table& normalized() {
    if (added_.empty()) return rows_;
    Table fresh;
    for (auto const& [key, time_us] : std::exchange(added_, {})) {
      fresh.add({.kind = RowKind::imported,
                 .operation = operation_,
                 .device = device_,
                 .workload = key.first,
                 .candidate = key.second,
                 .time_us = time_us,
                 .runs = 1});
    }
    fresh.normalize();
    add_imported_rows(rows_, fresh);
    rows_.normalize();
    return rows_;
  }

  std::shared_ptr<Selection const> const& selection() {
    if (!selection_) selection_ = std::make_shared<Selection const>(normalized(), operation_, device_);
    return selection_;
  }

  Table rows_;
  std::string operation_;
  std::string device_;
  bool knows_group_ = false;
  std::map<std::pair<std::string, std::string>, double> added_;
  std::shared_ptr<Selection const> selection_;
};

/// `axes` has a list of values for each name.
void tune_callable(nb::callable const& measure, nb::dict const& axes, nb::handle restriction,
                   std::vector<nb::dict> const& workloads, std::string const& operation, std::string const& device,
                   TuneRequest const& request) {
  std::vector<std::size_t> sizes;
  for (auto const& axis : axes) sizes.push_back(nb::len(axis.second));
  if (sizes.empty() || std::ranges::count(sizes, 0) > 0)
    throw UsageError{"there must be an axis, and each needs a value"};
  auto const config_at = [&](std::vector<std::size_t> const& places) {
    nb::dict config;
    auto place = places.begin();
    for (auto const& [name, values] : axes) config[name] = values[*place++];
    return config;
  };
  // The operation's fields come from one made-up row for each workload.
  Table shapes;
  std::map<std::string, nb::dict> given;
  std::vector<std::string> spellings;
  for (auto const& workload : workloads) {
    given.emplace(spellings.emplace_back(to_text(workload)), workload);
    shapes.add({RowKind::imported, operation, device, spellings.back(), "any"});
  }
  shapes.normalize();
  ImportedOperation const imported{shapes, operation, device};
  CandidateList list{{.name = operation, .fields = imported.info().fields, .imported = true}};
  std::map<std::string, std::vector<std::size_t>, std::less<>> places_of;
  sample_space(
      sizes, std::size_t{1} << 20,
      [&](auto const& places) {
        return restriction.is_none() || static_cast<bool>(nb::bool_(restriction(config_at(places))));
      },
      [&](auto const& places) { list.add_id(places_of.try_emplace(to_text(config_at(places)), places).first->first); });

  std::string first_failure;
  CallableStation station{
      device_label(device), [&](std::string_view id, std::string const& workload) {
        try {
          return static_cast<double>(nb::float_(measure(config_at(places_of.find(id)->second), **given.at(workload))));
        } catch (nb::python_error const& error) {
          if (!error.matches(PyExc_Exception)) throw;  // Such as KeyboardInterrupt.
          auto const message = concat(nb::type_name(error.type()).c_str(), ": ", nb::str(error.value()).c_str());
          if (first_failure.empty()) first_failure = message;
          throw TrialFailure{RowStatus::not_compiled, message};
        }
      }};
  std::string last_notice;
  auto const result =
      tune_at({{}, [&](std::string const& text) { last_notice = text.starts_with("cannot") ? text : last_notice; }},
              station, list.finish(), spellings, request);
  if (result.failed > 0)
    throw InputError{concat(last_notice, first_failure.empty() ? "" : "; the first with ", first_failure)};
}

}  // namespace
}  // namespace jarnevon::bindings

NB_MODULE(_core, module) {  // NOLINT
  using namespace jarnevon::bindings;
  nb::exception<jarnevon::InputError> const error{module, "Error"};
  nb::register_exception_translator([](std::exception_ptr const& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (UsageError const& usage) {
      PyErr_SetString(PyExc_ValueError, usage.what());
    }
  });

  nb::class_<PythonChoice>(module, "Choice")
      .def_prop_ro("id", &PythonChoice::id)
      .def_prop_ro("parameters", [](PythonChoice const& self) { return to_dict(self.id()); })
      .def_prop_ro("source", [](PythonChoice const& self) { return name_of(self.choice.source); })
      .def_prop_ro("reason",
                   [](PythonChoice const& self) {
                     bool const is_brief =
                         self.choice.source == jarnevon::Source::classes && self.choice.evidence.workloads == 0;
                     return is_brief ? self.choice.reason : explain(self.selection->selector.operation(), self.choice);
                   })
      .def("__repr__", [](PythonChoice const& self) {
        return concat("<Choice ", self.id(), ", ", name_of(self.choice.source), ">");
      });

  nb::class_<PythonTable>(module, "Table")
      .def(
          "__init__",
          [](PythonTable* self, std::string const& operation, std::string const& device) {
            new (self) PythonTable{{}, operation, device};
          },
          "op"_a = "", "device"_a = "")
      .def("select", &PythonTable::select)
      .def("rank", &PythonTable::rank)
      .def("rows", &PythonTable::rows)
      .def("add", &PythonTable::add)
      .def("fit", &PythonTable::fit, "start"_a.none() = nb::none())
      .def("evaluate", &PythonTable::evaluate, "folds"_a = 5)
      .def("prune", &PythonTable::prune, "keep"_a)
      .def("save", &PythonTable::save, "path"_a);

  module.def("load", [](nb::handle path, std::string const& operation, std::string const& device) {
    return PythonTable{open_table(warning_context(), PythonTable::path_of(path)), operation, device};
  });
  module.def("import_file",
             [](nb::handle path, std::string const& operation, std::string const& device, std::string const& workload,
                std::string const& time_unit, std::vector<std::string> const& ignored, std::string const& time_column,
                std::vector<std::string> const& candidate_columns, std::vector<std::string> const& workload_columns) {
               auto imported =
                   import_file(warning_context(), {PythonTable::path_of(path), operation, device, workload, time_unit,
                                                   ignored, time_column, candidate_columns, workload_columns});
               if (imported.rows.rows().empty())
                 throw jarnevon::InputError{located(PythonTable::path_of(path), 0, "it holds calls, and no times")};
               return PythonTable{std::move(imported.rows), "", ""};
             });
  module.def(
      "tune",
      [](nb::callable const& measure, nb::dict const& axes, nb::handle restriction,
         std::vector<nb::dict> const& workloads, std::string const& operation, std::string const& device,
         std::string const& output, std::optional<std::size_t> evaluations, double budget_s, std::uint64_t seed,
         std::vector<std::string> const& from) {
        tune_callable(measure, axes, restriction, workloads, operation, device,
                      {.output = output,
                       .budget_s = budget_s,
                       .cold_iters = 0,
                       .evaluations = evaluations,
                       .seed = seed,
                       .from = from});
      },
      "measure"_a, "axes"_a, "restriction"_a.none(), "workloads"_a, "op"_a, "device"_a, "output"_a,
      "evaluations"_a.none(), "budget_s"_a, "seed"_a, "start"_a);
}
