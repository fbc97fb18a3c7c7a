#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/sort.hpp>
#include <jarnevon/io/error.hpp>

#include "tools/prune/portfolio/model.hpp"

namespace jarnevon::detail::portfolio {

/// An operation's strategies need the device's traits, which only a well-formed device key gives.
inline bool knows_what_runs(Timings const& timings) {
  return timings.operation->imported || find_device(timings.group.device).has_value();
}

class ModelBuilder {
 public:
  explicit ModelBuilder(Request const& request) : request_(request), model_{.objective = request.objective} {
    number_candidates();
    double total = 0;
    for (auto const& target : request.targets) {
      for (std::size_t workload = 0; workload < target.timings.size(); ++workload) total += weight(target, workload);
    }
    for (auto const& target : request.targets) add_speed(target, total);
    for (auto const& need : model_.needs) model_.penalty += need.charge;
    typical_weight_ = 1 / static_cast<double>(model_.needs.size());
    for (auto const& target : request.targets) add_completeness(target);
    for (auto const& target : request.targets) add_floor(target);
    add_kernels();
  }

  Model model() && { return std::move(model_); }

 private:
  int find(std::string_view id) const {
    auto const at = std::lower_bound(model_.ids.begin(), model_.ids.end(), id);
    return at != model_.ids.end() && *at == id ? static_cast<int>(at - model_.ids.begin()) : no_candidate;
  }

  /// The model's candidate for each of a device's columns.
  std::vector<int> columns_of(Timings const& timings) const {
    std::vector<int> columns;
    for (auto const& candidate : timings.operation->candidates()) columns.push_back(find(candidate.id));
    return columns;
  }

  void number_candidates() {
    std::set<std::string_view> ids;
    std::set<std::string_view> required{request_.required.begin(), request_.required.end()};
    for (auto const& target : request_.targets) {
      for (auto const& candidate : target.timings.operation->candidates()) {
        ids.insert(candidate.id);
        if (candidate.general) required.insert(candidate.id);
      }
    }
    model_.ids.assign(ids.begin(), ids.end());
    for (auto const id : required) {
      if (!ids.contains(id)) throw InputError{concat("the required candidate ", in_quotes(id), " does not exist")};
      model_.required.push_back(find(id));
    }
    required_ = model_.flags(model_.required);
    timed_.resize(model_.size());
  }

  double weight(Target const& target, std::size_t workload) const {
    return target.calls[workload] * (request_.objective == Objective::time ? target.timings.best(workload) : 1);
  }

  void add_speed(Target const& target, double total_weight) {
    auto const& timings = target.timings;
    auto const columns = columns_of(timings);
    for (std::size_t workload = 0; workload < timings.size(); ++workload) {
      double const best = timings.best(workload);
      Need need{.weight = weight(target, workload) / total_weight};
      auto const loss = [&](double time) { return need.weight * model_.loss_at(best / time); };
      need.charge = loss(timings.slowest(workload));
      for (auto const& [column, time] : timings.entries[workload]) {
        if (!Timings::is_time(time)) continue;
        timed_[columns[column]] = 1;
        need.options.push_back({columns[column], loss(time)});
      }
      sort_by_key(need.options, [](Option const& option) { return std::pair{option.loss, option.candidate}; });
      need.charge = need.loss(required_);
      std::erase_if(need.options, [&](Option const& option) { return option.loss >= need.charge; });
      if (need.weight > 0) model_.needs.push_back(std::move(need));
    }
  }

  /// One of `members` must be kept.
  void add_constraint(Purpose purpose, Set members, std::string name) {
    if (members.empty() || std::ranges::any_of(members, [&](int member) { return required_[member] != 0; })) return;
    std::ranges::sort(members);
    Need need{.charge = model_.penalty, .weight = typical_weight_, .purpose = purpose, .name = std::move(name)};
    for (int const member : members) need.options.push_back({member, 0});
    if (constraints_.insert(std::move(members)).second) model_.needs.push_back(std::move(need));
  }

