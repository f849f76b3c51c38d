"""One test program: run under a time limit, with its JUnit XML report turned into counts."""

import contextlib
import re
import subprocess
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

TIME_LIMIT_SECONDS = 1800  # for a deadlock: a slow and busy laptop must not reach it
TIMED_OUT = 124  # the exit code of timeout(1)


@dataclass(frozen=True)
class Suite:
    name: str
    command: list[str]


def count(report: Path, exit_code: int) -> Counter[str]:
    """A bad exit is a failure whatever the report says, and so is a report without a case."""
    counts: Counter[str] = Counter()
    with contextlib.suppress(OSError, ElementTree.ParseError):
        for case in ElementTree.parse(report).iter("testcase"):
            if case.find("failure") is not None or case.find("error") is not None:
                counts["failed"] += 1
            else:
                counts["passed" if case.find("skipped") is None else "skipped"] += 1
    if exit_code != 0 or not counts:
        counts["failed"] = max(counts["failed"], 1)
    return counts


def run_within(seconds: float, command: list[str]) -> "subprocess.CompletedProcess[str]":
    """Both streams come back as one. A command that had to be stopped exits with TIMED_OUT."""
    return subprocess.run(
        ["timeout", "--foreground", "--kill-after=5", str(seconds), *command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        check=False,
    )


def run(suite: Suite, reports: Path) -> Counter[str]:
    report = reports / (re.sub(r"\W+", "-", suite.name) + ".xml")
    report.unlink(missing_ok=True)
    command = ["env", f"PARLAB_JUNIT={report}", *suite.command]
    if "pytest" in suite.command:
        command = [*suite.command, f"--junitxml={report}"]
    begin = time.monotonic()
    done = run_within(TIME_LIMIT_SECONDS, command)
    counts = count(report, done.returncode)
    summary = ", ".join(f"{number} {outcome}" for outcome, number in counts.items() if number)
    lines = [f"{suite.name:28}{time.monotonic() - begin:5.1f} s  {summary}"]
    if counts["failed"]:
        lines.append(done.stdout)
    if done.returncode == TIMED_OUT:
        lines.append(f"It was stopped after {TIME_LIMIT_SECONDS} s: a deadlock?")
    print("\n".join([*lines, ""]), end="", flush=True)
    return counts
