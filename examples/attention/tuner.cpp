#include <jarnevon/cli/main.hpp>
#include <jarnevon/tune/tunable.hpp>

#include "operation.hpp"

auto prepare(Decode const& w, jv::Fixture& fixture) {
  std::size_t const queries = 1UL * w.tokens * w.heads * w.head, keys = 1UL * w.heads * w.context * w.head;
  auto q = fixture.random_input(w.type, queries), k = fixture.random_input(w.type, keys);
  auto v = fixture.random_input(w.type, keys);
  auto out = fixture.output_like_reference(w.type, queries, 2e-3);
  return [=](jv::Decision<Attention> const& decision, jv::Workspace spare, hipStream_t stream) {
    return attention(decision, {out.data(), reinterpret_cast<float*>(spare.data()), q.data(), k.data(), v.data(),
                                w.tokens, w.heads, w.context, stream});
  };
}

int main(int argc, char** argv) { return jv::cli::main(argc, argv, {jv::tunable<Attention>(prepare)}); }
