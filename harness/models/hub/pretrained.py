"""Loading a checkpoint's tokenizer and weights, with a plain message for each way it fails."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import torch
import transformers
from tokenizers import Tokenizer
from tokenizers.normalizers import BertNormalizer
from transformers.utils.hub import cached_file

from harness.errors import HarnessError, first_line
from harness.models.hub.checkpoint import ADAPTER_CONFIG, find_adapter, find_file, split_revision
from harness.models.protocol import Job
from harness.training.hardware import Hardware, is_out_of_memory, needing_room
from harness.training.lora import merged

log = logging.getLogger(__name__)

# JSON values for a run's record of how it was made.
Details = dict[str, object]


def hub_arguments(job: Job) -> dict[str, Any]:
    is_folder = Path(job.source).is_absolute()
    return {
        "revision": None if is_folder else split_revision(job.revision)[0],
        "trust_remote_code": job.options.trust_remote_code,
    }


def adapted_model(job: Job) -> Job | None:
    """Where the job's checkpoint is an adapter, the same job for the model that it adapts."""
    own_revision, base_revision = split_revision(job.revision)
    adapter = find_adapter(job.source, own_revision) if base_revision else None
    return replace(job, source=adapter.base, revision=base_revision) if adapter else None


def _holder_of(file: str, job: Job) -> Job:
    """An adapter may come with a tokenizer and a config.json, or leave them to its base."""
    base = adapted_model(job)
    if base is None or find_file(job.source, file, split_revision(job.revision)[0]):
        return job
    return base


@contextmanager
def loading(job: Job) -> Iterator[None]:
    # The families say what matters in transformers' loading report, in fewer words.
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    # Given only pytorch_model.bin, as by BanglaBERT, transformers would also ask the Hub to convert
    # it, and download the weights a second time in the background.
    os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")
    try:
        yield
    except HarnessError:
        raise
    except Exception as error:  # Damaged files surface as any exception of a dozen libraries.
        raise HarnessError(
            f"Cannot load {job.source}: {first_line(error)}\n{_remedy(error)}"
        ) from error


def _remedy(error: Exception) -> str:
    if "trust_remote_code" in str(error):
        return "It runs code of its own: read that code, then pass --trust-remote-code."
    if "No space left" in str(error):
        return "Free some space, or set HF_HOME to a folder on another disk."
    if is_out_of_memory(error):
        return "There is no room for it in this machine's memory. Use a smaller model."
    return (
        "Check the network, that its files are whole (delete them to download them again), and "
        "that --mode suits it."
    )


def load_tokenizer(job: Job) -> Any:
    job = _holder_of("tokenizer_config.json", job)
    with loading(job):
        tokenizer = transformers.AutoTokenizer.from_pretrained(job.source, **hub_arguments(job))
        tokenizer = _as_published(tokenizer, job)
    # With no files to read, transformers makes a tokenizer of the special tokens alone.
    if tokenizer is None or len(tokenizer) <= len(tokenizer.all_special_tokens) + 1:
        raise HarnessError(
            f"{job.source} has no tokenizer files. Save the tokenizer beside the model with "
            "tokenizer.save_pretrained."
        )
    if tokenizer.pad_token is None:
        tokenizer.pad_token = tokenizer.eos_token or tokenizer.unk_token
    return tokenizer


def _as_published(tokenizer: Any, job: Job) -> Any:
    """Some of transformers' classes, such as ALBERT's, put their own normaliser in the place of
    tokenizer.json's. Where theirs strips vowel signs that the file's keeps, the file is used.
    """
    normalizer = getattr(getattr(tokenizer, "backend_tokenizer", None), "normalizer", None)
    # BERT's follows the checkpoint's own `do_lower_case`, so what it strips is meant.
    if isinstance(normalizer, BertNormalizer) or _keeps_vowel_signs(normalizer):
        return tokenizer
    revision = hub_arguments(job)["revision"]
    file = cached_file(
        job.source, "tokenizer.json", revision=revision, _raise_exceptions_for_missing_entries=False
    )
    if file is None or not _keeps_vowel_signs(Tokenizer.from_file(file).normalizer):
        return tokenizer
    return transformers.PreTrainedTokenizerFast(
        tokenizer_file=file,
        model_max_length=tokenizer.model_max_length,
        **tokenizer.special_tokens_map,
    )


