"""A split's rows as its source holds them: a file, a Hub dataset, or templates."""

from pathlib import Path

from harness.data import templates
from harness.data.download import fetch
from harness.data.roles import Role, assign_roles, label_from_word
from harness.data.task import Task, Upstream
from harness.errors import DataUnavailableError, HarnessError, first_line
from harness.formats.documents import MEGABYTE, read_bytes
from harness.formats.json_tables import table_from_columns, table_from_json
from harness.formats.sheet import Row, Sheet
from harness.formats.tables import read_table
from harness.locations import Locations

MAX_DATA_BYTES = 2048 * MEGABYTE


def read_sources(task: Task, split: str, locations: Locations) -> list[Sheet]:
    """One table, unless the split is made of several files."""
    source = task.source(split)
    if source.files:
        return [read_file(task, file, locations) for file in source.files]
    if source.hub_split:
        return [_read_hub(task, source.hub_split, locations)]
    try:
        rows = templates.generate([task.folder / file for file in task.templates], split)
    except (OSError, ValueError) as error:
        raise HarnessError(f"The templates of {task.name} need mending: {error}") from error
    return [table_from_json(rows, "its templates")]


def read_source(task: Task, split: str, locations: Locations) -> Sheet:
    """The split's first table, which shows what columns it has."""
    return read_sources(task, split, locations)[0]


def read_upstream(task: Task, upstream: Upstream, locations: Locations) -> Sheet:
    """The column of predictions alone: it is in the split's order, whatever ids stand beside it."""
    role, rows = Role("prediction"), []
    for file in upstream.files:
        found = assign_roles(read_file(task, file, locations), [role], {role: upstream.column})
        column = found.only(role, "Check `upstream_predictions` in the task file.")
        for row, cell in zip(found.table.rows, found.table.cells(column), strict=True):
            rows.append(Row(row.number, [cell]))
    return Sheet(" + ".join(upstream.files), rows, found.table.unit, [upstream.column])


def locate(task: Task, file: str, locations: Locations) -> Path:
    return fetch(task.files[file], locations) if file in task.files else task.folder / file


def read_file(task: Task, file: str, locations: Locations) -> Sheet:
    return read_data_file(locate(task, file, locations), task.literal_tabs)


def read_data_file(path: Path, literal_tabs: bool = False) -> Sheet:
    return read_table(read_bytes(path, MAX_DATA_BYTES), str(path), literal_tabs)


def _read_hub(task: Task, split: str, locations: Locations) -> Sheet:
    import datasets

    assert task.hub
    name = task.hub.dataset
    try:
        dataset = datasets.load_dataset(
            name,
            task.hub.config,
            split=split,
            revision=task.hub.revision,
            cache_dir=str(locations.hub_datasets),
        )
    except Exception as error:  # datasets passes on the errors of every format and protocol.
        raise DataUnavailableError(
            f"Could not load the {split} split of the dataset {name}: {first_line(error)}. Check "
            "the network, and `hub` and `hub_split` in the task file."
        ) from error
    columns = dataset.to_dict()
    for column, feature in dataset.features.items():
        # Class 0 can be named "paraphrase", so names that mean something are what counts.
        names = getattr(feature, "names", None)
        if names and not task.columns.labels and None not in map(label_from_word, names):
            columns[column] = [
                names[value] if value in range(len(names)) else value for value in columns[column]
            ]
    return table_from_columns(columns, f"{name} ({split})")
