#include <jarnevon/cli/main.hpp>
#include <jarnevon/tune/tunable.hpp>

#include "kernel.hpp"

int main(int argc, char** argv) {
  auto const prepare = [](Length const& length, jv::Fixture& fixture) {
    auto const initial = jv::Random{}.whole_numbers<float>(length.n, 100);
    auto reference = initial;
    for (auto& value : reference) value *= 3;

    auto const values = fixture.in_out(initial, jv::exactly(reference));
    return [=](jv::Decision<Scale> const& decision, jv::Workspace, jv::backend::Stream stream) {
      return scale(decision, values.data(), 3, stream);
    };
  };
  return jv::cli::main(argc, argv, {jv::tunable<Scale>(prepare)});
}
