"""Auditing BnPC and a task of 400,000 pairs, each as a whole process.

The peer is pandas reading the same pairs and counting their repeats, a small part of an audit.
"""

import tempfile
from pathlib import Path

from common import machine, python, seconds, write_many_pairs

import harness

AUDIT = """
import sys, harness
from common import peak_gigabytes
harness.audit(sys.argv[1])
print(peak_gigabytes())
"""
PEER = "import sys, pandas; pandas.read_csv(sys.argv[1]).duplicated(['sentence1', 'sentence2'])"


def report(title: str, task: object, file: Path) -> None:
    printed: list[str] = []
    ours = seconds(lambda: printed.append(python("-c", AUDIT, task, folder=Path(__file__).parent)))
    peer = seconds(lambda: python("-c", PEER, file))
    print(
        f"{title}: {ours:.1f} s, {float(printed[0]):.2f} GB; {ours / peer:.0f} times pandas' time"
    )


def main() -> None:
    print(machine())
    with tempfile.TemporaryDirectory() as folder:
        harness.load_task("bnpc").to_dataframe().to_csv(file := Path(folder, "pairs.csv"))
        report("BnPC", "bnpc", file)
        write_many_pairs(file, 400_000)
        report("400,000 pairs", file, file)


if __name__ == "__main__":
    main()
