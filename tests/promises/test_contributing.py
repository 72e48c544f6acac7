"""The walk-throughs of docs/contributing.md, each followed in a copy of the code."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/contributing.md").read_text(encoding="utf-8")
WALK_THROUGHS = dict(re.findall(r"^## Add (.*?)\n(.*?)(?=^## )", PAGE, re.DOTALL | re.MULTILINE))


def apply(diff):
    header, *lines = diff.splitlines(keepends=True)
    path = Path(header.removeprefix("--- ").strip())
    before = "".join(line[1:] for line in lines if line.startswith(" "))
    text = path.read_text(encoding="utf-8") if before else ""
    assert text.count(before) == 1, path
    path.write_text(text.replace(before, "".join(line[1:] for line in lines)), encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("what", ["a metric", "a recipe option", "a model family", "a task"])
def test_adding(what, tiny_bert, real):
    for folder in ("harness", "tasks", "submissions", "examples"):
        shutil.copytree(ROOT / folder, folder)
    shutil.copytree(tiny_bert, "encoder")
    for diff in re.findall(r"```diff\n(.*?)```", WALK_THROUGHS[what], re.DOTALL):
        apply(diff)
    (console,) = re.findall(r"```console\n(.*?)```", WALK_THROUGHS[what], re.DOTALL)
    printed = ""
    for line in console.splitlines():
        if line.startswith("$ "):
            # `-m` finds the copy in the working folder first.
            command = [sys.executable, "-m", *shlex.split(line[2:])]
            done = subprocess.run(command, capture_output=True, text=True, check=False)
            assert done.returncode == 0, done.stderr
            printed = " ".join(done.stdout.split())
        else:
            assert line in printed


@pytest.mark.parametrize("page", ["architecture.md", "contributing.md"])
def test_the_files_that_a_maintainer_is_sent_to_exist(page):
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    for name in re.findall(r"`([\w/]+\.pyi?)`", text):
        assert (ROOT / name).exists() or (ROOT / "harness" / name).exists(), name
