"""From what the user gave as the model to something that can be built, stored and sent."""

import copy
import logging
import os
import uuid
from dataclasses import replace
from functools import partial
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from harness.config import DecisionOptions, ModelOptions
from harness.errors import HarnessError, UsageError, first_line, quoted, suggest
from harness.files import digest, file_sha256
from harness.models import families
from harness.models.families import Family
from harness.models.hub.checkpoint import Checkpoint, find_checkpoint
from harness.models.llm.prompt import load_prompt
from harness.models.protocol import Job, Model
from harness.models.spec import ModelSpec as ModelSpec
from harness.models.spec import SavedRecord

log = logging.getLogger(__name__)

ENTRY_POINT_GROUP = "harness.models"
SVM_FEATURES = ("U", "B", "T", "C2", "C3", "C4", "C5", "E")
OPENAI_API = "https://api.openai.com/v1"
_OTHER_MODES = {
    "fine-tuned": "zero-shot",
    "prompted": "zero-shot, few-shot or finetune",
    "nli": "zero-shot or finetune",
}


def resolve_model(
    model: str | Path | Model, options: ModelOptions, decide: DecisionOptions | None = None
) -> ModelSpec:
    if not isinstance(model, str | Path):
        spec = _own_object(model, options)
    elif isinstance(model, Path) or Path(model).is_dir():
        spec = _checkpoint(str(model), options)
    elif model.lower().startswith("baseline/"):
        spec = _baseline(model.partition("/")[2], options)
    elif model.lower().startswith("api/"):
        spec = _api(model.partition("/")[2], options)
    elif found := entry_points(group=ENTRY_POINT_GROUP, name=model.partition(":")[0]):
        spec = _plugin(next(iter(found)), model, options)
    else:
        spec = _checkpoint(model, options)
    if "prompt" in spec.family.options:
        spec = replace(spec, prompt=load_prompt(options.prompt))
    if decide and decide.is_asked:
        if options.mode == "zero-shot":
            raise UsageError(
                f"{decide.flags} is fitted on labelled pairs, and --mode zero-shot sees none. "
                "Leave one out."
            )
        spec.require_scores(decide.flags)
        spec = replace(spec, decide=decide)
    return spec


def _checkpoint(reference: str, options: ModelOptions) -> ModelSpec:
    checkpoint = find_checkpoint(reference, options.revision)
    record = SavedRecord.in_config(checkpoint.config, checkpoint.name)
    for warning in record.warnings:
        log.warning("%s was saved with a warning: %s", checkpoint.name, quoted(warning, 500))
    if record.model:
        return _as_saved(_without_weights(checkpoint, record, options), record)
    # Put to another use, it is a checkpoint like any other.
    asks_for_examples = record.prompt and (options.mode == "few-shot" or options.shots)
    if options.mode in ("finetune", "zero-shot") or asks_for_examples:
        record = record.as_checkpoint()
    options = _with_saved_options(options, record)
    family = families.family_of(checkpoint, options)
    if family == families.E5_EMBEDDING and record.learnt is not None:
        # If it had a prefix, that is among its saved prompts. Its folder's name says nothing.
        family = families.EMBEDDING
    if record.decision and record.learnt is None and family.has_verdict:
        # An NLI model that was saved with a target or a calibration, and with no other threshold.
        family = families.without_threshold(family)
    elif options.mode == "auto" and record.learnt is None and not family.is_zero_shot:
        change = _OTHER_MODES.get(family.kind, "finetune")
        log.info(
            "%s: %s. For another use, pass --mode %s.", checkpoint.name, family.summary, change
        )
    saw_pairs = checkpoint.has_head or checkpoint.saved_by is not None
    spec = ModelSpec(
        checkpoint.name,
        family,
        options,
        checkpoint.source,
        checkpoint.revision,
        saw_pairs=saw_pairs,
        frozen=families.frozen_family(checkpoint) if family.is_fine_tuned else None,
    )
    return _as_saved(spec, record)


def _as_saved(spec: ModelSpec, record: SavedRecord) -> ModelSpec:
    if record.decision and record.decision.threshold is not None:
        log.info("%s was saved with the threshold %s.", spec.id, record.decision.threshold)
    if record.learnt is None:
        return replace(spec, saved=record)
    family = families.already_fitted(spec.family)
    return replace(spec, family=family, prompt=record.prompt, saw_pairs=True, saved=record)


def _with_saved_options(options: ModelOptions, record: SavedRecord) -> ModelOptions:
    return options.replace(**{**record.options, **options.changed()})


