"""Every group of options, the `Config` that makes a run, and the options that each job takes.

Nothing here imports a heavy library, because `--help` reads it all.
"""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, Self, get_args

from pydantic import Field, model_serializer, model_validator

from harness.errors import HarnessError, UsageError
from harness.options import Options, flag_of
from harness.recipe import RecipeGrid, RecipeOptions

SplitName = Literal["train", "validation", "test"]
Precision = Literal["auto", "fp32", "bf16", "fp16"]
Layout = Literal["ranking", "metrics", "seeds", "matrix", "slices"]
# The keys of analysis.measures.TITLES, which --help must not wait for.
Measure = Literal["overlap", "pinc", "bleu", "rouge_1", "rouge_2", "rouge_l", "wpd", "ld"]
SPLITS: tuple[SplitName, ...] = get_args(SplitName)
PLOT_KINDS = ("scores", "matrix", "curve", "pr", "calibration", "overlap")
MAX_SEED = 2**32 - 1
MAX_TRIALS = 1000
TOKEN_VARIABLE = "HARNESS_TOKEN"
STUDY_TASK, STUDY_SIZE = "bnpc-human", 300


class RunOptions(Options):
    """Which runs are made. Commands that read predictions take only the split, or the seed."""

    split: SplitName = Field("test", description="The split to use.")
    seed: int = Field(0, ge=0, description="The seed; with --seeds, the first.")
    seeds: int = Field(1, ge=1, le=1000, description="Run this many seeds.")
    limit: int | None = Field(None, description="Use a stratified sample of each split.")
    train_size: Sequence[int] | None = Field(
        None, description="Train on this many pairs. Repeat it for a learning curve."
    )
    extra_train: Sequence[str] | None = Field(
        None, description="A file of labelled pairs, or a task, to add to train. Repeatable."
    )
    swap_check: bool = Field(
        False, description="Count the answers that depend on the sentences' order."
    )
    force: bool = Field(False, description="Run again what is finished.")

    @model_validator(mode="after")
    def _check_sizes(self) -> Self:
        if self.each_seed[-1] > MAX_SEED:
            raise HarnessError(f"Give seeds from 0 to {MAX_SEED}.")
        if self.limit is not None and self.limit < 2:
            raise HarnessError("--limit must be at least 2, for a pair of each label.")
        if min(self.train_size or [2]) < 2:
            raise UsageError("--train-size must be at least 2, for a pair of each label.")
        return self

    @property
    def each_seed(self) -> range:
        return range(self.seed, self.seed + self.seeds)


class ModelOptions(Options):
    title = "Model"

    mode: Literal["auto", "finetune", "zero-shot", "few-shot"] = Field(
        "auto", description="How to use the model."
    )
    recipe: Literal["standard", "paper"] | None = Field(
        None,
        description="The benchmark's own protocol, or the task's paper's recipe on the data as "
        "published.",
    )
    revision: str | None = Field(None, description="A Hub branch, tag or commit.")
    trust_remote_code: bool = Field(False, description="Let the checkpoint run code of its own.")
    device: str = Field("auto", description="auto, cpu, mps, cuda or cuda:N.")
    precision: Precision = Field(
        "auto", description="auto: the faster on a CPU; bf16 or else fp16 on CUDA."
    )
    fast_path: bool = Field(True, description="Without it, a plain padded loop is used.")
    label_map: str | None = Field(None, description="A head's classes: LABEL_1=paraphrase.")
    prompt: str | None = Field(
        None,
        description="A language model's prompt: english (the default), bangla, or a YAML file.",
    )
    shots: int | None = Field(
        None, description="A prompt's examples, from train; few-shot defaults to 4."
    )
    vectors: str | None = Field(None, description="fastText vectors, for baseline/svm:E.")
    api_base: str | None = Field(None, description="An API's endpoint. The key is OPENAI_API_KEY.")
    concurrency: int = Field(8, ge=1, le=256, description="API requests at once.")
    max_tokens: int = Field(256, ge=1, description="The longest API reply.")
    timeout: float = Field(120.0, ge=0.01, description="Seconds for an API request.")
    retries: int = Field(5, ge=0, description="Tries after a failed API request.")

    @model_validator(mode="after")
    def _check_shots(self) -> Self:
        if self.shots is not None and (self.shots < 2 or self.shots % 2):
            raise HarnessError("--shots must be even and at least 2: half are of each label.")
        if self.shots and self.mode in ("finetune", "zero-shot"):
            raise HarnessError(f"--shots does not go with --mode {self.mode}. Leave one out.")
        return self


