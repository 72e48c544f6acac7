"""What an ensemble's caution is worth on a small validation split. It reads no test label.

Weights and a threshold are fitted on a few of the validation pairs, and scored on the others.

    python benchmarks/ensemble_fit.py FIRST.json SECOND.json ...
"""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

import harness
from harness.scoring.decisions import Combination, best_threshold, expected_best_threshold, log_odds
from harness.scoring.metrics import Floats, score

METRIC, DRAWS = "weighted_f1", 100


def validation_scores(file: str) -> tuple[str, Floats]:
    record = json.loads(Path(file).read_bytes())["runs"][0]["validation"]
    if "probabilities" in record:
        return record["tasks"][0], log_odds(np.array(record["probabilities"]))
    return record["tasks"][0], np.array(record["scores"])


def main(files: list[str]) -> None:
    tasks, columns = zip(*map(validation_scores, files), strict=True)
    scores, gold = np.stack(columns, axis=1), harness.load_task(tasks[0])["validation"].labels
    scores = (scores - scores.mean(axis=0)) / scores.std(axis=0)
    print("pairs  harness ensemble  unpenalised, with the best cut")
    for size in (30, 100, 500):
        cautious, greedy = [], []
        for draw in range(DRAWS):
            known, held_out = np.split(np.random.RandomState(draw).permutation(len(gold)), [size])
            found = Combination.fit(scores[known], gold[known]).probabilities(scores)
            cut = expected_best_threshold(found[known], METRIC)
            cautious.append(score(METRIC, gold[held_out], found[held_out] >= cut))
            regression = LogisticRegression(C=1e6).fit(scores[known], gold[known])
            found = regression.decision_function(scores)
            cut = best_threshold(found[known], gold[known], METRIC)
            greedy.append(score(METRIC, gold[held_out], found[held_out] >= cut))
        print(f"{size:5}  {100 * np.mean(cautious):16.2f}  {100 * np.mean(greedy):.2f}")


if __name__ == "__main__":
    main(sys.argv[1:])
