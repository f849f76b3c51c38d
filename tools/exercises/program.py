"""One source file, built with the judge and run on cases."""

import contextlib
import os
import re
import shlex
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from tools.check import mpi, races, running, sanitizers
from tools.check.job import COMMENT_OR_STRING
from tools.exercises import build, compiling, journal, limits
from tools.exercises.catalogue import Exercise, read_source
from tools.exercises.diagnoses import Source, diagnose_ending, diagnose_failure
from tools.exercises.sandbox import View, is_plain_file, read_untrusted, scratch_folder
from tools.exercises.verdict import Verdict
from tools.report.store import write_whole
from tools.test.surroundings import SURROUNDINGS

SETTINGS = SURROUNDINGS | {"OPENBLAS_NUM_THREADS": "1"}
# What the sanitizers and mpirun say of themselves.
CHATTER = r"(?m)^(\w+Sanitizer:\w+|.*ORTE_ERROR_LOG.*)\n"
BANNER = r"(?m)^-{70,}\n(MPI_ABORT|Primary job|mpirun|prterun).*\n(?:.*\n)*?-{70,}\n"
NOTES = re.compile(rf"journal|tool|{sanitizers.LOG}\.[0-9]+")
MOST_NOTES = 100
LOOKS_ASLEEP = 30
SECONDS_TO_CONFIRM = 120


@dataclass
class Run:
    """`fault` is what kept the case after the last report from giving an answer."""

    reports: list[journal.Report]
    fault: Verdict | None
    printed: str

    @property
    def right(self) -> bool:
        return not self.fault and all(report.end == "right" for report in self.reports)


class DeadlockWatch:
    """Threads that wait for each other simply sleep. Ranks find their own deadlocks."""

    def __init__(self) -> None:
        self.asleep = 0
        self.seconds = 0.0

    def __call__(self, processes: list[limits.Usage]) -> str:
        seconds = sum(process.processor_seconds for process in processes)
        asleep = seconds == self.seconds and all(process.asleep for process in processes)
        self.seconds = seconds
        self.asleep = self.asleep + 1 if asleep else 0
        return "deadlock" if self.asleep > LOOKS_ASLEEP else ""


def collect_notes(written: Path, notes: Path) -> Path:
    """What a program has written is read only from such a copy, which holds plain files."""
    names = sorted(filter(NOTES.fullmatch, os.listdir(written)))
    for name in {"journal", *names[:MOST_NOTES]}:
        (notes / name).write_bytes(read_untrusted(written / name))
    return notes


def files_named(cases: list[str]) -> list[Path]:
    return [Path(word) for case in cases for word in shlex.split(case) if os.path.isfile(word)]


