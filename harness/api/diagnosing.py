"""Checking the machine that the harness is installed on."""

from typing import Any

from harness import config
from harness.api.arguments import open_catalogue
from harness.api.keywords import takes
from harness.boards.entries import Board
from harness.config import ModelOptions
from harness.diagnosis.report import Diagnosis, diagnose


@takes(config.DOCTOR)
def doctor(**options: Any) -> Diagnosis:
    """Check the libraries, the device, the folders and the data. Faults are listed, not raised."""
    asked = ModelOptions.of(options)
    return diagnose(asked.device, asked.precision, open_catalogue(options), Board.locate())