def _without_weights(saved: Checkpoint, record: SavedRecord, options: ModelOptions) -> ModelSpec:
    """A saved baseline or API model, under its folder's name."""
    if options.mode != "auto":
        raise UsageError(f"{saved.name} is {record.model} as it was saved. Leave out --mode.")
    kind, _, name = (record.model or "").partition("/")
    # Whoever wrote the folder must not get to choose where a key and the pairs are sent.
    if kind == "api" and not options.api_base and record.endpoint != digest(_api_base(options)):
        raise HarnessError(
            f"{saved.name} was saved for another endpoint than {_api_base(options)}. Name the one "
            "to send your pairs and OPENAI_API_KEY to, with --api-base."
        )
    spec = (_api if kind == "api" else _baseline)(name, _with_saved_options(options, record))
    if spec.revision != record.revision:
        raise HarnessError(
            f"{saved.name} was fitted with other word vectors. Give --vectors those."
        )
    if spec.family.method != record.method or record.learnt is None:
        raise HarnessError(
            f"{saved.name} holds nothing that this version's {record.model} can use. Fit it and "
            "save it again."
        )
    return replace(spec, id=saved.name, revision=saved.revision)


def _baseline(reference: str, options: ModelOptions) -> ModelSpec:
    name, _, argument = reference.partition(":")
    name = name.lower()
    if name not in families.BASELINES or (argument and name != "svm"):
        raise HarnessError(
            f"There is no baseline {quoted(reference)}. {suggest(name, families.BASELINES)}"
        )
    if name != "svm":
        return ModelSpec(f"baseline/{name}", families.BASELINES[name], options)
    given = {feature.strip().upper() for feature in argument.split("+")}
    if not given <= set(SVM_FEATURES):
        raise HarnessError(
            f"Name the SVM's features, as in baseline/svm:U+C2, from {', '.join(SVM_FEATURES)}."
        )
    features, revision = "+".join(f for f in SVM_FEATURES if f in given), None
    if "E" in given:
        if not options.vectors or not Path(options.vectors).is_file():
            raise HarnessError(
                "The feature E needs fastText vectors. Pass --vectors FILE, such as "
                "cc.bn.300.vec.gz from https://fasttext.cc/docs/en/crawl-vectors.html."
            )
        revision = f"vectors-{file_sha256(Path(options.vectors))[:16]}"
    return ModelSpec(
        f"baseline/svm:{features}", families.BASELINES[name], options, features, revision
    )


def _api_base(options: ModelOptions) -> str:
    return (options.api_base or os.environ.get("OPENAI_BASE_URL") or OPENAI_API).rstrip("/")


def _api(name: str, options: ModelOptions) -> ModelSpec:
    base = _api_base(options)
    try:
        address = urlsplit(base)
    except ValueError:
        address = urlsplit("")
    if address.scheme not in ("http", "https") or not address.hostname or "@" in address.netloc:
        raise HarnessError(
            "--api-base must be an address such as http://localhost:8000/v1, with no password in "
            "it. The key goes in OPENAI_API_KEY."
        )
    if not name or options.mode == "finetune":
        raise HarnessError("Name an API model as api/NAME, with --mode zero-shot or few-shot.")
    if base == OPENAI_API and not os.environ.get("OPENAI_API_KEY"):
        raise HarnessError(f"api/{name} needs OPENAI_API_KEY, or your own server's --api-base.")
    family = families.with_examples(families.API, options)
    return ModelSpec(f"api/{name}", family, options.replace(api_base=base), name)


def _own_family(model: object) -> Family:
    return Family(
        "other", "", learns_from=families.BOTH if hasattr(model, "fit") else (), seeded=True
    )


def _own_object(model: Model, options: ModelOptions) -> ModelSpec:
    if isinstance(model, type) or not isinstance(model, Model):
        raise HarnessError(
            "A model is a name, a folder, or an instance with a predict(pairs) method that "
            "returns a label for each pair."
        )
    family = replace(_own_family(model), seeded=hasattr(model, "seed"))
    name = str(getattr(model, "name", type(model).__name__))
    return ModelSpec(
        name, family, options, factory=partial(_fresh, model), instance=uuid.uuid4().hex
    )


def _fresh(model: Any, job: Job) -> Any:
    """Each training starts from the object as it was given."""
    if hasattr(model, "fit") or hasattr(model, "seed"):
        model = copy.deepcopy(model)
    if hasattr(model, "seed"):
        model.seed = job.seed
    return model


def _plugin(entry_point: EntryPoint, reference: str, options: ModelOptions) -> ModelSpec:
    try:
        model_class = entry_point.load()
    except Exception as error:  # Importing another package runs any code.
        raise HarnessError(
            f"The plug-in {entry_point.value} can't be loaded: {first_line(error)}. Reinstall it."
        ) from error
    revision = entry_point.dist.version if entry_point.dist else None
    source = reference.partition(":")[2]
    return ModelSpec(
        reference, _own_family(model_class), options, source, revision, factory=model_class
    )
