// The baseline: the 64 kernels behind a hand-written switch.
#include "kernel.hpp"

void gemm(Matrices const& matrices, int choice) {
  // clang-format off
  switch (choice) {
    case 0: return launch<16, 16, 4, 1, 1>(matrices);
    case 1: return launch<16, 16, 8, 1, 1>(matrices);
    case 2: return launch<16, 16, 16, 1, 1>(matrices);
    case 3: return launch<16, 16, 32, 1, 1>(matrices);
    case 4: return launch<16, 32, 4, 1, 2>(matrices);
    case 5: return launch<16, 32, 8, 1, 2>(matrices);
    case 6: return launch<16, 32, 16, 1, 2>(matrices);
    case 7: return launch<16, 32, 32, 1, 2>(matrices);
    case 8: return launch<16, 64, 4, 1, 4>(matrices);
    case 9: return launch<16, 64, 8, 1, 4>(matrices);
    case 10: return launch<16, 64, 16, 1, 4>(matrices);
    case 11: return launch<16, 64, 32, 1, 4>(matrices);
    case 12: return launch<16, 128, 4, 1, 8>(matrices);
    case 13: return launch<16, 128, 8, 1, 8>(matrices);
    case 14: return launch<16, 128, 16, 1, 8>(matrices);
    case 15: return launch<16, 128, 32, 1, 8>(matrices);
    case 16: return launch<32, 16, 4, 2, 1>(matrices);
    case 17: return launch<32, 16, 8, 2, 1>(matrices);
    case 18: return launch<32, 16, 16, 2, 1>(matrices);
    case 19: return launch<32, 16, 32, 2, 1>(matrices);
    case 20: return launch<32, 32, 4, 2, 2>(matrices);
    case 21: return launch<32, 32, 8, 2, 2>(matrices);
    case 22: return launch<32, 32, 16, 2, 2>(matrices);
    case 23: return launch<32, 32, 32, 2, 2>(matrices);
    case 24: return launch<32, 64, 4, 2, 4>(matrices);
    case 25: return launch<32, 64, 8, 2, 4>(matrices);
    case 26: return launch<32, 64, 16, 2, 4>(matrices);
    case 27: return launch<32, 64, 32, 2, 4>(matrices);
    case 28: return launch<32, 128, 4, 2, 8>(matrices);
    case 29: return launch<32, 128, 8, 2, 8>(matrices);
    case 30: return launch<32, 128, 16, 2, 8>(matrices);
    case 31: return launch<32, 128, 32, 2, 8>(matrices);
    case 32: return launch<64, 16, 4, 4, 1>(matrices);
    case 33: return launch<64, 16, 8, 4, 1>(matrices);
    case 34: return launch<64, 16, 16, 4, 1>(matrices);
    case 35: return launch<64, 16, 32, 4, 1>(matrices);
    case 36: return launch<64, 32, 4, 4, 2>(matrices);
    case 37: return launch<64, 32, 8, 4, 2>(matrices);
    case 38: return launch<64, 32, 16, 4, 2>(matrices);
    case 39: return launch<64, 32, 32, 4, 2>(matrices);
    case 40: return launch<64, 64, 4, 4, 4>(matrices);
    case 41: return launch<64, 64, 8, 4, 4>(matrices);
    case 42: return launch<64, 64, 16, 4, 4>(matrices);
    case 43: return launch<64, 64, 32, 4, 4>(matrices);
    case 44: return launch<64, 128, 4, 4, 8>(matrices);
    case 45: return launch<64, 128, 8, 4, 8>(matrices);
    case 46: return launch<64, 128, 16, 4, 8>(matrices);
    case 47: return launch<64, 128, 32, 4, 8>(matrices);
    case 48: return launch<128, 16, 4, 8, 1>(matrices);
    case 49: return launch<128, 16, 8, 8, 1>(matrices);
    case 50: return launch<128, 16, 16, 8, 1>(matrices);
    case 51: return launch<128, 16, 32, 8, 1>(matrices);
    case 52: return launch<128, 32, 4, 8, 2>(matrices);
    case 53: return launch<128, 32, 8, 8, 2>(matrices);
    case 54: return launch<128, 32, 16, 8, 2>(matrices);
    case 55: return launch<128, 32, 32, 8, 2>(matrices);
    case 56: return launch<128, 64, 4, 8, 4>(matrices);
    case 57: return launch<128, 64, 8, 8, 4>(matrices);
    case 58: return launch<128, 64, 16, 8, 4>(matrices);
    case 59: return launch<128, 64, 32, 8, 4>(matrices);
    case 60: return launch<128, 128, 4, 8, 8>(matrices);
    case 61: return launch<128, 128, 8, 8, 8>(matrices);
    case 62: return launch<128, 128, 16, 8, 8>(matrices);
    default: return launch<128, 128, 32, 8, 8>(matrices);
  }
  // clang-format on
}
