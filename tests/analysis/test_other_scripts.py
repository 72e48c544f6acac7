import numpy as np

from harness.analysis.shortcuts import find_shortcuts
from harness.data.split import Split
from harness.data.statistics import sizes
from harness.models.baselines.mt_metrics import Bleu, Meteor
from tests import toy


def test_a_chinese_sentence_is_not_one_word():
    assert sizes(Split([("今天天气很好。", "天气不错。")], np.array([1])), "zh")["all"].words == 5


def test_every_script_s_punctuation_is_stripped_but_bangla_keeps_the_paper_s_rule():
    for metric in (Bleu, Meteor):
        marked, plain = metric.scores([("«هل أنت هنا؟»", "هل أنت هنا"), ("هل أنت هنا",) * 2])
        assert marked == plain
        marked, danda, plain = metric.scores(
            [(one, "সে ভাত খায়") for one in ("‘সে ভাত খায়’", "সে ভাত খায়।", "সে ভাত খায়")]
        )
        assert marked < danda == plain


def test_a_score_far_below_chance_is_not_called_about_chance():
    train = Split(toy.pairs("train"), np.array(toy.labels("train")))
    test = Split(toy.pairs("test"), 1 - np.array(toy.labels("test")))
    assert find_shortcuts(train, test)[-1].verdict == "scores below chance"


def test_identical_sentences_and_unlike_balances_are_findings(cli, tmp_path):
    task = toy.write_task(tmp_path / "mine")
    findings = " ".join(cli("audit", task, "--json").json["tasks"][0]["findings"])
    assert "identical" not in findings and "of train and" not in findings
    copies = [(f"copy {number}", f"copy {number}", 1) for number in range(48)]
    toy.write_csv(task.parent / "test.csv", toy.rows("test") + copies)
    findings = cli("audit", task, "--json").json["tasks"][0]["findings"]
    assert "Pairs of two identical sentences: 48." in findings
    assert "Paraphrases are 38% of train and 69% of test." in findings
