"""Builds an MPI program over the layer in mpi/, and runs its ranks on this machine."""

import contextlib
import os
import shutil
import sys
import textwrap
import threading
from collections.abc import Callable, Iterator
from pathlib import Path

from tools.check import running, sanitizers
from tools.check.findings import Finding
from tools.check.job import Job, compile_with, language
from tools.check.toolchain import HOME, LIBRARIES, setting
from tools.test.surroundings import SURROUNDINGS

TYPED_HEADER = f"-I{HOME / 'tools/check/mpi/include'}"
NONBLOCKING = r"\bMPI_(I(?!nit|nfo|nter|m?probe)[a-z]+|Start)"
# MPI 4's further ways to send, to receive, and to join a collective.
UNFOLLOWED = r"\bMPI_(Isendrecv\w*|Session_init|(?!Type_|Get_|File_|Win_)[A-Z][a-z_]+_c)\s*\("
# MPI's negative constants, and what shows that a program may mean them.
CONSTANTS = {
    "ANY_SOURCE": "(?i)any_source",
    "ANY_TAG": "(?i)any_tag",
    "PROC_NULL": r"PROC_NULL|MPI_Cart_shift|\bShift\b",
}
# Any other library may make calls of its own.
PLAIN_LIBRARIES = {"-lm", "-lmpi", "-pthread", "-lpthread"}


def compiler() -> list[str]:
    ours = " ".join(setting("CXX"))
    return ["env", f"OMPI_CXX={ours}", f"MPICH_CXX={ours}", *setting("MPICXX")]


def build(job: Job) -> Path:
    shared = [*sanitizers.ADDRESS_FLAGS, *["-fopenmp"] * job.uses_openmp]
    flags = [*shared, *setting("MPI_EFFORT"), "-w", f"-fdebug-prefix-map={Path.cwd()}=."]
    if job.says(NONBLOCKING):
        flags += setting("MPI_WATCH")
    if not job.says(r"\bMPI::|\bnamespace\s+MPI\b"):
        flags += ["-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX"]
    objects = [str(job.folder / f"{number}.o") for number in range(len(job.sources))]
    for source, output in zip(job.sources, objects, strict=True):
        is_c = source.suffix == ".c"
        own = [f for f in job.compile_flags if not f.startswith("-std=") or ("++" in f) != is_c]
        words = [*flags, *own, *language(source), "-c", str(source), "-o", output]
        try:
            compile_with([*compiler(), TYPED_HEADER, *words])
        except Finding:
            compile_with([*compiler(), *words])
    program = job.folder / "program" / job.sources[0].stem
    program.parent.mkdir()
    # The layer comes first, so that its statics are made before the program's.
    inputs = [str(LIBRARIES / "mpi.o"), f"@{LIBRARIES / 'mpi.wraps'}", *objects, *job.link_flags]
    compile_with([*compiler(), *shared, *inputs, *setting("MPI_LIBS"), "-o", str(program)])
    return program


def pass_on(pipe: int, stream: int) -> None:
    with (
        contextlib.suppress(BrokenPipeError),
        open(pipe, "rb", buffering=0) as source,
        open(stream, "wb", closefd=False) as target,
    ):
        while text := source.read(1 << 16):
            target.write(text)
            target.flush()


@contextlib.contextmanager
def ranks_output(folder: Path) -> Iterator[None]:
    """Named pipes to our own output. A rank ends when nobody reads them: see session_mpi.cpp."""
    readers, writers = [], []
    for stream in (1, 2):
        os.mkfifo(folder / str(stream))
        writers.append(os.open(folder / str(stream), os.O_RDWR))
        pipe = os.open(folder / str(stream), os.O_RDONLY)
        readers.append(threading.Thread(target=pass_on, args=(pipe, stream), daemon=True))
        readers[-1].start()
    yield
    for writer, reader in zip(writers, readers, strict=True):
        os.close(writer)
        reader.join()


