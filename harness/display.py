"""How figures and names are worded, and results that print as tables in a notebook."""

from collections.abc import Mapping, Sequence
from typing import Any

UNRELIABLE = (
    "The interval is unreliable: there are under 30 groups, one has over 10% of pairs, or every "
    "resample gives the same score."
)


def percent(value: float | None) -> str:
    return "" if value is None else f"{100 * value:z.2f}"


def signed(value: float | None) -> str:
    return "" if value is None else f"{100 * value:+z.2f}"


def span(interval: Sequence[float] | None) -> str:
    return f"[{percent(interval[0])}, {percent(interval[1])}]" if interval else ""


def metric_title(metric: str) -> str:
    # Imported here because it loads numpy, which `--help` must not wait for.
    from harness.scoring.metrics import METRICS, SCORE_METRIC_TITLES

    if metric in METRICS:
        return METRICS[metric].title
    if metric in SCORE_METRIC_TITLES:
        return SCORE_METRIC_TITLES[metric]
    # A paper may report a metric that the harness doesn't compute.
    return metric.replace("_", " ").replace("f1", "F1")


def trained_on(tasks: Sequence[str]) -> str:
    return " + ".join(tasks) or "nothing"


def model_size(parameters: float | None) -> str:
    if not parameters:
        return ""
    return f"{parameters / 1e9:.1f}B" if parameters >= 1e9 else f"{parameters / 1e6:.3g}M"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


class Tabular:
    """A subclass gives its rows in `records`, and may print a shorter `_summary` of them."""

    def records(self) -> Sequence[Mapping[str, Any]]:
        """One plain dictionary for each row."""
        raise NotImplementedError

    def to_dataframe(self) -> Any:
        """A pandas DataFrame, with scores as fractions."""
        import pandas

        return pandas.DataFrame(self.records())

    def _summary(self) -> Any:
        """The DataFrame that is printed."""
        return self.to_dataframe()

    def __repr__(self) -> str:
        return str(self._summary().to_string(index=False, float_format="{:.4f}".format))

    def _repr_html_(self) -> str:
        return str(self._summary().to_html(index=False, float_format="{:.4f}".format))
