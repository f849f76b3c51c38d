#!/usr/bin/env bash
# toolchains.sh NAME [MAKE'S ARGUMENTS] builds the lab with another toolchain, from conda-forge, in
# $BUILD/toolchains/NAME. Without arguments it proves that toolchain: see docs/setup.md.
set -euo pipefail
cd "$(dirname "$0")/../.."
. tools/setup/conda.sh
name=$1
shift
[ "$name" != aarch64 ] || exec tools/setup/arm.sh "$@"

command -v micromamba > /dev/null || { echo "This needs micromamba, on PATH." >&2; exit 3; }
libraries=$(sed -n '/^dependencies:/,$s/^  - //p' environment.yml | grep -vE '^(cxx-compiler|openmpi|python)')
nvcc='cuda-nvcc-tools cuda-nvcc-impl cuda-cudart-dev cuda-cccl'
cuda_libraries='libcublas-dev libcusparse-dev libcusolver-dev'
settings=("BUILD=${BUILD:-build}/toolchains/$name" NO_INSTALL=1)

includes='' links=''
search() { includes+=" -isystem $1/include" links+=" -L$1/lib -Wl,-rpath,$1/lib"; }

# Ubuntu 22.04's versions, which Colab has.
oldest() { host=oldest && from_conda oldest gxx=11 python=3.10 tomli doctest=2.4.8 fmt=8 mpich $libraries; }
newest() { host=newest && from_conda newest gxx clangxx llvm-openmp compiler-rt python 'openmpi>=5' $libraries; }

# with_cuda NVCC LIBRARIES: their releases.
with_cuda() {
  from_conda "nvcc-$1" "cuda-version=$1" $nvcc
  from_conda "cuda-libraries-$2" "cuda-version=$2" $cuda_libraries
  search "$tools/cuda-libraries-$2/targets/$(uname -m)-linux"
  settings+=("NVCC=$tools/nvcc-$1/bin/nvcc")
}

case $name in
  g++-11) oldest; settings+=(CXX=g++ WITHOUT=cuda) ;;
  g++) newest; settings+=(CXX=g++ WITHOUT=cuda) ;;
  clang) newest; settings+=(CXX=clang++ WITHOUT=cuda) ;;
  # Not every mirror of conda-forge has the libraries of 12.0.
  nvcc-12.0) oldest; with_cuda 12.0 12.1; settings+=(CXX=g++ CUDA_ARCH=90) ;;
  sm_120) oldest; with_cuda 12.8 12.9; settings+=(CXX=g++ CUDA_ARCH=120) ;;
  *) echo "A toolchain is g++-11, g++, clang, aarch64, nvcc-12.0 or sm_120, not '$name'." >&2; exit 2 ;;
esac

search "$tools/$host"
settings+=("CPPFLAGS=$includes" "LDFLAGS=$links")
run_make() { micromamba run -p "$tools/$host" env MAKEFLAGS= MAKELEVEL=0 make "${settings[@]}" "$@"; }

# Without this, a broken toolchain would pass as a backend that is merely skipped.
case $name in
  nvcc-* | sm_*) run_make requirements REQUIRED=cuda ;;
  *) run_make requirements REQUIRED='mpi emulator' ;;
esac

if [ $# -gt 0 ]; then
  run_make "$@"
elif [[ $name == nvcc-* || $name == sm_* ]]; then
  run_make cuda-objects taught-cuda-objects
  run_make cuda-objects PART=projects
else
  run_make bench BUDGET=40 RESULTS="${BUILD:-build}/toolchains/$name/results"
  run_make test
fi
