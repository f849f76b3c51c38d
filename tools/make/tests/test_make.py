"""The make rules, in a small copy of the lab and with stand-ins for the compilers."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PATH = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
STEP = 'const Step step{{.idea = "x"}, on_host(run)};\n'

# It writes its output file. Asked to, it kills make and itself with the file half written.
COMPILER = """#!/bin/sh
while [ $# -gt 0 ]; do
  case $1 in -o) output=$2 ;; -MF) : > "$2" ;; esac
  shift
done
[ -n "$output" ] || exit 0
: > "$output"
case $output in *"${KILL_AT:-never}"*) kill -KILL 0 ;; esac
echo whole > "$output"
"""


class Lab:
    def __init__(self, root):
        self.root = root
        ignore = shutil.ignore_patterns("tests", "__pycache__")
        shutil.copytree("tools", root / "tools", ignore=ignore)
        shutil.copy("Makefile", root)
        self.write("common/mpi/without.cpp", "")
        self.write("common/cuda/without.cpp", "")
        self.write("part1-toy/harness/main.cpp", "")
        self.write("part1-toy/seq/01_plain.cpp", STEP)
        self.write("../c++", COMPILER).chmod(0o755)

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def make(self, *words, **environment):
        tools = {"CXX": "../c++", "MPICXX": "false", "NVCC": "false", "NM": ":", "OBJCOPY": ":"}
        return subprocess.run(
            ["make", "WITHOUT=emulator", *words],
            cwd=self.root,
            env={"PATH": PATH, "HOME": str(self.root.parent), **tools, **environment},
            capture_output=True,
            text=True,
            start_new_session=True,
        )


@pytest.fixture
def lab(tmp_path):
    return Lab(tmp_path / 'the "lab"')


@pytest.mark.parametrize("folder", ["build", "out/é/", "./out", "~/out", "build/avx2"])
def test_clean_removes_a_folder_that_the_build_made(lab, folder):
    path = lab.root / folder.replace("~", "..")
    assert lab.make("requirements", BUILD=folder).returncode == 0
    assert (path / "config.mk").exists()
    assert lab.make("clean", BUILD=folder).returncode == 0
    assert not path.exists()
    assert lab.make("clean").returncode == 0
    assert not (lab.root / "build").exists()


@pytest.mark.parametrize("folder", ["thesis", "build", ".", "link"])
def test_building_in_a_users_folder_does_not_make_it_ours(lab, folder):
    (lab.root / "link").symlink_to("thesis")
    mine = [lab.write(f"{name}/draft.tex", "mine") for name in ("thesis", "build")]
    assert lab.make("requirements", BUILD=folder).returncode == 0
    done = lab.make("clean", BUILD=folder)
    assert done.returncode != 0
    assert "Nothing was removed" in done.stderr
    assert all(path.exists() for path in mine)


@pytest.mark.parametrize("folder", ["out thesis", "*", "out;rm -r thesis", "`rm -r thesis`", "-rf"])
@pytest.mark.parametrize("target", ["clean", "all"])
def test_a_name_that_the_shell_would_interpret_is_refused(lab, folder, target):
    mine = lab.write("thesis/draft.tex", "mine")
    assert f"BUILD is '{folder}'" in lab.make(target, f"BUILD={folder}").stderr
    assert mine.exists()


def test_a_build_straight_after_clean_can_be_cleaned(lab):
    assert lab.make("clean", "programs").returncode == 0
    assert lab.make("clean").returncode == 0


def test_condas_build_variable_is_no_folder(lab):
    lab.make("requirements", BUILD="x86_64-conda-linux-gnu")
    assert (lab.root / "build/config.mk").exists()


@pytest.mark.parametrize(
    "victim", ["bin/parlab-toy", "native/part1-toy/seq/01_plain.cpp.o", "native/library.hpp.gch"]
)
def test_a_killed_command_is_run_again(lab, victim):
    assert lab.make("programs", KILL_AT=victim).returncode < 0
    assert lab.make("programs").returncode == 0
    assert (lab.root / "build" / victim).read_text() == "whole\n"


def test_what_a_timed_program_optimizes_less_has_its_inline_functions_renamed(lab):
    commands = lab.make("programs", "V=1").stdout.splitlines()
    (link,) = (command for command in commands if "-o build/bin/parlab-toy.part" in command)
    objects = [word for word in link.split() if word.endswith(".o")]
    assert "build/native/tools/cli/parse.cpp.o" in objects
    for name in objects:
        (command,) = (command for command in commands if f"-o {name}.part" in command)
        levels = {word for word in command.split() if word.startswith("-O")}
        assert (levels <= {"-O3"}) != ("--redefine-syms" in command), command


def test_the_command_line_shares_no_inline_function_with_timed_code():
    def inline_functions(*patterns):
        built = Path(os.environ["PARLAB_BIN"]).parent / "native"
        objects = [path for pattern in patterns for path in built.glob(pattern)]
        lines = subprocess.check_output(["nm", *objects], text=True).splitlines()
        return {line.split()[-1] for line in lines if " W _Z" in line}

    untimed = inline_functions("tools/cli/*.o", "tools/cli/native/*.o")
    timed = inline_functions("common/core/*.o", "part*/seq/*.o", "part*/harness/*.o")
    assert untimed
    assert timed
    assert not untimed & timed


@pytest.mark.parametrize("target", ["run-tests", "report", "docs", "scaling", "matrices", "demo"])
def test_without_python_a_rule_that_needs_it_fails(lab, target):
    assert lab.make("programs", "FOUND_PYTHON=").returncode == 0
    done = lab.make("-o", "test-programs", target, "FOUND_PYTHON=")
    assert done.returncode != 0
    assert "This needs Python" in done.stderr


def test_the_editor_is_told_of_steps_and_of_copies_to_come(lab):
    lab.write("part1-toy/exercises/04_tile_edges/starter.cu", "")
    lab.make("programs")
    entries = json.loads((lab.root / "build/compile_commands.json").read_text())
    commands = {entry["file"]: entry["command"] for entry in entries}
    assert {Path(entry["directory"]) for entry in entries} == {lab.root.resolve()}
    assert "-fopenmp" in commands["part1-toy/seq/01_plain.cpp"]
    assert "tools/emulator/include" in commands["work/tile-edges.cu"]


def test_the_judge_links_only_the_steps_that_are_reused(lab):
    lab.write("part1-toy/seq/01_plain.hpp", "")
    lab.write("part1-toy/seq/02_unused.cpp", STEP)
    lab.write("part1-toy/omp/01_rows.hpp", "")
    lab.write("part1-toy/omp/01_rows.cpp", '#include "../seq/01_plain.hpp"\n' + STEP)
    lab.write("mine.cpp", '#include "part1-toy/omp/01_rows.hpp"\n')
    done = lab.make("--eval=show: ; @echo $(call reused,mine.cpp)", "show")
    assert done.stdout.split() == ["part1-toy/omp/01_rows.cpp", "part1-toy/seq/01_plain.cpp"]


@pytest.mark.parametrize(
    "about",
    [
        '{.idea = "x", .min_capability = hopper}',
        '{.idea = "x", .min_capability = 8 * 10}',
        '{.idea = "x", .gpu_only = needs_gpu}',
        '{.idea = "x", .package = name}',
        '{.idea = "x", .largest_timed = most}',
        "{.idea = idea}",
        '{.min_capability = 90, .idea = "x"}',
        '/* {.idea = "x"} */ about',
    ],
)
def test_an_unreadable_registration_is_an_error_that_names_its_file(lab, about):
    lab.write("part1-toy/cuda/01_mine.cu", f"const Step step{{{about}, on_device(run)}};")
    done = lab.make("programs")
    assert done.returncode != 0
    assert "part1-toy/cuda/01_mine.cu: cannot read the step's registration" in done.stderr


def test_a_step_that_nvcc_compiles_is_restated_for_the_host_compiler(lab):
    step = "part1-toy/cuda/01_mine.cu"
    lab.write(step, 'const Step step{{.idea = "x", .gpu_only = true}, on_device(run)};')
    show = f"--eval=show: ; @$(call catalogue,source,{step})"
    done = lab.make(show, "show", "HAVE=cuda", "TARGET_GPU=90")
    assert f'Restated restated_1{{{{.idea="x",.gpu_only=true}}, "{step}"}};' in done.stdout


def test_comments_and_strings_do_not_mislead_the_catalogue(lab):
    idea = r'"a \"}\", .min_capability = 10, // or so" " more"'
    lab.write(
        "part1-toy/omp/01_mine.cpp",
        f"""// {{.idea = "old"}}\r\nchar quote = '"'; /* {{.idea =\n "older"}} */
        const Step step{{{{ .idea = {idea},  // .package = "no"
          .largest_timed = 1 << 20, .package = "fftw", }}, on_host(run)}};""",
    )
    assert lab.make("programs").returncode == 0
    source = (lab.root / "build/native/part1-toy/absent.cpp").read_text()
    assert idea.replace('" "', '""') in source
    assert "built without fftw" in source


@pytest.mark.parametrize(
    ("groups", "files", "limited"),
    [
        ("0::/", {"cpu.max": "50000 100000"}, True),
        ("0::/a/b", {"a/cpu.max": "100000 100000", "a/b/cpu.max": "max 100000"}, True),
        ("0::/", {"cpu.max": "max 100000"}, False),
        ("3:cpu,cpuacct:/x", {"cpu/cpu.cfs_quota_us": "9", "cpu/cpu.cfs_period_us": "10"}, True),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "10"}, False),
    ],
)
def test_the_number_of_jobs_follows_the_cpu_quota(lab, groups, files, limited):
    lab.write("proc/self/cgroup", groups + "\n")
    for name, text in files.items():
        lab.write(f"sys/fs/cgroup/{name}", text + "\n")
    cores = subprocess.check_output(
        ["tools/make/cores.sh", lab.root], env={**os.environ, "OMP_NUM_THREADS": "64"}
    )
    assert int(cores) == (1 if limited else len(os.sched_getaffinity(0)))
