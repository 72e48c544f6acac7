"""The bundled task for a first run."""

from itertools import chain, combinations

import numpy as np
import pytest

import harness
from harness.data.suite import bundled_suites
from harness.text.words import words

MINILM = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@pytest.fixture(scope="module")
def starter():
    return harness.load_task("starter")


def test_no_sentence_is_in_two_splits(starter):
    sentences = [set(chain.from_iterable(starter[split].pairs)) for split in starter.splits]
    assert [len(found) for found in sentences] == [1280, 256, 384]
    assert not any(ours & theirs for ours, theirs in combinations(sentences, 2))


def test_the_audit_finds_nothing():
    (audited,) = harness.audit("starter").tasks
    assert audited.findings == [] and len(audited.shortcuts) == 4


@pytest.mark.parametrize("language", ["bn", "en"])
def test_paraphrases_are_reworded_and_negatives_share_words(starter, language):
    test = starter["test"]
    shared = np.array([len({*words(a)} & {*words(b)}) / len({*words(a)}) for a, b in test.pairs])
    chosen = np.array(test.tags["language"]) == language
    assert chosen.mean() == 0.5
    assert shared[chosen & (test.labels == 1)].mean() < 0.7
    assert shared[chosen & (test.labels == 0)].mean() > 0.25


def test_a_run_ends_with_what_to_try_next(cli):
    finished = cli("evaluate", "-m", "baseline/majority", "-t", "starter", "-o", "my run.json")
    advice = finished.err.partition("What to try next:")[2]
    assert "harness compare 'my run.json' baseline/bleu" in advice and "--task bnpc" in advice


@pytest.mark.slow
def test_the_readme_s_first_command_learns(hub_model):
    learnt = harness.evaluate(hub_model(MINILM), "starter", mode="finetune").score
    assert learnt >= max(0.8, harness.evaluate("baseline/bleu", "starter").score + 0.1)


def test_it_is_in_no_suite_and_so_in_no_overall_rank():
    assert not [suite.name for suite in bundled_suites().values() if "starter" in suite.tasks]
