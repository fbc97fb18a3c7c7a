#include "run.hpp"

#include "output.hpp"

namespace jarnevon::cli {

using namespace detail;

int RunCommand::run(Context const& context) const {
  auto const& tunable = require_tunable(context, decision.operation);
  auto const& operation = *tunable.operation;
  auto const problem = parse_problem(tunable, decision.fields, decision.matrix);
  auto const requirements = decision.requirements.parse();
  auto const where = parse_device_choice(context, device);
  auto options = decision.open_tables(context, [](Table const&) {});
  auto const traits = where.pose_as.value_or(or_throw(context.platform().device(where.index)));
  or_throw(context.platform().use_device(where.index));

  Query const query{problem.words, traits, requirements};
  Engine engine{operation, traits, to_string(traits), std::move(options), process_environment()};
  auto const choice = engine.select(problem.words, requirements);
  if (choice.index == no_candidate) throw InputError{std::string{trim(trace(operation, query, choice))}};

  auto const trial = tunable.prepare(problem, traits, {});
  auto const fault = trial->verify(choice.index);
  double time_us = trial->time_us(choice.index, 1);
  if (time_us < 1000) time_us = trial->time_us(choice.index, 20);
  auto const figures = trial->figures(choice.index);
  auto const workload = format_workload(operation.fields, problem.words, Spelling::call);

  if (decision.json) {
    Json json{{"operation", operation.name},
              {"device", to_string(traits)},
              {"workload", workload},
              {"id", operation[choice.index].id},
              {"source", name_of(choice.source)},
              {"reason", explain(operation, choice)},
              {"verified", fault.empty()},
              {"time_us", time_us}};
    for (auto const& figure : figures) json[figure.name] = json_number(figure.value);
    print_json(context.out, json);
  } else {
    std::vector<std::vector<std::string>> lines{
        {"workload", workload},
        {"device", to_string(traits)},
        {"id", std::string{operation[choice.index].id}},
        {"source", std::string{name_of(choice.source)}},
        {"verified", fault.empty() ? "yes" : "NO"},
        {"time", concat(format_fixed(time_us, 2),
                        context.platform().is_gpu ? " us" : " us on the CPU, which says nothing of a GPU")}};
    for (auto const& figure : figures) {
      lines.push_back({figure.name, json_number(figure.value).is_number_integer() ? format_fixed(figure.value, 0)
                                                                                  : format_real(figure.value)});
    }
    context.out << trace(operation, query, choice) << '\n';
    print_columns(context.out, lines);
  }
  if (!fault.empty()) context.notice("the result is wrong: " + fault);
  return fault.empty() ? 0 : 1;
}

}  // namespace jarnevon::cli
