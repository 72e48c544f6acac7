"""`harness challenge`: hosting a contest whose test labels only its organiser holds."""

import logging
import os
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from harness import config
from harness.analysis.audit import audit_tasks
from harness.boards.entries import Board
from harness.boards.submit import add_to_board
from harness.boards.verify import verify_board
from harness.challenges import times
from harness.challenges.challenge import Challenge, History, Receipt
from harness.challenges.database import Database
from harness.challenges.freezing import (
    HOST_FOLDER,
    PRIVATE,
    PUBLIC,
    TASK_FILE,
    Source,
    freeze,
    gather,
    zipped,
)
from harness.challenges.frozen import FrozenTasks
from harness.challenges.rules import Rules, write_rules
from harness.challenges.standings import FinalBoard, PublicBoard
from harness.challenges.teams import Team
from harness.challenges.wording import board_table, kit_files
from harness.config import TOKEN_VARIABLE, PredictionFileOptions, RuleOptions
from harness.data.catalogue import Catalogue, open_catalogue
from harness.data.checks import follow_a_pattern, telling_ids
from harness.data.outputs import check_outputs
from harness.data.suite import Suite, bundled_suites, resolve_suite
from harness.data.task import without_sample
from harness.errors import HarnessError, UsageError
from harness.files import (
    atomic_folder,
    atomic_writer,
    holds_finished_files,
    require_writable_file,
    require_writable_place,
    write_text,
)
from harness.formats.documents import MEGABYTE, read_bytes, read_yaml
from harness.keywords import takes
from harness.locations import bundled
from harness.options import Reference, optional_path
from harness.reports.writers import WRITERS, table_format
from harness.scoring.bootstrap import is_reliable
from harness.submission.drafts import Upload
from harness.submission.opening import open_submission

log = logging.getLogger(__name__)


BOARD_FOLDER = "board"

_OWNER_ONLY = 0o700
_LARGEST_DRIFT_OF_SHARE = 0.05


@takes(config.CHALLENGE_CREATE)
def challenge_create(task: Reference, output: Reference, **options: Any) -> Challenge:
    """Freeze a task or a suite as a challenge, in the new folder `output`.

    The data is audited first, and whatever could give the test labels away is logged as a warning.
    """
    folder, catalogue = Path(output), open_catalogue(options)
    _require_new_folder(folder)
    suite = _as_suite(task, catalogue)
    share, default = RuleOptions.of(options).public_share, RuleOptions()
    rules = Rules(suite.name, "", None, default.daily_limit, None, default.registration, share)
    rules = rules.changed_by(RuleOptions.among({**options, "public_share": None}))
    seed = secrets.token_hex()
    sources = gather(suite, catalogue, share, seed)
    for caution in cautions_for_organiser(suite, sources, share, catalogue):
        log.warning("%s", caution)
    write_challenge(suite, sources, rules, seed, folder)
    return Challenge(folder)


@takes(config.CHALLENGE_RULES)
def challenge_rules(folder: Reference, **options: Any) -> Challenge:
    """Change the rules that are given, such as the deadline. A running server follows at once."""
    challenge = Challenge(Path(folder))
    if options:
        challenge.change_rules(options)
    return challenge


@takes()
def challenge_kit(folder: Reference, output: Reference) -> Path:
    """Write what teams get, with no test labels: a new folder that `task` reads, or a .zip."""
    challenge, path = Challenge(Path(folder)), Path(output)
    _require_outside(challenge, path, "--output")
    files = kit_files(challenge)
    if path.suffix.lower() == ".zip":
        require_writable_file(path)
        with atomic_writer(path) as stream:
            stream.write(zipped(files))
    else:
        _write_folder(path, files.items())
    return path


@takes()
def challenge_team(folder: Reference, name: str, *, replace_token: bool = False) -> str:
    """Register a team, and give its token. Only a hash is kept, so it can't be shown again.

    `replace_token` gives a team that exists a new one, and its old one stops working.
    """
    challenge = Challenge(Path(folder))
    return challenge.replace_token(name) if replace_token else challenge.add_team(name)


@takes(config.CHALLENGE_SUBMIT)
def challenge_submit(
    folder: Reference, file: Reference, *, token: str | None = None, **options: Any
) -> Receipt:
    """Hand in a submission or a prediction file, and get its public score.

    `token` is by default the environment's HARNESS_TOKEN. A file that is refused costs no attempt.
    """
    challenge = Challenge(Path(folder))
    team = _team_of(token, challenge)
    content = read_bytes(Path(file), challenge.tasks.upload_megabytes * MEGABYTE)
    reading = PredictionFileOptions.of(options)
    receipt = challenge.hand_in(team, Upload(str(file), content), reading)
    for warning in receipt.warnings:
        log.warning("%s", warning)
    return receipt


