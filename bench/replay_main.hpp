#pragma once

#include <getopt.h>

#include <cstdio>
#include <optional>
#include <string>

#include <jarnevon/core/presets.hpp>
#include <jarnevon/io/error.hpp>

namespace replay {

/// The `main` of a program that takes `--device NAME FILE.csv`.
inline int run_main(int argc, char** argv, char const* help,
                    void (*report)(jarnevon::Device const&, std::string const&)) {
  constexpr option options[] = {{"device", required_argument, nullptr, 'd'}, {"help", no_argument, nullptr, 'h'}, {}};
  std::optional<jarnevon::Device> device;
  for (int flag = 0; (flag = getopt_long(argc, argv, "h", options, nullptr)) != -1;) {
    if (flag == 'h') return std::fputs(help, stdout) < 0 ? 1 : 0;
    device = flag == 'd' ? jarnevon::find_device(optarg) : std::nullopt;
    if (flag == 'd' && !device) std::fprintf(stderr, "there is no device preset called '%s'\n", optarg);
    if (!device) break;
  }
  if (!device || optind + 1 != argc) {
    std::fputs(help, stderr);
    return 2;
  }
  try {
    report(*device, argv[optind]);
    return 0;
  } catch (jarnevon::InputError const& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}

}  // namespace replay
