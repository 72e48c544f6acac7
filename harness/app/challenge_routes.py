"""The challenge that a server hosts, and its addresses for scripts."""

import logging
import os
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from functools import cache, lru_cache
from http import HTTPStatus
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import QueryParams
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from harness.challenges.attempts import Attempt
from harness.challenges.challenge import Challenge
from harness.challenges.freezing import zipped
from harness.challenges.handing_in import too_large
from harness.challenges.rules import (
    LimitError,
    RefusedError,
    RefusedFileError,
    Rules,
    WrongTokenError,
)
from harness.challenges.standings import FinalBoard
from harness.challenges.teams import Team
from harness.challenges.wording import kit_files
from harness.config import PredictionFileOptions
from harness.errors import HarnessError, for_visitor
from harness.formats.documents import MEGABYTE
from harness.submission.drafts import Upload

log = logging.getLogger(__name__)


_VARIABLE = "HARNESS_CHALLENGE"

Endpoint = Callable[[Request], Awaitable[Response]]
_FIELDS = {name: f"?{name}=" for name in ("column", "threshold", "first_id")}
_STATUSES = {WrongTokenError: HTTPStatus.UNAUTHORIZED, LimitError: HTTPStatus.TOO_MANY_REQUESTS}


def host(folder: Path) -> None:
    """Streamlit gives a script no arguments, so the pages find the folder in the environment."""
    os.environ[_VARIABLE] = str(folder.resolve())
    hosted().tasks.load()


def hosted() -> Challenge:
    return _opened(os.environ[_VARIABLE])


def kit_zip() -> bytes:
    return _kit_zip(hosted(), hosted().rules())


def final_board() -> FinalBoard:
    """Refused until the close."""
    return _final_board(hosted(), tuple(hosted().history_once_closed().attempts))


@cache
def _opened(folder: str) -> Challenge:
    return Challenge(Path(folder))


# In these two, the second argument is there to be the cache's key.
@lru_cache(maxsize=1)
def _kit_zip(challenge: Challenge, rules: Rules) -> bytes:
    return zipped(kit_files(challenge))


@lru_cache(maxsize=1)
def _final_board(challenge: Challenge, attempts: tuple[Attempt, ...]) -> FinalBoard:
    return challenge.final_board()


async def _kit(request: Request) -> Response:
    return Response(await run_in_threadpool(kit_zip), media_type="application/zip")


async def _hand_in(request: Request) -> Response:
    challenge, team = hosted(), await _team(request)
    name, reading = request.query_params.get("name", "attempt"), _reading(request.query_params)
    content, megabytes = bytearray(), challenge.tasks.upload_megabytes
    async for chunk in request.stream():
        content += chunk
        if len(content) > megabytes * MEGABYTE:
            raise RefusedFileError(name, [too_large(megabytes)])
    upload = Upload(name, bytes(content))
    receipt = await run_in_threadpool(challenge.hand_in, team, upload, reading)
    return JSONResponse(asdict(receipt), HTTPStatus.CREATED)


async def _own_attempts(request: Request) -> Response:
    history = await run_in_threadpool(hosted().history, await _team(request))
    return JSONResponse({"metric": history.metric, "attempts": history.records()})


async def _team(request: Request) -> Team:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer":
        raise WrongTokenError("Give the team's token in the header 'Authorization: Bearer TOKEN'.")
    address = request.client.host if request.client else ""
    return await run_in_threadpool(hosted().authenticate, token, address)


def _reading(query: QueryParams) -> PredictionFileOptions:
    if query.keys() - {"name", *_FIELDS}:
        raise RefusedError("The address takes only name, column, threshold and first_id.")
    try:
        threshold = float(query["threshold"]) if "threshold" in query else None
        numbers = {"threshold": threshold, "first_id": int(query.get("first_id", 0))}
        return PredictionFileOptions.of({"column": query.get("column"), **numbers})
    except (HarnessError, ValueError) as error:
        raise RefusedError("Give a number as threshold, and a whole one as first_id.") from error


def _with_refusals(endpoint: Endpoint) -> Endpoint:
    async def answer(request: Request) -> Response:
        try:
            return await endpoint(request)
        except RefusedFileError as refusal:
            found = [
                {"place": problem.place, "message": for_visitor(problem.message, _FIELDS)}
                for problem in refusal.problems
            ]
            reply = {"error": "The file is refused, and cost no attempt.", "problems": found}
            return JSONResponse(reply, HTTPStatus.BAD_REQUEST)
        except RefusedError as refusal:
            status = _STATUSES.get(type(refusal), HTTPStatus.FORBIDDEN)
            return JSONResponse({"error": str(refusal)}, status)
        except ClientDisconnect:
            return Response(status_code=HTTPStatus.BAD_REQUEST)
        except HarnessError as error:
            log.warning("%s", error)
            reply = {"error": "Nothing was recorded. The server's log tells the organiser why."}
            return JSONResponse(reply, HTTPStatus.INTERNAL_SERVER_ERROR)

    return answer


ROUTES = [
    Route("/api/kit.zip", _with_refusals(_kit)),
    Route("/api/attempts", _with_refusals(_hand_in), methods=["POST"]),
    Route("/api/attempts", _with_refusals(_own_attempts), methods=["GET"]),
]
