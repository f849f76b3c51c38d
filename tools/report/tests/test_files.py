"""Reports and records never cost the user a file."""

import base64
import os
import subprocess
import sys
from pathlib import Path

import made_up
import pytest

from tools.report import files, store
from tools.report.errors import Refusal
from tools.report.model import OUT_OF_TIME


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_only_the_reports_own_plots_are_replaced_or_deleted(tmp_path):
    plots = tmp_path / "plots"
    files.replace_plots(tmp_path, {"a.svg": "<svg/>", "b.svg": "<svg/>"})
    (plots / "copy of a.svg").write_text((plots / "a.svg").read_text())
    (plots / "mine.svg").write_text("mine")
    (plots / "on-page.svg").write_text("shown")
    shown = base64.b64encode(b"shown").decode()
    (tmp_path / "index.html").write_text(f'<img src="data:;base64,{shown}" alt="on page">')
    files.replace_plots(tmp_path, {"b.svg": "new"})
    before = contents(plots)
    assert sorted(before) == ["b.svg", "copy of a.svg", "mine.svg"]
    assert before["b.svg"].startswith("new")
    with pytest.raises(Refusal, match="mine.svg would be replaced"):
        files.replace_plots(tmp_path, {"mine.svg": "ours"})
    assert contents(plots) == before


def test_other_json_files_are_passed_over(run):
    for name in ("notes.json", "package.json", "demo.backup.json"):
        (run.folder / name).write_text('{"version": 3}')
    assert store.load_run(run.folder) == run


@pytest.mark.parametrize("name", ["demos", "Demos", "thesis"])
def test_a_record_never_goes_into_a_folder_of_other_things(run, name):
    Path("results/thesis").mkdir()
    Path("results/thesis/draft.txt").write_text("mine")
    with pytest.raises(Refusal):
        store.record(run.folder, name)
    assert list(Path("results").glob("*/*.json")) == [run.folder / "demo.json"]


@pytest.mark.parametrize("unfinished", [True, False])
def test_a_run_cut_short_never_replaces_a_complete_record(run, unfinished):
    short = made_up.chapter()
    short.unfinished, short.entries[-1].skipped = unfinished, OUT_OF_TIME
    store.save_chapter(Path("results/local"), short)
    before = contents(run.folder)
    with pytest.raises(Refusal, match="cut short"):
        store.record(Path("results/local"), "big")
    assert contents(run.folder) == before
    assert store.load_run(store.record(Path("results/local"), "new")).chapters[0].cut_short


@pytest.mark.parametrize("redirection", ["> /dev/full", ">&-"])
@pytest.mark.parametrize("command", ["compare big big", "record kept"])
@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_failed_write_to_standard_output_is_an_error(run, command, redirection, unbuffered):
    store.save_chapter(Path("results/local"), run.chapters[0])
    done = subprocess.run(
        ["sh", "-c", f'"$0" -m tools.report {command} {redirection}', sys.executable],
        env=os.environ
        | {"PYTHONPATH": str(Path(__file__).parents[3]), "PYTHONUNBUFFERED": unbuffered},
        stderr=subprocess.PIPE,
        text=True,
    )
    assert done.returncode == 2
    (line,) = done.stderr.splitlines()
    assert line.startswith("error: cannot write to standard output: ")
