"""A task made from a user's folder or file of pairs, with no task file."""

import logging
import re
import shlex
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

from harness.config import CorpusOptions
from harness.data.columns import (
    Columns,
    corpus_roles,
    find_split_column,
    read_split,
    row_splits,
    showing_first_rows,
)
from harness.data.sources import read_data_file
from harness.data.split import SPLIT_NAMES, SPLIT_WORDS, Pair, Split
from harness.data.task import VALIDATION_FROM_TRAIN, Draw, SplitSource, Task
from harness.errors import HarnessError, UsageError, quoted, some_of
from harness.files import digest, slug

log = logging.getLogger(__name__)

DATA_SUFFIXES = (".csv", ".tsv", ".txt", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx", ".gz")
# These count only in a folder that has no split's file with one of the others.
_RARER_SUFFIXES = ("", ".data", ".tab", ".train", ".dev", ".test")
_NOT_DATA = re.compile(r"(?i)[.~]|readme|licen[cs]e|.*\.splits\.json$")


def own_name(path: Path) -> str:
    """A task's name is ASCII, so that it is safe in file names and links."""
    name = _stem(path)
    if not has_ascii_name(path):
        name = _romanised(name) or f"corpus-{digest(name)[:8]}"
    return slug(name)


def has_ascii_name(path: Path) -> bool:
    return bool(re.search("[a-z0-9]", _stem(path).lower()))


def _stem(path: Path) -> str:
    return path.resolve().name if path.is_dir() else path.name.partition(".")[0]


def _romanised(name: str) -> str:
    """Bangla in Latin letters, roughly, from the characters' Unicode names."""
    text = ""
    for character in unicodedata.normalize("NFC", name):
        match unicodedata.name(character, "").lower().split():
            case ["bengali", "letter", *_, sound]:
                text += sound
            case ["bengali", "vowel", "sign", *_, sound]:
                text = text.removesuffix("a") + sound[0]
            case ["bengali", "sign", "virama"]:
                text = text.removesuffix("a")
            case ["bengali", "sign", "anusvara"]:
                text += "ng"
            case ["bengali", "digit", _]:
                text += str(int(character))
            case _ if not character.isalpha() and unicodedata.category(character)[0] != "M":
                text += " "
    return text.strip()


def task_from_data(path: Path, name: str, options: CorpusOptions) -> Task:
    columns, folder = Columns.from_options(options), path if path.is_dir() else path.parent
    files = _chosen_files(path, options.split_files) if options.split_files else _split_files(path)
    if files and options.split_column:
        raise UsageError(f"--split-column is for one file, and {path} has a file for each split.")
    if not files:
        file = _only_file(path) if path.is_dir() else path
        columns, splits = _splits_by_column(file, columns, options.split_column)
        files = dict.fromkeys(splits, file.name)
    draw = None
    if not files:
        draw = Draw(shares={"train": 8, "validation": 1, "test": 1})
        files = dict.fromkeys(draw.shares, file.name)
    elif "train" in files and "validation" not in files:
        draw = Draw(shares=VALIDATION_FROM_TRAIN)
        files["validation"] = files["train"]
    return Task(
        name=name,
        version=1,
        language="und",
        licence="not stated",
        citation="not stated",
        metric="macro_f1",
        splits={
            split: SplitSource.model_validate({"file": files[split]})
            for split in SPLIT_NAMES
            if split in files
        },
        folder=folder.resolve(),
        columns=columns,
        draw=draw,
    )


def _splits_by_column(file: Path, columns: Columns, chosen: str | None) -> tuple[Columns, set[str]]:
    """No splits, unless a column names them. One that says only "train" leaves them to a draw."""
    if chosen and chosen.lower() == "none":
        return columns, set()
    table = read_data_file(file)
    by_column = columns.replace(split=chosen or find_split_column(table, columns))
    splits = set(row_splits(corpus_roles(table, by_column))) if by_column.split else set()
    return (by_column, splits) if splits - {"train"} else (columns, set())


def _chosen_files(path: Path, option: str) -> dict[str, str]:
    files: dict[str, str] = {}
    for part in option.split(","):
        word, _, file = (text.strip() for text in part.partition("="))
        split = SPLIT_WORDS.get(word.lower())
        if not file or split is None or split in files or file in files.values():
            raise UsageError(
                f"--split-files is {quoted(option)}. Give each of train, validation and test at "
                "most once, with a file of its own, such as train=a.csv,test=b.csv."
            )
        files[split] = file
    if not path.is_dir() and path.name not in files.values():
        raise UsageError(f"--split-files doesn't name {path.name}. Give its folder as the task.")
    return files


def _data_files(folder: Path, suffixes: Sequence[str]) -> list[Path]:
    # Excel leaves a ~$ file beside an open workbook.
    files = [file for file in sorted(folder.iterdir()) if not _NOT_DATA.match(file.name)]
    return [file for file in files if file.is_file() and file.suffix.lower() in suffixes]


def _split_files(path: Path) -> dict[str, str]:
    if not path.is_dir():
        return {}
    found = _by_split(_data_files(path, DATA_SUFFIXES))
    found = found or _by_split(_data_files(path, _RARER_SUFFIXES))
    first_choices = {split: names[0] for split, names in found.items()}
    for split, names in found.items():
        if len(names) > 1:
            count = "two" if len(names) == 2 else len(names)
            raise HarnessError(
                f"{path} has {count} {split} files: {some_of(names)}. Choose, such as with:\n  "
                f"{_files_flag(first_choices)}"
            )
    others = [f.name for f in _data_files(path, DATA_SUFFIXES) if [f.name] not in found.values()]
    if found and others:
        log.info("Leaving out %s in %s, as they are named for no split.", some_of(others), path)
    return first_choices


def _by_split(files: Sequence[Path]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for file in files:
        words = re.findall("[a-z]+", file.name.lower())
        named = {SPLIT_WORDS.get(word) for word in words}
        splits = [split for split in SPLIT_NAMES if split in named]
        if len(splits) > 1:
            raise HarnessError(
                f"{file} could be {' or '.join(splits)}. Name it for one split, or choose with "
                "--split-files."
            )
        for split in splits:
            found.setdefault(split, []).append(file.name)
    return found


def _only_file(folder: Path) -> Path:
    files = _data_files(folder, DATA_SUFFIXES)
    if len(files) == 1:
        return files[0]
    names = [file.name for file in files]
    example = {"test": names[0]} if names else {"train": "FILE", "test": "FILE"}
    held = f" It holds {some_of(names, 12)}." if names else ""
    raise HarnessError(
        f"{folder} has no data file with train, validation (or val, or dev) or test in its name."
        f"{held} Give one file as the task to have it split, or choose, such as with:\n  "
        f"{_files_flag(example)}"
    )


def _files_flag(files: Mapping[str, str]) -> str:
    chosen = ",".join(f"{split}={files[split]}" for split in SPLIT_NAMES if split in files)
    return shlex.join(["--split-files", chosen])


def is_mostly_bangla(pairs: Sequence[Pair]) -> bool:
    sample = pairs[:: 1 + len(pairs) // 200]
    text = "".join(first + second for first, second in sample)
    letters = [character for character in text if character.isalpha()]
    return sum("\u0980" <= letter <= "\u09ff" for letter in letters) > len(letters) / 2


def read_unlabelled(path: Path, columns: Columns) -> Split:
    table = read_data_file(path)
    with showing_first_rows(table):
        return read_split(table, columns, labelled=False)
