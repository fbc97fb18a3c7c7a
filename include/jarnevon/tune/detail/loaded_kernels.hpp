#pragma once

#include <dlfcn.h>

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <jarnevon/core/detail/numbers.hpp>
#include <jarnevon/tune/detail/searched_kernel.hpp>
#include <jarnevon/tune/detail/trial.hpp>

namespace jarnevon::detail {

/// Launches a tuner's candidates: those that it holds, and those that it has compiled, which are loaded when needed.
template <class Op>
class LoadedKernels {
 public:
  LoadedKernels(OperationInfo const& operation, std::string folder)
      : operation_(operation), folder_(std::move(folder)), launchers_(static_cast<std::size_t>(operation.size())) {}

  Status launch(Choice const& choice, Call<Op> const& call, typename TunerArguments<Op>::Type const& arguments) {
    if (!operation_.is_point(choice.index)) {
      return dispatch(Decision<Op>{choice, call.workload, call.device, {}},
                      [&](auto const& candidate) { return launch_for_tuner<Op>(candidate, call, arguments); });
    }
    auto const point = operation_.point(choice.index);
    auto& launcher = launchers_[choice.index];
    if (launcher == nullptr) load(kernel_symbol(operation_.search_space[0], point), launcher);
    return launcher(point, call, arguments);
  }

 private:
  void load(std::string const& symbol, PointLauncher<Op>& launcher) const {
    auto* const library = dlopen(concat(folder_, "/", symbol, ".so").c_str(), RTLD_NOW | RTLD_LOCAL);
    auto* const entry = library != nullptr ? dlsym(library, symbol.c_str()) : nullptr;
    if (entry == nullptr) throw InputError{concat("a compiled kernel cannot be loaded: ", dlerror())};
    reinterpret_cast<void (*)(PointLauncher<Op>&)>(entry)(launcher);
  }

  OperationInfo const& operation_;
  std::string folder_;
  std::vector<PointLauncher<Op>> launchers_;
};

}  // namespace jarnevon::detail
