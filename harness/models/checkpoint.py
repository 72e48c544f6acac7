"""Finding a checkpoint on the Hub or on disk and pinning it, without importing torch."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.errors import HarnessError, first_line, quoted
from harness.files import digest, file_sha256

_MODEL_FILES = (".bin", ".json", ".jinja", ".model", ".py", ".safetensors", ".txt")


@dataclass(frozen=True)
class Checkpoint:
    # The Hub id, or the folder's own name: a submission is public, and a full path is not.
    name: str
    source: str
    # The Hub commit, or a digest of the folder's files.
    revision: str
    config: Mapping[str, Any]

    @property
    def is_local(self) -> bool:
        return Path(self.source).is_absolute()


def find_checkpoint(reference: str, revision: str | None) -> Checkpoint:
    folder = Path(reference).expanduser()
    if folder.is_dir():
        folder = folder.resolve()
        config = _read_config(folder / "config.json")
        return Checkpoint(folder.name, str(folder), _folder_digest(folder), config)
    if folder.exists() or reference.startswith((".", "/", "~")) or reference.count("/") > 1:
        raise HarnessError(
            f"{quoted(reference, 200)} is neither a folder nor a Hub id. Give the folder that "
            "holds config.json, or an id such as FacebookAI/xlm-roberta-base."
        )
    config_file = _download_config(reference, revision)
    # The Hub's cache keeps a file in snapshots/<commit>/.
    return Checkpoint(reference, reference, config_file.parent.name, _read_config(config_file))


def _folder_digest(folder: Path) -> str:
    # One level down holds a sentence-transformers model's pooling and dense modules.
    files = [*folder.glob("*"), *folder.glob("[0-9]*_*/*")]
    hashes = {
        path.relative_to(folder).as_posix(): file_sha256(path)
        for path in files
        if path.suffix in _MODEL_FILES and path.is_file()
    }
    return f"files-{digest(hashes)}"


def _read_config(path: Path) -> Mapping[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError) as error:
        raise HarnessError(
            f"Cannot read {path} ({first_line(error)}). Give a folder that transformers' "
            "save_pretrained wrote, or download the model again."
        ) from error


def _download_config(model: str, revision: str | None) -> Path:
    from huggingface_hub import errors, hf_hub_download

    try:
        return Path(hf_hub_download(model, "config.json", revision=revision))
    except errors.GatedRepoError as error:
        raise HarnessError(
            f"{model} is gated. Accept its terms at https://huggingface.co/{model}, then log in "
            "with `hf auth login` or set HF_TOKEN."
        ) from error
    except errors.RevisionNotFoundError as error:
        raise HarnessError(
            f"{model} has no revision {quoted(revision)}. Give --revision a branch, tag or commit."
        ) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise HarnessError(
            f"There is no folder or Hub model {quoted(model, 200)}. Check the spelling; for a "
            "private model, log in with `hf auth login` or set HF_TOKEN."
        ) from error
    except errors.RemoteEntryNotFoundError as error:
        raise HarnessError(
            f"The Hub has no config.json for {model}. Check the spelling, and that it is a "
            "transformers model."
        ) from error
    except Exception as error:  # Each HTTP library under the Hub client has errors of its own.
        cause = error.__cause__ or error
        raise HarnessError(
            f"Could not get {model} from the Hugging Face Hub, and it is not in the cache "
            f"({first_line(cause)}). Check the name and the network, or give --model a folder "
            "that holds the model."
        ) from error
