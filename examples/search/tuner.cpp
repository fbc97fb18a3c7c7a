#include <jarnevon/cli/main.hpp>
#include <jarnevon/tune/searchable.hpp>

#include "operation.hpp"

auto prepare(Square const& square, jv::Fixture& fixture) {
  auto const count = static_cast<std::size_t>(square.size) * square.size;
  auto const in = fixture.random_input<float>(count);
  auto const out = fixture.output_like_reference<float>(count, 0);
  return [=](jv::Workspace, hipStream_t stream) {
    return Transpose::Arguments{in.data(), out.data(), square.size, stream};
  };
}

int main(int argc, char** argv) { return jv::cli::main(argc, argv, {jv::searchable<Transpose>(prepare)}); }
