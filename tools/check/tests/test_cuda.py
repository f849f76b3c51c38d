"""Whole CUDA programs, through parlab-nvcc and parlab-check."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

BIN = Path(os.environ["PARLAB_BIN"])
SOURCE = Path("tools/check/tests/programs.cu")

pytestmark = pytest.mark.skipif(
    "emulator" not in os.environ["PARLAB_HAVE"].split(), reason="the emulator is not built"
)


def run(*words, **options):
    return subprocess.run(words, capture_output=True, text=True, timeout=300, **options)


def at(mark):
    lines = SOURCE.read_text().splitlines()
    return f"{SOURCE}:{next(n for n, line in enumerate(lines, 1) if line.endswith(f'// {mark}'))}"


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    program = tmp_path_factory.mktemp("cuda") / "programs"
    built = run(BIN / "parlab-nvcc", SOURCE, "-o", program)
    assert built.returncode == 0, built.stderr
    return program


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("managed", "99"),
        ("pinned", ""),
        ("swap-loop", "48"),
        ("groups", f"{sum(range(64))} 30 {0b10101010101} "),
        ("objects", "40 1"),
        ("darts", "3.1"),
    ],
)
def test_a_right_program_gets_no_finding(programs, name, printed):
    done = run(programs, name)
    assert (done.returncode, done.stdout, done.stderr) == (0, printed, "")


@pytest.mark.parametrize(
    ("name", "printed", "finding"),
    [
        ("warm-up", "0 2 4 6 ", f"warning: {at('add')}: read of unwritten memory"),
        ("flag", "1 ", f"warning: {at('store')}: several threads store one value"),
        ("return", "2 1 0 ", f"warning: {at('barrier')}: return before a barrier"),
        ("short-grid", "0 1 2 3 0 ", "copy of unwritten memory: nothing has written byte 16"),
        ("no-wait", "hello\n", f"{at('no wait')}: launch that nothing waits for"),
        ("events", "11", "note: The times that this program measures are the emulator's"),
        ("large", f"{2**26} ", "% of add"),
    ],
)
def test_it_is_said_once_and_the_run_goes_on(programs, name, printed, finding):
    done = run(programs, name)
    assert (done.returncode, done.stdout) == (0, printed)
    assert finding in done.stderr
    assert len(done.stderr.splitlines()) == 1


@pytest.mark.parametrize(
    ("name", "phrases"),
    [
        ("managed-early", [at("managed read"), "race with the host", at("managed launch")]),
        ("pinned-early", [at("pinned write"), "writes pinned memory", "still be reading"]),
        ("events-early", [f"{at('elapsed')}: event not reached"]),
        ("uncleared", [at("print"), "result from unwritten memory", at("accumulate")]),
        ("values-differ", [f"{at('store')}: race in global memory", "thread 1 of block 0"]),
        ("ticket", [f"{at('ticket')}: race in global memory"]),
        ("large-stray", [f"{at('add')}: out of bounds", f"block {2**17} writes element {2**26}"]),
        ("large-race", [f"{at('last block')}: race in global memory", f"block {2**16 - 1}"]),
        ("small-malloc", [at("small malloc"), "400 bytes do not fit", "malloc gave 100"]),
        ("double-free", [at("double free"), "bad free: this array has already been freed"]),
        pytest.param(
            "divide",
            [f"{at('divide')}: crash: in divide, thread 0 of block 0 divides an integer by zero"],
            marks=pytest.mark.skipif(platform.machine() != "x86_64", reason="only x86 traps"),
        ),
    ],
)
def test_a_fault_is_named_with_its_line(programs, name, phrases):
    done = run(programs, name)
    assert done.returncode == 1
    assert [phrase for phrase in ["fault: ", *phrases] if phrase not in done.stderr] == []


def test_the_program_sees_a_bad_launch_once(programs):
    done = run(programs, "bad-launch")
    assert (done.returncode, done.stdout) == (1, "cudaErrorInvalidConfiguration, no error")
    assert at("bad launch") in done.stderr
    assert "cannot launch greet: the block measures 2048" in done.stderr


@pytest.mark.parametrize(
    ("name", "phrase"), [("kernel-malloc", "malloc or new in a kernel"), ("too-much", "256 GiB")]
)
def test_what_cannot_be_emulated_is_no_fault(programs, name, phrase):
    done = run(programs, name)
    assert done.returncode == 3
    assert phrase in done.stderr


SCALE = """#include <stdio.h>
#include "factor.h"
__global__ void scale(float* x) {
  float mine = x[threadIdx.x * STRIDE];
  x[threadIdx.x * STRIDE] = mine * factor();
}
int main(int argc, char** argv) {
  float* x;
  cudaMallocManaged(&x, 256 * sizeof(float));
  if (scanf("%f", &x[0]) != 1) return 7;
  scale<<<1, 32>>>(x);
  cudaDeviceSynchronize();
  printf("%s %g\\n", argv[1], x[0]);
}
"""
FILES = {
    "my scale.cu": SCALE,
    "include/factor.h": "__device__ float factor();",
    "factor.cu": "__device__ float factor() { return 3; }",
}
WORDS = ("my scale.cu", "factor.cu", "-I", "include", "-O2", "-lm")


def test_a_program_has_its_own_flags_arguments_input_and_output(check):
    done = check(FILES, *WORDS, "-DSTRIDE=8", "--counters", "--", "--ranks", input="1.5")
    assert (done.returncode, done.stdout) == (0, "--ranks 4.5\n")
    row = next(line for line in done.stderr.splitlines() if "my scale.cu:4" in line)
    assert row.split()[2:6] == ["load", "1", "32.0", "4.0"]
    assert "no fault found" in done.stderr


def test_a_fault_quotes_its_line_and_a_failure_is_one_too(check):
    done = check(FILES, *WORDS, "-DSTRIDE=9", "--", "x", input="1")
    assert done.returncode == 1
    assert "my scale.cu:4:  float mine = x[threadIdx.x * STRIDE];" in done.stderr
    done = check(FILES, *WORDS, "-DSTRIDE=1", input="")
    assert done.returncode == 1
    assert "exit code 7" in done.stderr


@pytest.mark.parametrize(
    ("text", "status", "phrase"),
    [
        ("#include <cublas_v2.h>", 3, "a.cu:1: this uses the library cuBLAS"),
        ("int main() { cudaGraph_t graph; }", 3, "CUDA graphs"),
        (
            '__global__ void f() { asm volatile("exit;"); } int main() {}',
            3,
            "inline PTX",
        ),
        ("int main() { cudaFre(0); }", 2, "cudaFree"),
        ('#include "mine.h"', 2, "mine.h"),
        ("int main() { return x; }", 2, "a.cu:1"),
    ],
)
def test_a_gap_of_ours_is_told_from_an_error_of_the_program(check, text, status, phrase):
    done = check({"a.cu": text}, "a.cu")
    assert done.returncode == status
    assert phrase in done.stderr
    assert (len(done.stderr.strip().splitlines()) == 1) == (status == 3)


@pytest.mark.parametrize("words", [[], ["gone.cu"], ["a.cu", "100"], ["a.cu", "--ranks", "0"]])
def test_bad_usage(check, words):
    assert check({"a.cu": ""}, *words).returncode == 2


def test_only_nvidias_libraries_are_left_out_of_the_link(check):
    done = check({"a.cu": "int main() {}"}, "a.cu", "-lcublas", "-lcustom")
    assert done.returncode == 2
    assert "-lcustom" in done.stderr
    assert "-lcublas" not in done.stderr


def test_host_code_may_use_the_standard_atomics(check):
    text = """#include <atomic>
    template <class T> int changed() {
      std::atomic<T> x = 6;
      T expected = 0;
      x |= 9, x &= 13, x ^= 3, x += 2, x -= 1;
      const bool swapped = x.compare_exchange_strong(expected, 1);
      while (!x.compare_exchange_weak(expected, T(expected + 1 + swapped))) {}
      return x.exchange(0);
    }
    __global__ void nothing() {}
    int main() {
      printf("%d %d %d %d", changed<char>(), changed<short>(), changed<int>(), changed<long>());
    }"""
    done = check({"a.cu": text}, "a.cu")
    assert (done.returncode, done.stdout) == (0, "16 16 16 16"), done.stderr


def test_kernels_may_use_thrusts_vectors(check):
    text = """#include <thrust/device_vector.h>
    #include <thrust/reduce.h>
    __global__ void twice(int* x) { x[threadIdx.x] *= 2; }
    int main(int argc, char**) {
      thrust::device_vector<int> x(10, 3);
      twice<<<1, 10>>>(thrust::raw_pointer_cast(x.data()));
      printf("%d", thrust::reduce(x.begin(), x.end()));
      twice<<<1, 11>>>(thrust::raw_pointer_cast(x.data()));
    }"""
    done = check({"a.cu": text}, "a.cu")
    if "needs Thrust's headers" in done.stderr:
        pytest.skip("Thrust is not installed")
    assert (done.returncode, done.stdout) == (1, "60")
    assert "a.cu:3: out of bounds" in done.stderr


@pytest.mark.skipif(not shutil.which("gdb"), reason="gdb is not installed")
def test_gdb_stops_in_a_kernel(check):
    text = """__global__ void f(int* x) {
      int square = threadIdx.x * threadIdx.x;
      x[threadIdx.x] = square;
    }
    int main() { int* x; cudaMalloc(&x, 32); f<<<1, 8>>>(x); }"""
    orders = "break a.cu:3 if threadIdx.x == 5\nrun\nprint square\nprint blockDim\n"
    done = check({"a.cu": text}, "a.cu", "--gdb", input=orders)
    assert "$1 = 25" in done.stdout
    assert "$2 = {x = 8, y = 1, z = 1}" in done.stdout


MAKEFILE = """NVCC = nvcc
FLAGS = -O3 -m64 -std=c++11 -gencode arch=compute_70,code=sm_70 -Xcompiler -Wall,-fPIC -lineinfo
all: by-nvcc by-cxx
%.o: %.cu ; $(NVCC) $(FLAGS) -Iinclude -D STRIDE=1 -MMD -dc $< -o $@
by-nvcc: scale.o factor.o ; $(NVCC) -arch=sm_70 $^ -lcudart -o $@
by-cxx: scale.o factor.o ; $(CXX) $^ -L/nowhere/cuda/lib64 -lcudart -o $@
"""


def test_another_courses_makefile(tmp_path):
    (tmp_path / "include").mkdir()
    for name, text in {**FILES, "scale.cu": SCALE, "Makefile": MAKEFILE}.items():
        (tmp_path / name).write_text(text)
    libraries = f"{BIN.parent}/check/lib:{os.environ.get('LIBRARY_PATH', '')}"
    environment = os.environ | {"LIBRARY_PATH": libraries, "MAKEFLAGS": ""}
    built = run("make", f"NVCC={BIN}/parlab-nvcc", cwd=tmp_path, env=environment)
    assert built.returncode == 0, built.stderr
    assert "include/factor.h" in (tmp_path / "scale.d").read_text()
    for program in "by-nvcc", "by-cxx":
        assert run(tmp_path / program, "x", input="2").stdout == "x 6\n"
