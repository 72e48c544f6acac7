"""Flags that a model would not read. Nobody should think that such a flag shaped a result."""

import logging
from collections.abc import Mapping, Sequence

from harness.config import ClusterOptions, Config, ModelOptions
from harness.data.suite import Suite
from harness.models.spec import ModelSpec
from harness.options import no_effect, refuse_unused
from harness.runs.store import uses_device

log = logging.getLogger(__name__)


_ABOUT_TRAIN = ("train_size", "extra_train")


def refuse_unused_flags(
    models: Sequence[ModelSpec], config: Config, suite: Suite | None, cluster: ClusterOptions
) -> None:
    """Refuse what none of the models reads, and note what only some of them do."""
    asked = _asked(config, suite) | cluster.changed()
    unused = [_unused(model, asked) for model in models]
    by_none = [name for name in asked if all(name in names for names in unused)]
    tunable = any(model.is_checkpoint for model in models) and _is_for_training(by_none)
    where = "on " + " or ".join(model.name for model in models)
    refuse_unused(by_none, where, remedy=", or pass --mode finetune" if tunable else "")
    for model, unused_names in zip(models, unused, strict=True):
        if unused_names:
            log.warning("%s", no_effect(unused_names, f"on {model.name}"))


def without_unused_flags(model: ModelSpec, config: Config, suite: Suite | None) -> Config:
    """Without what was meant for the command's other models."""
    return config.without(*_unused(model, _asked(config, suite)))


def _asked(config: Config, suite: Suite | None) -> dict[str, object]:
    asked = config.model_options.changed() | config.recipe_changes
    # With a suite's transfer tasks, --train-on adds them for any model.
    about_data = _ABOUT_TRAIN if suite and suite.transfer_tasks else ("train_on", *_ABOUT_TRAIN)
    return asked | {name: getattr(config, name) for name in about_data if getattr(config, name)}


def needs_a_model(name: str, value: object) -> bool:
    """False where the value asks for what happens anyway, when nothing is loaded on a device."""
    harmless = {
        "device": "cpu",
        "precision": "fp32",
        "fast_path": False,
        "trust_remote_code": True,
        "normalize": False,
        "gpus_per_training": 0,
    }
    return name not in harmless or value != harmless[name]


def _unused(model: ModelSpec, asked: Mapping[str, object]) -> list[str]:
    return [
        name
        for name, value in asked.items()
        if needs_a_model(name, value) and not _reads(model, name, value)
    ]


def _is_for_training(names: Sequence[str]) -> bool:
    others = {*ModelOptions.model_fields, *ClusterOptions.model_fields}
    return not others.intersection(names)


def _reads(model: ModelSpec, name: str, value: object) -> bool:
    family = model.family
    if name == "train_on":
        return bool(family.learns_from)
    if name == "recipe":
        # Of a model that learns nothing, it still decides whether a threshold is fitted.
        return True
    if name in _ABOUT_TRAIN:
        return learns_from_train(model)
    if name == "gpus_per_training":
        return uses_device(model) and model.options.device != "cpu"
    if name in ClusterOptions.model_fields:
        return family.kind != "api"
    if name == "normalize" or model.is_plugin:
        return True
    if name == "mode":
        has_modes = model.is_checkpoint or family.kind == "api"
        return has_modes or (value == "zero-shot" and "train" not in family.learns_from)
    if name in ("device", "precision"):
        return model.is_checkpoint
    if name == "revision":
        return model.is_on_hub
    if name == "vectors":
        return name in family.options and "E" in model.source.split("+")
    if name in ModelOptions.model_fields:
        return name in family.options
    if name == "max_length":
        return family.cuts_text
    return family.is_fine_tuned


def learns_from_train(model: ModelSpec) -> bool:
    return "train" in model.family.learns_from
