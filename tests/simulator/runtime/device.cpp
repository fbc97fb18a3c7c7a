// The GPUs that the program sees, and the runtime's own state.
#include <cstring>
#include <map>
#include <utility>

#include "simulator/gpu/settings.hpp"
#include "work.hpp"

namespace simulator {
namespace {

struct Gpu {
  char const* target;
  int compute_units;
  int clock_mhz;
};

Gpu gpu() {
  if (settings().gpu == "mi250x") return {"gfx90a", 110, 1700};
  if (settings().gpu == "mi300x") return {"gfx942", 304, 2100};
  give_up("SIMULATOR_GPU must be mi250x or mi300x");
}

thread_local int current_device = 0;

hipError_t check_device(int index) {
  return noted(index >= 0 && index < settings().gpus ? hipSuccess : hipErrorInvalidDevice);
}

}  // namespace

std::unique_lock<std::recursive_mutex> enter_runtime() {
  static pid_t const owner = getpid();
  if (owner != getpid()) fault("HIP was started before a fork, and is used after it");
  static auto* const mutex = new std::recursive_mutex;
  return std::unique_lock{*mutex};
}

hipError_t& last_error() {
  thread_local hipError_t error = hipSuccess;
  return error;
}

hipError_t noted(hipError_t error) { return error == hipSuccess ? error : last_error() = error; }

std::string target() { return gpu().target; }

}  // namespace simulator

using namespace simulator;

hipError_t hipGetLastError() { return std::exchange(last_error(), hipSuccess); }
hipError_t hipPeekAtLastError() { return last_error(); }

char const* hipGetErrorString(hipError_t error) {
  auto const lock = enter_runtime();
  static auto& texts = *new std::map<hipError_t, std::string>;
  return texts.try_emplace(error, "HIP error " + std::to_string(error)).first->second.c_str();
}

hipError_t hipGetDeviceCount(int* count) {
  auto const lock = enter_runtime();
  *count = settings().gpus;
  return noted(*count > 0 ? hipSuccess : hipErrorNoDevice);
}

hipError_t hipGetDevice(int* index) {
  auto const lock = enter_runtime();
  *index = current_device;
  return hipSuccess;
}

hipError_t hipSetDevice(int index) {
  auto const lock = enter_runtime();
  if (check_device(index) == hipSuccess) current_device = index;
  return check_device(index);
}

int hipGetStreamDeviceId(hipStream_t /*stream*/) { return current_device; }

hipError_t hipGetDeviceProperties(hipDeviceProp_t* properties, int index) {
  auto const lock = enter_runtime();
  *properties = {};
  std::snprintf(properties->name, sizeof properties->name, "simulated %s", settings().gpu.c_str());
  std::snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s:sramecc+:xnack-", gpu().target);
  properties->multiProcessorCount = gpu().compute_units;
  properties->clockRate = gpu().clock_mhz * 1000;
  properties->warpSize = wave_size;
  properties->totalGlobalMem = settings().memory_bytes;
  properties->sharedMemPerBlock = 64 << 10;
  properties->maxThreadsPerBlock = 1024;
  properties->maxThreadsPerMultiProcessor = 2048;
  return check_device(index);
}

hipError_t hipDeviceGetAttribute(int* value, hipDeviceAttribute_t attribute, int index) {
  auto const lock = enter_runtime();
  if (attribute != hipDeviceAttributeWarpSize && attribute != hipDeviceAttributeMultiprocessorCount) {
    give_up("the device attribute " + std::to_string(attribute) + " is not implemented");
  }
  *value = attribute == hipDeviceAttributeWarpSize ? wave_size : gpu().compute_units;
  return check_device(index);
}

/// The address holds the id of the process group, so that tests which run side by side do not seem to share a GPU.
hipError_t hipDeviceGetPCIBusId(char* text, int size, int index) {
  auto const lock = enter_runtime();
  std::snprintf(text, size, "%x:%02x:00.0", getpgid(0), index);
  return check_device(index);
}