class Program:
    def __init__(
        self, exercise: Exercise, path: Path, folder: Path, seed: int, limit: limits.Limits
    ) -> None:
        """The file is copied to a path that make can take."""
        self.exercise, self.seed, self.limit = exercise, seed, limit
        self.is_shared = path in exercise.kept_files
        self.copy = folder / exercise.backend / f"{exercise.name}{exercise.suffix}"
        self.text = read_source(path)
        self.built: dict[build.Build, Path] = {}

    def says(self, pattern: str) -> bool:
        return bool(re.search(pattern, COMMENT_OR_STRING.sub("", self.text)))

    def is_copy(self, file: str) -> bool:
        """A report's lines are read from the file that it names, which must be no one else's."""
        return os.path.realpath(file) == os.path.realpath(self.copy)

    def executable(self, kind: build.Build) -> Path:
        if kind not in self.built:
            with build.alone() if self.is_shared else contextlib.nullcontext():
                if not self.copy.exists() or read_source(self.copy) != self.text:
                    write_whole(self.copy, self.text)
                self.built[kind] = (
                    compiling.build_trusted(self.exercise, self.copy, kind)
                    if self.is_shared or kind == "traced"
                    else compiling.build_yours(self.exercise, self.copy, kind, self.limit.sandbox)
                )
        return self.built[kind]

    def run(self, kind: build.Build, mode: str, workers: int, cases: list[str]) -> Run:
        """judge/cases.hpp lists the modes."""
        program = self.executable(kind)
        launcher = ["mpirun", "-n", str(workers)] if self.exercise.backend == "mpi" else []
        sanitizers.stop_randomizing()
        starts = 0
        while True:
            starts += 1
            with scratch_folder() as written, tempfile.TemporaryDirectory() as copies:
                words = [mode, str(workers), *self.arguments(cases, written)]
                view = View([program, self.copy, *files_named(cases)], [written], bool(launcher))
                notes = Path(copies)
                ending = self.start([*launcher, str(program), *words], kind, workers, view, notes)
                if (
                    kind != "races"
                    or ending.stopped
                    or starts == sanitizers.MOST_STARTS
                    or not running.failed_to_start(ending.status, notes / "journal")
                ):
                    run = self.outcome(ending, len(cases), notes)
                    if run.right:
                        self.confirm(run, words, [written, *files_named(cases)])
                    return run

    def arguments(self, cases: list[str], folder: Path) -> Iterator[str]:
        """A case that is repeated gets other data, so that no answer can be remembered."""
        for number, case in enumerate(cases):
            seed = self.seed + cases[:number].count(case)
            yield from (str(folder / str(number)), *shlex.split(case), "--seed", str(seed), ".")

    def start(
        self, command: list[str], kind: build.Build, workers: int, view: View, notes: Path
    ) -> limits.Ending:
        written = view.writes[0]
        (written / "journal").touch()
        settings = races.surroundings(workers) | sanitizers.settings(written) | SETTINGS
        settings["PARLAB_JOURNAL"] = str(written / "journal")
        if kind == "races":
            settings |= races.tool_log(written)
            del settings["OMP_WAIT_POLICY"]  # see races.surroundings
        if self.exercise.backend == "mpi":
            settings["PARLAB_CHECK"] = " ".join(mpi.layer_options(self.says))
        deadlock = DeadlockWatch()

        def hopeless(processes: list[limits.Usage]) -> str:
            if kind == "races" and races.certain(sanitizers.reports(collect_notes(written, notes))):
                return "it races"
            return deadlock(processes)

        ending = limits.run(command, self.limit, hopeless, settings, view)
        collect_notes(written, notes)
        return ending

    def confirm(self, run: Run, words: list[str], files: list[Path]) -> None:
        """The student's code shares the judge's process, so the referee has the last word."""
        for answer in files[0].iterdir():
            if answer.suffix in (".integers", ".data") and not is_plain_file(answer):
                raise Verdict("wrong", "Your program has replaced the file of its answer.")
        referee = build.referee(self.exercise)
        settings = races.surroundings(len(os.sched_getaffinity(0))) | SETTINGS
        limit = replace(self.limit, seconds=max(self.limit.seconds, SECONDS_TO_CONFIRM))
        view = View([referee, *files])
        ending = limits.run([str(referee), *words], limit, environment=settings, view=view)
        lines = re.findall(r"(?m)^(right|wrong) ?(.*)", ending.output)
        if ending.status != 0 or len(lines) != len(run.reports):
            why = ending.stopped or ending.output[-2000:]
            raise Verdict("unjudged", f"The answers could not be confirmed: {why}")
        for report, line in zip(run.reports, lines, strict=True):
            report.end, report.message = line

    def outcome(self, ending: limits.Ending, cases: int, folder: Path) -> Run:
        notes = folder / "journal"
        reports, stuck = journal.reports(notes), mpi.long_waits(notes)
        printed = re.sub(CHATTER, "", re.sub(BANNER, "", ending.output))
        source = Source(self.copy.name, self.text.split("\n"))
        last = reports[-1] if reports else journal.Report()
        if last.end == "unloadable":
            raise Verdict("unjudged", f"The exercise's own problem is faulty: {last.message}")

        seen = sanitizers.reports(folder, self.is_copy)
        if why := races.obstacle(seen, folder):
            raise Verdict("unjudged", why)
        for number, report in enumerate(seen):
            if not races.doubt(report):
                ended = min(journal.cases_before_report(notes, number), cases - 1)
                return Run(
                    reports[:ended], diagnose_failure(report.finding().text, source), printed
                )
        if last.end == "failed":
            return Run(reports[:-1], diagnose_failure(last.message, source), printed)
        if fault := journal.first_fault(notes):
            return Run(reports[: cases - 1], diagnose_failure(fault, source), printed)
        if ending.status == 0 and len(reports) == cases:
            return Run(reports, None, printed)
        return Run(reports[: cases - 1], diagnose_ending(ending, stuck, source), printed)