class DecisionOptions(Options):
    """How a model's scores are turned into answers, once it has been fitted."""

    title = "Threshold and calibration (chosen on validation)"

    target_precision: float | None = Field(
        None, ge=0, le=1, description="Find the most paraphrases at this precision, such as 0.95."
    )
    target_recall: float | None = Field(
        None, ge=0, le=1, description="Be as precise as possible at this recall, such as 0.9."
    )
    calibrate: bool = Field(
        False, description="Turn the scores into probabilities that can be believed."
    )

    @model_validator(mode="after")
    def _check_targets(self) -> Self:
        for metric, target in self.targets.items():
            if not target:
                raise HarnessError(f"--target-{metric} is 0, which any threshold meets. Raise it.")
        return self

    @property
    def targets(self) -> dict[str, float]:
        """By metric."""
        both = {"precision": self.target_precision, "recall": self.target_recall}
        return {metric: target for metric, target in both.items() if target is not None}

    @property
    def is_asked(self) -> bool:
        return bool(self.targets or self.calibrate)

    @property
    def flags(self) -> str:
        """Those that were given, for a message."""
        return " and ".join(map(flag_of, DecisionOptions.among(self.changed())))

    def name_for(self, model_name: str) -> str:
        """An entry's default name, which tells it from the same model's other entries."""
        parts = [f"{metric} {target:g}" for metric, target in self.targets.items()]
        if self.calibrate:
            parts.append("calibrated")
        return f"{model_name} ({', '.join(parts)})" if parts else model_name


# They say where and how often a model is run, and not what it answers. Two of them are also unsafe
# to copy from a stranger's entry: an address gets the key, and remote code runs.
_NOT_RECORDED = {
    "api_base",
    "trust_remote_code",
    "device",
    "concurrency",
    "timeout",
    "retries",
    "force",
}


class Config(DecisionOptions, RecipeOptions, ModelOptions, RunOptions):
    """The arguments of `harness evaluate` that decide its runs. Each run records them."""

    model: str | None = None
    # Tasks and suites are given by their names.
    task: Sequence[str] = ()
    train_on: Sequence[str] = ()
    suite: str | None = None

    @model_serializer
    def _as_given(self) -> dict[str, Any]:
        """`--epochs 5` fixes the epochs, though 5 is the field's default."""
        return self.given()

    @property
    def recipe_changes(self) -> dict[str, Any]:
        return RecipeOptions.among(self.given())

    @property
    def model_options(self) -> ModelOptions:
        """--lora and --encoder are ways to fine-tune, so they need no --mode."""
        options = ModelOptions.of(self.given())
        names_a_way = self.lora or "encoder" in self.model_fields_set
        implies_tuning = names_a_way and self.mode == "auto" and not self.shots
        return options.replace(mode="finetune") if implies_tuning else options

    def without(self, *names: str) -> "Config":
        return Config.of(self.given() | dict.fromkeys(names))

    def for_publishing(self) -> "Config":
        """With nothing of this machine in it: a file keeps only its name."""
        given = {name: value for name, value in self.changed().items() if name not in _NOT_RECORDED}
        for name in given.keys() & {"prompt", "vectors"}:
            given[name] = Path(given[name]).name
        if self.extra_train:
            given["extra_train"] = [
                Path(one).name if Path(one).exists() else one for one in self.extra_train
            ]
        return Config.of(
            {name: value for name, value in given.items() if value != []} | self.recipe_changes
        )

    def command(self) -> str:
        """Quoted for a POSIX shell."""
        words, given = ["harness", "evaluate"], self.given()
        data = ["train_on", "task", "suite"]
        for name in ["model", *(name for name in given if name not in ("model", *data)), *data]:
            value = None if name in _NOT_RECORDED else given.get(name)
            if isinstance(value, bool):
                # A switch that is off unless it is given has no --no- form.
                can_be_off = name in RecipeOptions.model_fields or name == "fast_path"
                words += [flag_of(name)] if value else [flag_of(f"no_{name}")] * can_be_off
            elif value is not None:
                for one in value if isinstance(value, list | tuple) else [value]:
                    words += [flag_of(name), str(one)]
        return shlex.join(words)


class PredictionFileOptions(Options):
    title = "Prediction files"

    column: str | None = Field(None, description="The predictions' column, by name or number.")
    threshold: float | None = Field(None, description="Scores from here up are paraphrases.")
    first_id: int = Field(0, description="The id that the file gives the first pair.")


