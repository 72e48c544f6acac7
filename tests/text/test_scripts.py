"""Words, BLEU, prompts and tokenizers beyond Bangla and English."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from harness.errors import HarnessError
from harness.models.hub.tokenizer_checks import TokenizerCheck
from harness.models.llm.prompt import Prompt, load_prompt
from harness.text.measures import bleu_both_ways, tokens
from harness.text.words import cut_at_words, words
from tests import toy
from tests.chat_server import scripted


@pytest.mark.parametrize(
    ("one", "other", "count"),
    [
        ("İSTANBUL’DA IŞIK", "istanbul'da ışık", 3),
        ("Ինչո՞ւ ես եկել։", "ինչու ես եկել", 3),
        ("«كتاب» را مي\u200cخوانم؟", "کتاب را میخوانم", 3),
        ("私は学生です。", "私 は 学生 です 。", 6),
        ("ユーザーID", "ユーザー ID", 5),
        ("我用iPhone，你呢？", "我 用 iphone 你 呢", 5),
        ("ฉันกินข้าว", "ฉัน กิน ข้าว", 7),
        ("오늘 날씨가 좋다.", "오늘 날씨가 좋다", 3),
        ("मी शाळेत जातो।", "मी शाळेत जातो", 3),
        ("„Żółw” — ЁЖ…", "żółw ёж", 2),
    ],
)
def test_two_ways_to_write_a_sentence_have_the_same_words(one, other, count):
    assert words(one) == words(other) and len(words(one)) == count
    assert "".join(cut_at_words(one)) == one
    assert sum(bool(words(piece)) for piece in cut_at_words(one)) == count
    as_tokens = [token for token in tokens(one) if words(token)]
    assert words(" ".join(as_tokens)) == words(one) and len(as_tokens) >= count - 1


def test_bangla_keeps_its_joiners():
    assert words("র\u200dযাব উদ্\u200cযাপন") == ["র\u200dযাব", "উদ্\u200cযাপন"]


SENTENCES = st.lists(st.sampled_from("abc"), max_size=12)


def test_bleu_is_nltk_s():
    from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu

    def one_way(reference, hypothesis):
        smoothing = SmoothingFunction().method7
        return sentence_bleu([reference], hypothesis, smoothing_function=smoothing)

    @settings(deadline=None)
    @given(SENTENCES, SENTENCES)
    def agrees(first, second):
        expected = (one_way(first, second) + one_way(second, first)) / 2
        assert bleu_both_ways(first, second) == pytest.approx(expected, abs=1e-12)

    agrees()


@pytest.mark.parametrize(
    ("name", "digest"), [("english", "0640154aa227ead0"), ("bangla", "e2712fbaa7a50857")]
)
@pytest.mark.parametrize("language", ["en", "bn", "bn, en", "und"])
def test_published_prompts_are_as_they_were(name, digest, language):
    prompt = load_prompt(name).in_language(language)
    assert prompt.record == {"name": name, "version": 1, "digest": digest}
    assert "{language}" not in prompt.plain_text(("a", "b"), [])


def test_only_the_pair_that_is_asked_about_is_given_a_language():
    prompt = load_prompt("english").in_language("fa")
    example, _, asked = prompt.messages(("a", "b"), [(("c", "d"), 1)])
    assert "Persian" not in example["content"]
    assert asked["content"].startswith("These two sentences are in Persian.\nSentence 1: a")
    assert prompt.record["digest"] != load_prompt("english").in_language("fi").record["digest"]


def test_an_own_prompt_can_name_the_language_anywhere():
    prompt = Prompt(
        name="mine",
        version=1,
        question="In {language}: {sentence1} / {sentence2}",
        paraphrase="yes",
        not_paraphrase="no",
    )
    (asked,) = prompt.in_language("en").messages(("{language}", "b"), [])
    assert asked["content"] == "In English: {language} / b"
    with pytest.raises(HarnessError, match="names no language"):
        prompt.in_language("und")


def test_each_task_s_pairs_are_asked_about_in_its_own_language(cli, serve, tmp_path):
    """The tasks have the same pairs, so stored answers must not pass from one to the next."""
    chat, tasks = scripted(), []
    for language in ("fi", "tr", "en"):
        tasks += ["-t", toy.write_task(tmp_path / language, language=language)]
    flags = ["--api-base", serve(chat), "--limit", 4, "--json"]
    assert len(cli("evaluate", "-m", "api/scripted", *tasks, *flags).json["results"]) == 3
    asked = [request["messages"][-1]["content"] for request in chat.requests]
    counts = [sum(name in text for text in asked) for name in ("Finnish", "Turkish", "are in")]
    assert (len(asked), counts) == (12, [4, 4, 8])


PERSIAN = [("امروز هوا خیلی خوب است", "هوای امروز عالی است")]
KOREAN = [("오늘 날씨가 정말 좋습니다", "오늘은 날씨가 아주 좋아요")]
ARMENIAN = [("Այսօր եղանակը շատ լավն է", "Այսօր հիանալի եղանակ է")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("model", "warned"),
    [
        ("HuggingFaceTB/SmolLM2-135M-Instruct", ["Arabic", "Hangul", "Armenian"]),
        ("sentence-transformers/all-MiniLM-L6-v2", ["Arabic", "Hangul", "Armenian"]),
        ("FacebookAI/xlm-roberta-base", []),
    ],
)
def test_a_tokenizer_that_cannot_read_a_script_is_warned_of_once(hub_model, caplog, model, warned):
    from transformers import AutoTokenizer

    check = TokenizerCheck(AutoTokenizer.from_pretrained(hub_model(model)))
    for pairs in ([("The sun is out.", "It is sunny.")], PERSIAN, KOREAN, PERSIAN, ARMENIAN):
        check(pairs)
    assert re.findall(r"the (\w+) script", caplog.text) == warned
