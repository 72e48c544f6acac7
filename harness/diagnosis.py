"""`harness doctor`: whether this machine computes, stores and has its data."""

import platform
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Literal

from harness import config
from harness.boards.entries import Board
from harness.config import ModelOptions
from harness.data.catalogue import Catalogue, open_catalogue
from harness.data.download import is_present
from harness.errors import HarnessError, first_line
from harness.keywords import takes
from harness.locations import APPLICATION, Locations

# A base-size encoder's training keeps about 1.4 GB until it ends, and its download takes 1.1 GB.
_LITTLE_SPACE = 3e9

_LIBRARIES = (
    APPLICATION,
    "torch",
    "transformers",
    "tokenizers",
    "sentence-transformers",
    "huggingface-hub",
    "numpy",
    "scikit-learn",
    "nltk",
    "streamlit",
)
_EXTRAS = ("ray", "spacy")


@dataclass(frozen=True)
class Finding:
    section: str
    name: str
    value: str
    # A note is worth knowing, and stops nothing. A fault needs mending.
    status: Literal["ok", "note", "fault"] = "ok"


def check_compute(device: str, precision: str, cache_dir: Path) -> Iterator[Finding]:
    try:
        yield from _devices(device)
        yield from _training(device, precision, cache_dir)
    except HarnessError as error:
        yield Finding("Training", "check", str(error), "fault")
    except Exception as error:  # A broken installation or driver can raise anything.
        cause = f"{type(error).__name__}: {first_line(error)}"
        yield Finding("Training", "check", f"{cause}. Install torch again.", "fault")


def _devices(wanted: str) -> Iterator[Finding]:
    from harness.training.hardware import survey_devices

    for found in survey_devices():
        if found.fault is None:
            yield Finding("Devices", found.name, found.facts)
            continue
        # A device that the user chose to do without stops nothing.
        is_wanted = wanted == "auto" or found.name.startswith(wanted.lower())
        value = f"{found.facts}. {found.fault}"
        yield Finding("Devices", found.name, value, "fault" if is_wanted else "note")


def _training(device: str, precision: str, cache_dir: Path) -> Iterator[Finding]:
    from harness.training.hardware import Hardware
    from harness.training.paths import path_faults

    hardware = Hardware.choose(device, precision, cache_dir=cache_dir)
    yield Finding("Training", "device", hardware.name)
    yield Finding("Training", "precision", f"{hardware.precision}: {hardware.precision_reason}")
    for path, fault in path_faults(hardware).items():
        if fault is None:
            yield Finding("Training", f"{path} path", "gives the plain loop's loss and weights")
        else:
            remedy = "Please report this; --no-fast-path trains without it."
            yield Finding("Training", f"{path} path", f"{fault}. {remedy}", "fault")


def check_folders(locations: Locations, board: Board) -> Iterator[Finding]:
    from huggingface_hub.constants import HF_HUB_CACHE

    yield _writable("cache", locations.cache_dir, "Choose another with --cache-dir.")
    yield _writable("models", Path(HF_HUB_CACHE), "Set HF_HOME to another folder.")
    yield _writable("results", Path("results").resolve(), "Work in another folder.")
    if locations.data_dir is None:
        yield Finding("Folders", "data", "none given, so downloads go to the cache")
    elif locations.data_dir.is_dir():
        yield Finding("Folders", "data", str(locations.data_dir))
    else:
        missing = f"{locations.data_dir} does not exist. Check --data-dir and HARNESS_DATA_DIR."
        yield Finding("Folders", "data", missing, "fault")
    yield from _board(board)


def check_data(catalogue: Catalogue) -> Iterator[Finding]:
    ready: list[str] = []
    absent: list[str] = []
    for task in catalogue.names():
        files = catalogue.pinned_files(task)
        has_all = all(is_present(file, catalogue.locations) for file in files)
        (ready if has_all else absent).append(task)
    yield Finding("Data", "at hand", ", ".join(ready))
    if absent:
        yield Finding("Data", "to download when needed", ", ".join(absent), "note")
    yield from _altered_files(catalogue)


def _writable(name: str, folder: Path, remedy: str) -> Finding:
    """It creates no folder: one that is missing is judged by the place it would be made in."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    try:
        with TemporaryFile(dir=existing, buffering=0) as probe:
            probe.write(b"probe")
    except OSError as error:
        problem = f"{folder} can't be written ({error.strerror}). {remedy}"
        return Finding("Folders", name, problem, "fault")
    free = shutil.disk_usage(existing).free
    value = f"{folder}, with {free / 1e9:.1f} GB free"
    return Finding("Folders", name, value, "note" if free < _LITTLE_SPACE else "ok")


def _board(board: Board) -> Iterator[Finding]:
    try:
        entries, failures = board.entries()
    except HarnessError as error:
        entries, failures = [], [str(error)]
    folders = " and ".join(str(folder) for folder in board.folders if folder.is_dir())
    yield Finding("Folders", "board", f"{len(entries)} entries in {folders}")
    for failure in failures:
        yield Finding("Folders", "board", failure, "fault")


def _altered_files(catalogue: Catalogue) -> Iterator[Finding]:
    """In the data directory. A damaged file in the cache is simply downloaded again."""
    data_dir = catalogue.locations.data_dir
    if data_dir is None:
        return
    for task in catalogue.names():
        for file in catalogue.task(task).files.values():
            path = data_dir / file.path
            if path.is_file() and not file.matches(path):
                problem = f"{path} is not the published file. Replace it with {file.url}"
                yield Finding("Data", task, problem, "fault")


@dataclass(frozen=True)
class Diagnosis:
    findings: list[Finding]

    @property
    def ok(self) -> bool:
        return all(finding.status != "fault" for finding in self.findings)


def diagnose(device: str, precision: str, catalogue: Catalogue, board: Board) -> Diagnosis:
    """Nothing is downloaded, and one fault hides no other."""
    return Diagnosis(
        [
            *_versions(),
            *check_compute(device, precision, catalogue.locations.cache_dir),
            *check_folders(catalogue.locations, board),
            *check_data(catalogue),
        ]
    )


def _versions() -> Iterator[Finding]:
    yield Finding("Versions", "system", platform.platform())
    yield Finding("Versions", "python", platform.python_version())
    for library in (*_LIBRARIES, *_EXTRAS):
        try:
            yield Finding("Versions", library, version(library))
        except PackageNotFoundError:
            if library in _EXTRAS:
                yield Finding("Versions", library, "not installed; it is optional")
            else:
                yield Finding("Versions", library, "missing. Install the harness again.", "fault")


@takes(config.DOCTOR)
def doctor(**options: Any) -> Diagnosis:
    """Check the libraries, the device, the folders and the data. Faults are listed, not raised."""
    asked = ModelOptions.of(options)
    return diagnose(asked.device, asked.precision, open_catalogue(options), Board.locate())