def _keeps_vowel_signs(normalizer: Any) -> bool:
    return normalizer is None or "কুল" in normalizer.normalize_str("কুল")


def load_config(job: Job) -> Any:
    job = _holder_of("config.json", job)
    with loading(job):
        return transformers.AutoConfig.from_pretrained(job.source, **hub_arguments(job))


def load_weights(
    job: Job, auto_class: Any, dtype: torch.dtype = torch.float32, **overrides: Any
) -> tuple[Any, set[str]]:
    """The model, and the names of the weights that the checkpoint did not supply."""
    if base := adapted_model(job):
        model, fresh = load_weights(base, auto_class, dtype, **overrides)
        return _with_adapter(job, model, fresh)
    torch.manual_seed(job.seed)
    with loading(job):
        model, report = auto_class.from_pretrained(
            job.source, dtype=dtype, output_loading_info=True, **hub_arguments(job), **overrides
        )
    fresh = {*report["missing_keys"], *(mismatch[0] for mismatch in report["mismatched_keys"])}
    return model.eval(), fresh


def _with_adapter(job: Job, model: Any, fresh: set[str]) -> tuple[Any, set[str]]:
    import peft

    revision = hub_arguments(job)["revision"]
    with loading(job):
        config = peft.LoraConfig.from_pretrained(job.source, revision=revision)
        weights = peft.load_peft_weights(job.source, device="cpu", revision=revision)
        wrapper = peft.get_peft_model(model, config)
        report: Any = peft.set_peft_model_state_dict(wrapper, weights)
    # peft itself would only warn, and give the unchanged model's answers.
    misfits = [*report.unexpected_keys, *(name for name in report.missing_keys if "lora_" in name)]
    if misfits:
        raise HarnessError(
            f"The adapter {job.source} doesn't fit its model as that is used here, at "
            f"{min(misfits)}. Check base_model_name_or_path and task_type in its {ADAPTER_CONFIG}."
        )
    supplied = {name.removeprefix("base_model.model.") for name in weights}
    return merged(wrapper), fresh - supplied


def load_sentence_transformers_model(job: Job, model_class: Any, hardware: Hardware) -> Any:
    """In fp32, on its device. `model_class` is SentenceTransformer or CrossEncoder."""
    with loading(job):
        model = model_class(
            job.source, device="cpu", model_kwargs={"dtype": torch.float32}, **hub_arguments(job)
        )
    with needing_room(job.source, hardware.name):
        model.to(hardware.device)
    return model


def refuse_random_weights(job: Job, names: set[str]) -> None:
    if names:
        raise HarnessError(
            f"{job.source} lacks {len(names)} of the weights that its config.json describes, such "
            f"as {min(names)}, so they would be random. Save or download the model again."
        )


def choose_hardware(job: Job) -> Hardware:
    options = job.options
    hardware = Hardware.choose(options.device, options.precision, options.fast_path, job.cache_dir)
    log.info("Device: %s, precision: %s.", hardware.name, hardware.precision)
    return hardware


def describe(model: Any, hardware: Hardware, *libraries: str) -> Details:
    """`libraries` are those that matter besides the ones that every checkpoint needs."""
    libraries = ("torch", "transformers", "tokenizers", *libraries)
    return {
        "parameters": sum(parameter.numel() for parameter in model.parameters()),
        "device": hardware.name,
        "precision": hardware.precision,
        "libraries": {name: version(name) for name in libraries},
    }
