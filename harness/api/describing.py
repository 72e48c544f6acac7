"""One entry's page, as an object."""

import logging
from dataclasses import asdict, dataclass
from typing import Any

from harness import config
from harness.api.arguments import locate_board, open_catalogue
from harness.api.keywords import takes
from harness.boards.leaderboard import Leaderboard
from harness.display import Tabular
from harness.errors import HarnessError, quoted
from harness.options import References, several
from harness.reports.board_views import BoardViews
from harness.reports.entry_page import EntryPage, entry_page
from harness.reports.entry_scores import EntryScores
from harness.reports.weaknesses import Weaknesses, sliceable_rows, weaknesses_on

log = logging.getLogger(__name__)


@dataclass(frozen=True, repr=False)
class Description(Tabular):
    page: EntryPage
    weaknesses: list[Weaknesses]

    @property
    def commands(self) -> list[str]:
        """Those that reproduce the entry, quoted for a POSIX shell."""
        return list(self.page.reproduction.commands)

    def records(self) -> list[dict[str, Any]]:
        records = []
        for score in self.page.scores:
            row = score.row.standing
            records.append(
                {
                    "subject": score.subject.name,
                    "train_on": list(row.train_on),
                    "metric": row.metric,
                    "score": row.score,
                    "interval": row.interval,
                    "rank": score.rank,
                    "of": score.rivals if score.rank else None,
                    "seeds": row.seeds,
                    "training_seconds": row.training_seconds,
                }
            )
        return records

    def to_json(self) -> dict[str, Any]:
        submission = self.page.entry.submission
        return {
            "name": submission.name,
            "model": submission.model,
            "scores": self.records(),
            "recipes": [asdict(recipe) for recipe in self.page.recipes],
            "warnings": [asdict(warning) for warning in self.page.run_warnings],
            "weakest_slices": [asdict(found) for found in self.weaknesses],
            "commands": self.commands,
        }


@takes(config.BOARD)
def describe(entry: str, task: References = None, **options: Any) -> Description:
    """All that the board knows of an entry: scores, recipe, cost, warnings, and how to rerun it.

    Its weakest slices are given for each `task`, and by default for its first task whose data is
    at hand.
    """
    catalogue, on_disk = open_catalogue(options, task), locate_board(options)
    path = on_disk.require(entry)
    leaderboard = Leaderboard.open(on_disk, catalogue)
    found = [one for one in leaderboard.entries if one.path.name == path.name]
    if not found:
        raise HarnessError(f"{path} can't be shown. `harness verify` says why.")
    page = entry_page(found[0], EntryScores(BoardViews(leaderboard)))
    names = [catalogue.resolve(reference).name for reference in several(task)]
    rows = sliceable_rows(page, catalogue, may_download=bool(names))
    chosen = [name for name in names if name in rows] if names else list(rows)[:1]
    if names and not chosen:
        raise HarnessError(f"{quoted(page.name)} has no score of its own on {', '.join(names)}.")
    for line in [*page.warnings, *page.cautions]:
        log.warning("%s", line)
    return Description(page, [weaknesses_on(name, rows[name], page, catalogue) for name in chosen])
