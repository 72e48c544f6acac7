"""Writing a file or a folder, so that a failure or a kill leaves the old contents whole."""

import errno
import hashlib
import json
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout

from harness.errors import HarnessError

_UNFINISHED = ".unfinished"
# In the unfinished folder, while files are being moved into place one by one.
_MOVING = "moving"


def write_failure(path: Path, error: OSError) -> HarnessError:
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        remedy = "Free some space or use another disk, then run the command again"
    else:
        remedy = "Choose a place that you can write to"
    return HarnessError(
        f"Cannot write {path}: {error.strerror or error}. {remedy}; finished work is kept."
    )


@contextmanager
def atomic_writer(path: Path) -> Iterator[BinaryIO]:
    """A stream whose contents replace `path` only once they are all on disk."""
    unfinished = path.with_name(f".{uuid.uuid4().hex}.unfinished")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with unfinished.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
    except OSError as error:
        raise write_failure(path, error) from error


def write_text(path: Path, text: str) -> None:
    with atomic_writer(path) as stream:
        stream.write(text.encode())


def remove_unfinished(folder: Path) -> None:
    """Delete what killed writers left. Call it only while holding the folder's lock."""
    for leftover in folder.glob(".*.unfinished"):
        leftover.unlink()


def require_writable_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:
            probe.write(b"probe")
    except OSError as error:
        raise write_failure(folder, error) from error


def require_writable_file(path: Path) -> None:
    if path.is_dir():
        raise HarnessError(f"{path} is a folder. Give the name of a file to write.")
    if path.exists() and not path.is_file():
        raise HarnessError(f"{path} is a device or a pipe. Give the name of a file to write.")
    require_writable_folder(path.parent)


def file_sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def digest(value: object) -> str:
    """A short, stable name for any JSON value."""
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:16]


def slug(name: str) -> str:
    """The part of a name that is safe in a file name on every system."""
    return re.sub(r"[^a-z0-9]+", "-", name.lower())[:60].strip("-") or "entry"


_MODEL_FILES = (".bin", ".json", ".jinja", ".model", ".py", ".safetensors", ".txt")


def model_files(folder: Path) -> dict[str, Path]:
    # One level down holds a sentence-transformers model's pooling and dense modules.
    return {
        path.relative_to(folder).as_posix(): path
        for path in [*folder.glob("*"), *folder.glob("[0-9]*_*/*")]
        if path.suffix in _MODEL_FILES and path.is_file()
    }


def files_signature(files: Sequence[Path]) -> str:
    """Changes when any of them does."""
    return digest(sorted(_stamp(path) for path in files if path.exists()))


def _stamp(path: Path) -> tuple[str, int, int]:
    status = path.stat()
    return str(path), status.st_mtime_ns, status.st_size


@contextmanager
def atomic_folder(
    folder: Path, superseded: Collection[Path] = (), last: str = ""
) -> Iterator[Path]:
    """An empty folder whose files go into `folder` only once they are all on disk.

    The `superseded` files of `folder` are deleted, and its others stay. With no others, the whole
    folder is replaced by a rename. Otherwise the file named `last`, without which nothing reads
    the rest, is the first to be deleted and the last to arrive.
    """
    old_names = {path.name for path in superseded}
    try:
        real = folder.resolve()
        as_a_whole = _can_be_renamed_over(real, old_names)
        workspace = _beside(real) if as_a_whole else real / _UNFINISHED
        with _held(workspace, folder):
            new = workspace / "new"
            new.mkdir()
            yield new
            _settle(new)
            if as_a_whole:
                _rename_over(new, real)
            else:
                _move_each(new, real, old_names, last)
    except OSError as error:
        raise write_failure(folder, error) from error


def require_writable_place(folder: Path) -> None:
    """Without making the folder, which is to appear whole."""
    require_writable_folder(folder if folder.exists() else folder.parent)


def holds_finished_files(folder: Path) -> bool:
    """Not counting what a killed `atomic_folder` left."""
    if not folder.is_dir() or (folder / _UNFINISHED / _MOVING).exists():
        return False
    return any(path.name != _UNFINISHED for path in folder.iterdir())


def _beside(folder: Path) -> Path:
    return folder.with_name(f".{folder.name}{_UNFINISHED}")


def _can_be_renamed_over(folder: Path, old_names: set[str]) -> bool:
    if not folder.exists():
        return True
    is_fixed = (
        os.path.ismount(folder) or folder == Path.cwd() or not os.access(folder.parent, os.W_OK)
    )
    return not is_fixed and all(path.name in old_names for path in folder.iterdir())


@contextmanager
def _held(workspace: Path, folder: Path) -> Iterator[None]:
    """Its name is fixed, so that the next writer clears away what a killed one left."""
    workspace.mkdir(parents=True, exist_ok=True)
    lock = FileLock(workspace / "lock")
    try:
        lock.acquire(blocking=False)
    except Timeout as error:
        raise HarnessError(
            f"Another process is writing {folder}. Wait for it, or choose another folder."
        ) from error
    try:
        for leftover in ("new", "old"):
            shutil.rmtree(workspace / leftover, ignore_errors=True)
        yield
    finally:
        lock.release()
        if not (workspace / _MOVING).exists():
            shutil.rmtree(workspace, ignore_errors=True)


def _settle(new: Path) -> None:
    """Put each file on disk, with the mode that any new file gets. safetensors gives 0600."""
    mode = new.stat().st_mode & 0o666
    for path in new.rglob("*"):
        if path.is_file():
            if path.stat().st_mode & 0o666 != mode:
                path.chmod(mode)
            with path.open("r+b") as stream:
                os.fsync(stream.fileno())


def _rename_over(new: Path, folder: Path) -> None:
    if not folder.exists():
        new.rename(folder)
        return
    shutil.copymode(folder, new)
    old = folder.rename(new.with_name("old"))
    try:
        new.rename(folder)
    except BaseException:
        old.rename(folder)
        raise


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _move_each(new: Path, folder: Path, old_names: set[str], last: str) -> None:
    names = sorted((path.name for path in new.iterdir()), key=lambda name: name == last)
    moving = new.with_name(_MOVING)
    moving.touch()
    for name in [*reversed(names), *old_names]:
        _remove(folder / name)
    for name in names:
        (new / name).rename(folder / name)
    moving.unlink()
