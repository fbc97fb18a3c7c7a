# What gfx942.sh builds. CMake is left out because its HIP package wants the real runtime, which Debian 12 lacks for 6.4.
root := $(abspath $(dir $(lastword $(MAKEFILE_LIST)))/../..)
sdk := rocm/usr
VPATH := $(root)

flags := -std=c++20 -MMD -I$(root)/include -I$(root)/src -I$(root)/tests -isystem $(sdk)/include -DJARNEVON_COMPILED \
  -DJARNEVON_CATCH_MAJOR=2 -DCATCH_CONFIG_FAST_COMPILE -DJARNEVON_GPU_TARGETS=1
# clang 22 no longer defines the wave size, and HIP 6.4 needs it.
hip := -x hip --offload-arch=gfx942 --rocm-path=$(sdk) -D__AMDGCN_WAVEFRONT_SIZE=64 -Xarch_device -O3 \
  --rocm-device-lib-path=$(wildcard $(sdk)/lib/llvm-*/lib/clang/*/amdgcn/bitcode)

objects = $(patsubst $(root)/%.cpp,%.o,$(wildcard $(addprefix $(root)/,$1)))
builtin := $(call objects,src/program/*/*.cpp)
simulator := $(call objects,tests/simulator/gpu/*.cpp tests/simulator/runtime/*.cpp)
support := tests/support/main.o src/compiled/implementation.o

all: test_conformance test_metadata compare_counts
test_conformance: $(call objects,tests/ops/*conformance.cpp) $(support)
test_metadata: $(call objects,tests/metadata/*.cpp) $(support)
test_metadata: LDFLAGS := $(addprefix -Wl$(shell echo ,)--wrap=,$(addprefix hip,$(file < $(root)/tests/metadata/dry_calls.txt)) __hipRegisterFunction)
compare_counts: tests/simulator/compare_counts.o
test_conformance test_metadata compare_counts: $(builtin) $(simulator)
	clang++-22 -fuse-ld=lld $^ $(LDFLAGS) -o $@

$(builtin) tests/ops/conformance.o tests/metadata/dry_run.o: flags += $(hip)
$(simulator): flags += -O2 -ffp-contract=off -D__HIP_PLATFORM_AMD__ -DSIMULATOR_OBJDUMP='"llvm-objdump-22"'
%.o: %.cpp
	@mkdir -p $(@D)
	@echo $@ && clang++-22 $(flags) -c $< -o $@

-include $(shell find . -name '*.d')
