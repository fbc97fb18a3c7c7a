#include "prune.hpp"

#include <sstream>

#include <jarnevon/optimize/detail/lp_file.hpp>
#include <jarnevon/optimize/detail/portfolio/prune.hpp>
#include <jarnevon/table/detail/write.hpp>

#include "fit.hpp"
#include "inputs.hpp"
#include "prune_output.hpp"
#include "prune_request.hpp"

namespace jarnevon::cli {

using namespace detail;

namespace {

portfolio::Portfolio solve_request(Context const& context, PruneCommand const& command,
                                   portfolio::Request const& request) {
  for (auto const& target : request.targets) context.notice("pruning " + describe(target.timings));
  auto const model = portfolio::build_model(request);
  if (!command.lp_file.empty()) {
    std::ostringstream text;
    milp::write_lp(text, portfolio::whole_program(model, request));
    write_text(command.lp_file, text.str());
  }
  portfolio::Effort effort{Deadline{command.time_limit_s}, command.gap_percent / 100};
  double next_report = 2;
  effort.progress = [&](double efficiency, double bound) {
    if (effort.deadline.elapsed() < next_report) return;
    next_report = effort.deadline.elapsed() + 5;
    context.notice(concat(format_fixed(effort.deadline.elapsed(), 0), " s: efficiency ", format_fixed(efficiency, 6),
                          ", bound ", format_fixed(bound, 6)));
  };
  return portfolio::prune(request, model, effort);
}

/// The rows of the operation then name exactly the kept candidates, which is how a build learns them.
void drop_others(Table& table, portfolio::Request const& request, portfolio::Ids const& keep) {
  auto const& operation = *request.targets.front().timings.operation;
  auto unnamed = keep;
  table.remove_if([&](Row const& row) {
    if (!row.is_timing() || row.operation != operation.name) return false;
    auto const kept = unnamed.find(row.candidate);
    if (kept != unnamed.end()) unnamed.erase(kept);
    return !keep.contains(row.candidate);
  });
  for (auto const& id : unnamed) {
    if (int const index = operation.find(id); index != no_candidate && operation[index].general) continue;
    throw InputError{concat(id, " must be kept, but has no row to say so; tune it, or declare it general")};
  }
}

}  // namespace

int PruneCommand::run(Context const& context) const {
  auto const options = parse_request(*this);
  auto const wide = open_table(context, table, output.empty() ? OnMalformed::notify : OnMalformed::refuse);
  auto pruned = output.empty() ? Table{} : wide;
  char const* separator = "";
  for (auto const& request : make_requests(context, *this, options, wide)) {
    auto const result = solve_request(context, *this, request);
    if (json) {
      print_json(context.out, portfolio_json(request, result));
    } else {
      print_portfolio(context.out << std::exchange(separator, "\n"), request, result);
    }
    if (!output.empty()) drop_others(pruned, request, result.keep);
  }
  if (output.empty()) return 0;
  fit_rows(context, pruned);
  write_text(output, format_table(std::move(pruned)));
  return 0;
}

}  // namespace jarnevon::cli