@takes()
def challenge_attempts(
    folder: Reference, *, team: str | None = None, export: Reference | None = None
) -> History:
    """Every attempt, or one team's. `export` writes their files, as handed in, to a new folder."""
    challenge = Challenge(Path(folder))
    history = challenge.history(None if team is None else challenge.team_named(team))
    if path := optional_path(export):
        _require_outside(challenge, path, "--export")
        files = ((one.export_name, challenge.file_of(one)) for one in history.attempts)
        _write_folder(path, files)
        log.info("Wrote %s", path)
    return history


@takes()
def challenge_choose(
    folder: Reference, attempt: int | None = None, *, token: str | None = None
) -> History:
    """Choose a team's final attempt by its number. With none, its best public one is taken."""
    challenge = Challenge(Path(folder))
    team = _team_of(token, challenge)
    challenge.choose(team, attempt)
    return challenge.history(team)


@takes()
def challenge_remove(folder: Reference, attempt: int) -> None:
    """Take an attempt off both boards, and give it back to its team. Its file is kept."""
    Challenge(Path(folder)).remove(attempt)


@takes()
def challenge_board(
    folder: Reference, *, final: bool = False, output: Reference | None = None
) -> PublicBoard | FinalBoard:
    """The public board or, after the close, the `final` one. `output` is a .tex, .md or .csv."""
    challenge, path = Challenge(Path(folder)), optional_path(output)
    if path:
        as_text = WRITERS[table_format(path)]
        _require_outside(challenge, path, "--output")
        require_writable_file(path)
    board = challenge.final_board() if final else challenge.public_board()
    if path:
        write_text(path, as_text(board_table(board)))
        log.info("Wrote %s", path)
    return board


@takes()
def challenge_close(folder: Reference) -> FinalBoard:
    """End the challenge for good, and give its final board, which a running server now shows."""
    challenge = Challenge(Path(folder))
    rules = challenge.rules()
    challenge.close()
    if rules.deadline and not rules.why_over(times.now()):
        log.warning("It is closed before its deadline, %s.", times.shown(rules.deadline))
    return challenge.final_board()


@takes()
def challenge_release(folder: Reference, output: Reference) -> list[Path]:
    """After the close, write the labelled tasks, and an ordinary board of the final attempts.

    It gives the task files. The board is the folder `board` in `output`.
    """
    challenge, path = Challenge(Path(folder)), Path(output)
    _require_outside(challenge, path, "--output")
    _require_new_folder(path)
    return _release(challenge, path)


def _as_suite(reference: Reference, catalogue: Catalogue) -> Suite:
    name, path = str(reference).lower(), Path(reference).expanduser()
    document = read_yaml(path) if name.endswith((".yaml", ".yml")) else None
    is_bundled = isinstance(reference, str) and name in bundled_suites()
    if is_bundled or (isinstance(document, dict) and "tasks" in document):
        return resolve_suite(reference, catalogue)
    task = catalogue.resolve(reference)
    return Suite.model_construct(name=task.name, metric=task.metric, tasks=[task.name])


def _team_of(token: str | None, challenge: Challenge) -> Team:
    token = token or os.environ.get(TOKEN_VARIABLE)
    if not token:
        raise UsageError(f"Give the team's token with --token, or in {TOKEN_VARIABLE}.")
    return challenge.authenticate(token, "the command line")


def _require_outside(challenge: Challenge, path: Path, flag: str) -> None:
    if path.resolve().is_relative_to(challenge.folder.resolve()):
        raise HarnessError(f"{path} is inside the challenge's folder. Give {flag} another place.")
    check_outputs({flag: path}, challenge.folder.rglob("*"))


def _require_new_folder(folder: Path) -> None:
    if folder.is_file() or holds_finished_files(folder):
        raise HarnessError(f"{folder} exists, and is not an empty folder. Give a new name.")
    require_writable_place(folder)


def _write_folder(folder: Path, files: Iterable[tuple[str, bytes]]) -> None:
    _require_new_folder(folder)
    with atomic_folder(folder) as new:
        for name, content in files:
            (new / name).parent.mkdir(exist_ok=True)
            (new / name).write_bytes(content)


