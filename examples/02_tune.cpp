// A tuner of your own, with every command of the jarnevon program: try `02_tune --help`.
#include <jarnevon/cli/main.hpp>
#include <jarnevon/tune/tunable.hpp>

#include "row_sum/launch.hpp"

int main(int argc, char** argv) {
  auto const prepare = [](Shape const& shape, jv::Fixture& fixture) {
    auto const values = jv::Random{}.whole_numbers<float>(std::int64_t{shape.rows} * shape.columns, 9);
    std::vector<float> reference(shape.rows);
    for (std::size_t i = 0; i < values.size(); ++i) reference[i / shape.columns] += values[i];

    auto const matrix = fixture.input(values);
    auto const sums = fixture.output(jv::exactly(reference));
    return [=](jv::Decision<RowSum> const& decision, jv::Workspace, hipStream_t stream) {
      row_sum(decision, matrix.data(), sums.data(), stream);
    };
  };
  return jv::cli::main(argc, argv, {jv::tunable<RowSum>(prepare)});
}
