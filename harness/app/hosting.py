"""What the host chose, and starting the server. Choices travel in the environment."""

import os
import socket
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from harness.errors import HarnessError
from harness.locations import Locations, bundled


@dataclass(frozen=True)
class Hosting:
    locations: Locations
    board: Path | None = None
    # The host's own task files, folders and data files.
    tasks: Sequence[str] = ()
    columns: str = ""
    accept_submissions: bool = False

    @classmethod
    def from_environment(cls) -> "Hosting":
        board, tasks = os.environ.get("HARNESS_BOARD"), os.environ.get("HARNESS_TASKS", "")
        return cls(
            Locations.resolve(),
            Path(board) if board else None,
            tuple(filter(None, tasks.split(os.pathsep))),
            os.environ.get("HARNESS_COLUMNS", ""),
            os.environ.get("HARNESS_ACCEPT_SUBMISSIONS") == "1",
        )

    def environment(self) -> dict[str, str]:
        return {
            "HARNESS_DATA_DIR": str(self.locations.data_dir or ""),
            "HARNESS_CACHE_DIR": str(self.locations.cache_dir),
            "HARNESS_BOARD": str(self.board or ""),
            "HARNESS_TASKS": os.pathsep.join(self.tasks),
            "HARNESS_COLUMNS": self.columns,
            "HARNESS_ACCEPT_SUBMISSIONS": str(int(self.accept_submissions)),
        }


def serve(hosting: Hosting, host: str, port: int, open_browser: bool) -> None:
    """Until it is interrupted. leaderboard/.streamlit/config.toml holds the other settings."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        socket.create_server((host, port), family=family).close()
    except OSError as error:
        raise HarnessError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Choose another --port or --host."
        ) from error
    from streamlit.web.cli import main

    from harness.app import main as _pages  # noqa: F401
    from harness.app import state

    os.environ.update(hosting.environment())
    # The first visitor then waits neither for the pages' imports nor for the board's files.
    state.leaderboard()
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    flags = {"address": host, "port": port, "headless": not (open_browser and has_screen)}
    script = bundled("leaderboard") / "app.py"
    main(["run", str(script), *(f"--server.{k}={v}" for k, v in flags.items())], "streamlit")
