"""Whole MPI programs, through parlab-check."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

BIN = Path(os.environ["PARLAB_BIN"])
SOURCE = Path("tools/check/tests/programs_mpi.cpp").resolve()

pytestmark = pytest.mark.skipif(
    "mpi" not in os.environ["PARLAB_HAVE"].split(), reason="MPI is not built"
)

# The command itself, but with the program compiled only once.
ONCE = """
import shutil, sys
from pathlib import Path
from tools.check import command, mpi
build, kept = mpi.build, Path("kept").resolve()
mpi.build = lambda *job: kept if kept.exists() else shutil.copy(build(*job), kept)
sys.exit(command.start())
"""


def at(mark):
    lines = SOURCE.read_text().splitlines()
    return f"modes.cpp:{next(n for n, line in enumerate(lines, 1) if line.endswith(f'// {mark}'))}"


@pytest.fixture(scope="module")
def start(tmp_path_factory):
    folder = tmp_path_factory.mktemp("mpi")
    (folder / "modes.cpp").write_text(SOURCE.read_text())

    def start_modes(*modes):
        return subprocess.Popen(
            [sys.executable, "-c", ONCE, "modes.cpp", "-std=c++20", "--ranks", "3", "--", *modes],
            cwd=folder,
            env={**os.environ, "PYTHONPATH": str((BIN / "../check").resolve())},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    return start_modes


def ending(process):
    try:
        printed, said = process.communicate(timeout=300)
    finally:
        process.kill()
    return process.returncode, printed, said


def test_right_programs_get_their_answers_and_no_finding(start):
    modes = [
        "shifts",
        "wildcards",
        "columns",
        "collectives",
        "unmodelled",
        "cancelled",
        "slow_and_long",
    ]
    assert ending(start(*modes)) == (0, "", "\nparlab-check: no fault found (MPI, 3 ranks).\n")


FAULTS = {
    "all_send_first": ("deadlock", "rank 2 waits in MPI_Send at", "keep a small message"),
    "wrong_tag": ("deadlock", "with tag 4; the message", "has tag 3", "2 has reached MPI_Finalize"),
    "wrong_communicator": ("deadlock", "rank 1 waits in MPI_Probe", "on another communicator"),
    "one_receive_for_two": ("deadlock", "rank 0 waits in MPI_Barrier"),
    "waits_for_nobody": ("deadlock", "its MPI_Irecv at", "a message from rank 0 with tag 0"),
    "broadcast_before_receive": ("deadlock", "any collective wait for all ranks"),
    "only_root_broadcasts": ("collectives disagree", "Rank 0 calls MPI_Bcast", "MPI_Finalize"),
    "roots": ("roots disagree", "with root"),
    "operations": ("operations disagree", "with MPI_MAX", "with MPI_SUM"),
    "count_of_all": ("counts disagree", "passes 2 MPI_INT", "expects 6 MPI_INT"),
    "types": ("types disagree", "sends 2 MPI_INT", "expects 1 MPI_DOUBLE"),
    "fields": ("types disagree", "expects 2 x (1 MPI_FLOAT, 1 MPI_INT)"),
    "too_long": ("message too long", "sends 3 MPI_INT", "room for only 2 MPI_INT"),
    "never_received": ("message never received", "to rank 1 with tag 0"),
    "too_small": ("buffer too small", "must hold 9 MPI_INT, but it ends after 32 bytes"),
    "aliased": ("buffers overlap", "MPI_IN_PLACE"),
    "displacements": ("buffers overlap", "displacements"),
    "c_type": ("wrong datatype", "holds double", "Use MPI_DOUBLE"),
    "whole_vector": ("wrong buffer", "data()"),
    "refilled": ("a send buffer is written before its wait", "MPI_Isend"),
    "column_read": ("a receive buffer is read before its wait", "MPI_Irecv"),
    "written_by_a_library": ("a send buffer is written before its wait", "before the MPI_Wait"),
    "freed": ("a send buffer is freed before its wait",),
    "forgotten": ("request never completed", "MPI_Isend"),
    "past_the_last_rank": ("invalid rank", "on rank 2, the destination is 3", "ranks 0 to 2"),
    "negative_tag": ("invalid tag", "is -5"),
    "null_buffer": ("null pointer",),
    "uncommitted": ("invalid datatype", "MPI_Type_commit"),
    "refused_by_mpi": ("MPI error", "opology"),
    "too_late": ("call after MPI_Finalize",),
    "leaves": ("MPI_Finalize is missing", "Rank 1"),
    "gives_up": ("the program gave up", "Rank 1", "code 9"),
    "out_of_bounds": ("out of bounds", "rank 2 writes"),
}
MARKS = {"leaves": "init", "gives_up": "expect"}


@pytest.mark.parametrize("mode", FAULTS)
def test_a_fault_is_named_once_with_its_line(start, mode):
    title, *phrases = FAULTS[mode]
    status, printed, said = ending(start(mode))
    assert (status, printed) == (1, "")
    assert said.startswith(f"\nfault: {at(MARKS.get(mode, mode))}: {title}:")
    assert said.count("fault:") == 1
    assert [phrase for phrase in phrases if phrase not in said] == []


def is_running(process):
    try:
        return ") Z " not in Path(f"/proc/{process}/stat").read_text()
    except OSError:
        return False


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_no_rank_outlives_the_checker(start, number):
    checker = start("asleep")
    ranks = [int(checker.stdout.readline()) for _ in range(3)]
    assert all(map(is_running, ranks))
    checker.send_signal(number)
    ending(checker)
    deadline = time.monotonic() + 60
    while any(map(is_running, ranks)) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not any(map(is_running, ranks))


HYBRID = """#include <mpi.h>
#include <stdio.h>
int main(int argc, char** argv) {
  int rank, level, new = 0, sum = 0;
  unsigned total = 0;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0 && scanf("%d", &new) != 1) return 7;
  MPI_Bcast(&new, 1, MPI_INT, 0, MPI_COMM_WORLD);
