"""Teams, their names and their tokens.

A token is a random selector, which finds the team, and then a random secret. A wrong token with a
team's selector counts against that team, and any other against the address that it came from. So
a secret gets few guesses from all addresses together, and yet a stranger can lock no team out,
not even from behind the same proxy.
"""

import hashlib
import secrets
import unicodedata
from dataclasses import dataclass
from datetime import timedelta
from sqlite3 import Connection

import regex

from harness.challenges import times
from harness.challenges.database import Database
from harness.challenges.rules import LimitError, RefusedError, WrongTokenError
from harness.errors import HarnessError, quoted, suggest
from harness.text.words import letters_and_digits

LONGEST_NAME = 60
MOST_WRONG_TOKENS = 10
WRONG_TOKEN_MINUTES = 10
_SELECTOR_DIGITS, _SECRET_DIGITS = 16, 32
# Bangla and Persian are spelt with the two joiners.
_FORBIDDEN = regex.compile(r"[^\P{C}\u200c\u200d]")
_INVISIBLE = regex.compile(r"\p{Default_Ignorable_Code_Point}")


@dataclass(frozen=True)
class Team:
    id: int
    name: str


def add_team(connection: Connection, given_name: str) -> str:
    """Its token, which is stored nowhere."""
    name = _checked(given_name)
    if taken := _find(connection, name):
        raise RefusedError(
            f"There is already a team {quoted(taken.name, 200)}. Choose another name."
        )
    token = _new_token()
    connection.execute(
        "INSERT INTO teams (name, name_key, selector_hash, token_hash) VALUES (?, ?, ?, ?)",
        (name, _key(name), *_hashes(token)),
    )
    return token


def replace_token(connection: Connection, name: str) -> str:
    token = _new_token()
    connection.execute(
        "UPDATE teams SET selector_hash = ?, token_hash = ? WHERE id = ?",
        (*_hashes(token), team_named(connection, name).id),
    )
    return token


def team_names(connection: Connection) -> list[str]:
    return [name for (name,) in connection.execute("SELECT name FROM teams ORDER BY id")]


def team_named(connection: Connection, name: str) -> Team:
    if team := _find(connection, name):
        return team
    names = team_names(connection)
    hint = suggest(name, names) if names else "Register it with `harness challenge team`."
    raise HarnessError(f"There is no team {quoted(name)}. {hint}")


def authenticate(database: Database, token: str, address: str) -> Team:
    selector_hash, token_hash = _hashes(token.strip().lower())
    # The count and the comparison share a turn, so guesses made at once get no more tries.
    with database.writing() as connection:
        team = connection.execute(
            "SELECT * FROM teams WHERE selector_hash = ?", (selector_hash,)
        ).fetchone()
        counted_against = selector_hash if team else address
        _require_tries_left(connection, counted_against)
        if team and secrets.compare_digest(team["token_hash"], token_hash):
            return Team(team["id"], team["name"])
        connection.execute(
            "INSERT INTO wrong_tokens VALUES (?, ?)", (counted_against, times.now().isoformat())
        )
    raise WrongTokenError(
        "That is no team's token. Copy it again, or ask the organiser for a new one."
    )


def _require_tries_left(connection: Connection, counted_against: str) -> None:
    window = timedelta(minutes=WRONG_TOKEN_MINUTES)
    connection.execute(
        "DELETE FROM wrong_tokens WHERE time <= ?", ((times.now() - window).isoformat(),)
    )
    (count,) = connection.execute(
        "SELECT count(*) FROM wrong_tokens WHERE counted_against = ?", (counted_against,)
    ).fetchone()
    if count >= MOST_WRONG_TOKENS:
        raise LimitError(
            f"Too many wrong tokens were tried. Check yours, and try again in "
            f"{WRONG_TOKEN_MINUTES} minutes."
        )


def _new_token() -> str:
    return secrets.token_hex((_SELECTOR_DIGITS + _SECRET_DIGITS) // 2)


def _hashes(token: str) -> tuple[str, str]:
    """Of the selector, and of the whole. They are random, so a slow hash would add nothing."""
    whole = token.encode(errors="replace")
    return hashlib.sha256(whole[:_SELECTOR_DIGITS]).hexdigest(), hashlib.sha256(whole).hexdigest()


def _checked(given: str) -> str:
    name = " ".join(unicodedata.normalize("NFC", given).split())
    if len(name) > LONGEST_NAME or _FORBIDDEN.search(name) or not _key(name):
        raise RefusedError(
            f"A team's name has up to {LONGEST_NAME} visible characters, with a letter or a digit "
            "among them. Choose another name."
        )
    return name


def _key(name: str) -> str:
    """Equal for names that differ only in case, spacing, punctuation or Unicode spelling."""
    return letters_and_digits(_INVISIBLE.sub("", name))


def _find(connection: Connection, name: str) -> Team | None:
    row = connection.execute("SELECT id, name FROM teams WHERE name_key = ?", (_key(name),))
    found = row.fetchone()
    return Team(*found) if found else None
