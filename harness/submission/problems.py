"""What can be wrong with predictions, gathered so that all of it is reported at once."""

from collections import Counter
from collections.abc import Sequence

from harness.errors import HarnessError, Problem, quoted, some_of

_MOST_LISTED = 50


class InvalidSubmissionError(HarnessError):
    def __init__(self, source: str, problems: Sequence[Problem]) -> None:
        self.problems = problems
        lines = [str(problem) for problem in problems[:_MOST_LISTED]]
        if len(problems) > _MOST_LISTED:
            lines.append(f"and {len(problems) - _MOST_LISTED:,} more; validate --json lists all.")
        count = "1 problem" if len(problems) == 1 else f"{len(problems):,} problems"
        super().__init__("\n  ".join([f"{source} has {count}:", *lines]))


def bad_values(found: Sequence[tuple[str, object]]) -> str:
    """From each faulty value's place and the value itself."""
    return some_of([f"{quoted(value, 30)} at {place}" for place, value in found], 5)


def id_faults(ids: Sequence[int], size: int, need_all: bool = True) -> str | None:
    """What keeps these from being the ids of a split of `size` pairs, with the remedy."""
    counts = Counter(ids)
    kinds = {
        "repeated": sorted(id_ for id_, count in counts.items() if count > 1),
        "unknown": sorted(id_ for id_ in counts if not 0 <= id_ < size),
        "missing": [id_ for id_ in range(size) if id_ not in counts] if need_all else [],
    }
    faults = [f"{some_of(faulty)} {kind}" for kind, faulty in kinds.items() if faulty]
    if not faults:
        return None
    wanted = "each id" if need_all else "ids"
    return f"ids {'; '.join(faults)}. Give {wanted} from 0 to {size - 1} once."