#pragma omp parallel reduction(+ : sum)
  sum += new;
  MPI_Reduce(&sum, &total, 1, MPI_INT, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) printf("%s: %u", argv[1], total);
  MPI_Finalize();
}
"""


def test_c_with_openmp_has_its_input_arguments_and_output(check):
    words = ("--ranks", "5", "--threads", "2", "--", "a b")
    done = check({"my sum.c": HYBRID}, "my sum.c", *words, input="3\n")
    assert (done.returncode, done.stdout) == (0, "a b: 30")
    assert "Races between a rank's threads were not looked for" in done.stderr
    assert "warning: my sum.c:12: wrong datatype" in done.stderr


def test_a_rank_that_fails_is_named(check):
    done = check({"sum.c": HYBRID}, "sum.c", "--ranks", "2", input="")
    assert done.returncode == 1
    assert "Rank 0 ended with exit code 7" in done.stderr


def test_a_call_that_the_typed_header_cannot_take_is_checked_all_the_same(check):
    text = """#include <mpi.h>
int main() {
  MPI_Request request;
  MPI_Init(0, 0);
  MPI_Isend((int[]){1, 2}, 2, MPI_INT, 0, 0, MPI_COMM_WORLD, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
"""
    done = check({"self.c": text}, "self.c", "--ranks", "1")
    assert done.returncode == 1
    assert "rank 0 waits in MPI_Wait at self.c:6, as its MPI_Isend at self.c:5" in done.stderr


RING = """#include <mpi.h>
int main() {
  int rank, size;
  MPI_Init(0, 0);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  int to = (rank + 1) % size, from = (rank - 1) % size;
  MPI_Sendrecv_replace(&rank, 1, MPI_INT, to, 0, from, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  MPI_Finalize();
}
"""


def test_minus_one_is_no_rank_though_it_is_a_constant_of_mpi(check):
    done = check({"ring.c": RING}, "ring.c", "--ranks", "3")
    assert done.returncode == 1
    assert (
        "ring.c:8: invalid rank: In MPI_Sendrecv_replace on rank 0, the source is -1" in done.stderr
    )


def test_mpi_s_own_header_is_not_taken_for_the_program_s(check):
    flags = subprocess.check_output([os.environ.get("MPICXX", "mpicxx"), "-show"], text=True)
    settings = os.environ | {"CPATH": ":".join(re.findall(r" -I(\S+)", flags))}
    done = check({"ring.c": RING}, "ring.c", "--ranks", "3", env=settings)
    assert done.returncode == 1, done.stderr
    assert "ring.c:8: invalid rank" in done.stderr
