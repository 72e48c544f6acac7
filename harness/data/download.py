"""Finding a task's files: in the data directory, in the cache, or by one verified download."""

import hashlib
import logging
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Self

from filelock import FileLock
from pydantic import model_validator

from harness.errors import DataUnavailableError, HarnessError, Message
from harness.files import atomic_writer, file_sha256, require_writable_folder, write_failure
from harness.locations import Locations
from harness.records import Record, matching

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 30


_SHA256 = matching(
    "^[0-9a-f]{64}$", "Give the 64 lower-case hexadecimal digits that sha256sum prints."
)


class Pin(Record):
    url: Annotated[str, *matching("^https?://", "Give an http(s) URL.")]
    sha256: Annotated[str, *_SHA256] | None = None
    # For a file whose sha256 is not known: the id that git gives its contents.
    git_blob: Annotated[str, *matching("^[0-9a-f]{40}$", "Give its 40 digits.")] | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if (self.sha256 is None) == (self.git_blob is None):
            raise ValueError("Give its `sha256`, or else its `git_blob` id.")
        return self


class PinnedFile(Pin):
    # As it is named in a data directory: <dataset>/<upstream file name>.
    path: str

    @property
    def checksum(self) -> str:
        return f"sha256 {self.sha256}" if self.sha256 else f"git blob id {self.git_blob}"

    def matches(self, path: Path) -> bool:
        if not path.is_file():
            return False
        if self.sha256:
            return file_sha256(path) == self.sha256
        content = path.read_bytes()
        return hashlib.sha1(b"blob %d\0%b" % (len(content), content)).hexdigest() == self.git_blob


def fetch(file: PinnedFile, locations: Locations) -> Path:
    if locations.data_dir and (local := locations.data_dir / file.path).is_file():
        if not file.matches(local):
            raise HarnessError(_not_the_published_file(file, local))
        return local
    cached = locations.downloads / file.path
    if file.matches(cached):
        return cached
    require_writable_folder(cached.parent)
    with FileLock(f"{cached}.lock"):
        # Another process may have finished the download while this one waited.
        if not file.matches(cached):
            _download(file, cached)
    return cached


def is_present(file: PinnedFile, locations: Locations) -> bool:
    """Whether `fetch` would download nothing. It would replace a damaged file in the cache."""
    if locations.data_dir and (locations.data_dir / file.path).is_file():
        return True
    cached = locations.downloads / file.path
    return cached.is_file() and _is_intact(file, cached, cached.stat().st_mtime_ns)


@lru_cache(maxsize=1024)
def _is_intact(file: PinnedFile, path: Path, modified: int) -> bool:
    """A page asks at every click, so a file is read again only once it has been `modified`."""
    return file.matches(path)


def download_all(files: Sequence[PinnedFile], locations: Locations) -> None:
    """Into the data directory if there is one. A file that fails doesn't stop the others."""
    failures = []
    for file in dict.fromkeys(files):
        try:
            found = fetch(file, locations)
        except DataUnavailableError as error:
            failures.append(str(error))
            continue
        if locations.data_dir and found != locations.data_dir / file.path:
            with atomic_writer(locations.data_dir / file.path) as stream:
                stream.write(found.read_bytes())
    if failures:
        raise DataUnavailableError("\n".join(failures))
    log.info("The files are in %s.", locations.data_dir or locations.downloads)


def _download(file: PinnedFile, target: Path) -> None:
    import pooch
    import requests

    log.info("Downloading %s", file.url)
    pooch.get_logger().setLevel(logging.WARNING)
    transfer = pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=1 << 16)

    def verified_transfer(url: str, unfinished: str, _: object) -> None:
        transfer(url, unfinished, None)
        if not file.matches(Path(unfinished)):
            raise _unavailable(file, f"what arrived lacks the {file.checksum}")

    try:
        target.unlink(missing_ok=True)
        pooch.retrieve(file.url, None, target.name, target.parent, downloader=verified_transfer)
    except requests.HTTPError as error:
        status = str(error).partition(" for url")[0]
        raise _unavailable(file, f"the server answered {status}") from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise _unavailable(file, "the transfer was cut short") from error
    except requests.RequestException as error:
        raise _unavailable(file, "the server could not be reached") from error
    except OSError as error:
        raise write_failure(target, error) from error


def _unavailable(file: PinnedFile, cause: str) -> DataUnavailableError:
    failure = f"Could not download {file.path} from {file.url}: {cause}."
    ways_out = (
        f"Try again, or save the file as DIR/{file.path} and pass --data-dir DIR. The bundled task "
        "needs no download: --task starter."
    )
    return DataUnavailableError(Message(failure, at_terminal=ways_out))


def _not_the_published_file(file: PinnedFile, local: Path) -> Message:
    return Message(
        f"{local} is not the published file: it lacks the {file.checksum}. It may be cut short or "
        "re-saved.",
        at_terminal=f"Replace it with {file.url}, or move it away to have it downloaded.",
        public=f"This board's copy of {file.path} is damaged. Its host has to replace it.",
    )
