"""A challenge in words and tables: its rules, its kit, its boards and its attempts."""

from collections.abc import Iterator
from datetime import datetime
from pathlib import Path

from harness.challenges.challenge import Challenge, History, Receipt
from harness.challenges.freezing import SAMPLE, SUITE_FILE
from harness.challenges.rules import PUBLIC_DECIMALS, Rules
from harness.challenges.standings import FinalBoard, FinalRow, PublicBoard
from harness.challenges.times import shown
from harness.display import UNRELIABLE, counted, metric_title, span
from harness.reports.table import Number, Rank, Table, Value, points
from harness.reports.writers import markdown_text
from harness.scoring.metrics import METRICS

NO_ATTEMPTS = "No attempt has been handed in."
THE_TASK = "Say for each test pair whether its two sentences are paraphrases (1) or not (0)."
_README = """\
# {name}

{description}

## Rules

{rules}

## A first attempt

With the paraphrase harness installed, run this in the folder that holds this README:

```sh
{command}
```

Hand in `attempt.json` on the challenge's site, with your team's token. Any other model goes in
place of the baseline.

## Without the harness

{files}
"""


def public_percent(score: float) -> Number:
    return Number(100 * score, PUBLIC_DECIMALS - 2)


def rule_sentences(challenge: Challenge) -> list[str]:
    return list(_rule_sentences(challenge, challenge.rules()))


def _rule_sentences(challenge: Challenge, rules: Rules) -> Iterator[str]:
    tasks = challenge.tasks.suite.tasks
    over = f", as a mean over {len(tasks)} tasks" if len(tasks) > 1 else ""
    if challenge.tasks.suite.goals:
        over += f" in which each goal of {SUITE_FILE} weighs the same"
    better = "Lower" if METRICS[challenge.metric].lower_is_better else "Higher"
    yield f"The score is {metric_title(challenge.metric)}{over}. {better} is better."
    yield (
        f"About {rules.public_share:.0%} of the test pairs are the public part, and the rest are "
        "private. Which is which is secret. An attempt gets only its public score, rounded."
    )
    in_all = f", and {rules.total_limit:,} in all" if rules.total_limit else ""
    yield (
        f"A team has {counted(rules.daily_limit, 'attempt')} a day{in_all}. A day starts at "
        "00:00 UTC. A file that is refused costs no attempt."
    )
    yield f"A file may have up to {challenge.tasks.upload_megabytes} MB, packed or unpacked."
    if rules.deadline:
        yield f"The deadline, for attempts and for choosing one, is {shown(rules.deadline)}."
    else:
        yield "There is no deadline: the organiser closes the challenge."
    yield (
        "The final board scores one attempt of each team on the private part: the one that it "
        "chose, or else the first with its best public score."
    )
    if rules.registration == "open":
        yield "Register your team on the challenge's site, and keep its token secret."
    else:
        yield "The organiser gives each team a token. Keep it secret."


def baseline_command(challenge: Challenge) -> str:
    """To be run in the kit's folder."""
    tasks = [challenge.tasks.gold.task(name) for name in challenge.tasks.suite.tasks]
    can_learn = all("train" in task.splits for task in tasks)
    model = "baseline/features" if can_learn else "baseline/random"
    subject = f"--suite {SUITE_FILE}" if len(tasks) > 1 else "--task ."
    return f"harness evaluate --model {model} {subject} -o attempt.json"


def file_advice(challenge: Challenge) -> str:
    columns = "with the `index` of each test pair and a `prediction` of 0 or 1"
    if len(challenge.tasks.suite.tasks) > 1:
        return (
            "Each task's folder has its pairs as JSON Lines. Hand in a zip like "
            f"`{SAMPLE}.zip`: a file named for each task, {columns}."
        )
    return f"The pairs are JSON Lines. Hand in a file like `{SAMPLE}.csv`, {columns}."


