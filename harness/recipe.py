"""The options that decide what a training computes.

A field added here is at once a flag, a Python keyword and a part of a stored training's key.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal

from pydantic import Field, create_model

from harness.options import Options

# Raise it when the standard recipe changes, since scores of two versions can't be compared.
PROTOCOL_VERSION = 1

# Some of a recipe's fields by name, which replace those of the task's recipe.
RecipeChanges = Mapping[str, Any]

# What decides the text that a model is given, when it predicts as when it trains.
PREPROCESSING = ("normalize", "max_length", "both_orders")
# What the standard recipe finds for itself, unless a flag fixes it.
ADAPTIVE = ("encoder", "learning_rate", "batch_size", "epochs", "patience", "warmup_ratio")

# Adapters start from nothing, and hardly move at the rates that suit a whole model.
LORA_LEARNING_RATE = 2e-4


class RecipeOptions(Options):
    """As written, a recipe is AdamW with linear decay, and its defaults are the BnPC paper's."""

    title = "Recipe (a flag fixes that one setting)"
    defaults_to_task = True

    learning_rate: float = Field(2e-5, ge=1e-12, le=1.0, description="AdamW's peak rate.")
    batch_size: int = Field(32, ge=1, description="Pairs in each optimiser step.")
    epochs: int = Field(5, ge=1, description="The most epochs to train for.")
    patience: int = Field(
        2, ge=0, description="Stop after this many epochs with no gain; 0 never does."
    )
    max_length: int = Field(256, ge=8, description="The most tokens in a pair.")
    weight_decay: float = Field(0.0, ge=0, le=1.0, description="AdamW's weight decay.")
    warmup_ratio: float = Field(0.0, ge=0, le=1.0, description="The share of steps that warm up.")
    max_grad_norm: float = Field(1.0, ge=0, description="Clip gradients here; 0 doesn't.")
    normalize: bool = Field(False, description="NFKC, with plain quotes and dashes.")
    lora: int = Field(
        0, ge=0, le=1024, description="Train adapters of this rank; 0 trains every weight."
    )
    both_orders: bool = Field(
        False, description="Learn each pair both ways round, and average its answers."
    )
    encoder: Literal["cross", "bi"] = Field(
        "cross", description="Read a pair together, or embed each sentence."
    )


class _Grid(Options):
    title = "Recipe (repeat a flag to try several values)"
    defaults_to_task = True


def _several(field: Any) -> Any:
    """Each value is checked when its recipe is made."""
    kind = field.annotation
    return Sequence[kind] | None, Field(None, description=field.description)  # type: ignore[valid-type]


# What `tune` takes: the same options, each with a list of values.
RecipeGrid: type[Options] = create_model(
    "RecipeGrid",
    __base__=_Grid,
    **{name: _several(field) for name, field in RecipeOptions.model_fields.items()},
)


class Recipe(RecipeOptions):
    # The standard recipe's version, or None for a recipe that is followed as written.
    protocol: int | None = None
    # The settings that are left to the standard recipe. Their values here are not read.
    adaptive: tuple[str, ...] = ()

    @property
    def settings(self) -> dict[str, Any]:
        return RecipeOptions.among(dict(self))

    @property
    def preprocessing(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in PREPROCESSING}

    def as_standard(self) -> "Recipe":
        """The standard recipe, on the same text."""
        return Recipe(**self.preprocessing, protocol=PROTOCOL_VERSION, adaptive=ADAPTIVE)

    def with_changes(self, changes: RecipeChanges) -> "Recipe":
        """Turning LoRA on brings its own learning rate, unless the changes name one."""
        adaptive = tuple(name for name in self.adaptive if name not in changes)
        if changes.get("lora") and not self.lora:
            changes = {"learning_rate": LORA_LEARNING_RATE, **changes}
        return self.replace(**changes, adaptive=adaptive)


def says_how_to_train(written: RecipeChanges) -> bool:
    """Whether a file's `recipe` replaces the standard one. Preprocessing alone goes with it."""
    return not set(written) <= set(PREPROCESSING)
