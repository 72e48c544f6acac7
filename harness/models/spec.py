"""A model as it is planned, stored and saved, before anything is loaded."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, with_config
from typing_extensions import TypedDict

from harness.config import DecisionOptions, ModelOptions
from harness.errors import HarnessError, UsageError
from harness.files import digest
from harness.models.families import Family, without_threshold
from harness.models.hub.checkpoint import read_config
from harness.models.llm.prompt import DEFAULT_SHOTS, Prompt
from harness.models.protocol import Job, Model, Predictions, RestorableModel
from harness.recipe import PREPROCESSING, RecipeChanges, RecipeOptions
from harness.records import Document, Record, matching
from harness.scoring.decisions import Decision

CONFIG = "config.json"
# The key in config.json, which goes wherever the model goes: to the Hub, too.
RECORD_KEY = "paraphrase_harness"


@with_config(Record.model_config)
class SavedOptions(TypedDict, total=False):
    """The model options that shaped its answers."""

    label_map: str
    # Only format 1 as first released has this path. Now --vectors gives it.
    vectors: str
    max_tokens: Annotated[int, Field(ge=1)]


class SavedRecord(Document):
    """What the harness notes in the config.json of a model that it saves. Else it is empty."""

    stated = ("training", "preprocessing")

    # The name of the training's folder in the cache.
    training: str = ""
    # The recipe's options that also apply when predicting.
    preprocessing: Mapping[str, Any] = {}
    # For a baseline or an API model, which has no weights: what --model was.
    model: (
        Annotated[str, *matching("^(baseline|api)/", "Give baseline/NAME or api/NAME.")] | None
    ) = None
    # For those too, what a change would make the learnt part unfit for.
    revision: str | None = None
    method: Annotated[int, Field(ge=1)] = 1
    options: SavedOptions = SavedOptions()
    prompt: Prompt | None = None
    decision: Decision | None = None
    # What `fit` found, other than weights: a threshold, coefficients or few-shot examples.
    learnt: Mapping[str, Any] | None = None
    # For an API model: a digest of the endpoint's address, which may be private.
    endpoint: str | None = None
    # The head's own bias, where the weights have the decision's threshold folded into it.
    head_bias: Annotated[Sequence[float], Field(min_length=2, max_length=2)] | None = None
    # The tasks and files that it learnt from, or had its threshold chosen on.
    trained_on: Sequence[Annotated[str, Field(max_length=300)]] = ()
    # Whether it had learnt from other pairs before the harness met it.
    had_other_training: bool = True
    # By a split's fingerprint, how many of its pairs are among those of `trained_on`.
    test_pairs_seen: Mapping[str, Annotated[int, Field(ge=0)]] = {}
    # What its evaluation found, such as a collapse or a missed target.
    warnings: Sequence[str] = ()

    @classmethod
    def migrate(cls, document: dict[str, Any]) -> dict[str, Any]:
        options = document.get("options")
        if not isinstance(options, dict) or "api_base" not in options:
            return document
        others = {name: value for name, value in options.items() if name != "api_base"}
        return {**document, "options": others, "endpoint": digest(options["api_base"])}

    def as_checkpoint(self) -> "SavedRecord":
        """What still holds when the weights are put to another use."""
        return self.replace(options={}, prompt=None, decision=None, learnt=None)

    @classmethod
    def in_config(cls, config: Mapping[str, Any], source: str) -> "SavedRecord":
        if RECORD_KEY not in config:
            return cls()
        record = cls.load(config[RECORD_KEY], f"The record {RECORD_KEY} in {source}'s {CONFIG}")
        noted = {name: record.preprocessing.get(name) for name in PREPROCESSING}
        return record.replace(preprocessing=RecipeOptions.of(noted).given())

    @classmethod
    def in_folder(cls, folder: Path) -> "SavedRecord":
        """Empty, too, where it can't be read."""
        try:
            return cls.in_config(read_config(folder / CONFIG), str(folder))
        except HarnessError:
            return cls()


def damaged_record(name: str, error: Exception) -> HarnessError:
    return HarnessError(
        f"What {name} learnt can't be read from its {CONFIG} ({error!r}). Save the model again."
    )


