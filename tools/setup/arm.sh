#!/usr/bin/env bash
# arm.sh [MAKE'S ARGUMENTS] builds the lab for aarch64, and by default runs its doctest programs under
# QEMU. It needs Debian, whose arm64 libraries it unpacks in a folder without installing them.
set -euo pipefail
cd "$(dirname "$0")/../.."
. tools/setup/conda.sh
root=$tools/aarch64
libraries=$root/usr/lib/aarch64-linux-gnu

hash aarch64-linux-gnu-g++ qemu-aarch64 2> /dev/null ||
  { echo "This needs: apt install g++-aarch64-linux-gnu qemu-user" >&2; exit 3; }

if [ ! -e "$root/complete" ]; then
  rm -rf "$root" && mkdir -p "$root"/apt/{lists,archives}/partial && touch "$root/apt/status"
  apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o "Dir::State=$root/apt"
    -o "Dir::State::status=$root/apt/status" -o "Dir::Cache=$root/apt" -o Debug::NoLocking=1
    -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  "${apt[@]}" install -y --download-only --no-install-recommends libgomp1 libfmt-dev libcli11-dev \
    nlohmann-json3-dev zlib1g-dev libopenblas-pthread-dev libeigen3-dev libbenchmark-dev libhwloc-dev \
    libboost-context-dev doctest-dev
  for package in "$root"/apt/archives/*.deb; do dpkg -x "$package" "$root"; done
  rm -r "$root/apt" && touch "$root/complete"
fi

# The emulator has addr2line read /proc/PID/exe, which here is QEMU. The program is QEMU's third argument.
install -D /dev/stdin "$root/stand-ins/addr2line" << 'END'
#!/bin/bash
exec aarch64-linux-gnu-addr2line "${@:1:3}" "$(tr '\0' '\n' < "${4%exe}cmdline" | sed -n 4p)" "${@:5}"
END

export PATH=$root/stand-ins:$PATH PKG_CONFIG_SYSROOT_DIR=$root
export PKG_CONFIG_LIBDIR=$libraries/openblas-pthread/pkgconfig:$root/usr/share/pkgconfig
MAKEFLAGS= MAKELEVEL=0 exec make "BUILD=${BUILD:-build}/toolchains/aarch64" CXX=aarch64-linux-gnu-g++ \
  NM=aarch64-linux-gnu-nm OBJCOPY=aarch64-linux-gnu-objcopy CPU_ARCH=generic 'WITHOUT=mpi cuda' \
  REQUIRED=emulator "CPPFLAGS=--sysroot=$root" \
  "LDFLAGS=--sysroot=$root -Wl,-rpath,$libraries/openblas-pthread" \
  "THROUGH=qemu-aarch64 -L $root" "${@:-run-test-programs}"
