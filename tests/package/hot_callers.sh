#!/usr/bin/env bash
# hot_callers.sh COMPILER [OPTION...]: calling the library does not make GCC take a user's function for a rare one, and
# stop optimising it for speed.
source "$(dirname "$0")/check.sh"

cat >callers.cpp <<'END'
#include <jarnevon/backend/buffer.hpp>
#include <jarnevon/tune/autotuner.hpp>

#include "operation.hpp"

void work(...);
[[gnu::cold]] void rare();

extern "C" {
void user_rare() { rare(); }
void user_device() { work(jv::backend::device(0)->compute_units); }
void user_preset(char const* name) { work(jv::find_device(name)->compute_units); }
void user_table(char const* path) { work(jv::load_table(path).status()); }
void user_selector(jv::Device const& device) { work(jv::Selector<Softmax>{device}.select({1, 1}).score()); }
void user_kernel(float* x) { work(jv::Kernel<Softmax>{}({1, 1}, nullptr, x, x, 1).code); }
void user_autotuner(jv::Device const& device) { work(jv::Autotuner<Softmax>{device}.trials()); }
void user_trace(jv::Decision<Softmax> const& decision) { work(to_string(decision).size()); }
void user_recording() { jv::flush_recording(); }
}
END
succeeds "$@" -std=c++20 -O2 -ffunction-sections -fno-reorder-blocks-and-partition -S callers.cpp \
  -I"$root/include" -I"$root/include/jarnevon/backend/hip_on_cpu" -I"$root/examples/consumer"
rare=$(grep -o 'text\.unlikely\.user_[a-z]*' callers.s | sort -u)
[[ $rare == text.unlikely.user_rare ]] || fail "these are taken to be rare: $rare"
