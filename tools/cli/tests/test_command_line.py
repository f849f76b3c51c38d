"""The shared command line, through a toy chapter whose variants misbehave on purpose."""

import json
import os
import signal
import socket
import subprocess
import time
from pathlib import Path

import pytest

TOY = str(Path(os.environ["PARLAB_BIN"]).parent / "native/common/parlab-toy")
needs_mpi = pytest.mark.skipif("mpi" not in os.environ["PARLAB_HAVE"].split(), reason="no MPI")


def toy(line, *more, launcher=()):
    command = [*launcher, TOY, *line.split(), *map(str, more)]
    return subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=60)


def records(done):
    return {record["variant"]: record for record in map(json.loads, done.stdout.splitlines())}


def test_bound_threads_leave_openblas_one():
    command = ["env", "OMP_PROC_BIND=spread", Path(TOY).with_name("test"), "-tc=*one bound core"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert done.returncode == 0, done.stdout
    assert "1 passed" in done.stdout


def test_a_long_record_is_one_write():
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    with ours, theirs:
        subprocess.run([TOY, "run", "--variant", "omp/wordy", "--json"], stdout=theirs, timeout=60)
        assert json.loads(ours.recv(1 << 16, socket.MSG_DONTWAIT))["message"] == "x" * 9000


def test_list_gives_ideas_and_obstacles():
    listed = records(toy("list --json"))
    assert listed["seq/small-only"]["idea"] == "adds a little"
    assert listed["cuda/absent"]["obstacle"] == "no GPU here"
    assert "cannot run here: no GPU here" in toy("list").stdout


@pytest.mark.parametrize(("x", "best"), [(5, "seq/small-only"), (6, "seq/tuned")])
def test_a_bare_backend_is_its_highest_step_that_takes_the_problem(x, best):
    assert list(records(toy(f"run --variant seq --x {x} --repeat 1 --json"))) == [best]


@needs_mpi
def test_the_usual_comparison_has_the_plain_step_only_where_it_is_quick():
    others = ["seq/tuned", "seq/library", "omp/fine", "mpi/uneven"]
    assert list(records(toy("run --repeat 1 --json"))) == ["seq/plain", *others]
    assert list(records(toy("run --x 101 --repeat 1 --json"))) == others
    table = toy("run --repeat 1").stdout
    plain = next(line for line in table.splitlines() if line.startswith("seq/plain"))
    assert ("vs seq/plain" in table) == ("busy" not in plain)


@pytest.mark.parametrize(
    ("variant", "message"),
    [("seq/flawed", "not twice"), ("omp/stale", "not twice"), ("omp/abs", "on small integers")],
)
def test_a_wrong_result_gets_no_time_and_no_file(variant, message, tmp_path):
    done = toy(f"run --variant {variant} --repeat 2 --json --output", tmp_path / "y.txt")
    record = records(done)[variant]
    assert done.returncode == 1
    assert (record["verified"], record["seconds"], record["seconds_total"]) == (False, None, None)
    assert message in done.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("", "name a command"),
        ("run --x 0", "--x takes a whole number"),
        ("run --x -5", "not '-5'"),
        ("run --x abc", "not 'abc'"),
        ("run --x 1e15", "needs 909 TiB of memory"),
        ("run --threads 0", "--threads"),
        ("run --ranks 99999999999", "at most 4096"),
        ("run --seed -1", "--seed"),
        ("run --retry -1", "--retry"),
        ("bench --rounds 2", "--json"),
        ("run --sise 3", "--sise"),
        ("run --counters", "--emulate"),
        ("run --variant seq/typo", "seq/tuned"),
        ("run --variant seq/small-only", "takes only small numbers"),
        ("run --file nowhere.txt", "nowhere.txt: No such file"),
        ("run --output y.xlsx", "extension"),
        ("run --output nowhere/y.txt", "cannot write"),
        ("bench --benchmark_typo", "--benchmark_typo"),
    ],
)
def test_bad_usage_exits_2(line, phrase):
    done = toy(line)
    assert (done.returncode, done.stdout) == (2, "")
    assert phrase in done.stderr


def test_without_a_gpu_it_exits_3_with_a_whole_command():
    done = toy("run --variant cuda/absent --x 5000")
    assert done.returncode == 3
    assert f"{TOY} run --variant cuda/absent --emulate --x 3" in done.stderr


