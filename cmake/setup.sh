# What examples/quickstart.sh, tests/run.sh and .ci/run share.

# Where there is nvcc but no plain clang++, hipcc would hand its work to nvcc.
export HIP_PLATFORM=amd

# install_packages PACKAGE...: installs those of the Debian packages that are missing.
install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu; going on in the hope that these are installed: $*" >&2
    return
  fi
  missing=
  for package; do
    dpkg-query -W -f='${Status}\n' "$package" 2>/dev/null | grep -q 'ok installed' || missing="$missing $package"
  done
  [ -n "$missing" ] || return 0
  echo "Installing$missing" >&2
  as_root=
  [ "$(id -u)" = 0 ] || as_root=sudo
  $as_root apt-get update -qq
  $as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $missing >/dev/null
}

program_packages="g++ cmake ninja-build pkgconf libboost-dev libboost-context-dev libcli11-dev nlohmann-json3-dev
  coinor-libcbc-dev zlib1g-dev libeigen3-dev libyaml-cpp-dev"
hip_packages="hipcc libamdhip64-dev librocprim-dev"
standard_rocm=/opt/rocm

# Installs Debian's HIP, unless the machine has a ROCm from elsewhere. cmake/rocm.cmake looks in the same places.
install_hip() {
  for hipcc in "${ROCM_PATH:+$ROCM_PATH/bin/hipcc}" "$(command -v hipcc)" "$standard_rocm/bin/hipcc"; do
    if [ -x "$hipcc" ] && [ "$(realpath "$hipcc")" != /usr/bin/hipcc ]; then return; fi
  done
  install_packages $hip_packages
}

# Prints the preset for the GPU of this machine, or host. JARNEVON_PRESET overrides it.
detect_preset() {
  if [ -n "${JARNEVON_PRESET-}" ]; then
    echo "$JARNEVON_PRESET"
  elif grep -qs 'gfx_target_version [1-9]' /sys/class/kfd/kfd/topology/nodes/*/properties; then
    echo hip
  elif command -v nvcc >/dev/null && nvidia-smi -L 2>/dev/null | grep -q '^GPU'; then
    echo cuda
  else
    echo host
  fi
}

# configure PRESET OPTION...: configures build/ for the GPU that is there.
configure() {
  preset=$1
  shift
  if [ "$preset" = hip ]; then
    install_hip
  elif [ "$preset" = cuda ] && nvidia-smi -L >/dev/null 2>&1; then
    set -- -DCMAKE_CUDA_ARCHITECTURES=native "$@"
  fi
  grep -qs "^JARNEVON_BACKEND:.*=$preset\$" build/CMakeCache.txt || set -- --fresh "$@"
  cmake --preset "$preset" -B build --log-level=WARNING "$@" >/dev/null
}
