"""Checks a program for the host alone: for races under ThreadSanitizer if it has threads, and for
its use of memory under AddressSanitizer."""

import math
import os
import re
import resource
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

from tools.check import races, running, sanitizers
from tools.check.findings import Finding, exit_code
from tools.check.host_build import CLANG, Build, explain
from tools.check.job import Job
from tools.check.replay import Input
from tools.check.sleepers import Sleepers
from tools.check.toolchain import setting

# Frames are larger without optimization and under a sanitizer.
STACK_FACTOR, MOST_STACK = 8, 1 << 30
# A race can make a loop endless. These are of the processor, so a busy machine changes nothing.
SECONDS_AFTER_A_RACE = 3
THREADS_LAYER = ["start", "schedule", "orders", "regions"]
# The user's settings that a program may depend on, and that take no thread away.
KEPT = ("OMP_SCHEDULE", "OMP_STACKSIZE", "OMP_CANCELLATION", "OMP_NESTED")


def processor_seconds(process: int) -> float:
    fields = Path(f"/proc/{process}/stat").read_bytes().rpartition(b")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


@dataclass
class Run:
    """One run of one build."""

    build: Build
    seconds: float = math.inf
    raced_at: float = math.inf  # in seconds of the processor
    status: int = 0
    stopped: bool = False
    findings: list[Finding] = field(default_factory=list)
    deadline: float = field(init=False)
    sleepers: Sleepers = field(init=False)

    def watch(self, process: int) -> bool:
        if self.sleepers.deadlocked(process):
            self.findings.append(self.sleepers.finding(process, self.build.folder))
            return True
        used = processor_seconds(process)
        if used < self.raced_at and races.certain(self.reports()):
            self.raced_at = used
        self.stopped = (
            used > self.raced_at + SECONDS_AFTER_A_RACE or time.monotonic() > self.deadline
        )
        return self.stopped

    def reports(self) -> list[sanitizers.Report]:
        return sanitizers.reports(self.build.folder)

    def go(self, stdin: IO[bytes] | None, output: int | None = None) -> "Run":
        folder = self.build.folder
        settings = sanitizers.settings(folder) | races.tool_log(folder) | {"PARLAB_STDERR": "9"}
        # What a start that fails has to say goes to a file. threads/start.cpp undoes this.
        early = folder / "early"
        command = ["/bin/sh", "-c", 'exec "$@" 9>&2 2>"$0"', str(early), *self.build.command]
        self.sleepers = Sleepers(self.build.name == "races")
        for _ in range(sanitizers.MOST_STARTS):
            sanitizers.forget(folder)
            self.deadline = time.monotonic() + self.seconds
            self.status, _ = running.run(command, folder, settings, stdin, output, self.watch)
            if not running.failed_to_start(self.status, folder / "journal"):
                break
        said = "".join(log.read_text("utf-8", "replace") for log in sanitizers.logs(folder))
        if ("started", "") not in running.entries(folder / "journal"):
            why = (early.read_text("utf-8", "replace") + said).strip().partition("\n")[0]
            self.findings.append(Finding("unsupported", f"The program does not start: {why}."))
        elif failure := re.search(r"Sanitizer:? (CHECK failed.*)", said):
            self.findings.append(Finding("unsupported", f"The sanitizer failed: {failure[1]}."))
        return self


def prepare_process(job: Job) -> int:
    """Sets what the program inherits. Gives the bytes of stack that it would have by itself."""
    usual, most = resource.getrlimit(resource.RLIMIT_STACK)
    usual, most = (MOST_STACK if n == resource.RLIM_INFINITY else n for n in (usual, most))
    stack = min(STACK_FACTOR * usual, most, MOST_STACK)
    resource.setrlimit(resource.RLIMIT_STACK, (stack, resource.getrlimit(resource.RLIMIT_STACK)[1]))
    sanitizers.stop_randomizing()
    environment = {"OMP_STACKSIZE": f"{stack >> 10}K"} | races.surroundings(job.threads, KEPT)
    os.environ.clear()
    os.environ.update(environment)
    return usual


def make_all(builds: list[Build]) -> None:
    with ThreadPoolExecutor() as pool:
        made = [pool.submit(build.make) for build in builds]
    for build, outcome in zip(builds, made, strict=True):
        try:
            outcome.result()
        except Finding as error:
            raise explain(error, build) from error


def too_much_stack(build: Build, usual: int) -> list[Finding]:
    size, place = build.largest_frame()
    if size <= usual:
        return []
    text = (
        f"{place}: large local arrays: this function needs {size / 2**20:.0f} MiB of stack, and "
        f"outside the checker a program has {usual / 2**20:.0f} MiB. Allocate them instead."
    )
    return [Finding("warning", text)]


def conclude(run: Run, findings: list[Finding]) -> list[Finding]:
    return running.with_failure(0 if run.stopped else run.status, findings)


def check_both(job: Job, threaded: Build, bounded: Build) -> list[Finding]:
    given, begin = Input(job), time.monotonic()
    with given.first() as stdin:
        first = Run(threaded).go(stdin)
    findings = races.findings(first.reports(), threaded.folder) + first.findings
    if first.stopped:
        findings.append(
            Finding("note", "The program was stopped a few seconds after its first race.")
        )
    if job.says(r"#\s*pragma\s+omp\b.*\b(target|teams|simd)\b"):
        findings.append(Finding("note", races.UNSEEN))
    if exit_code(first.findings) or exit_code(findings) == 3:
        return findings

    seconds = 60 + 10 * (time.monotonic() - begin)
    raced_at = 0 if exit_code(findings) else math.inf
    with given.again() as stdin:
        second = Run(bounded, seconds, raced_at).go(stdin, subprocess.DEVNULL)
    # A wrong index is the cause, and the first run's crash its effect.
    wrong = second.reports() or [report for report in first.reports() if not report.is_race]
    findings += [report.finding() for report in wrong[:1]] + second.findings
    if second.status != first.status and not exit_code(findings):
        text = "The second run, which checks the indices, did not end as the first did."
        findings.append(Finding("warning", text))
    return conclude(first, findings)


def has_threads(job: Job) -> bool:
    return job.uses_openmp or job.includes(r"(thread|future|pthread\.h)")


def check(job: Job) -> list[Finding]:
    seeks_races = has_threads(job) and "gdb" not in job.options
    # In gdb, the index of clang's parallel loop has a wrong value.
    plain = [*setting("GXX"), "-fopenmp"] if job.uses_openmp else setting("CXX")
    compiler = CLANG if seeks_races else plain
    bounded = Build(job, "bounds", [*compiler, *sanitizers.ADDRESS_FLAGS], ["start"])
    threaded = Build(job, "races", [*CLANG, *sanitizers.THREAD_FLAGS], THREADS_LAYER)
    builds = [threaded] * seeks_races + [bounded]
    make_all(builds)
    usual_stack = prepare_process(job)
    if "gdb" in job.options:
        os.environ["ASAN_OPTIONS"] = "detect_leaks=0 abort_on_error=1"
        return running.debug(bounded.command)
    warnings = too_much_stack(builds[0], usual_stack)
    if seeks_races:
        return warnings + check_both(job, threaded, bounded)
    run = Run(bounded).go(None)
    return warnings + conclude(run, [report.finding() for report in run.reports()] + run.findings)