  /// Whatever workspace limit admits any candidate admits those that need the least, so one of them must stay.
  void add_call(Timings const& timings, std::span<int const> columns, Words call, Set const& failed,
                std::string const& workload) {
    auto const device = find_device(timings.group.device).value_or(Device{});
    for (auto const determinism : {Determinism::none, Determinism::run_to_run, Determinism::any_table}) {
      Query const query{call, device, {.determinism = determinism}};
      Set leanest;
      auto least = query.requirements.max_workspace_bytes;
      for (int column = 0; column < timings.operation->size(); ++column) {
        if (std::binary_search(failed.begin(), failed.end(), column)) continue;
        auto const fitness = timings.operation->check(column, query);
        if (!fitness.support || fitness.workspace_bytes > least) continue;
        if (std::exchange(least, fitness.workspace_bytes) > fitness.workspace_bytes) leanest.clear();
        leanest.push_back(columns[column]);
      }
      // A pruned table can only name candidates that have a row.
      auto const unknown = [&](int member) { return timed_[member] == 0 && required_[member] == 0; };
      if (!std::ranges::all_of(leanest, unknown)) std::erase_if(leanest, unknown);
      auto name = concat(workload, " on ", timings.group.device);
      if (determinism != Determinism::none) name += concat(" with determinism ", name_of(determinism));
      add_constraint(Purpose::completeness, std::move(leanest), std::move(name));
      if (timings.operation->imported) break;
    }
  }

  void add_completeness(Target const& target) {
    auto const& timings = target.timings;
    if (!knows_what_runs(timings)) {
      throw InputError{concat("cannot tell what runs on the device ", in_quotes(timings.group.device))};
    }
    std::set<Set> seen_failures;
    auto const columns = columns_of(timings);
    for (std::size_t workload = 0; workload < timings.size(); ++workload) {
      Set failed;
      for (auto const& [column, time] : timings.entries[workload]) {
        if (time == Timings::failed) failed.push_back(column);
      }
      // An imported candidate runs every call, so only its failures tell two workloads apart.
      if (timings.operation->imported && !seen_failures.insert(failed).second) continue;
      add_call(timings, columns, timings.call(workload), failed, timings.workloads[workload]);
    }
    for (auto const& call : target.unmeasured) {
      add_call(timings, columns, call, {}, format_workload(timings.operation->fields, call));
    }
  }

  void add_floor(Target const& target) {
    auto const& timings = target.timings;
    auto const columns = columns_of(timings);
    for (std::size_t workload = 0; workload < timings.size(); ++workload) {
      auto const reaches = [&, best = timings.best(workload)](double time) { return best / time >= request_.floor; };
      if (!target.hot[workload] || reaches(timings.slowest(workload))) continue;
      Set fast;
      for (auto const& [column, time] : timings.entries[workload]) {
        if (Timings::is_time(time) && reaches(time)) fast.push_back(columns[column]);
      }
      add_constraint(Purpose::floor, std::move(fast),
                     concat(timings.workloads[workload], " on ", timings.group.device));
    }
  }

  void add_kernels() {
    model_.kernels_of.resize(model_.size());
    for (auto const& kernel : request_.kernels) {
      for (auto const& user : kernel.users) {
        if (int const candidate = find(user); candidate != no_candidate) {
          model_.kernels_of[candidate].push_back(static_cast<int>(model_.kernel_bytes.size()));
        }
      }
      model_.kernel_bytes.push_back(kernel.bytes);
    }
  }

  Request const& request_;
  Model model_;
  std::vector<char> required_;
  std::vector<char> timed_;
  std::set<Set> constraints_;
  double typical_weight_ = 0;
};

inline Model build_model(Request const& request) { return ModelBuilder{request}.model(); }

}  // namespace jarnevon::detail::portfolio
