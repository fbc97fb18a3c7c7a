#include <dlfcn.h>

#include <cstdlib>
#include <string>
#include <vector>

#include "package/plugin.hpp"
#include "support/catch.hpp"

TEST_CASE("shared objects keep their own candidates, tables, statistics and log") {
  struct Plugin {
    std::string name;
    int measured;
    int largest;
    std::size_t candidates;
    Ask ask = nullptr;
  };
  std::vector<Plugin> plugins{{"first", 2, 4, 3}, {"second", 16, 32, 4}, {"hidden", 1, 4, 3}, {"compiled", 8, 16, 2}};
  setenv("JARNEVON_LOG", "info", 1);
  // Global binding is the harshest: a later object takes every symbol that an earlier one exports.
  for (auto& plugin : plugins) {
    auto* const library = dlopen((PLUGIN_FOLDER "/libplugin_" + plugin.name + ".so").c_str(), RTLD_NOW | RTLD_GLOBAL);
    REQUIRE(library != nullptr);
    plugin.ask = reinterpret_cast<Ask>(dlsym(library, "ask"));
    REQUIRE(plugin.ask != nullptr);
  }
  for (int const n : {100, 101}) {
    for (auto const& plugin : plugins) {
      INFO(plugin.name << " n=" << n);
      Answer answer;
      plugin.ask(n, answer);
      int const size = n == 100 ? plugin.measured : plugin.largest;
      CHECK(answer.id == "tile;size=" + std::to_string(size));
      CHECK(answer.dispatched == size);
      CHECK_THAT(answer.trace, test::contains("size " + std::to_string(size) + "\n"));
      CHECK(answer.scored == "tile;size=" + std::to_string(plugin.largest));
      CHECK(answer.candidates == plugin.candidates);
      CHECK(answer.shapes == (n == 100 ? 1 : 2));
      CHECK(answer.messages == (n == 100 ? 1 : 2));
    }
  }
  unsetenv("JARNEVON_LOG");
}
