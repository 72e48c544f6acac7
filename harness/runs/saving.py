"""The folders that --save-model writes. Each holds a whole model, or none."""

import json
import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from harness.errors import HarnessError, first_line
from harness.files import atomic_folder, digest, require_writable_place, slug, write_text
from harness.models.hub.checkpoint import has_weights, read_config
from harness.models.protocol import FittedModel, Model, ModelWithHead, SaveableModel
from harness.models.spec import CONFIG, RECORD_KEY, ModelSpec, SavedRecord
from harness.runs.leaks import LearntPairs
from harness.runs.plan import Plan
from harness.runs.store import Store
from harness.scoring.decisions import Decision

log = logging.getLogger(__name__)

_USUAL_FILES = (CONFIG, "model.safetensors", "tokenizer.json", "tokenizer_config.json")
_ADAPTER_WEIGHTS = "adapter_model.safetensors"
# Left beside a new model, an earlier one's would be loaded with it.
_OTHER_FILES = (
    "[0-9]*_*/",
    "adapter_config.json",
    _ADAPTER_WEIGHTS,
    "added_tokens.json",
    "chat_template.jinja",
    "config_sentence_transformers.json",
    "generation_config.json",
    "merges.txt",
    "model-*-of-*.safetensors",
    "model.safetensors.index.json",
    "modules.json",
    "pytorch_model*.bin",
    "pytorch_model.bin.index.json",
    "sentence_bert_config.json",
    "special_tokens_map.json",
    "vocab.json",
    "vocab.txt",
)


def model_folders(plans: Sequence[Plan], root: Path | None) -> Sequence[Path | None]:
    """Where each training's model is saved: `root` itself if there is only one."""
    if root is None:
        return [None] * len(plans)
    _require_something_to_save(plans)
    folders = [root]
    if len(plans) > 1:
        folders = [root / f"{slug('-'.join(one.train_on))}-seed-{one.seed}" for one in plans]
    if len(set(folders)) < len(folders):
        raise HarnessError(
            f"{plans[0].model.name} gets a prompt for each language, and --save-model keeps one. "
            "Test it on one language."
        )
    for folder in folders:
        require_writable_place(folder)
    return folders


def _require_something_to_save(plans: Sequence[Plan]) -> None:
    model = plans[0].model
    if model.factory:
        raise HarnessError(
            f"{model.name} is code of your own, which a saved folder can't hold. Leave out "
            "--save-model, and save it your own way."
        )
    if model.family.learns_from:
        return
    if not model.decide.is_asked:
        advice = ", or pass --mode finetune" if model.is_checkpoint else ""
        raise HarnessError(
            f"--save-model saves what a model learnt, and {model.name} learns nothing here. Leave "
            f"it out{advice}."
        )
    if len(plans) > 1 or len(plans[0].test_on) > 1:
        raise HarnessError(
            f"{model.name} gets a threshold for each task and seed, and --save-model keeps one. "
            "Give one --task."
        )


def needs_saving(folder: Path, store: Store, force: bool) -> bool:
    """False if an earlier try of the same command saved it. Another model there is refused."""
    if force or not (folder / CONFIG).exists():
        return True
    record, model = SavedRecord.in_folder(folder), store.training.plan.model
    if record.training != store.folder.name:
        raise HarnessError(
            f"{folder} already holds a model. Give --save-model another folder, or pass "
            "--force to train again and replace it."
        )
    # A decision is fitted after the training, on pairs that may have changed since.
    if record.decision or model.decide.is_asked or not model.family.learns_from:
        return True
    is_whole = _has_weights(folder) and (folder / "tokenizer_config.json").exists()
    return model.is_checkpoint and not is_whole


def _has_weights(folder: Path) -> bool:
    return has_weights(folder) or (folder / _ADAPTER_WEIGHTS).exists()


def files_at_stake(folder: Path) -> list[Path]:
    """What saving a model there writes or deletes."""
    files = [folder / name for name in _USUAL_FILES]
    if _has_weights(folder):
        for pattern in _OTHER_FILES:
            files += folder.glob(pattern)
    return [file for file in files if not file.is_dir() or _is_module(file)]


def _is_module(folder: Path) -> bool:
    """Of a sentence-transformers model, such as 1_Pooling, and not a user's own 2024_runs."""
    modules = folder.with_name("modules.json")
    return modules.is_file() and json.dumps(folder.name).encode() in modules.read_bytes()


@contextmanager
def saving_model(folder: Path) -> Iterator[Path]:
    """Where to write the model's files. Nothing loads a folder that lacks its config.json."""
    with atomic_folder(folder, superseded=files_at_stake(folder), last=CONFIG) as unfinished:
        yield unfinished


def save_model(model: Model, store: Store, decision: Decision | None, folder: Path) -> None:
    """Its weights, if it has any, as their library saves them, and all else in config.json."""
    record = _record_of(model, store, decision)
    cut = decision.log_odds_threshold() if decision else None
    if cut is not None and isinstance(model, ModelWithHead):
        record = record.replace(head_bias=model.fold_threshold(cut))
    with saving_model(folder) as unfinished:
        try:
            if isinstance(model, SaveableModel):
                model.save(unfinished)
        except Exception as error:  # safetensors and tokenizers don't raise OSError.
            raise HarnessError(
                f"Cannot save the model: {first_line(error)}. Free some space or give --save-model "
                "another folder, then run the command again; the training is kept."
            ) from error
        _write_record(unfinished, record)
    log.info("Saved the model in %s.", folder)


def note_warnings(folder: Path, warnings: Sequence[str]) -> None:
    """They are known only once the model is scored, which no worker can do."""
    record = SavedRecord.in_folder(folder)
    if record.training and list(record.warnings) != list(warnings):
        _write_record(folder, record.replace(warnings=list(warnings)))


def _write_record(folder: Path, record: SavedRecord) -> None:
    file = folder / CONFIG
    config = dict(read_config(file)) if file.exists() else {}
    config[RECORD_KEY] = record.to_json()
    write_text(file, json.dumps(config, indent=2, ensure_ascii=False) + "\n")


def _record_of(model: Model, store: Store, decision: Decision | None) -> SavedRecord:
    training = store.training
    plan, spec = training.plan, training.plan.model
    # A saved baseline can be saved again with another threshold, and is still that baseline.
    name, revision = spec.saved.model or spec.id, spec.saved.revision
    learnt_pairs = LearntPairs(training)
    seen = {one.fingerprint: learnt_pairs.count_in(one) or 0 for one in training.targets}
    return SavedRecord(
        training=store.folder.name,
        preprocessing=plan.recipe.preprocessing,
        model=None if spec.is_checkpoint else name,
        revision=revision if spec.is_checkpoint or spec.saved.model else spec.revision,
        method=spec.family.method,
        options=_options_to_keep(spec),
        prompt=spec.prompt,
        decision=decision,
        learnt=model.learnt() if isinstance(model, FittedModel) else None,
        endpoint=digest(spec.options.api_base) if spec.family.kind == "api" else None,
        trained_on=list(dict.fromkeys([*spec.saved.trained_on, *training.data_names])),
        had_other_training=spec.has_unknown_training,
        test_pairs_seen={**spec.saved.test_pairs_seen, **seen},
    )


def _options_to_keep(spec: ModelSpec) -> Any:
    """No address and no path, since a folder gets shared."""
    names = {"label_map", "max_tokens"}.intersection(spec.family.options)
    return {name: value for name in sorted(names) if (value := getattr(spec.options, name))}
