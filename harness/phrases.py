"""How figures and names are worded, alike in the terminal, the app and exported tables."""

from collections.abc import Sequence
from dataclasses import dataclass

UNRELIABLE = "The interval is unreliable: there are under 30 groups, or one has over 10% of pairs."


@dataclass(frozen=True)
class Grid:
    """A table of finished text, which each medium only has to escape and lay out."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""


def percent(value: float | None) -> str:
    return "" if value is None else f"{100 * value:z.2f}"


def signed(value: float | None) -> str:
    return "" if value is None else f"{100 * value:+z.2f}"


def span(interval: Sequence[float] | None) -> str:
    return f"[{percent(interval[0])}, {percent(interval[1])}]" if interval else ""


def metric_title(metric: str) -> str:
    return metric.replace("_", " ").replace("f1", "F1").replace("mcc", "MCC")


def trained_on(tasks: Sequence[str]) -> str:
    return " + ".join(tasks) or "nothing"


def rank_range(rank: Sequence[int] | None) -> str:
    return "-".join(map(str, dict.fromkeys(rank or [])))


def model_size(parameters: float | None) -> str:
    if not parameters:
        return ""
    return f"{parameters / 1e9:.1f}B" if parameters >= 1e9 else f"{parameters / 1e6:.3g}M"


def duration(seconds: float | None) -> str:
    if seconds is None:
        return ""
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"
