#pragma once

// A missing file is the only error that stops every compiler at once, and hundreds would follow this one.
#if __cplusplus < 202002L
#include "jarnevon needs C++20: compile with -std=c++20"
#endif
