"""Finding a checkpoint or a LoRA adapter and pinning it, without importing torch."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from harness.errors import HarnessError, first_line, quoted
from harness.files import digest, file_sha256, model_files

ADAPTER_CONFIG = "adapter_config.json"
# By peft's `task_type`, the class of model that the adapter was trained in.
_ARCHITECTURES = {
    "SEQ_CLS": "AutoModelForSequenceClassification",
    "CAUSAL_LM": "AutoModelForCausalLM",
    "SEQ_2_SEQ_LM": "AutoModelForConditionalGeneration",
}

# What sentence-transformers saves beside a model.
_MODULES, _SETTINGS = "modules.json", "config_sentence_transformers.json"
_CONFIG = "config.json"
_FOLDER_REVISION = "files-"


def find_file(source: str, file: str, commit: str | None) -> Path | None:
    """None if the model lacks it. `source` is an absolute folder or a Hub id."""
    if Path(source).is_absolute():
        path = Path(source) / file
        return path if path.exists() else None
    from huggingface_hub import try_to_load_from_cache

    # The cache also remembers which files a commit lacks, which spares a request.
    known = try_to_load_from_cache(source, file, revision=commit)
    if known is None:
        return download(source, file, commit, needed=False)
    return Path(known) if isinstance(known, str) else None


def has_weights(folder: Path) -> bool:
    return any(folder.glob("model*.safetensors")) or any(folder.glob("pytorch_model*.bin"))


def read_config(path: Path) -> Mapping[str, Any]:
    try:
        return dict(json.loads(path.read_bytes()))
    except (OSError, TypeError, ValueError) as error:
        raise HarnessError(
            f"Cannot read {path} ({first_line(error)}). Give a folder that transformers' "
            "save_pretrained wrote, or download the model again."
        ) from error


def download(model: str, file: str, revision: str | None, needed: bool = True) -> Path | None:
    """None if the model has no such file."""
    from huggingface_hub import errors, hf_hub_download

    try:
        return Path(hf_hub_download(model, file, revision=revision))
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
    except Exception as error:  # Each HTTP library under the Hub client has errors of its own.
        absent = isinstance(error, errors.HfHubHTTPError) and error.response.status_code == 404
        # Offline, a cached model must still run, whatever optional files it may have elsewhere.
        if absent or (not needed and isinstance(error, errors.LocalEntryNotFoundError)):
            return None
        cause = error.__cause__ or error
        raise HarnessError(
            f"Could not get {model} from the Hugging Face Hub, and it is not in the cache "
            f"({first_line(cause)}). Check the name and the network, or give --model a folder "
            "that holds the model."
        ) from error


@dataclass(frozen=True)
class Adapter:
    # A Hub id or a folder.
    base: str
    base_revision: str | None
    task_type: str | None

    def describe(self, config: Mapping[str, Any]) -> Mapping[str, Any]:
        """The adapted model's config.json: an adapter can give a head to a model that had none."""
        if self.task_type not in _ARCHITECTURES:
            return config
        return {**config, "architectures": [_ARCHITECTURES[self.task_type]]}


def find_adapter(source: str, commit: str | None) -> Adapter | None:
    """None for a whole model."""
    file = find_file(source, ADAPTER_CONFIG, commit)
    if file is None or (Path(source).is_absolute() and has_weights(Path(source))):
        return None
    config = read_config(file)
    kind, base = config.get("peft_type"), config.get("base_model_name_or_path")
    if kind != "LORA":
        raise HarnessError(
            f"{source} is an adapter of the kind {quoted(kind)}, and only LoRA adapters load. "
            "Predict with it yourself, and score that with --predictions."
        )
    if not base or not isinstance(base, str):
        raise HarnessError(
            f"{source} is a LoRA adapter that doesn't name the model it adapts. Put that model's "
            f"Hub id or folder under base_model_name_or_path in its {ADAPTER_CONFIG}."
        )
    folder = Path(base).expanduser()
    base = str(folder.resolve()) if folder.is_dir() else base
    return Adapter(base, config.get("revision"), config.get("task_type"))


def join_revisions(adapter: str, base: str) -> str:
    """An adapter's answers depend on both, so its revision names both."""
    return f"{adapter}+{base}"


def split_revision(revision: str | None) -> tuple[str | None, str | None]:
    """A checkpoint's own revision and, for an adapter, its base's."""
    own, _, base = (revision or "").partition("+")
    return own or None, base or None