class EntryOptions(Options):
    """Each replaces the submission's field of the same name."""

    title = "Entry"

    name: str | None = Field(None, description="The entry's name on the board.")
    description: str | None = Field(None, description="How the predictions were made.")
    authors: Sequence[str] | None = Field(None, description="Who made it. Repeatable.")
    links: Sequence[str] | None = Field(None, description="A paper or code. Repeatable.")
    extra_training_data: Sequence[str] | None = Field(
        None, description="Declare other paraphrase or NLI data that it saw. Repeatable."
    )

    def also_declaring(self, data: Sequence[str]) -> "EntryOptions":
        """What the harness knows a model saw stays declared, whatever the user adds."""
        declared = list(dict.fromkeys([*data, *(self.extra_training_data or [])]))
        return self.replace(extra_training_data=declared or None)


class ClusterOptions(Options):
    title = "Cluster"

    ray: bool = Field(False, description="Run the trainings as Ray tasks.")
    # Without one, Ray is started on this machine.
    ray_address: str | None = Field(None, description="A running cluster; implies --ray.")
    # By default a training gets a GPU if the cluster has any.
    gpus_per_training: float | None = Field(
        None, ge=0, le=1, description="1, or a share such as 0.5."
    )
    cpus_per_training: int = Field(1, ge=1, description="Threads for each training.")

    @model_validator(mode="after")
    def _check_ray(self) -> Self:
        if not self.uses_ray and (self.gpus_per_training or self.cpus_per_training > 1):
            raise UsageError("--gpus-per-training and --cpus-per-training go with --ray.")
        return self

    @property
    def uses_ray(self) -> bool:
        return self.ray or bool(self.ray_address)


class CorpusOptions(Options):
    """How a corpus with no task file is read."""

    title = "Your own data"

    columns: str | None = Field(
        None, description="FIRST,SECOND,LABEL: the columns, by name or number from 1."
    )
    labels: str | None = Field(
        None, description="What each label means, such as P=1,NP=0,unsure=drop."
    )
    cut: float | None = Field(None, description="Graded labels from here up are paraphrases.")
    split_column: str | None = Field(
        None, description="The column that names each row's split, or none."
    )
    split_files: str | None = Field(
        None, description="A folder's files, such as train=a.csv,test=b.csv."
    )

    @classmethod
    def from_environment(cls) -> Self:
        """HARNESS_COLUMNS, HARNESS_LABELS and so on, by which the leaderboard's pages get these."""
        given = {
            name: os.environ.get(f"HARNESS_{name.upper()}") or None for name in cls.model_fields
        }
        cut = given.pop("cut")
        try:
            return cls.of({**given, "cut": None if cut is None else float(cut)})
        except ValueError as error:
            raise HarnessError(f"HARNESS_CUT is '{cut}'. Set it to a number.") from error

    def environment(self) -> dict[str, str]:
        return {
            f"HARNESS_{name.upper()}": "" if value is None else str(value) for name, value in self
        }


class FolderOptions(Options):
    title = "Folders"

    board: Path | None = Field(None, description="The board; in a clone, ./submissions.")
    data_dir: Path | None = Field(
        None, description="Files as <dataset>/<file>. Or set HARNESS_DATA_DIR."
    )
    cache_dir: Path | None = Field(
        None, description="Downloads and finished runs. Or set HARNESS_CACHE_DIR."
    )


class SearchOptions(Options):
    trials: int | None = Field(
        None,
        ge=1,
        le=MAX_TRIALS,
        description="Try only this many of the grid's recipes, drawn by --seed.",
    )


class EnsembleOptions(Options):
    method: Literal["mean", "vote", "majority"] = Field(
        "mean", description="A weighted mean of scores, a weighted vote, or a plain majority."
    )


class RowOptions(Options):
    title = "Rows"

    all: bool = Field(False, description="Every row: also transfer rows, and all of the papers'.")
    top: int | None = Field(None, ge=1, description="Only the first rows.")
    reported: bool = Field(True, description="Include the figures that papers report.")
    train_on: Sequence[str] | None = Field(
        None,
        description="Only what was trained on this task. Repeat it for a training on several.",
    )


class ScoreOptions(Options):
    """Which scores a table or a figure shows."""

    metric: str | None = Field(None, description="Another metric than the main one.")
    split: Literal["test", "validation"] = Field("test", description="The pairs that were scored.")


class ExportOptions(Options):
    format: Literal["csv", "markdown", "latex", "html", "model-card"] | None = Field(
        None, description="By default by --output's suffix, or markdown."
    )
    layout: Layout = Field("ranking", description="What the table's columns are.")