@dataclass(frozen=True)
class ModelSpec:
    # What --model would take, without any private part of a path.
    id: str
    family: Family
    options: ModelOptions
    source: str = ""
    revision: str | None = None
    prompt: Prompt | None = None
    # The checkpoint was trained on sentence pairs before it came here.
    saw_pairs: bool = False
    # For a checkpoint that is fine-tuned: how it judges pairs as it is, if it can.
    frozen: Family | None = None
    # For a user's own model, in place of the family's implementation.
    factory: Callable[[Job], Model] | None = None
    # Tells an object apart from every other, since nothing says what its state is.
    instance: str | None = None
    # What the harness noted in it, if the harness saved it.
    saved: SavedRecord = field(default_factory=SavedRecord)
    # What is to be fitted on its validation scores. That changes no stored training.
    decide: DecisionOptions = field(default_factory=DecisionOptions)

    @property
    def preprocessing(self) -> RecipeChanges:
        return self.saved.preprocessing

    @property
    def has_unknown_training(self) -> bool:
        return self.saw_pairs and self.saved.had_other_training

    @property
    def is_plugin(self) -> bool:
        return self.factory is not None and self.instance is None

    @property
    def is_checkpoint(self) -> bool:
        return self.family.kind not in ("baseline", "api", "other")

    @property
    def is_on_hub(self) -> bool:
        return self.is_checkpoint and self.source == self.id

    @property
    def shots(self) -> int:
        return (self.options.shots or DEFAULT_SHOTS) if "shots" in self.family.options else 0

    @property
    def name(self) -> str:
        """The entry's default name, which tells the uses of one checkpoint apart."""
        return self.decide.name_for(self._name_of_use)

    @property
    def _name_of_use(self) -> str:
        if self.saved.learnt is not None:
            return self.id
        if self.prompt:
            use = "prompted" if self.family.learns_from or self.decide.is_asked else "zero-shot"
            if self.shots:
                use = f"{self.shots}-shot"
            if self.prompt.name != "english":
                use += f", {self.prompt.name} prompt"
            return f"{self.id} ({use})"
        if self.family.kind in ("baseline", "fine-tuned", "other"):
            return self.id
        if self.family.is_zero_shot and not self.decide.is_asked:
            return f"{self.id} ({self.family.kind}, zero-shot)"
        return f"{self.id} ({self.family.kind})"

    @property
    def identity(self) -> Mapping[str, object]:
        """All of the model that can change a prediction by more than rounding."""
        optional: dict[str, object] = {
            "prompt": self.prompt and self.prompt.record,
            "shots": self.shots,
            "instance": self.instance,
            "method": self.family.method if self.family.method > 1 else None,
        }
        for name in ("label_map", "api_base", "max_tokens"):
            if name in self.family.options:
                optional[name] = getattr(self.options, name)
        given = {name: value for name, value in optional.items() if value}
        return {"name": self.id, "revision": self.revision, "family": self.family.kind, **given}

    def without_threshold(self) -> "ModelSpec":
        return replace(self, family=without_threshold(self.family))

    def require_encoder(self, encoder: str) -> None:
        if encoder == "bi" and not (self.frozen and self.frozen.kind == "embedding"):
            raise UsageError(
                f"--encoder bi is for an embedding model that sentence-transformers saved, and "
                f"{self.id} is not one. Use --encoder cross."
            )

    def require_scores(self, flags: str) -> None:
        if not self.family.gives_scores:
            raise UsageError(
                f"{self.name} gives no scores, only labels, so {flags} can have no effect. Use "
                "another model, such as baseline/features."
            )

    def with_scores(self, predictions: Predictions, flags: str) -> Predictions:
        """The same predictions, from a model of which only they can tell that it gives scores."""
        if predictions.pair_scores is None:
            remedy = "Return them in harness.Predictions, as `probabilities` or `scores`."
            if not self.factory:
                remedy = (
                    "The endpoint must give log-probabilities, and each reply open with an answer."
                )
            raise HarnessError(
                f"{flags} needs a score for each pair, and {self.id} gave none. {remedy}"
            )
        return predictions

    def build(self, job: Job) -> Model:
        if self.factory:
            return self.factory(job)
        model: Model = self.family.load()(job)
        if self.saved.learnt is not None and isinstance(model, RestorableModel):
            try:
                model.restore(self.saved.learnt)
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                raise damaged_record(self.id, error) from error
        return model
