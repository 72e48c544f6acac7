"""The only errors whose words may reach a team. Any other can name the host's files or labels."""

from collections.abc import Sequence

from harness.config import PredictionFileOptions
from harness.errors import HarnessError, Problem, for_visitor
from harness.options import flag_of
from harness.submission.problems import InvalidSubmissionError

_FLAGS = {name: flag_of(name) for name in PredictionFileOptions.model_fields}


class RefusedError(HarnessError):
    """What a team asked for is against the rules."""


class WrongTokenError(RefusedError):
    pass


class LimitError(RefusedError):
    """The same request may succeed later."""


class RefusedFileError(RefusedError):
    """Its problems were found with the kit alone, so they say nothing of the labels."""

    def __init__(self, source: str, problems: Sequence[Problem]) -> None:
        self.problems = problems
        # Without the remedies that name flags which `harness challenge submit` lacks.
        worded = [Problem(one.place, for_visitor(one.message, _FLAGS)) for one in problems]
        super().__init__(f"{InvalidSubmissionError(source, worded)}\nIt cost no attempt.")