@dataclass(frozen=True)
class Checkpoint:
    # The Hub id, or the folder's own name: a submission is public, and a full path is not.
    name: str
    source: str
    # The Hub commit, or a digest of the folder's files. An adapter's also holds its base's.
    revision: str
    config: Mapping[str, Any]
    # The class of sentence-transformers that saved it, if one did: "CrossEncoder", for one.
    saved_by: str | None

    @property
    def is_e5(self) -> bool:
        """Nothing but the name says that these were trained with a prefix."""
        names = f"{self.name} {self.config.get('_name_or_path')}".lower()
        return bool(re.search(r"(?<![a-z0-9])e5[-_](small|base|large)(?![-_]instruct)", names))

    @property
    def has_head(self) -> bool:
        return self._built_as("ForSequenceClassification")

    @property
    def is_generative(self) -> bool:
        # XLM's and FlauBERT's masked language models are named WithLMHeadModel.
        causal = self._built_as("ForCausalLM", "LMHeadModel") and not self._built_as(
            "WithLMHeadModel"
        )
        return causal or self._built_as("ForConditionalGeneration")

    def _built_as(self, *endings: str) -> bool:
        return any(str(name).endswith(endings) for name in self.config.get("architectures") or [])


def find_checkpoint(reference: str, revision: str | None) -> Checkpoint:
    own_revision, base_revision = split_revision(revision)
    name, source, pinned = _locate(reference, own_revision)
    saved_by = _saved_by(source, pinned)
    adapter = find_adapter(source, pinned)
    if adapter is None:
        config_file = find_file(source, _CONFIG, pinned) or Path(source) / _CONFIG
        return Checkpoint(name, source, pinned, read_config(config_file), saved_by)
    base = _base_of(adapter, name, base_revision)
    own_config = find_file(source, _CONFIG, pinned)
    config = adapter.describe(read_config(own_config) if own_config else base.config)
    return Checkpoint(name, source, join_revisions(pinned, base.revision), config, saved_by)


def _locate(reference: str, revision: str | None) -> tuple[str, str, str]:
    """A checkpoint's name, source and revision."""
    folder = Path(reference).expanduser()
    if folder.is_dir():
        folder = folder.resolve()
        return folder.name, str(folder), _folder_digest(folder)
    if folder.exists() or reference.startswith((".", "/", "~")) or reference.count("/") > 1:
        raise HarnessError(
            f"{quoted(reference, 200)} is neither a folder nor a Hub id. Give the folder that "
            "holds config.json, or an id such as FacebookAI/xlm-roberta-base."
        )
    file = download(reference, _CONFIG, revision) or download(reference, ADAPTER_CONFIG, revision)
    if file is None:
        raise HarnessError(
            f"The Hub has no config.json for {reference}. Check the spelling, and that it is a "
            "transformers model."
        )
    # The Hub's cache keeps a file in snapshots/<commit>/.
    return reference, reference, file.parent.name


def _base_of(adapter: Adapter, name: str, revision: str | None) -> Checkpoint:
    wanted = revision or adapter.base_revision
    try:
        base_name, source, pinned = _locate(adapter.base, wanted)
    except HarnessError as error:
        raise HarnessError(
            f"{name} is an adapter, and the model that its {ADAPTER_CONFIG} names under "
            f"base_model_name_or_path can't be had. {error}"
        ) from error
    if wanted and wanted.startswith(_FOLDER_REVISION) and wanted != pinned:
        raise HarnessError(
            f"The files in {source} have changed since the adapter {name} was trained on them. "
            "Put the earlier ones back, or train the adapter again."
        )
    if find_adapter(source, pinned):
        raise HarnessError(f"{name} adapts another adapter. Merge that one into its own model.")
    config_file = find_file(source, _CONFIG, pinned) or Path(source) / _CONFIG
    return Checkpoint(base_name, source, pinned, read_config(config_file), None)


def _saved_by(source: str, revision: str) -> str | None:
    if find_file(source, _MODULES, revision) is None:
        return None
    settings = find_file(source, _SETTINGS, revision)
    saved_by = read_config(settings).get("model_type") if settings else None
    # Old versions had only this class, and so didn't name it.
    return str(saved_by or "SentenceTransformer")


def weights_are_cached(model: str, commit: str | None) -> bool:
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(model, _CONFIG, revision=split_revision(commit)[0])
    return isinstance(config, str) and any(
        path.suffix in (".bin", ".safetensors") for path in Path(config).parent.iterdir()
    )


def _folder_digest(folder: Path) -> str:
    hashes = {name: file_sha256(path) for name, path in model_files(folder).items()}
    return _FOLDER_REVISION + digest(hashes)