class PlotOptions(Options):
    width: Literal["column", "page"] | None = Field(
        None, description="ACL's 7.7 or 16 cm. By default, the first that fits."
    )
    measure: Sequence[Measure] | None = Field(
        None, description="For overlap: a row of panels. Repeatable."
    )


class ServerOptions(Options):
    port: int = Field(8501, ge=1, le=65535, description="The port to listen on.")
    host: str = Field("127.0.0.1", description="0.0.0.0 lets other machines in.")
    accept_submissions: bool = Field(False, description="Let visitors add entries to the board.")
    browser: bool = Field(True, description="Open it in a browser.")


class StudyOptions(Options):
    raters: int = Field(5, ge=1, le=100, description="How many sheets to write.")
    size: int | None = Field(
        None, ge=2, description=f"How many pairs: {STUDY_SIZE} of a task, or all of --pairs."
    )
    seed: int = Field(0, ge=0, description="Chooses the sample.")
    scale: Literal["0-1", "1-5"] = Field("0-1", description="0-1 is in quarters.")


class RuleOptions(Options):
    """A challenge's. All but `public_share` can be changed until the close."""

    title = "Rules"

    deadline: str | None = Field(
        None,
        description="Such as 2030-03-01 (its end), 2030-03-01T18:00+06:00, or none. UTC by "
        "default.",
    )
    daily_limit: int = Field(5, ge=1, le=10**6, description="A team's attempts in one UTC day.")
    total_limit: int | None = Field(None, ge=1, le=10**6, description="A team's attempts in all.")
    registration: Literal["closed", "open"] = Field(
        "closed", description="If open, visitors register their own teams."
    )
    name: str | None = Field(None, description="What the pages and the kit call the challenge.")
    description: str | None = Field(None, description="Your own words, shown above the rules.")
    public_share: float = Field(
        0.3, ge=0.01, le=0.99, description="The share of test pairs that the public board scores."
    )


_SPLIT, _SEED = RunOptions.declared("split"), RunOptions.declared("seed")
_MODEL = ModelOptions.declared() + RecipeOptions.declared()
_FILE = PredictionFileOptions.declared()
_DECISION, _ENTRY = DecisionOptions.declared(), EntryOptions.declared()
_CLUSTER = ClusterOptions.declared()

# What each job takes: as flags for its command, and as keywords for its function.
FOLDERS = FolderOptions.declared("data_dir", "cache_dir")
DATA = CorpusOptions.declared() + FOLDERS
BOARD = FolderOptions.declared("board") + DATA
EVALUATE = RunOptions.declared() + _MODEL + _DECISION + _FILE + _ENTRY + _CLUSTER + DATA
SCORE = _SPLIT + _SEED + _FILE + _ENTRY + DATA
TUNE = (
    SearchOptions.declared()
    + RunOptions.declared("split", "seed", "seeds", "limit", "extra_train", "force")
    + ModelOptions.declared()
    + RecipeGrid.declared()
    + _DECISION
    + _ENTRY
    + _CLUSTER
    + DATA
)
ENSEMBLE = EnsembleOptions.declared() + _SPLIT + _DECISION + _ENTRY + BOARD
PREDICT = _SEED + _MODEL + _DECISION + PredictionFileOptions.declared("threshold") + DATA
TASKS = _SPLIT + DATA
REPRODUCE = (
    RunOptions.declared("seed", "seeds", "limit")
    + ModelOptions.declared("device", "precision", "fast_path", "vectors", "api_base")
    + _CLUSTER
    + FOLDERS
)
VALIDATE = _SPLIT + _FILE + DATA
SUBMIT = _SEED + _ENTRY + _FILE + BOARD
COMPARE = _SPLIT + PredictionFileOptions.declared("first_id") + BOARD
RANKING = RowOptions.declared() + BOARD
LEADERBOARD = ServerOptions.declared() + BOARD
EXPORT = ExportOptions.declared() + ScoreOptions.declared() + RANKING
PLOT = PlotOptions.declared() + ScoreOptions.declared() + RANKING
HUMAN_SHEET = _SPLIT + StudyOptions.declared("raters", "size", "seed") + DATA
HUMAN_SCORE = _SPLIT + EntryOptions.declared("name", "description", "authors", "links") + BOARD
HUMAN_AGGREGATE = StudyOptions.declared("scale")
CHALLENGE_CREATE = RuleOptions.declared() + DATA
CHALLENGE_RULES = [one for one in RuleOptions.declared() if one.name != "public_share"]
CHALLENGE_SUBMIT = _FILE
DOCTOR = ModelOptions.declared("device", "precision") + FOLDERS
