"""The model families: what each needs, and which one suits a checkpoint."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib import import_module
from typing import Any

from harness.config import ModelOptions
from harness.data.roles import parse_label
from harness.errors import HarnessError, quoted, suggest
from harness.models.hub.checkpoint import Checkpoint

_ENTAILMENT = ("entailment", "entails", "entailed")


@dataclass(frozen=True)
class Family:
    # As a submission records it.
    kind: str
    # "module:class" in this package, imported only when there is work for it.
    implementation: str
    summary: str = ""
    # The splits of the training task that `fit` reads. With none, it is never called.
    learns_from: tuple[str, ...] = ()
    # Whether the seed can change its predictions.
    seeded: bool = False
    # Whether it follows the task's default for normalisation; the paper's baselines use none.
    normalizes: bool = True
    # The fields of ModelOptions that it reads, besides those of the hardware and the Hub.
    options: tuple[str, ...] = ()
    # Raise it when a correction changes this family's predictions, so stored ones aren't reused.
    method: int = 1
    # Whether each pair gets a probability or a score. A user's own model, or an API, may give none.
    gives_scores: bool = True
    # Whether it has a yes or no of its own, for where no validation split can set its threshold.
    has_verdict: bool = False
    # It would fit a threshold, and here sees no labelled pair.
    is_zero_shot: bool = False

    def load(self) -> Any:
        """Its class, which is called with a `Job`."""
        module, name = self.implementation.split(":")
        return getattr(import_module(f"harness.models.{module}"), name)

    @property
    def is_fine_tuned(self) -> bool:
        return self.kind == "fine-tuned"

    @property
    def cuts_text(self) -> bool:
        """Whether it reads the recipe's `max_length`. A reranker has a limit of its own."""
        is_reranker = self.implementation == RERANKER.implementation
        return self.kind not in ("baseline", "api", "other") and not is_reranker


TRAIN, VALIDATION, BOTH = ("train",), ("validation",), ("train", "validation")
_API_OPTIONS = ("prompt", "api_base", "max_tokens", "concurrency", "timeout", "retries")

_PAPERS_BASELINE = Family("baseline", "", learns_from=BOTH, normalizes=False)
_CHANCE = replace(_PAPERS_BASELINE, learns_from=(), gives_scores=False)
BASELINES = {
    "majority": replace(_CHANCE, implementation="baselines.chance:Majority", learns_from=TRAIN),
    "random": replace(_CHANCE, implementation="baselines.chance:FairCoin", seeded=True),
    "bleu": replace(_PAPERS_BASELINE, implementation="baselines.mt_metrics:Bleu"),
    "meteor": replace(_PAPERS_BASELINE, implementation="baselines.mt_metrics:Meteor"),
    "svm": replace(
        _PAPERS_BASELINE,
        implementation="baselines.svm:NgramSvm",
        learns_from=TRAIN,
        options=("vectors",),
    ),
    "features": Family("baseline", "baselines.features:FeatureModel", learns_from=BOTH),
}
FINE_TUNED = Family(
    "fine-tuned", "encoders.finetuned:FineTuned", "fine-tuned on the pairs", BOTH, True
)
UNTRAINED = Family(
    "untrained", "encoders.classifier:UntrainedHead", "run with an untrained head", (), True
)
EMBEDDING = Family(
    "embedding",
    "encoders.embedding:Embedding",
    "an embedding model: cosine, with a threshold from validation",
    VALIDATION,
)
E5_EMBEDDING = replace(EMBEDDING, implementation="encoders.embedding:E5Embedding", method=2)
RERANKER = Family(
    "classifier",
    "encoders.reranker:Reranker",
    "a reranker: its score, with a threshold from validation",
    VALIDATION,
)
CLASSIFIER = Family(
    "classifier",
    "encoders.classifier:Classifier",
    "a trained classifier, as it is",
    options=("label_map",),
)
CROSS_ENCODER = Family(
    "classifier",
    "encoders.classifier:CrossEncoder",
    "a cross-encoder: its score, with a threshold from validation",
    VALIDATION,
)
NLI = Family(
    "nli",
    "encoders.classifier:MutualEntailment",
    "an NLI model: entailment both ways, with a threshold from validation",
    VALIDATION,
    options=("label_map",),
    has_verdict=True,
)
PROMPTED = Family(
    "prompted",
    "llm.language_model:LanguageModel",
    "a language model, prompted, with a threshold from validation",
    VALIDATION,
    options=("prompt",),
    has_verdict=True,
)
API = Family("api", "llm.api:ApiModel", options=_API_OPTIONS, method=2)


def with_examples(family: Family, options: ModelOptions) -> Family:
    """The few-shot form of a prompted family, if that was asked for."""
    if options.mode != "few-shot" and not options.shots:
        return family
    splits = (*TRAIN, *family.learns_from)
    return replace(family, learns_from=splits, seeded=True, options=(*family.options, "shots"))


