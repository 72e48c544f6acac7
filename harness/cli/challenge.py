"""harness challenge, and its commands

reports/challenge.py loads numpy, which `--help` must not wait for, so it is imported where used.
"""

import logging
import shlex
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Option, Typer

import harness
from harness import config
from harness.cli import flags
from harness.cli.flags import with_flags
from harness.cli.output import print_json, print_table, say
from harness.config import TOKEN_VARIABLE

if TYPE_CHECKING:
    from harness.challenges.challenge import Challenge, History
    from harness.challenges.standings import FinalBoard, PublicBoard

log = logging.getLogger(__name__)

app = Typer(
    no_args_is_help=True,
    help="Host a challenge with hidden labels.\n\nExample: harness challenge create starter -o cup",
)
_Folder = Annotated[Path, Argument(metavar="DIR", help="The challenge's folder.")]
_NewFolder = Annotated[Path, Option("--output", "-o", help="A new folder.")]
_Token = Annotated[
    str | None,
    Option(help=f"The team's token. Or set {TOKEN_VARIABLE}, which other users can't see."),
]


@app.command(cls=with_flags(config.CHALLENGE_CREATE))
def create(
    context: Context,
    task: Annotated[str, Argument(help="A task or a suite: its name, its file, or your own data.")],
    output: _NewFolder,
) -> None:
    """Audit a task or a suite, and freeze it as a challenge.

    Example: harness challenge create starter -o cup --deadline 2099-03-01
    """
    _print_rules(harness.challenge_create(task, output, **context.obj))
    log.info("Wrote %s. It holds the test labels, so hand out only its kit.", output)


@app.command(cls=with_flags(config.CHALLENGE_RULES))
def rules(context: Context, folder: _Folder) -> None:
    """Show the rules, or change those that are given.

    Example: harness challenge rules cup --deadline 2099-03-08
    """
    _print_rules(harness.challenge_rules(folder, **context.obj))


@app.command(cls=with_flags())
def kit(
    folder: _Folder,
    output: Annotated[Path, Option("--output", "-o", help="A new folder, or a .zip.")],
) -> None:
    """Write what teams get: the data with no test labels, the rules and a sample.

    Example: harness challenge kit cup -o kit
    """
    log.info("Wrote %s", harness.challenge_kit(folder, output))


@app.command(cls=with_flags())
def team(
    folder: _Folder,
    name: Annotated[str, Argument(help="The team's name, as the boards show it.")],
    replace_token: Annotated[
        bool, Option("--replace-token", help="Give a team that exists a new token.")
    ] = False,
) -> None:
    """Register a team, and print its token, which can't be shown again.

    Example: harness challenge team cup "Night Owls"
    """
    say(harness.challenge_team(folder, name, replace_token=replace_token))


@app.command(cls=with_flags(config.CHALLENGE_SUBMIT))
def submit(
    context: Context,
    folder: _Folder,
    file: Annotated[Path, Argument(help="A submission made on the kit, or a prediction file.")],
    token: _Token = None,
    as_json: flags.Json = False,
) -> None:
    """Hand in a team's attempt, and print its public score.

    Example: harness challenge submit cup attempt.json --token TOKEN
    """
    from harness.challenges.wording import allowance_sentence, receipt_sentences

    receipt = harness.challenge_submit(folder, file, token=token, **context.obj)
    if as_json:
        print_json(asdict(receipt))
    else:
        say("\n".join(receipt_sentences(receipt)))
        say(allowance_sentence(receipt.left_today, receipt.left_in_all))


@app.command(cls=with_flags())
def attempts(
    folder: _Folder,
    team: Annotated[str | None, Option(help="Only this team's.")] = None,
    export: Annotated[Path | None, Option(help="Write their files into this new folder.")] = None,
    as_json: flags.Json = False,
) -> None:
    """List the attempts, with their numbers and times.

    Example: harness challenge attempts cup --team "Night Owls"
    """
    _print_history(harness.challenge_attempts(folder, team=team, export=export), as_json)


@app.command(cls=with_flags())
def choose(
    folder: _Folder,
    attempt: Annotated[
        int | None, Argument(help="Its number. With none, the best public one is taken.")
    ] = None,
    token: _Token = None,
    as_json: flags.Json = False,
) -> None:
    """Choose the attempt that the final board scores for a team.

    Example: harness challenge choose cup 7 --token TOKEN
    """
    _print_history(harness.challenge_choose(folder, attempt, token=token), as_json)


@app.command(cls=with_flags())
def remove(folder: _Folder, attempt: Annotated[int, Argument(help="Its number.")]) -> None:
    """Take an attempt off the boards, and give it back to its team.

    Example: harness challenge remove cup 7
    """
    harness.challenge_remove(folder, attempt)
    log.info("Attempt %d no longer counts. Its file is kept.", attempt)


@app.command(cls=with_flags())
def board(
    folder: _Folder,
    final: Annotated[
        bool, Option("--final", help="After the close: the private part, with intervals.")
    ] = False,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Also write it, as .tex, .md or .csv.")
    ] = None,
    as_json: flags.Json = False,
) -> None:
    """Print the public board, or the final one.

    Example: harness challenge board cup --final -o results.tex
    """
    _print_board(harness.challenge_board(folder, final=final, output=output), as_json)


@app.command(cls=with_flags())
def close(folder: _Folder, as_json: flags.Json = False) -> None:
    """End the challenge for good, and print the final board.

    Example: harness challenge close cup
    """
    _print_board(harness.challenge_close(folder), as_json)


@app.command(cls=with_flags())
def release(folder: _Folder, output: _NewFolder) -> None:
    """After the close, write the labelled tasks and an ordinary board of the final attempts.

    Example: harness challenge release cup -o released
    """
    task_files = harness.challenge_release(folder, output)
    command = ["harness", "leaderboard", "--board", str(output / "board")]
    for task_file in task_files:
        command += ["--task", str(task_file)]
    log.info("Wrote %s, with the test labels. Serve it with:\n  %s", output, shlex.join(command))


def _print_rules(challenge: "Challenge") -> None:
    from harness.challenges.wording import rule_sentences

    say("\n".join(rule_sentences(challenge)))


def _print_history(history: "History", as_json: bool) -> None:
    from harness.challenges.wording import NO_ATTEMPTS, history_table

    if as_json:
        print_json({"metric": history.metric, "attempts": history.records()})
    elif history.attempts:
        print_table(history_table(history))
    else:
        say(NO_ATTEMPTS)


def _print_board(found: "PublicBoard | FinalBoard", as_json: bool) -> None:
    from harness.challenges.wording import NO_ATTEMPTS, board_table

    if as_json:
        print_json({"name": found.name, "metric": found.metric, "rows": found.records()})
    elif found.rows:
        print_table(board_table(found))
    else:
        say(NO_ATTEMPTS)
