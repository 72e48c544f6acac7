"""The record that --save-model writes in a model's config.json. It is JSON, so it runs no code."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, with_config
from typing_extensions import TypedDict

from harness.errors import HarnessError
from harness.models.hub.model_files import read_config
from harness.models.llm.prompt import Prompt
from harness.recipe import PREPROCESSING, RecipeOptions
from harness.records import Document, Record, matching
from harness.scoring.decisions import Decision

CONFIG = "config.json"
# The key in config.json, which goes wherever the model goes: to the Hub, too.
RECORD_KEY = "paraphrase_harness"


@with_config(Record.model_config)
class SavedOptions(TypedDict, total=False):
    """The model options that shaped its answers."""

    label_map: str
    vectors: str
    api_base: str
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
