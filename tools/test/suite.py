"""One test program: run under a time limit, with its report turned into counts."""

import re
import subprocess
import time
from collections import Counter
from dataclasses import dataclass

TIME_LIMIT_SECONDS = 600
TIMED_OUT = 124  # the exit code of timeout(1)


@dataclass(frozen=True)
class Suite:
    name: str
    command: list[str]


def count(output: str, exit_code: int) -> Counter[str]:
    """Reads doctest's or pytest's summary. A bad exit is a failure, whatever the summary says."""
    counts: Counter[str] = Counter()
    if doctest := re.search(r"test cases: +\d+ \| +(\d+) passed \| +(\d+) failed", output):
        counts.update(passed=int(doctest[1]), failed=int(doctest[2]))
        counts["skipped"] = len(set(re.findall(r"^skipped: .*", output, re.MULTILINE)))
    elif pytest := re.search(r"^\d+ \w+.* in [\d.]+s", output, re.MULTILINE):
        for number, outcome in re.findall(r"(\d+) (passed|failed|skipped)", pytest[0]):
            counts[outcome] = int(number)
    else:
        counts["failed"] = 1
    if exit_code != 0:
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


def run(suite: Suite) -> Counter[str]:
    begin = time.monotonic()
    done = run_within(TIME_LIMIT_SECONDS, suite.command)
    counts = count(done.stdout, done.returncode)
    summary = ", ".join(f"{number} {outcome}" for outcome, number in counts.items() if number)
    lines = [f"{suite.name:28}{time.monotonic() - begin:5.1f} s  {summary}"]
    if counts["failed"]:
        lines.append(done.stdout)
    if done.returncode == TIMED_OUT:
        lines.append(f"It was stopped after {TIME_LIMIT_SECONDS} s: a deadlock?")
    print("\n".join([*lines, ""]), end="", flush=True)
    return counts
