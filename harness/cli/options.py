"""Options that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from harness.data.catalogue import Catalogue


class SplitName(StrEnum):
    train = "train"
    validation = "validation"
    test = "test"


class Mode(StrEnum):
    auto = "auto"
    finetune = "finetune"


class Precision(StrEnum):
    auto = "auto"
    fp32 = "fp32"
    bf16 = "bf16"


def _option(panel: str, *names: str, help: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help, rich_help_panel=panel, **settings)


DataDir = Annotated[
    Path | None,
    _option("Folders", help="Files laid out as <dataset>/<file>. Or set HARNESS_DATA_DIR."),
]
CacheDir = Annotated[
    Path | None, _option("Folders", help="Downloads and finished runs. Or set HARNESS_CACHE_DIR.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON, with figures as fractions.")]
Split = Annotated[SplitName, typer.Option(case_sensitive=False, help="The split to use.")]
Seed = Annotated[int, typer.Option(min=0, help="The seed, or the first of --seeds.")]
TrainOn = Annotated[
    list[str] | None, typer.Option(help="A task to train on. Repeat it to combine several.")
]

ModeOption = Annotated[Mode, _option("Model", "--mode", help="How to use the checkpoint.")]
Revision = Annotated[str | None, _option("Model", help="A Hub branch, tag or commit.")]
TrustRemoteCode = Annotated[
    bool, _option("Model", "--trust-remote-code", help="Let the checkpoint run code of its own.")
]
Device = Annotated[str, _option("Model", help="auto, cpu, mps, cuda or cuda:N.")]
PrecisionOption = Annotated[
    Precision, _option("Model", "--precision", help="auto is bf16 on a GPU that has it, else fp32.")
]

_RECIPE = "Recipe (each defaults to the task's)"
Epochs = Annotated[int | None, _option(_RECIPE, help="The most epochs to train for.")]
LearningRate = Annotated[float | None, _option(_RECIPE, help="AdamW's peak rate.")]
BatchSize = Annotated[int | None, _option(_RECIPE, help="Pairs in each optimiser step.")]
Patience = Annotated[
    int | None, _option(_RECIPE, help="Stop after this many epochs with no gain; 0 never does.")
]
MaxLength = Annotated[int | None, _option(_RECIPE, help="The most tokens in a pair.")]
WeightDecay = Annotated[float | None, _option(_RECIPE, help="AdamW's weight decay.")]
WarmupRatio = Annotated[float | None, _option(_RECIPE, help="The share of steps that warm up.")]
MaxGradNorm = Annotated[float | None, _option(_RECIPE, help="Clip gradients here; 0 doesn't.")]
Normalize = Annotated[
    bool | None,
    _option(_RECIPE, "--normalize/--no-normalize", help="NFKC, with plain quotes and dashes."),
]


def open_catalogue(data_dir: Path | None, cache_dir: Path | None) -> "Catalogue":
    from harness.data.catalogue import Catalogue
    from harness.locations import Locations

    return Catalogue(Locations.resolve(data_dir, cache_dir))


def fields_given(record_type: Any, context: typer.Context) -> dict[str, Any]:
    """The command's options that are fields of a dataclass, so none is handed on one by one."""
    fields = record_type.__dataclass_fields__
    return {
        name: str(value) if isinstance(value, StrEnum) else value
        for name, value in context.params.items()
        if name in fields and value is not None
    }
