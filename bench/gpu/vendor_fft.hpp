#pragma once

#include <jarnevon/ops/fft/workload.hpp>

#include "library.hpp"

#if defined(__HIP__)
#include <rocfft/rocfft.h>
#else
#include <cufft.h>
#endif

namespace bench {

#if defined(__HIP__)

/// A rocFFT plan, with its work buffer.
template <class T>
class VendorFft {
 public:
  explicit VendorFft(jv::FftShape const& shape) {
    static auto const started = rocfft_setup();
    check(started, "rocfft_setup");
    auto const length = static_cast<std::size_t>(shape.n);
    rocfft_plan plan = nullptr;
    check(rocfft_plan_create(
              &plan, shape.in_place ? rocfft_placement_inplace : rocfft_placement_notinplace,
              shape.inverse ? rocfft_transform_type_complex_inverse : rocfft_transform_type_complex_forward,
              sizeof(T) == 4 ? rocfft_precision_single : rocfft_precision_double, 1, &length,
              static_cast<std::size_t>(shape.batch), nullptr),
          "rocfft_plan_create");
    plan_.reset(plan, rocfft_plan_destroy);
    rocfft_execution_info info = nullptr;
    check(rocfft_execution_info_create(&info), "rocfft_execution_info_create");
    info_.reset(info, rocfft_execution_info_destroy);
    std::size_t bytes = 0;
    check(rocfft_plan_get_work_buffer_size(plan, &bytes), "rocfft_plan_get_work_buffer_size");
    if (bytes == 0) return;
    work_ = scratch(bytes);
    check(rocfft_execution_info_set_work_buffer(info, work_.data(), bytes), "rocfft_execution_info_set_work_buffer");
  }

  void run(jv::FftArguments<T> const& arguments, jv::backend::Stream stream) const {
    void* input = const_cast<jv::Complex<T>*>(arguments.input);
    void* output = arguments.output;
    check(rocfft_execution_info_set_stream(info_.get(), stream), "rocfft_execution_info_set_stream");
    check(rocfft_execute(plan_.get(), &input, &output, info_.get()), "rocfft_execute");
  }

 private:
  Scratch work_;
  Owned<rocfft_plan> plan_;
  Owned<rocfft_execution_info> info_;
};

#else

/// A cuFFT plan, which owns its work buffer.
template <class T>
class VendorFft {
 public:
  explicit VendorFft(jv::FftShape const& shape) {
    check(cufftPlan1d(&plan_, static_cast<int>(shape.n), sizeof(T) == 4 ? CUFFT_C2C : CUFFT_Z2Z,
                      static_cast<int>(shape.batch)),
          "cufftPlan1d");
  }
  VendorFft(VendorFft const&) = delete;
  VendorFft& operator=(VendorFft const&) = delete;
  ~VendorFft() { cufftDestroy(plan_); }

  void run(jv::FftArguments<T> const& arguments, jv::backend::Stream stream) const {
    using Value = std::conditional_t<sizeof(T) == 4, cufftComplex, cufftDoubleComplex>;
    auto* const input = reinterpret_cast<Value*>(const_cast<jv::Complex<T>*>(arguments.input));
    auto* const output = reinterpret_cast<Value*>(arguments.output);
    int const direction = arguments.inverse ? CUFFT_INVERSE : CUFFT_FORWARD;
    check(cufftSetStream(plan_, stream), "cufftSetStream");
    if constexpr (sizeof(T) == 4) {
      check(cufftExecC2C(plan_, input, output, direction), "cufftExecC2C");
    } else {
      check(cufftExecZ2Z(plan_, input, output, direction), "cufftExecZ2Z");
    }
  }

 private:
  cufftHandle plan_ = 0;
};

#endif

}  // namespace bench
