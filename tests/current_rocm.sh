#!/usr/bin/env bash
# Builds every header, the built-in operations, the examples and the consumer against a current ROCm (Debian forky: HIP
# and rocPRIM 6.4, clang 21) for gfx942, gfx1100 and gfx1201, through CMake's HIP language. It needs root, debootstrap
# and about 4 GB, but no GPU.
#
#   tests/current_rocm.sh FOLDER [MIRROR]
#
# FOLDER becomes a Debian root and is reused by later runs. MIRROR defaults to the one that apt uses. JOBS limits the
# build, and GPU_TARGETS ("gfx942;gfx1100") changes the targets.
set -euo pipefail
[[ $# == 1 || $# == 2 ]] || { sed -n '2,9s/^# \?//p' "$0" >&2 && exit 2; }
checkout=$(cd "$(dirname "$0")/.." && pwd)
root=$(realpath -m "$1")
[[ $root != / ]] || { echo "FOLDER must not be this machine's own root" >&2 && exit 2; }

if [[ ! -e $root/etc/debian_version ]]; then
  mirror=${2:-$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)}
  [[ -n $mirror ]] || { echo "apt knows no Debian mirror; name one" >&2 && exit 2; }
  debootstrap --variant=minbase forky "$root" "$mirror" /usr/share/debootstrap/scripts/sid
  # The root treats the mirror as this machine's apt does.
  if [[ $# == 1 ]]; then
    apt-config dump Acquire::Check-Valid-Until Acquire::http::Proxy >"$root/etc/apt/apt.conf.d/50from-host"
  fi
fi
packages=(clang-21 hipcc libamdhip64-dev librocprim-dev g++ cmake make ninja-build git pkgconf libboost-dev
  libboost-context-dev libcli11-dev nlohmann-json3-dev libcatch2-dev coinor-libcbc-dev zlib1g-dev libeigen3-dev libyaml-cpp-dev)
if ! chroot "$root" dpkg -s "${packages[@]}" &>/dev/null; then
  chroot "$root" apt-get update
  DEBIAN_FRONTEND=noninteractive chroot "$root" apt-get install -y --no-install-recommends "${packages[@]}"
fi

# The vendors' libraries take 6 GB, and compiling needs only their headers.
if [[ ! -d $root/jarnevon/vendors ]]; then
  chroot "$root" bash -euc 'cd "$(mktemp -d)"; apt-get download librocblas-dev librocfft-dev librocsparse-dev
    for package in *.deb; do dpkg -x "$package" unpacked; done; mkdir -p /jarnevon; mv unpacked /jarnevon/vendors'
fi

# Times are kept, so a later run rebuilds only what changed.
rm -rf "$root/jarnevon/source"
mkdir -p "$root/jarnevon/source"
cp -a "$checkout"/{CMakeLists.txt,LICENSE,bench,cmake,docs,examples,include,src,tests} "$root/jarnevon/source"

inside() {
  cd /jarnevon
  compilers=(-G Ninja -DCMAKE_CXX_COMPILER=clang++-21 -DCMAKE_HIP_COMPILER=clang++-21 "-DCMAKE_HIP_ARCHITECTURES=$TARGETS"
    -DCMAKE_CXX_SCAN_FOR_MODULES=OFF -DHIP_PLATFORM=amd)  # Without /proc, hipconfig cannot tell the platform.
  IFS=';' read -ra targets <<<"$TARGETS"

  echo "== every header"
  (cd source/include && find jarnevon -name '*.hpp' -not -path '*/backend/host/*' | sort | sed 's/.*/#include <&>/') >headers.cpp
  check=(clang++-21 -std=c++20 -x hip -fsyntax-only -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wno-sign-conversion
    -Werror -Isource/include)
  "${check[@]}" "${targets[@]/#/--offload-arch=}" $(pkgconf --cflags cbc | sed 's/-I/-isystem /g') headers.cpp

  echo "== the calls of rocBLAS, rocFFT and rocSPARSE"
  "${check[@]}" "--offload-arch=${targets[0]}" -isystem vendors/usr/include -Isource/src -DJARNEVON_ROCBLAS \
    source/src/program/gemm/fixture.cpp source/bench/gpu/{fft,spmv}_baseline.cpp

  echo "== the built-in operations and the examples"
  cmake -S source -B build "${compilers[@]}" -DCMAKE_HIP_FLAGS=-O1 -DJARNEVON_BUILD_TESTS=ON -DJARNEVON_WERROR=ON
  ninja -C build -k 0 -j "$JOBS" examples/all 05_hot_shapes 07_split jarnevon_builtin
  ctest --test-dir build --output-on-failure -R '^example\.' -E pruning_wide

  echo "== the consumer"
  bash source/tests/package/consumer.sh archive "${compilers[@]}"
}
env -i PATH=/usr/bin:/usr/sbin JOBS="${JOBS:-$(nproc)}" TARGETS="${GPU_TARGETS:-gfx942;gfx1100;gfx1201}" \
  chroot "$root" bash -euo pipefail -c "$(declare -f inside); inside"
