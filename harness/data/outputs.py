"""The one check of what a job is about to write: no output may replace an input, or another."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from harness.data.catalogue import Catalogue
from harness.data.task import Task
from harness.errors import HarnessError
from harness.files import model_files
from harness.formats.documents import read_yaml
from harness.locations import Locations, bundled

# By the flag that names them. An output that is a folder is given as the files to be written there.
Outputs = Mapping[str, Path | Sequence[Path] | None]


def check_outputs(
    outputs: Outputs, inputs: Iterable[object] = (), catalogue: Catalogue | None = None
) -> None:
    """Call it before any work, once the catalogue has resolved the job's tasks.

    Among `inputs`, a path stands for its file or a model's folder, and a board for its files.
    Whatever else is there, such as a list of labels or None, is no file and is passed over.
    """
    written = _by_identity(outputs)
    if not written:
        return
    for file in _input_files(inputs):
        _refuse_if_written(file, "the file being read", written)
    if catalogue is None:
        return
    for name in catalogue.names():
        for file in _task_files(catalogue.task(name), catalogue.locations):
            _refuse_if_written(file, f"a file of the task {name}", written)


def _identity(path: Path) -> object:
    """Equal for all of a file's names: links, hard links and other spellings."""
    real = os.path.realpath(path)
    try:
        status = Path(real).stat()
    except OSError:
        return os.path.normcase(real)
    return status.st_dev, status.st_ino


def _by_identity(outputs: Outputs) -> dict[object, tuple[str, Path]]:
    written: dict[object, tuple[str, Path]] = {}
    for flag, given in outputs.items():
        for path in [given] if isinstance(given, Path) else given or []:
            first_flag, _ = written.setdefault(_identity(path), (flag, path))
            if first_flag != flag:
                raise HarnessError(
                    f"{first_flag} and {flag} would both write {path}. Give each its own name."
                )
    return written


def _refuse_if_written(file: Path, role: str, written: Mapping[object, tuple[str, Path]]) -> None:
    if found := written.get(_identity(file)):
        flag, path = found
        raise HarnessError(f"{path} is {role}, and would be lost. Give {flag} another name.")


def _input_files(inputs: Iterable[object]) -> Iterator[Path]:
    for source in inputs:
        if isinstance(source, str | Path):
            yield from _files_at(Path(source))
        elif hasattr(source, "stored_files"):
            yield from source.stored_files()


def _files_at(path: Path) -> Iterable[Path]:
    try:
        path = path.expanduser()
        if (path / "config.json").is_file():
            return model_files(path).values()
        return [path] if path.is_file() else []
    except (OSError, RuntimeError):
        # An entry's or a model's name need not be a possible path.
        return []


def _task_files(task: Task, locations: Locations) -> Iterator[Path]:
    yield from _definitions(task)
    names = [*task.templates, *task.files]
    for upstream in task.upstream_predictions.values():
        names += upstream.files
    if task.held_out and task.held_out.listed_in:
        names.append(task.held_out.listed_in)
    for sample in task.sample_names:
        for source in task.sample(sample).splits.values():
            names += source.files
    for name in dict.fromkeys(names):
        if name not in task.files:
            yield task.folder / name
            continue
        yield locations.downloads / name
        if locations.data_dir:
            yield locations.data_dir / name
    if task.hub:
        # It can be a folder on this machine.
        yield from Path(task.hub.dataset).rglob("*")


def _definitions(task: Task) -> Iterator[Path]:
    """The YAML files in the task's folder that define it."""
    if task.folder == bundled("tasks").resolve():
        yield task.folder / f"{task.name}.yaml"
        return
    for path in task.folder.glob("*.[yY]*[lL]"):
        try:
            document = read_yaml(path)
        except HarnessError:
            continue
        if isinstance(document, dict) and document.get("name") == task.name:
            yield path
