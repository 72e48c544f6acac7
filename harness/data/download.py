"""Finding a task's files: in the data directory, in the cache, or by one verified download."""

import logging
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from harness.errors import DataUnavailableError, HarnessError
from harness.files import file_sha256, require_writable_folder, write_failure
from harness.locations import Locations

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class PinnedFile:
    # As it is named in a data directory: <dataset>/<upstream file name>.
    path: str
    url: str
    sha256: str


def fetch(file: PinnedFile, locations: Locations) -> Path:
    if locations.data_dir and (local := locations.data_dir / file.path).is_file():
        if file_sha256(local) != file.sha256:
            raise HarnessError(
                f"{local} is not the published file: its sha256 differs from {file.sha256}. It "
                f"may be cut short or re-saved. Replace it with {file.url}, or move it away to "
                "have it downloaded."
            )
        return local
    cached = locations.downloads / file.path
    if _is_intact(cached, file):
        return cached
    require_writable_folder(cached.parent)
    with FileLock(f"{cached}.lock"):
        # Another process may have finished the download while this one waited.
        if not _is_intact(cached, file):
            _download(file, cached)
    return cached


def _is_intact(path: Path, file: PinnedFile) -> bool:
    return path.is_file() and file_sha256(path) == file.sha256


def _download(file: PinnedFile, target: Path) -> None:
    import pooch
    import requests

    log.info("Downloading %s", file.url)
    pooch.get_logger().setLevel(logging.WARNING)
    try:
        pooch.retrieve(
            file.url,
            f"sha256:{file.sha256}",
            fname=target.name,
            path=target.parent,
            downloader=pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, chunk_size=1 << 16),
        )
    except requests.HTTPError as error:
        raise _unavailable(
            file, f"the server answered {str(error).split(' for url')[0]}"
        ) from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise _unavailable(file, "the transfer was cut short") from error
    except requests.RequestException as error:
        raise _unavailable(file, "the server could not be reached") from error
    except ValueError as error:
        raise _unavailable(file, f"what arrived does not have the sha256 {file.sha256}") from error
    except OSError as error:
        raise write_failure(target, error) from error


def _unavailable(file: PinnedFile, cause: str) -> DataUnavailableError:
    return DataUnavailableError(
        f"Could not download {file.path} from {file.url}: {cause}. Try again, or save the file "
        f"as DIR/{file.path} and pass --data-dir DIR. The bundled task needs no download: "
        "--task diagnostics."
    )
