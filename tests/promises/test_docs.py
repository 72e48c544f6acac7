"""The manual and the examples, followed as a reader would from the top of a clone.

A `sh` or `python` block is run, unless `<!-- not run: WHY -->` stands before it. A `text` block
after `<!-- output -->` holds lines that the block before it prints.
"""

import json
import re
import runpy
import shlex
import shutil
import subprocess
import sys
import tomllib
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import pytest

import harness
from tests.conftest import unavailable
from tests.promises import interface
from tools import write_reference

ROOT = Path(__file__).parents[2]
MANUAL = sorted(ROOT.glob("docs/*.md"))
PAGES = [ROOT / "README.md", ROOT / "examples/README.md", *MANUAL]
BLOCK = re.compile(
    r"(?P<excuse><!-- not run: [^\n]*? -->\s*)?```(?P<kind>sh|python)\n(?P<code>.*?)```"
    r"(?:(?:(?!```).)*?<!-- output -->\s*```text\n(?P<output>.*?)```)?",
    re.DOTALL,
)
FILE_NAME = re.compile(r"[\w*./-]+\.(csv|tsv|jsonl?|xlsx|yaml|txt|npy|py|tex|html|md|zip)")
OUTPUT_FLAGS = {"-o", "--output", "--export", "--errors", "--html", "--glue", "--disagreements"}


class Block(NamedTuple):
    kind: str
    code: str
    output: str
    is_run: bool


def blocks(page):
    for found in BLOCK.finditer(page.read_text(encoding="utf-8")):
        yield Block(found["kind"], found["code"], found["output"] or "", not found["excuse"])


