"""The 19 rows of BnPC's Table 5 that need no download, in one process with an empty cache."""

import tempfile
from pathlib import Path

from common import machine, python, seconds

from harness.locations import Locations
from harness.runs.reproduce import chosen_rows


def main() -> None:
    rows = [row.name for row in chosen_rows("bnpc", ["majority", "bleu", "meteor", "svm"])]
    rows = [name for name in rows if not name.endswith(("SVM E", "+E"))]
    locations = Locations.resolve()
    with tempfile.TemporaryDirectory() as folder:
        command = ["-m", "harness", "reproduce", "bnpc", "--rows", ",".join(rows)]
        command += [
            "--cache-dir",
            folder,
            "--data-dir",
            (locations.data_dir or locations.downloads).resolve(),
        ]
        took = seconds(lambda: print(python(*command, folder=Path(folder))))
    print(f"{machine()}\n{len(rows)} rows: {took:.1f} s")


if __name__ == "__main__":
    main()