def kit_files(challenge: Challenge) -> dict[str, bytes]:
    """By their paths in the kit. The README states the rules as they are now."""
    rules, folder = challenge.rules(), challenge.tasks.kit_folder
    paragraphs = [markdown_text(line) for line in rules.description.splitlines() if line.strip()]
    readme = _README.format(
        name=markdown_text(rules.name),
        description="\n\n".join([*paragraphs, THE_TASK]),
        rules="\n".join(f"- {sentence}" for sentence in rule_sentences(challenge)),
        command=baseline_command(challenge),
        files=file_advice(challenge),
    )
    files = {"README.md": readme.encode()}
    for path in sorted(filter(Path.is_file, folder.rglob("*"))):
        files[path.relative_to(folder).as_posix()] = path.read_bytes()
    return files


def receipt_sentences(receipt: Receipt) -> list[str]:
    return [
        f"Attempt {receipt.attempt} is recorded, at {shown(datetime.fromisoformat(receipt.time))}.",
        f"Its public {metric_title(receipt.metric)} is {public_percent(receipt.public_score)}.",
        f"It says paraphrase in {receipt.predicted_paraphrases:,} of its "
        f"{receipt.predictions:,} predictions.",
    ]


def allowance_sentence(today: int, in_all: int | None) -> str:
    total = "" if in_all is None else f", and {in_all:,} in all"
    return f"{counted(today, 'attempt')} left today{total}."


def history_table(history: History, with_team: bool = True) -> Table:
    header = ["attempt", "team", f"public {metric_title(history.metric)}", "status", "time", "file"]
    rows: list[list[Value]] = []
    for attempt in history.attempts:
        status = "removed" if attempt.removed else ""
        if attempt in history.finals:
            status = "final, chosen" if attempt.chosen else "final, as the best"
        score, time = public_percent(attempt.public_score), shown(attempt.time)
        rows.append([str(attempt.id), attempt.team, score, status, time, attempt.file_name])
    if not with_team:
        del header[1]
        rows = [[row[0], *row[2:]] for row in rows]
    return Table("Attempts", header, rows)


def board_table(board: PublicBoard | FinalBoard) -> Table:
    return _public_table(board) if isinstance(board, PublicBoard) else _final_table(board)


def _public_table(board: PublicBoard) -> Table:
    # Not "rank": these come from no test of whether two scores differ.
    header = ["place", "team", metric_title(board.metric), "attempts", "reached at"]
    rows: list[list[Value]] = [
        [row.place, row.team, public_percent(row.score), row.attempts, shown(row.time)]
        for row in board.rows
    ]
    note = "Each team's best score on the public part. The private part decides the final board."
    return Table(f"{board.name}: public board", header, rows, note)


def _final_table(board: FinalBoard) -> Table:
    tasks = list(board.rows[0].task_scores) if board.rows else []
    tasks = tasks if len(tasks) > 1 else []
    header = ["rank", "team", metric_title(board.metric), "95% interval", *tasks]
    header += ["place", "public place", "moved", "public score"]
    rows = [_final_cells(row, tasks) for row in board.rows]
    note = (
        "Scores are on the private part. A rank is the range of places that paired tests leave "
        "open. A public score is that of the attempt scored here, and a public place that of the "
        "team's best."
    )
    if not all(row.interval_reliable for row in board.rows):
        note += f" * {UNRELIABLE}"
    unbeaten = [number for number, row in enumerate(board.rows) if row.rank[0] == 1]
    return Table(f"{board.name}: final board", header, rows, note, unbeaten, label_columns=2)


def _final_cells(row: FinalRow, tasks: list[str]) -> list[Value]:
    moved = f"{'up' if row.moved > 0 else 'down'} {abs(row.moved)}" if row.moved else "same"
    return [
        Rank(*row.rank),
        row.team,
        points(row.score),
        span(row.interval) + ("" if row.interval_reliable else "*"),
        *(points(row.task_scores[task]) for task in tasks),
        row.place,
        row.public_place,
        moved,
        public_percent(row.public_score),
    ]