def for_each(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


def command_lines(code):
    for line in re.split(r"\n|&&", code.replace("\\\n", " ")):
        if words := shlex.split(re.sub(r"^\s*\w+=\S+ (?=harness)", "", line), comments=True):
            yield words


@for_each(PAGES)
def test_no_output_block_is_empty(page):
    shown = re.findall(r"<!-- output -->\s*```text\n(.*?)```", page.read_text("utf-8"), re.DOTALL)
    assert all(map(lines_of, shown))


@for_each(PAGES)
def test_commands_and_flags_exist(page):
    known = dict(interface.commands())
    inline = re.findall(r"`(harness [^`A-Z][^`]*)`", page.read_text(encoding="utf-8"))
    shell = [block.code for block in blocks(page) if block.kind == "sh"]
    for program, *words in command_lines("\n".join([*inline, *shell])):
        if program != "harness":
            continue
        is_group = words[0] in ("challenge", "human") and words[1:]
        depth = 0 if words[0].startswith("-") else 2 if is_group else 1
        command = known[" ".join(["harness", *words[:depth]])]
        flags = {flag for p in interface.flags(command) for flag in (*p.opts, *p.secondary_opts)}
        assert {word for word in words if word.startswith("-")} <= {*flags, "--help"}, words


@for_each(PAGES)
def test_links_lead_somewhere_on_github(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]


@for_each(PAGES)
def test_commands_that_are_not_run_name_no_file_that_the_reader_lacks(page):
    made = set()
    for block in blocks(page):
        for words in command_lines(block.code if block.kind == "sh" else ""):
            for before, word in pairwise(words):
                is_copy = words[0] == "cp" and word == words[-1]
                if block.is_run or is_copy or before in OUTPUT_FLAGS:
                    made.add(word)
                elif FILE_NAME.fullmatch(word):
                    assert word in made or list(ROOT.glob(word)), word


def test_every_page_is_in_the_site_s_menu_and_on_its_first_page():
    menu = json.dumps(tomllib.loads((ROOT / "zensical.toml").read_text())["project"]["nav"])
    first_page = (ROOT / "docs/README.md").read_text(encoding="utf-8")
    for page in MANUAL:
        assert f'"{page.name}"' in menu
        assert page.name == "README.md" or f"]({page.name})" in first_page


def test_the_reference_is_current():
    for path, text in write_reference.pages().items():
        assert path.read_text(encoding="utf-8") == text, "Run: python tools/write_reference.py"
    python_api = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert all(f"harness.{name}" in python_api for name in harness.__all__)


@pytest.mark.slow
@pytest.mark.parametrize("link", ["tasks.md#splits", "nowhere.md", "tasks.md#nowhere"])
def test_the_site_builds_unless_a_link_is_broken(link):
    if not shutil.which("zensical"):
        unavailable("needs the docs extra")
    shutil.copytree(ROOT / "docs", "docs")
    shutil.copy(ROOT / "zensical.toml", ".")
    with Path("docs/glossary.md").open("a", encoding="utf-8") as page:
        page.write(f"\nSee [this]({link}).\n")
    built = subprocess.run(["zensical", "build", "--strict"], capture_output=True, text=True)
    said = built.stdout + built.stderr
    if "nowhere" in link:
        assert built.returncode != 0 and "does not exist" in said
    else:
        assert built.returncode == 0, said


@pytest.fixture
def clone():
    """The working folder has what a clone has, and nothing else."""
    for folder in ("examples", "submissions"):
        shutil.copytree(ROOT / folder, folder)


@pytest.fixture
def shell(cli, monkeypatch, capsys):
    """Run one of the manual's commands, and give all that it prints."""

    def run(program, *words):
        arguments = []
        for word in words:
            matches = sorted(map(str, Path().glob(word))) if "*" in word else []
            arguments += matches or [word]
        if program == "python":
            monkeypatch.setattr(sys, "argv", arguments)
            runpy.run_path(arguments[0])
            return capsys.readouterr().out
        assert program == "harness"
        done = cli(*arguments)
        assert done.code == 0, (words, done.err)
        return done.out + done.err

    return run


def lines_of(text):
    """Tables are as wide as the terminal allows, so spacing and rules don't count."""
    lines = (" ".join(line.replace("─", "").split()) for line in text.splitlines())
    return {line for line in lines if line not in ("", "...")}


def runnable(page):
    return [block for block in blocks(page) if block.is_run]


@pytest.mark.slow
@for_each(list(filter(runnable, PAGES)))
def test_the_commands_run_and_print_what_is_shown(page, shell, capsys, request):
    # That page is also for those who installed a wheel, and have no clone.
    if page.name != "getting-started.md":
        request.getfixturevalue("clone")
    namespace = {}
    for block in runnable(page):
        if re.search("bnpc|tapaco|mrpc|--suite", block.code):
            request.getfixturevalue("real")
        if "harness rectify" in block.code:
            request.getfixturevalue("spacy_model")
        if block.kind == "python":
            exec(block.code, namespace)
            printed = capsys.readouterr().out
        else:
            printed = "\n".join(shell(*words) for words in command_lines(block.code))
        assert lines_of(block.output) <= lines_of(printed), printed


@pytest.mark.slow
def test_the_example_scripts(clone, shell, cli, tiny_bert):
    corpus = "examples/corpus.csv"
    shell("harness", "tasks", corpus, "--export", "test.csv")
    scripts = {
        "own_dataset.py": ([corpus], "No shortcut, leak or repeat"),
        "own_model.py": ([], "negation"),
        "own_predictions.py": (["test.csv", "predictions.csv"], ""),
        "own_training_loop.py": ([str(tiny_bert), corpus], "eval_weighted_f1"),
    }
    assert sorted(scripts) == sorted(path.name for path in ROOT.glob("examples/*.py"))
    for script, (arguments, printed) in scripts.items():
        assert printed in shell("python", f"examples/{script}", *arguments)
    for written in ("my-model.json", "predictions.csv"):
        assert cli("submit", written, "-t", corpus, "--json").result["n"] == 24


def test_the_notebook_with_a_small_model(tiny_bert, toy_task):
    cells = json.loads((ROOT / "examples/banglabert.ipynb").read_text())["cells"]
    _install, choice, *rest = ("".join(c["source"]) for c in cells if c["cell_type"] == "code")
    assert "csebuetnlp/banglabert" in choice
    namespace = {"MODEL": tiny_bert, "TASK": toy_task}
    for cell in rest:
        exec(cell, namespace)
    assert (
        namespace["evaluation"].results[0].seeds == [0, 1, 2] and Path("submission.json").exists()
    )
