"""Whole OpenMP and sequential programs, through parlab-check."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tools.check.sanitizers import Place

HERE = Path(__file__).parent
needs_clang = pytest.mark.skipif(
    subprocess.run(["tools/setup/require.sh", "races"], capture_output=True).returncode != 0,
    reason="clang and its OpenMP are not installed",
)


def findings(done):
    return re.findall(r"(?m)^(?:fault|warning|note|unsupported|error): .*", done.stderr)


def on_one_core():
    os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})


@needs_clang
def test_every_beginner_s_race_is_found_on_one_core(check):
    text = (HERE / "races.c").read_text()
    marks = {line.rpartition("// ")[2]: n for n, line in enumerate(text.splitlines(), 1)}
    settings = os.environ | {"OMP_THREAD_LIMIT": "1", "OMP_DYNAMIC": "true"}
    done = check({"races.c": text}, "races.c", env=settings, preexec_fn=on_one_core)
    assert (done.returncode, done.stdout) == (1, "once 0\n")
    for name in ("sum", "twice", "j", "along[i]", "b[i]", "last", "answer", "count"):
        read = marks.get(f"reads {name}")
        there = f"at races.c:{read}" if read else "on the same line"
        assert re.search(
            rf"races.c:{marks[name]}: data race: thread \d writes `{re.escape(name)}` here, "
            rf"and thread \d \w+ it.* {there}\.",
            done.stderr,
        ), name


@needs_clang
def test_right_constructs_are_not_called_races(check):
    done = check({}, HERE.resolve() / "no_races.c")
    assert (done.returncode, done.stdout) == (0, "780 780 77 5 6 780 40\n"), done.stderr
    assert all(finding.startswith("note: ") for finding in findings(done))
    assert "Races between teams" in done.stderr


CROWD = """#include <stdio.h>
int main(void) {
  int count = 0;
#pragma omp parallel num_threads(64) reduction(+ : count)
  ++count;
  printf("%d", count);
}"""


@needs_clang
def test_a_program_may_ask_for_many_threads(check):
    done = check({"crowd.c": CROWD}, "crowd.c")
    assert (done.returncode, done.stdout) == (0, "64"), done.stderr


ASKS = """#include <omp.h>
#include <stdio.h>
#include <unistd.h>
int main(void) {
  int n = 0, a[10], *none = 0;
  double large[900000];
  omp_lock_t lock;
  omp_init_lock(&lock);
  if (scanf("%d", &n) != 1) return 7;
#pragma omp parallel
  {
    double own[900000];
    own[0] = large[omp_get_thread_num()] = 1;
    if (n == 1 && omp_get_thread_num() == 0) sleep(1);
    if (n == 2) omp_set_lock(&lock);
    if (n == 3 && omp_get_thread_num() == 1) *none = 1;
#pragma omp for
    for (int i = 0; i < n; ++i)
      a[i] = i;
#pragma omp master
    printf("%d threads\\n", omp_get_num_threads());
  }
}"""


@needs_clang
@pytest.mark.parametrize(
    ("given", "code", "printed", "says"),
    [
        ("1", 0, "3 threads\n", r"no fault found \(OpenMP, 3 threads\)"),
        ("2", 1, "", r"deadlock: .*Threads \d, \d wait for a lock at asks.c:15"),
        ("3", 1, "", r"asks.c:16: crash: thread 1 uses a null pointer"),
        ("11", 1, "3 threads\n", r"asks.c:19: out of bounds: thread 2 writes past the end of `a`"),
        ("", 1, "", "The program failed, with exit code 7"),
    ],
)
def test_both_runs_get_the_input(check, given, code, printed, says):
    done = check({"asks.c": ASKS}, "asks.c", "--threads", "3", input=given)
    assert (done.returncode, done.stdout) == (code, printed), done.stderr
    assert re.search(says, done.stderr)


ENDLESS = """int main(void) {
  int count = 0;
#pragma omp parallel
  for (;;) count = count % 7 + 1;
}"""


@needs_clang
def test_a_program_that_races_for_ever_is_stopped(check):
    done = check({"endless.c": ENDLESS}, "endless.c")
    assert done.returncode == 1
    assert "endless.c:4: data race" in findings(done)[0]
    assert "was stopped" in findings(done)[-1]


LATE_STARTER = """#include <omp.h>
#include <stdio.h>
#include <unistd.h>
#include <sys/stat.h>
__attribute__((constructor(100))) static void fail_twice(void) {
  if (mkdir("one", 0700) == 0 || mkdir("two", 0700) == 0) _exit(write(2, "FATAL", 5));
}
int main(void) { puts("started"); }"""


@needs_clang
def test_a_start_that_fails_is_repeated_and_unread_input_is_left(check):
    reading, writing = os.pipe()
    os.write(writing, b"for the next")
    done = check({"late.c": LATE_STARTER}, "late.c", stdin=reading)
    os.close(writing)
    assert (done.returncode, done.stdout) == (0, "started\n"), done.stderr
    assert "FATAL" not in done.stderr
    with open(reading) as rest:
        assert rest.read() == "for the next"


@pytest.mark.skipif(not shutil.which("gdb"), reason="gdb is not installed")
def test_gdb_stops_in_a_parallel_loop(check):
    steps = "break asks.c:19 if i == 7\nrun < given\nprint i * n\n"
    done = check({"asks.c": ASKS, "given": "9"}, "asks.c", "--gdb", input=steps)
    assert "$1 = 63" in done.stdout


def test_a_clang_without_openmp_is_named(check, tmp_path):
    (tmp_path / "clang++").write_text("#!/bin/sh\necho 'fatal error: omp.h not found' >&2; exit 1")
    (tmp_path / "clang++").chmod(0o755)
    settings = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    done = check({"asks.c": ASKS}, "asks.c", env=settings)
    assert done.returncode == 3
    assert re.fullmatch(r"unsupported: This needs clang.*libomp-dev.*\.", done.stderr.strip())


SEQUENTIAL = """#include <vector>
int main() {
  double large[2000000];
  std::vector<int> v;
  v.reserve(8);
  return large[0] = v[3];
}"""


def test_a_sequential_program_has_its_indices_checked(check):
    done = check({"plain.cpp": SEQUENTIAL}, "plain.cpp")
    assert done.returncode == 1
    assert "fault: plain.cpp:6: out of bounds" in done.stderr
    assert not re.search("Assertion|DEADLYSIGNAL", done.stderr)
    assert "warning: plain.cpp:2: large local arrays: this function needs 15 MiB" in done.stderr


@pytest.mark.parametrize(
    ("line", "operand"),
    [
        ("sum ^+= x;", "sum"),
        ("if (ok) p->cells[row[i]][j] ^= 0;", "p->cells[row[i]][j]"),
        ("for (j = 0; j < n; ^++j)", "j"),
        ("x = ^a[i + 1] * 2;", "a[i + 1]"),
        ("*total ^-= 1;", "*total"),
        ("f(x).count^++;", ""),
        ("y = ^size(v);", ""),
        ("^#pragma omp for", ""),
    ],
)
def test_the_variable_is_read_off_the_line(tmp_path, line, operand):
    (tmp_path / "a.c").write_text(line.replace("^", ""))
    assert Place(str(tmp_path / "a.c"), 1, line.index("^") + 1).operand() == operand
