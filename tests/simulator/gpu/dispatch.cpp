#include "dispatch.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>
#include <utility>

#include "memory.hpp"
#include "settings.hpp"

namespace simulator {
namespace {

/// What tells the hardware how to start a kernel, as LLVM's AMDGPU guide lays it out.
struct Descriptor {
  U32 lds_bytes;
  U32 scratch_bytes;
  std::array<U32, 2> unused;
  I64 entry_offset;
  std::array<U32, 7> also_unused;
  U32 system_registers;
  U16 user_registers;
  U16 preloaded_arguments;
};

Descriptor descriptor_of(Kernel const& kernel) {
  Descriptor descriptor{};
  std::memcpy(&descriptor, kernel.descriptor, sizeof descriptor);
  if (descriptor.preloaded_arguments != 0) give_up("preloaded kernel arguments are not implemented");
  return descriptor;
}

struct Workgroup {
  std::vector<Wave> waves = std::vector<Wave>(1024 / wave_size);
  std::vector<std::byte> lds;
  bool is_live = false;
};

class Dispatch {
 public:
  explicit Dispatch(Launch const& launch)
      : launch_(launch),
        descriptor_(descriptor_of(*launch.kernel)),
        threads_(launch.workgroup[0] * launch.workgroup[1] * launch.workgroup[2]),
        waves_((threads_ + wave_size - 1) / wave_size),
        unstarted_(std::size_t{launch.grid[0]} * launch.grid[1] * launch.grid[2]) {
    auto const& [x, y, z] = launch.workgroup;
    packet_ = {0, x | y << 16, z, launch.grid[0] * x, launch.grid[1] * y, launch.grid[2] * z};
    std::iota(unstarted_.rbegin(), unstarted_.rend(), 0);
    // rocPRIM counts on workgroups starting in order, which AMD's hardware does but does not promise.
    if (settings().seed != 0 && launch.kernel->name.find("rocprim") == std::string::npos) {
      std::shuffle(unstarted_.begin(), unstarted_.end(), random());
    }
    memory::share(launch.arguments.data(), launch.arguments.size());
    memory::share(reinterpret_cast<std::byte const*>(packet_.data()), sizeof packet_);
  }
  Dispatch(Dispatch const&) = delete;
  Dispatch& operator=(Dispatch const&) = delete;
  ~Dispatch() {
    memory::unshare(launch_.arguments.data());
    memory::unshare(reinterpret_cast<std::byte const*>(packet_.data()));
  }

  Counts run() {
    bool const is_seeded = settings().seed != 0;
    static auto& resident = *new std::vector<Workgroup>(is_seeded ? 8 : 1);
    for (std::size_t left = unstarted_.size(), turn = 0; left > 0; ++turn) {
      // The lower of two draws lets some workgroups fall far behind.
      auto& group = resident[std::min(random()() % resident.size(), random()() % resident.size())];
      if (!group.is_live && unstarted_.empty()) continue;
      if (!group.is_live) start(group);
      std::span const waves{group.waves.data(), waves_};
      Wave& wave = waves[(is_seeded ? random()() : turn) % waves_];
      for (int steps = is_seeded ? 1 << random()() % 9 : 100'000; steps > 0 && !wave.ended && !wave.at_barrier;
           --steps) {
        launch_.code->step(wave);
        ++counts_.instructions;
      }
      if (!std::all_of(waves.begin(), waves.end(), [](Wave const& one) { return one.ended || one.at_barrier; }))
        continue;
      for (Wave& one : waves) one.at_barrier = false;
      group.is_live = !std::all_of(waves.begin(), waves.end(), [](Wave const& one) { return one.ended; });
      left -= group.is_live ? 0 : 1;
    }
    return counts_;
  }

 private:
  static std::mt19937_64& random() {
    static std::mt19937_64 generator{settings().seed};
    return generator;
  }

  void start(Workgroup& group) {
    U32 const number = unstarted_.back();
    unstarted_.pop_back();
    auto const& grid = launch_.grid;
    group.is_live = true;
    group.lds.assign(lds_bytes(launch_), std::byte{0xff});  // NaN, so that reading too early shows.
    for (U32 index = 0; index < waves_; ++index) {
      group.waves[index].lds = group.lds;
      start(group.waves[index], index * wave_size,
            {number % grid[0], number / grid[0] % grid[1], number / grid[0] / grid[1]});
    }
  }

  void start(Wave& wave, U32 first_thread, Extent const& workgroup_id) {
    wave.scalars = {};
    wave.ended = wave.at_barrier = false;
    wave.indexed_operands = 0;
    wave.scratch.resize(std::size_t{wave_size} * descriptor_.scratch_bytes);
    wave.counts = settings().counts_file.empty() ? nullptr : &counts_;
    wave.pc = std::bit_cast<U64>(launch_.kernel->descriptor) + descriptor_.entry_offset;
    wave.set_pair(exec, ones(threads_ - first_thread));

    // The registers that the kernel asks for come in a fixed order: the scratch buffer, and then three pointers.
    int next = (descriptor_.user_registers & 1) != 0 ? 4 : 0;
    std::array const pointers{std::bit_cast<U64>(packet_.data()), U64{0}, std::bit_cast<U64>(launch_.arguments.data())};
    for (std::size_t i = 0; i < pointers.size(); ++i) {
      if ((descriptor_.user_registers >> (i + 1) & 1) != 0) wave.set_pair(std::exchange(next, next + 2), pointers[i]);
    }
    next = static_cast<int>(descriptor_.system_registers >> 1 & 31);
    for (int axis = 0; axis < 3; ++axis) {
      if ((descriptor_.system_registers >> (7 + axis) & 1) != 0) wave.scalars[next++] = workgroup_id[axis];
    }
    auto const& [x, y, z] = launch_.workgroup;
    for (U32 lane = 0, thread = first_thread; lane < wave_size; ++lane, ++thread) {
      wave.vectors[0][lane] = thread % x | thread / x % y << 10 | thread / x / y << 20;
    }
  }

  Launch const& launch_;
  Descriptor descriptor_;
  U32 threads_;
  U32 waves_;
  std::vector<U32> unstarted_;  ///< The next to start is the last.
  std::array<U32, 16> packet_ = {};
  Counts counts_;
};

}  // namespace

std::size_t lds_bytes(Launch const& launch) {
  return descriptor_of(*launch.kernel).lds_bytes + launch.dynamic_lds_bytes;
}

Counts run(Launch const& launch) { return Dispatch{launch}.run(); }

}  // namespace simulator