def _release(challenge: Challenge, folder: Path) -> list[Path]:
    """Each team's final attempt becomes an entry. It returns the task files."""
    finals = challenge.final_submissions(challenge.history_once_closed())
    tasks = challenge.tasks
    with atomic_folder(folder) as new:
        for task in tasks.suite.tasks:
            (new / HOST_FOLDER / task).mkdir(parents=True)
        # File by file, so that the copies don't get the challenge's private modes.
        for file in filter(Path.is_file, tasks.host_folder.rglob("*")):
            shutil.copyfile(file, new / HOST_FOLDER / file.relative_to(tasks.host_folder))
        (new / BOARD_FOLDER).mkdir()
        board = Board([new / BOARD_FOLDER])
        for attempt, submission in finals.items():
            # They were made on the same pairs, but a fingerprint covers the labels too.
            runs = [run.replace(fingerprint=None) for run in submission.runs]
            entry = submission.replace(name=attempt.team, runs=runs)
            add_to_board(board, open_submission(entry, tasks.gold).accepted(), tasks.gold)
        verify_board(board, tasks.gold, write_ranks=True)
    return [folder / HOST_FOLDER / task / TASK_FILE for task in tasks.suite.tasks]


def write_challenge(
    suite: Suite, sources: Sequence[Source], rules: Rules, seed: str, folder: Path
) -> None:
    """The seed is stored nowhere: the frozen files hold all that it decided."""
    if folder.exists():
        folder.chmod(_OWNER_ONLY)
    with atomic_folder(folder) as new:
        new.chmod(_OWNER_ONLY)
        freeze(suite, sources, seed, new)
        with Database.create(new).writing() as connection:
            write_rules(connection, rules, FrozenTasks(new).checksum)


def cautions_for_organiser(
    suite: Suite, sources: Sequence[Source], public_share: float, catalogue: Catalogue
) -> list[str]:
    """For the organiser alone, since some are computed from the test labels."""
    audited = audit_tasks([source.definition.name for source in sources], catalogue)
    found = list(suite.cautions)
    for source, task_audit in zip(sources, audited.tasks, strict=True):
        own = [*_giveaways(source, catalogue), *_weak_parts(source, public_share)]
        found += [f"{task_audit.task}: {line}" for line in [*own, *task_audit.findings]]
    for leak in audited.between_tasks:
        if leak.seen_pairs:
            found.append(f"{leak.seen_pairs:,} pairs of {leak.target} are in {leak.source}.")
    for task in suite.tasks:
        if (samples := catalogue.task(task).samples) > 1:
            found.append(f"{task} has {samples} samples, and the challenge takes only the first.")
    if suite.transfer and len(suite.tasks) > 1:
        found.append(
            f"{suite.name} is a matrix, but a host can't check what a model was trained on. The "
            "challenge scores each task once, and takes the mean."
        )
    return found


def _giveaways(source: Source, catalogue: Catalogue) -> Iterator[str]:
    task = source.definition
    origin = catalogue.task(task.derived.source) if task.derived else task
    is_bundled = origin.folder == bundled("tasks").resolve()
    if is_bundled or origin.hub or origin.source("test").file in origin.files:
        yield (
            f"The test labels of {without_sample(origin.name)} are public, so a team can look "
            "them up. For a real contest, use pairs that were never published."
        )
        return
    remedy = "The kit has a new order and new ids, so hand out only the kit."
    if follow_a_pattern(source.test.labels):
        yield f"The order of the test pairs gives their labels away. {remedy}"
    for column in telling_ids(task, source.test, catalogue.locations):
        yield f"The ids under {column} give the test labels away. {remedy}"


def _weak_parts(source: Source, public_share: float) -> Iterator[str]:
    test, share = source.test, source.is_public.mean()
    if len(np.unique(test.labels)) == 1:
        yield "Every test pair has the same label, which one attempt can find out."
    if abs(share - public_share) > _LARGEST_DRIFT_OF_SHARE:
        yield f"The public part has {share:.0%} of the test pairs, since no group is divided."
    for part, is_in in ((PUBLIC, source.is_public), (PRIVATE, ~source.is_public)):
        if len(np.unique(test.labels[is_in])) < len(np.unique(test.labels)):
            yield f"The {part} part has only one label. Add pairs, or change --public-share."
    _, sizes = np.unique(test.groups[~source.is_public], return_counts=True)
    if not is_reliable(sizes):
        yield (
            f"The private part has {sizes.sum():,} pairs in {len(sizes):,} groups, which are too "
            "few or too uneven for reliable intervals."
        )