def test_output_never_overwrites_an_input(tmp_path):
    (tmp_path / "x.txt").write_text("4\n")
    (tmp_path / "link.txt").symlink_to("x.txt")
    done = toy("run --file", tmp_path / "x.txt", "--output", tmp_path / "link.txt")
    assert done.returncode == 2
    assert (tmp_path / "x.txt").read_text() == "4\n"


def test_a_write_that_fails_keeps_the_old_file(tmp_path):
    (tmp_path / "y.txt").write_text("old")
    line = "run --variant seq --repeat 1 --output"
    assert toy(line, tmp_path / "y.txt", launcher=["prlimit", "--fsize=1"]).returncode != 0
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("y.txt", "old")]


def test_default_threads_follow_the_affinity_mask():
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0))), "env", "-u", "OMP_NUM_THREADS"]
    line = "run --variant omp --repeat 1 --json"
    assert records(toy(line, launcher=one_core))["omp/fine"]["workers"] == 1
    assert records(toy(line, "--threads", 2, launcher=one_core))["omp/fine"]["oversubscribed"]


@pytest.mark.parametrize("min_time", ["0.01", "0.01s"])
def test_bench_goes_on_after_a_crash(min_time):
    done = toy(f"bench --variant omp/crash,omp/fine --json --benchmark_min_time={min_time}")
    crashed, fine = records(done).values()
    assert done.returncode == 1
    assert (crashed["seconds"], crashed["message"]) == (None, "it crashed: Segmentation fault")
    assert fine["seconds"] >= 0.001
    assert (fine["best"], fine["calls"]) == (True, 7)


def test_a_step_that_fails_on_purpose_does_not_fail_a_benchmark():
    done = toy("bench --variant seq/all --json --benchmark_min_time=0.001")
    assert done.returncode == 0
    assert not records(done)["seq/flawed"]["verified"]


LAUNCHES = pytest.mark.parametrize(
    ("ranks", "launcher"), [("--ranks 3", []), ("", ["mpirun", "-n", "3"])], ids=["own", "user's"]
)


@needs_mpi
def test_the_shell_of_srun_is_no_mpi_launch():
    shell = ["env", "SLURM_STEP_NUM_TASKS=4", "PMI_SIZE=4", "SLURM_PTY_PORT=4000"]
    shell.append(f"SLURM_TASK_PID={os.getpid()}")
    assert toy("list", launcher=shell).returncode == 0
    for launcher in (shell, [*shell, "mpirun", "-n", "2"]):
        done = toy("run --variant mpi --ranks 2 --repeat 1 --json", launcher=launcher)
        assert [record["workers"] for record in records(done).values()] == [2]


@needs_mpi
@LAUNCHES
def test_mpi_time_is_the_slowest_ranks(ranks, launcher, tmp_path):
    files = tmp_path / "x é.txt", tmp_path / "y é.csv"
    files[0].write_text("4\n")
    line = f"run --variant mpi {ranks} --repeat 1 --json --file"
    done = toy(line, files[0], "--output", files[1], launcher=launcher)
    (record,) = map(json.loads, done.stdout.splitlines())
    assert (record["workers"], record["calls"]) == (3, 7)
    assert record["seconds"] >= 0.05
    assert float(files[1].read_text()) == 8


@needs_mpi
@LAUNCHES
def test_bench_runs_on_ranks(ranks, launcher):
    done = toy(f"bench --variant mpi {ranks} --json --benchmark_min_time=0.1", launcher=launcher)
    (record,) = map(json.loads, done.stdout.splitlines())
    assert record["repeat"] >= 3


@needs_mpi
@LAUNCHES
@pytest.mark.parametrize(("variant", "code"), [("mpi/one-fails", 2), ("mpi/all-fail", 1)])
def test_an_error_ends_every_rank_with_one_message(ranks, launcher, variant, code):
    done = toy(f"run --variant {variant} {ranks}", launcher=launcher)
    assert done.returncode == code
    assert (done.stdout + done.stderr).count("objects") == 1


def running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@needs_mpi
@pytest.mark.parametrize("ending", ["Ctrl-C", "kill"])
def test_no_rank_outlives_the_program(ending):
    command = [TOY, "run", "--variant", "mpi/hang", "--ranks", "2"]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, start_new_session=True
    ) as program:
        ranks = [int(program.stderr.readline().split()[1]) for _ in range(2)]
        if ending == "kill":
            program.kill()
        else:
            os.killpg(program.pid, signal.SIGINT)
        deadline = time.monotonic() + 20
        while any(map(running, ranks)) and time.monotonic() < deadline:
            time.sleep(0.05)
        assert not any(map(running, ranks))
