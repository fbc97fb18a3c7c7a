#!/bin/bash
# planted.sh SIMULATE HIPCC ROOT CATCH_MAJOR LIBRARY...: faults that are planted in the GPU backend make its tests fail.
. "$(dirname "$0")/../support/script.sh"
simulate=$1
hipcc=$2
root=$3
cp -r "$root/include" .

plant() {
  cp "$1" before
  sed -i "$2" "$1"
  ! cmp -s "$1" before || fail "there is nothing to change in $1"
}
plant include/jarnevon/backend/gpu/detail/api.hpp 's/__shfl_down(word, distance)/__shfl_down(word, distance, 32)/'
plant include/jarnevon/backend/gpu/detail/streams.hpp 's/JARNEVON_API(StreamWaitEvent)(stream, handle_.get(), 0)/hipSuccess/'
HIP_PLATFORM=amd "$hipcc" -std=c++20 -O0 -Xarch_device -O3 -w --offload-arch=gfx90a -Iinclude -I"$root/tests" -DJARNEVON_CATCH_MAJOR=$4 \
  -DCATCH_CONFIG_FAST_COMPILE -x hip "$root/tests/backend/backend.cpp" -x none "${@:5}" -o planted
for test in '*vocabulary*' '*missing event*'; do
  ! "$simulate" ./planted "$test" >out 2>&1 || fail "the fault passed $test"
  expect out FAILED
done
