"""`harness leaderboard`: serving the board, or a challenge."""

import logging
import os
import socket
import sys
from pathlib import Path
from typing import Any

from harness import config
from harness.app.challenge_routes import host
from harness.app.site import Hosting, open_site
from harness.boards.entries import locate_board
from harness.config import CorpusOptions, FolderOptions, ServerOptions
from harness.data.catalogue import open_catalogue
from harness.errors import HarnessError
from harness.files import require_writable_folder
from harness.keywords import takes
from harness.locations import bundled
from harness.options import Keywords, Reference, References, refuse_unused, several
from harness.reports.pages import Links, part

log = logging.getLogger(__name__)


@takes(config.LEADERBOARD)
def leaderboard(
    task: References = None, *, challenge: Reference | None = None, **options: Any
) -> None:
    """Serve the leaderboard until interrupted. `task` gives your own tasks that the board has.

    `challenge` is a challenge's folder, whose pages are then served, and none of the board's.
    """
    server = ServerOptions.of(options)
    if challenge is not None:
        _refuse_the_board_s_options(task, options)
        _serve_challenge(Path(challenge), server)
        return
    catalogue, board = open_catalogue(options, task), locate_board(options)
    if server.accept_submissions:
        require_writable_folder(board.folders[-1])
    board.require_exists()
    hosting = Hosting(
        locations=catalogue.locations,
        board=FolderOptions.of(options).board,
        tasks=tuple(str(reference) for reference in several(task)),
        corpus=CorpusOptions.of(options),
        accept_submissions=server.accept_submissions,
    )
    _require_free_port(server.host, server.port)
    os.environ.update(hosting.environment())
    _load_before_the_first_visit()
    _serve("app.py", server)


def _refuse_the_board_s_options(task: References, options: Keywords) -> None:
    given = ["task"] if task else []
    given += [name for name in options if options[name] and name not in ("port", "host", "browser")]
    refuse_unused(given, "with --challenge")


def _serve_challenge(folder: Path, server: ServerOptions) -> None:
    _require_free_port(server.host, server.port)
    host(folder)
    if server.host not in ("127.0.0.1", "::1", "localhost"):
        log.warning("Without HTTPS in front of it, tokens cross the network in the clear.")
    _serve("challenge.py", server)


def _serve(script: str, server: ServerOptions) -> None:
    """Streamlit runs a script of leaderboard/, whose .streamlit/ holds its other settings."""
    from streamlit.web.cli import main as streamlit

    headless = not (server.browser and _has_screen())
    flags = [
        f"--server.address={server.host}",
        f"--server.port={server.port}",
        f"--server.headless={headless}",
    ]
    streamlit(["run", str(bundled("leaderboard") / script), *flags], "streamlit")


def _require_free_port(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise HarnessError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port or --host."
        ) from error


def _load_before_the_first_visit() -> None:
    """The slowest of the pages' imports, the board's files, and the templates."""
    import altair  # noqa: F401

    if front := open_site().front_table:
        part("board_table", front, Links())


def _has_screen() -> bool:
    return sys.platform != "linux" or "DISPLAY" in os.environ or "WAYLAND_DISPLAY" in os.environ