def without_threshold(family: Family) -> Family:
    """The form of a frozen checkpoint that reads no validation pair."""
    if family.is_fine_tuned or "validation" not in family.learns_from:
        return family
    splits = tuple(split for split in family.learns_from if split != "validation")
    return replace(family, learns_from=splits, is_zero_shot=not splits)


def already_fitted(family: Family) -> Family:
    """For a saved model. Its prompt and its examples come with it."""
    options = tuple(name for name in family.options if name not in ("prompt", "shots"))
    return replace(family, learns_from=(), seeded=False, options=options)


def family_of(checkpoint: Checkpoint, options: ModelOptions) -> Family:
    if options.mode == "finetune":
        return FINE_TUNED
    family = _family_as_published(checkpoint, options)
    # The papers take a language model's or an NLI model's likelier answer.
    if options.mode == "zero-shot" or (options.recipe == "paper" and family.has_verdict):
        return without_threshold(family)
    return family


def _family_as_published(checkpoint: Checkpoint, options: ModelOptions) -> Family:
    if checkpoint.has_head:
        family = _family_of_head(checkpoint, options)
    elif checkpoint.saved_by:
        family = _family_of_sentence_transformer(checkpoint)
    elif checkpoint.is_generative:
        return with_examples(PROMPTED, options)
    else:
        family = UNTRAINED if options.mode == "zero-shot" else FINE_TUNED
    if options.mode == "few-shot":
        raise HarnessError(
            f"{checkpoint.name} is not a generative language model, so it can't be shown "
            "examples. Use --mode auto or --mode finetune."
        )
    return family


def frozen_family(checkpoint: Checkpoint) -> Family | None:
    """How a checkpoint that was trained on pairs judges them, if that needs no option."""
    if not (checkpoint.has_head or checkpoint.saved_by):
        return None
    try:
        return _family_as_published(checkpoint, ModelOptions())
    except HarnessError:
        return None


def _family_of_sentence_transformer(checkpoint: Checkpoint) -> Family:
    if checkpoint.saved_by == "CrossEncoder":
        return RERANKER
    if checkpoint.saved_by != "SentenceTransformer":
        raise HarnessError(
            f"{checkpoint.name} is a {checkpoint.saved_by}, which can't be run as it is. Pass "
            "--mode finetune, or score your own predictions with --predictions."
        )
    return E5_EMBEDDING if checkpoint.is_e5 else EMBEDDING


def _family_of_head(checkpoint: Checkpoint, options: ModelOptions) -> Family:
    names = class_names(checkpoint.config)
    if len(names) == 1:
        return CROSS_ENCODER
    if entailment_classes(names, options.label_map):
        return NLI
    # Raises now, before any weights are downloaded, if the classes need a map.
    paraphrase_classes(names, options.label_map)
    return CLASSIFIER


def class_names(config: Mapping[str, Any]) -> dict[int, str]:
    """As transformers reads them from config.json."""
    default = {number: f"LABEL_{number}" for number in range(config.get("num_labels", 2))}
    return {int(number): str(name) for number, name in (config.get("id2label") or default).items()}


def _meanings(names: Mapping[int, str], label_map: str | None) -> dict[int, str]:
    meanings = {number: str(name).strip().lower() for number, name in names.items()}
    if not label_map:
        return meanings
    numbers = {str(number): number for number in names} | {n: k for k, n in meanings.items()}
    # A map names what counts. The classes that it leaves out are not paraphrases.
    mapped = dict.fromkeys(names, "not_paraphrase")
    for item in label_map.split(","):
        name, _, meaning = (part.strip().lower() for part in item.rpartition("="))
        if name not in numbers:
            raise HarnessError(
                f"--label-map takes CLASS=MEANING, and {quoted(item)} names no class of this "
                f"model. {suggest(name, names.values())}"
            )
        if parse_label(meaning) is None and meaning not in (
            *_ENTAILMENT,
            "neutral",
            "contradiction",
        ):
            raise HarnessError(
                f"--label-map gives the meaning {quoted(meaning)}. Use paraphrase, "
                "not_paraphrase, or for an NLI model, entailment."
            )
        mapped[numbers[name]] = meaning
    return mapped


def entailment_classes(names: Mapping[int, str], label_map: str | None) -> list[int]:
    return [n for n, meaning in _meanings(names, label_map).items() if meaning in _ENTAILMENT]


def paraphrase_classes(names: Mapping[int, str], label_map: str | None) -> list[int]:
    meanings = _meanings(names, label_map)
    labels = {number: parse_label(meaning) for number, meaning in meanings.items()}
    # Without a map, a bare number says no more than LABEL_1 does, and "positive" is a sentiment.
    vague = not label_map and any(
        m.isdigit() or m in ("positive", "pos") for m in meanings.values()
    )
    if vague or set(labels.values()) != {0, 1}:
        last = names[max(names)]
        raise HarnessError(
            f"The model's classes are {', '.join(map(quoted, names.values()))}, which doesn't say "
            f"which is a paraphrase. Say it, as in --label-map {last}=paraphrase (for an NLI "
            f"model, {last}=entailment), or train a new head with --mode finetune."
        )
    return [number for number, label in labels.items() if label]
