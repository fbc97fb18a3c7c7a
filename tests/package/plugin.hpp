#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

struct Answer {
  std::string id;
  int dispatched = 0;
  std::string scored;
  std::size_t candidates = 0;
  std::string trace;
  std::uint64_t shapes = 0;
  int messages = 0;
};

using Ask = void (*)(int n, Answer&);
