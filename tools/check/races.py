"""Has OpenMP run so that races show, and tells ThreadSanitizer's true reports from its false."""

import os
import re
from pathlib import Path

from tools.check.findings import Finding
from tools.check.sanitizers import Report, at, clangs_home

# The user's own would change the verdict: under OMP_THREAD_LIMIT=1, nothing races.
OPENMP_SETTINGS = ("OMP_", "GOMP_", "KMP_", "ARCHER_", "LIBOMP_")
MOST_RACES = 10

# What marks a false report, and the reason. An inlined malloc has two frames.
DOUBTS = {
    r"Location is heap block.*\n +#0 .*\n(?: +#1 malloc .*\n)? +#[12] .*/libi?omp\S*\n": (
        "the sanitizer is known to be wrong about the copies that OpenMP makes of a task's private "
        "variables and of its reductions. Shared variables are checked."
    ),
    r"#[01] \.omp_initializer\.": (
        "the sanitizer is known to report every reduction whose initializer reads `omp_orig`."
    ),
}
UNSEEN = (
    "A `target` region runs on the host, `teams` as one team, and a `simd` loop one iteration at a "
    "time. Races between teams or between SIMD lanes, and wrong `map` clauses, do not show."
)
NO_ARCHER = "The race check needs Archer, which comes with clang's OpenMP: apt install libomp-dev."


def surroundings(threads: int, kept: tuple[str, ...] = ()) -> dict[str, str]:
    """The whole environment of a program that is to have this many threads."""
    own = {k: v for k, v in os.environ.items() if k in kept or not k.startswith(OPENMP_SETTINGS)}
    return own | {
        "OMP_NUM_THREADS": str(threads),
        # Threads that wait must sleep, for a deadlock to be seen. With OMP_WAIT_POLICY=passive,
        # newer runtimes would let them sleep through a task, which its maker then runs.
        "KMP_BLOCKTIME": "0",
        "KMP_LOCK_KIND": "futex",
        "KMP_FORCE_REDUCTION": "atomic",  # the sanitizer is blind to a larger team's own way
        "OMP_TOOL_LIBRARIES": str(clangs_home() / "lib/libarcher.so.bak"),  # conda-forge's name
        "KMP_WARNINGS": "false",
        # Archer crashes on these. With LIBOMP_USE_HIDDEN_HELPER_TASK=0, a team of 64 would.
        "LIBOMP_NUM_HIDDEN_HELPER_THREADS": "0",
    }


def tool_log(folder: Path) -> dict[str, str]:
    """Has the OpenMP runtime say whether it found Archer."""
    return {"OMP_TOOL_VERBOSE_INIT": str(folder.resolve() / "tool")}


def obstacle(reports: list[Report], folder: Path) -> str:
    """Why the run says nothing of races, if so."""
    log = folder / "tool"
    if log.exists() and "Tool was started" not in log.read_text("utf-8", "replace"):
        return NO_ARCHER
    for report in reports:
        if report.is_crash and re.search(r"#0 .*/libarcher", report.text):
            place = at(report.place_after(""))
            return f"The race detector, Archer, fails on the construct at {place}."
    return ""


def doubt(report: Report) -> str:
    """Why a report of a race says nothing of the program, if so."""
    doubts = (why for sign, why in DOUBTS.items() if re.search(sign, report.text))
    return next(doubts, "") if report.is_race else ""


def certain(reports: list[Report]) -> list[Report]:
    return [report for report in reports if report.is_race and not doubt(report)]


def findings(reports: list[Report], folder: Path) -> list[Finding]:
    """One for each pair of lines that race, and one for each reason to set reports aside."""
    if why := obstacle(reports, folder):
        return [Finding("unsupported", why)]
    pairs: dict[frozenset[str], Finding] = {}
    for report in certain(reports):
        pairs.setdefault(frozenset(at(a.place) for a in report.accesses), report.finding())
    doubts = {doubt(report): report for report in reversed(reports) if report.is_race}
    notes = [
        Finding("note", f"{at(report.place_after(''))}: report set aside: {why}")
        for why, report in doubts.items()
        if why
    ]
    return list(pairs.values())[:MOST_RACES] + notes
