"""Files that belong together appear together, wherever their writer is stopped."""

import shutil
from itertools import count
from pathlib import Path

import pytest

from harness.errors import HarnessError
from harness.files import atomic_folder, holds_finished_files

NAMES = ("a", "index", "z")
FOLDER = Path("out")


def write(text, names=NAMES):
    superseded = [FOLDER / name for name in (*NAMES, "stale")]
    with atomic_folder(FOLDER, superseded, last="index") as new:
        for name in names:
            (new / name).write_text(text)


def contents():
    return {path.name: path.read_text() for path in FOLDER.glob("*") if path.is_file()}


def states_while_writing(monkeypatch):
    """Copies of the disk before each rename and deletion: all that a kill can leave."""
    numbers, copies = count(), []

    def copying_first(step):
        def run(*args, **kwargs):
            copies.append(shutil.copytree(".", f"../state-{next(numbers)}"))
            return step(*args, **kwargs)

        return run

    with monkeypatch.context() as patch:
        patch.setattr(Path, "rename", copying_first(Path.rename))
        patch.setattr(Path, "unlink", copying_first(Path.unlink))
        write("new")
    return [Path(copy).resolve() for copy in copies]


@pytest.mark.parametrize("before", [(), (*NAMES, "stale"), (*NAMES, "stale", "notes")])
def test_a_kill_at_any_step_mixes_nothing_and_the_next_try_finishes(monkeypatch, before):
    Path("work").mkdir()
    monkeypatch.chdir("work")
    if before:
        write("old", before)
    users = {"notes": "old"} if "notes" in before else {}
    states = states_while_writing(monkeypatch)
    assert states
    for state in states:
        monkeypatch.chdir(state)
        found = contents()
        assert users.items() <= found.items()
        assert len({found[name] for name in NAMES if name in found}) <= 1
        is_whole = found.keys() >= set(NAMES)
        assert is_whole or ("index" not in found if users else not found)
        assert is_whole or not holds_finished_files(FOLDER)
        write("new")
        assert contents() == dict.fromkeys(NAMES, "new") | users
        assert not list(Path().rglob("*.unfinished"))


def test_a_failure_leaves_the_old_files_and_no_others():
    write("old")
    with pytest.raises(HarnessError, match="Cannot write out"), atomic_folder(FOLDER) as new:
        (new / "a").write_text("new")
        (new / "no" / "such").write_text("new")
    assert contents() == dict.fromkeys(NAMES, "old") and not list(Path().rglob("*.unfinished"))


def test_the_working_directory_stays_where_it_is():
    with atomic_folder(Path()) as new:
        (new / "a").write_text("new")
    assert list(Path().iterdir()) == [Path("a")]


def test_a_second_writer_is_turned_away():
    with atomic_folder(FOLDER) as new:
        (new / "a").write_text("first")
        with pytest.raises(HarnessError, match="Another process"):
            write("second")
    assert contents() == {"a": "first"}
