import json
from pathlib import Path

import pytest

from tests import toy


def with_mistakes(every, offset=0):
    return [
        label ^ ((index + offset) % every == 0) for index, label in enumerate(toy.labels("test"))
    ]


def toy_run(**changes):
    run = {"task": "toy", "split": "test", "train_on": ["toy"], "seed": 0}
    run = {**run, "predictions": with_mistakes(5), **changes}
    return {key: value for key, value in run.items() if value is not None}


@pytest.fixture
def write():
    def submission(*runs, file="entry.json", **changes):
        document = {"format": 1, "name": "Entry", "runs": list(runs) or [toy_run()], **changes}
        Path(file).write_text(json.dumps(document))
        return file

    return submission
