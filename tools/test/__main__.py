"""`make test`: runs every test program in every way that applies, and ends with one count."""

import argparse
import os
import sys
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tools.test.suite import Suite, run
from tools.test.surroundings import SURROUNDINGS

RANKS = (1, 2, 3, 4)


def suites(options: argparse.Namespace, build: Path) -> Iterator[Suite]:
    have = options.have.split()
    native = options.flavour == "native"
    for folder in (["common"] if options.everything else []) + options.chapters:
        program = build / options.flavour / folder / "test"
        yield Suite(folder, [str(program)])
        if folder == "common":
            continue
        for ranks in RANKS if "mpi" in have else ():
            # Open MPI keeps memory to the end, which LeakSanitizer would count against us.
            quiet = ["env", "ASAN_OPTIONS=detect_leaks=0", "OPENBLAS_NUM_THREADS=1"]
            launch = ["mpirun", "-n", str(ranks), str(program), "--no-colors"]
            yield Suite(f"{folder}, -n {ranks}", quiet + launch)
        if native and "emulator" in have:
            yield Suite(f"{folder}, emulated", [str(build / "emulated" / folder / "test")])
    if not native:
        return

    folders = [Path(chapter) for chapter in options.chapters]
    if options.everything:
        if "emulator" in have:
            yield Suite("tools/emulator", [str(build / "emulated/tools/emulator/test")])
        folders += [Path("common"), Path("docs/primers"), *sorted(Path("tools").iterdir())]
    for tests in (folder / "tests" for folder in folders):
        if tests == Path("tools/exercises/tests"):  # the longest by far, so its files run abreast
            for file in sorted(tests.glob("test_*.py")):
                name = f"{tests.parent}, pytest {file.stem}"
                yield Suite(name, [sys.executable, "-m", "pytest", "-q", str(file)])
        elif any(tests.glob("test_*.py")):
            yield Suite(
                f"{tests.parent}, pytest", [sys.executable, "-m", "pytest", "-q", str(tests)]
            )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--flavour", required=True)
    parser.add_argument("--have", required=True, help="the backends that were built")
    parser.add_argument("--cores", type=int, required=True)
    parser.add_argument("--everything", action="store_true", help="common/ and tools/ too")
    parser.add_argument("chapters", nargs="*")
    options = parser.parse_args()

    build = Path(os.environ["BUILD"])
    os.environ.update(SURROUNDINGS, PARLAB_BIN=str((build / "bin").resolve()))
    os.environ["PARLAB_HAVE"] = options.have
    matrices = Path(os.environ["MATRICES"]).expanduser().resolve()
    os.environ["MATRICES"] = str(matrices)
    os.environ.setdefault("MATRIX_MARKET", str(matrices.parent / "matrix-market"))

    reports = build.resolve() / options.flavour / "junit"
    reports.mkdir(parents=True, exist_ok=True)

    # The Python suites take longest, and so start first.
    ordered = sorted(suites(options, build), key=lambda suite: "pytest" not in suite.command)
    with ThreadPoolExecutor(max(2, options.cores // 2)) as pool:
        total = sum(pool.map(lambda suite: run(suite, reports), ordered), Counter[str]())
    skipped = f", {total['skipped']} skipped" if total["skipped"] else ""
    print(f"{total['passed']} passed, {total['failed']} failed{skipped}")
    return 1 if total["failed"] else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
