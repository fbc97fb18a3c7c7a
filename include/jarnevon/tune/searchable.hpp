#pragma once

#include <dlfcn.h>

#include <map>
#include <memory>
#include <string>

#include <jarnevon/core/launch.hpp>
#include <jarnevon/tune/detail/searched_kernel.hpp>
#include <jarnevon/tune/tunable.hpp>

namespace jarnevon {

namespace detail {

/// The kernels that the tuner has compiled, loaded as they are needed.
template <class Op>
class LoadedKernels {
 public:
  LoadedKernels(OperationInfo const& operation, std::string folder)
      : operation_(operation), folder_(std::move(folder)) {}

  auto launch(int candidate, typename Op::Arguments const& arguments) {
    auto& kernel = kernels_[candidate];
    if (kernel == nullptr) load(kernel_symbol(Searched<Op>::space, operation_.point(candidate)), kernel);
    return kernel(Searched<Op>::config_at(operation_.point(candidate)), arguments);
  }

 private:
  using Outcome =
      decltype(Op::launch(CandidateAt<Op, 0>{}, SearchedConfig<Op>{}, std::declval<typename Op::Arguments const&>()));
  using Kernel = Outcome (*)(SearchedConfig<Op> const&, typename Op::Arguments const&);

  void load(std::string const& symbol, Kernel& kernel) const {
    auto* const library = dlopen(concat(folder_, "/", symbol, ".so").c_str(), RTLD_NOW | RTLD_LOCAL);
    auto* const entry = library != nullptr ? dlsym(library, symbol.c_str()) : nullptr;
    if (entry == nullptr) throw InputError{concat("a compiled kernel cannot be loaded: ", dlerror())};
    reinterpret_cast<void (*)(Kernel&)>(entry)(kernel);
  }

  OperationInfo const& operation_;
  std::string folder_;
  std::map<int, Kernel> kernels_;
};

}  // namespace detail

/// Makes an operation with a `search_space` and a `launch` tunable. The tuner compiles the configurations that it
/// tries.
///
/// `prepare(workload, fixture)` fills the fixture, and returns a callable that makes the operation's `Arguments` from
/// `(workspace, stream)`.
template <class Op, class Prepare>
Tunable searchable(Prepare prepare) {
  static_assert(detail::Searchable<Op>, "jarnevon: searchable() needs a `search_space`, made by space()");
  auto result =
      detail::make_tunable<Op>([prepare](auto const& workload, Fixture& fixture, detail::OperationInfo const& operation,
                                         detail::TrialOptions const& options) {
        return [arguments_for = prepare(workload, fixture), workload, device = fixture.device(), &operation,
                loaded = std::make_shared<detail::LoadedKernels<Op>>(operation, options.kernel_folder)](
                   detail::Choice const& choice, Workspace workspace, backend::Stream stream) {
          typename Op::Arguments const arguments = arguments_for(workspace, stream);
          return detail::status_of_launch([&] {
            return operation.is_point(choice.index)
                       ? loaded->launch(choice.index, arguments)
                       : jarnevon::launch(Decision<Op>{choice, workload, device, {}}, arguments);
          });
        };
      });
  result.recipe.type_name = detail::cpp_name<Op>();
#ifdef JARNEVON_COMPILE_COMMAND
  result.recipe.command_file = JARNEVON_COMPILE_COMMAND;
#endif
  return result;
}

}  // namespace jarnevon
