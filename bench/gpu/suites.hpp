#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// What the benchmark runs for one operation.
struct Suite {
  std::string_view operation;
  double target;                    ///< For the geometric mean of tuned speed over the vendor's.
  std::vector<std::string> checks;  ///< Small and awkward: every candidate is verified under stream capture.
  std::vector<std::string> shapes;  ///< Tuned and timed, from launch-bound to far larger than a cache.
};

inline std::vector<Suite> suites() {
  return {
      {"reduce",
       1.0,
       {"n=4099;type=f64", "n=30011;alignment=4", "n=10007;type=i32"},
       {"n=1048576", "n=67108864", "n=4096", "n=8388608", "n=100003", "n=33554432;type=f64", "n=30000001;type=i32",
        "n=16777216;op=max"}},
      // The library analyses the matrix once, so our candidates may reuse their set-up too.
      {"spmv",
       1.1,
       {"rows=63;nnz=4093;max_row=1025;short_rows=60", "rows=2;nnz=20011;max_row=20000;type=f32;index=i64"},
       {"rows=2000000;nnz=10000000;reuse=1000", "rows=1000000;nnz=16000000;max_row=200000;short_rows=70;reuse=1000",
        "rows=300000;nnz=12000000;reuse=1000", "rows=20000;nnz=10000000;reuse=1000", "rows=64;nnz=8000000;reuse=1000",
        "rows=100000;nnz=2000000;reuse=1000", "rows=1000000;nnz=27000000;type=f32;reuse=1000",
        "rows=2000000;nnz=8000000;max_row=50000;short_rows=90;type=f32;reuse=1000"}},
      // In place, because rocFFT may overwrite the input of a transform that is not.
      {"fft",
       0.8,
       {"n=360;batch=7;in_place=true", "n=1009;batch=2;type=f64;inverse=true;in_place=true", "n=8192;in_place=true"},
       {"n=1024;batch=8192;in_place=true", "n=1048576;batch=8;in_place=true", "n=64;batch=131072;in_place=true",
        "n=4096;batch=2048;in_place=true", "n=1000;batch=8000;in_place=true", "n=65536;batch=128;in_place=true",
        "n=1009;batch=4096;in_place=true", "n=512;batch=8192;type=f64;in_place=true", "n=256;batch=64;in_place=true",
        "n=16384;batch=256;type=f64;in_place=true"}},
      {"sort",
       0.8,
       {"n=1021;value_bytes=4", "n=9001;type=f32;descending=true;in_place=true;skip_low_bits=8", "n=500;type=u64"},
       {"n=16777216", "n=8388608;value_bytes=4", "n=4000", "n=1000000", "n=8388608;type=u64", "n=100000;value_bytes=4",
        "n=4000000;type=u64;value_bytes=4", "n=16777216;skip_high_bits=16"}},
      // The checks bring no BLAS handle, because a default one may allocate, which capture forbids.
      {"gemm",
       0.8,
       {"m=132;n=68;k=20", "m=2;n=36;k=516;type=f64", "m=36;n=4;k=520;type=f16;trans_a=true"},
       {"m=2048;n=2048;k=2048;blas=true", "m=4096;n=4096;k=4096;blas=true", "m=512;n=512;k=512;blas=true",
        "m=1760;n=128;k=1760;blas=true", "m=3072;n=768;k=4096;trans_b=true;blas=true",
        "m=1024;n=1024;k=1024;trans_a=true;blas=true", "m=256;n=256;k=32768;blas=true", "m=4096;n=1;k=4096;blas=true",
        "m=128;n=128;k=64;batch=256;blas=true", "m=1001;n=999;k=1003;alignment=4;blas=true"}}};
}

}  // namespace bench
