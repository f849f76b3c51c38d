"""A program to check: its sources, how they are compiled, and what kind of program they make."""

import functools
import os
import re
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from tools.check.findings import Finding
from tools.check.toolchain import setting

SOURCES = (".c", ".cpp", ".cc", ".cxx", ".C", ".cu")
LINKED = (".o", ".a", ".so")
COMMENT_OR_STRING = re.compile(r'//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"')


def language(source: Path) -> list[str]:
    return ["-x", "c" if source.suffix == ".c" else "c++"]


def is_own(header: Path) -> bool:
    """MPI's headers are found too, where a flag, CPATH or conda's g++ leads to them."""
    return header.is_file() and not any((folder / "mpi.h").exists() for folder in header.parents)


@dataclass
class Job:
    sources: list[Path]
    folder: Path  # for what is built, and is removed afterwards
    compile_flags: list[str] = field(default_factory=list)
    link_flags: list[str] = field(default_factory=list)
    arguments: list[str] = field(default_factory=list)
    ranks: int = 4
    threads: int = 4
    trace: Path | None = None
    options: set[str] = field(default_factory=set)  # the flags that take no value

    @functools.cached_property
    def headers(self) -> set[str]:
        """What the sources include and the system does not supply: their own, and the missing."""
        found = set()
        for source in self.sources:
            flags = [flag for flag in self.compile_flags if not flag.startswith("-std=")]
            rule = subprocess.run(
                [*setting("CXX"), *flags, "-D_OPENMP=201511", "-D__CUDACC__", "-w", "-M", "-MG"]
                + ["-nostdinc", f"-I{self.folder}", *language(source), str(source)],
                capture_output=True,
                text=True,
                errors="surrogateescape",
                # Conda's clang has a file of settings, which would add its headers again.
                env=os.environ | {"CLANG_NO_DEFAULT_CONFIG": "1"},
            ).stdout
            found |= {word.replace("\\ ", " ") for word in re.findall(r"(?:\\ |\S)+", rule)[1:]}
        return found

    def includes(self, pattern: str) -> bool:
        return any(re.search(rf"(^|/){pattern}$", header) for header in self.headers)

    def says(self, pattern: str) -> bool:
        """Whether the program's own code, without its comments, holds the pattern."""
        files = {*self.sources, *filter(is_own, map(Path, self.headers))}
        texts = (file.read_text("utf-8", "replace") for file in files)
        return any(re.search(pattern, COMMENT_OR_STRING.sub("", text)) for text in texts)

    @property
    def uses_cuda(self) -> bool:
        return (
            any(source.suffix == ".cu" for source in self.sources)
            or self.includes(r"cuda(_runtime(_api)?)?\.h")
            or self.says(r"\b__global__\b")
        )

    @property
    def uses_mpi(self) -> bool:
        return self.includes(r"mpi\.h")

    @property
    def uses_openmp(self) -> bool:
        return self.includes(r"omp\.h") or self.says(r"#\s*pragma\s+omp\b")


def compile_with(command: list[str]) -> None:
    """Runs a compiler or a linker. Its complaints become the finding."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except FileNotFoundError as error:
        raise Finding("unsupported", f"This needs {command[0]}, which is not installed.") from error
    if done.returncode != 0:
        raise Finding("error", f"It does not compile:\n{done.stderr.rstrip()}")