def layer_options(says: Callable[[str], bool], all_in_sight: bool = True) -> list[str]:
    """What the layer must know of the program's text, for PARLAB_CHECK."""
    unnamed = [f"no-{name}" for name, sign in CONSTANTS.items() if all_in_sight and not says(sign)]
    return unnamed + ["cancels"] * says(r"\bMPI_Cancel\b") + ["arguments-only"] * says(UNFOLLOWED)


def in_lines(text: str) -> str:
    """The layer's tabs begin new lines."""
    first, *rest = text.split("\t")
    width = min(shutil.get_terminal_size().columns, 100) if sys.stderr.isatty() else sys.maxsize
    wrapper = textwrap.TextWrapper(width, "  ", "    ", break_long_words=False)
    return "\n".join([first, *map(wrapper.fill, rest)])


def long_waits(journal: Path) -> list[str]:
    """Of the ranks that have been in one call for some seconds, and still are."""
    stuck = (text for key, text in running.entries(journal) if key == "stuck")
    latest = {int(rank): call for rank, _, call in (text.partition(" ") for text in stuck)}
    return [f"rank {rank} {call}" for rank, call in sorted(latest.items()) if call]


def first_fault(job: Job, noted: list[Finding]) -> list[Finding]:
    """A fault ends the run. Any others are the same one on other ranks, or follow from it."""
    entries = running.entries(job.folder / "journal")
    ranks = dict(text.split() for key, text in entries if key == "process")
    faults = [Finding("fault", in_lines(f.text)) for f in noted if f.gravity == "fault"]
    for report in sanitizers.reports(job.folder):
        rank = ranks.get(str(report.process))
        faults.append(report.finding(f"rank {rank}" if rank else "a rank"))
    return faults[:1]


def check(job: Job) -> list[Finding]:
    if not setting("MPICXX"):
        raise Finding("unsupported", "This needs MPI: run `make setup && make` in the lab.")
    if job.says(r"\bPMPI_\w+\s*\("):
        raise Finding("unsupported", "The checker itself needs MPI's profiling interface, PMPI.")
    program = build(job)
    options = layer_options(job.says, set(job.link_flags) <= PLAIN_LIBRARIES)
    findings = []
    if "arguments-only" in options:
        why = (
            "The program uses calls of MPI 4 that are not followed, so only each call's arguments "
            "are checked: not deadlocks, requests, or whether the ranks agree."
        )
        findings.append(Finding("note", why))
    if job.uses_openmp:
        findings.append(Finding("note", "Races between a rank's threads were not looked for."))
    settings = {
        **SURROUNDINGS,
        **sanitizers.settings(job.folder),
        # What a killed rank leaves behind goes with the folder.
        **dict.fromkeys(("TMPDIR", "OMPI_MCA_btl_vader_backing_directory"), str(job.folder)),
        "OMPI_MCA_odls_base_sigkill_timeout": "0",
        "OMP_NUM_THREADS": str(job.threads),
        "PARLAB_CHECK": " ".join(options),
        "PARLAB_OUTPUT": str(job.folder),
    }
    command = [*setting("MPIRUN"), "-n", str(job.ranks), str(program), *job.arguments]
    log = job.folder / "mpirun"
    try:
        with ranks_output(job.folder), log.open("wb") as file:
            status, noted = running.run(command, job.folder, settings, output=file.fileno())
    except KeyboardInterrupt:
        if waits := long_waits(job.folder / "journal"):
            Finding("note", in_lines("\t".join(["When the run was stopped:", *waits]))).show()
        raise
    findings += [finding for finding in noted if finding.gravity != "fault"]
    findings += first_fault(job, noted)
    if status != 0 and ("loaded", "") not in running.entries(job.folder / "journal"):
        said = log.read_text("utf-8", "replace").strip()
        findings.append(Finding("unsupported", f"mpirun could not start the ranks:\n{said}"))
    return running.with_failure(status, findings)
