"""Hosting a challenge, whose test labels only its organiser holds."""

import logging
import os
import secrets
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from harness import config
from harness.api.arguments import open_catalogue
from harness.api.keywords import takes
from harness.api.outputs import check_outputs
from harness.challenges import creating, releasing, times
from harness.challenges.challenge import Challenge, History, Receipt
from harness.challenges.freezing import gather, zipped
from harness.challenges.rules import Rules
from harness.challenges.standings import FinalBoard, PublicBoard
from harness.challenges.teams import Team
from harness.config import TOKEN_VARIABLE, PredictionFileOptions, RuleOptions
from harness.data.catalogue import Catalogue
from harness.data.suite import Suite, bundled_suites, resolve_suite
from harness.errors import HarnessError, UsageError
from harness.files import atomic_writer, require_writable_file, write_text
from harness.folders import atomic_folder, holds_finished_files, require_writable_place
from harness.formats.documents import MEGABYTE, read_bytes, read_yaml
from harness.options import Reference, optional_path
from harness.reports.challenge import board_grid, kit_files
from harness.reports.formats import FORMATS, table_format
from harness.submission.drafts import Upload

log = logging.getLogger(__name__)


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
    for doubt in creating.doubts(suite, sources, share, catalogue):
        log.warning("%s", doubt)
    creating.write_challenge(suite, sources, rules, seed, folder)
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
        as_text = FORMATS[table_format(path)]
        _require_outside(challenge, path, "--output")
        require_writable_file(path)
    board = challenge.final_board() if final else challenge.public_board()
    if path:
        write_text(path, as_text(board_grid(board)))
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
    return releasing.release(challenge, path)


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
