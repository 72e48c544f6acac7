import itertools
import json
import math
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

import pytest

from harness.data.verdicts import parse_reply
from harness.models.llm.prompt import load_prompt
from tests import chat_server, toy

KEY = "sk-test-0123456789abcdef"


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        ("Paraphrase.", 1),
        ("**non-paraphrase**", 0),
        ("Not a paraphrase", 0),
        ("not_paraphrase", 0),
        ("<think>Not a paraphrase? No. Hmm.</think>\n\nYes", 1),
        ("They look the same. Yes?</think>No", 0),
        ("Yes, they are paraphrases.", 1),
        ("No, although both are about paraphrases.", 0),
        ("These sentences aren't paraphrases of each other.", 0),
        ("They differ in tone.\n**Answer:** Yes", 1),
        ("The answer is no.", 0),
        ("1. They share words.\n2. They are not paraphrases.", 0),
        ("হ্যাঁ।", 1),
        ("না, বাক্য দুটি আলাদা।", 0),
        ("0", 0),
        ("", None),
        ("<think>Yes, so far", None),
        ("Yes. No.", None),
        ("Answer Yes or No.", None),
        ("To determine whether they are paraphrases, we", None),
        ("Nobody knows.", None),
        (r"So: \boxed{Yes}", 1),
        (r"$\boxed{\text{No}}$", 0),
        ('{"paraphrase": false}', 0),
        ('```json\n{"reason": "same event", "is_paraphrase": true}\n```', 1),
        ('{"label": 1}', 1),
        ("<answer>Yes</answer>", 1),
        ("Paraphrase: No", 0),
        ("Paraphrase:\nNo", 0),
        ("Are they paraphrases? No.", 0),
        ("Not a paraphrase: the dates differ.", 0),
        ("No doubt they are paraphrases", None),
        ("They are hardly paraphrases.", None),
        ("They are unlikely to be paraphrases.", None),
        ("If the dates match, they are paraphrases.", None),
        ("Yes, they are not paraphrases.", None),
        ("Are they different? Yes.", None),
        ("Different: No", None),
        ('{"not_paraphrase": false}', None),
        ("Paraphrase: the rewording of a text.", None),
        ("Label: 0.1", None),
        ("-1", None),
    ],
)
def test_replies(reply, label):
    assert parse_reply(reply, load_prompt("english").answers) == label


@pytest.fixture
def ask(cli, serve, toy_task, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    server = chat_server.scripted()
    base = serve(server)

    def run(*arguments):
        return cli(
            "evaluate", "-m", "api/m", "--api-base", base, "-t", toy_task, "--json", *arguments
        )

    run.server = server
    return run


def details(finished):
    return json.loads(Path(finished.json["paths"][0]).read_text())["runs"][0]["details"]


@pytest.mark.parametrize("prompt", ["english", "bangla"])
@pytest.mark.parametrize("mode", ["zero-shot", "few-shot"])
def test_a_model_that_knows_the_gold_label_scores_100(ask, prompt, mode):
    answers = load_prompt(prompt).answers
    ask.server.reply = lambda request: answers[chat_server.toy_oracle(request) == "Yes"]
    assert ask("--prompt", prompt, "--mode", mode).result["score"] == 1
    turns = ask.server.requests[0]["messages"]
    assert len(turns) == (9 if mode == "few-shot" else 1)
    for question, answer in zip(turns[:-1:2], turns[1::2], strict=True):
        assert answer["content"] == answers["also" in question["content"]]


def test_concurrency_is_bounded_tokens_are_counted_and_the_key_is_kept_nowhere(ask, tmp_path):
    ask.server.delay = 0.05
    finished = ask("--concurrency", 3)
    assert ask.server.most_in_flight == 3
    assert (details(finished)["prompt_tokens"], details(finished)["completion_tokens"]) == (480, 96)
    assert {(r["key"], r["temperature"]) for r in ask.server.requests} == {(f"Bearer {KEY}", 0)}
    assert not any(KEY.encode() in p.read_bytes() for p in tmp_path.rglob("*") if p.is_file())


def test_429_500_and_time_outs_are_retried(ask):
    faults = iter([(429, {"message": "slow down"}), (500, {"message": "oops"}), 3.0])
    ask.server.reply = lambda request: next(faults, None) or chat_server.toy_oracle(request)
    assert ask("--timeout", 1.5).result["score"] == 1
    assert len(ask.server.requests) == 48 + 3


def test_an_interrupted_run_never_pays_twice(ask):
    count, paid = itertools.count(), []

    def reply(request):
        paid.append(request["messages"][-1]["content"])
        return chat_server.toy_oracle(request)

    ask.server.reply = lambda request: reply(request) if next(count) < 20 else (500, {})
    assert ask("--retries", 1).refused("500", "replies so far are kept")
    ask.server.reply = reply
    assert ask().result["score"] == 1
    assert ask("--force").result["score"] == 1
    assert len(paid) == len(set(paid)) == 48


def test_replies_that_cannot_be_parsed_are_counted_and_kept(ask, tmp_path):
    odd = iter([None, "", "I like trains."])
    ask.server.reply = lambda request: next(odd, chat_server.toy_oracle(request))
    finished = ask("--concurrency", 1)
    assert details(finished)["unparsed_positions"] == [0, 1, 2]
    assert "3 of 48 replies (6.2%) could not be parsed" in finished.err
    assert any(
        "I like trains." in p.read_text() for p in (tmp_path / "cache/replies").rglob("*.json")
    )


@pytest.mark.parametrize(
    ("reply", "label"),
    [
        ("Two sentences are paraphrases when they mean the same. Here the first", None),
        ("At first sight: They are paraphrases. But", None),
        ("No, because the second", 0),
        ("Yes", 1),
    ],
)
def test_a_reply_that_was_cut_off_counts_only_by_how_it_opens(reply, label):
    assert parse_reply(reply, load_prompt("english").answers, cut_off=True) == label


def test_force_asks_again_for_the_replies_with_no_verdict(ask):
    cut = {"message": {"content": "I see. They are paraphrases"}, "finish_reason": "length"}
    odd = iter(["", cut])
    ask.server.reply = lambda request: next(odd, chat_server.toy_oracle(request))
    found = details(ask("--concurrency", 1))
    assert (found["unparsed_positions"], found["cut_off"]) == ([0, 1], 1)
    assert ask("--force").result["score"] == 1
    assert len(ask.server.requests) == 48 + 2


@pytest.mark.parametrize("position", [0, 7])
def test_a_pair_that_a_content_filter_refuses_costs_only_itself(ask, position):
    def reply(request):
        if toy.pairs("test")[position][1] in request["messages"][-1]["content"]:
            return 400, {"message": "The prompt was filtered.", "code": "content_filter"}
        return chat_server.toy_oracle(request)

    ask.server.reply = reply
    found = details(ask())
    assert (found["unparsed_positions"], found["refused"]) == ([position], 1)


def test_an_endpoint_that_refuses_everything_is_given_up_on_soon(ask):
    ask.server.reply = lambda _: (400, {"message": "There is no such model."})
    assert ask().refused("no such model") and len(ask.server.requests) < 10


@pytest.mark.parametrize("setting", ["temperature", "logprobs"])
def test_a_setting_that_is_refused_only_in_words_is_dropped(ask, setting):
    refusal = (400, {"message": f"`{setting}` is not supported for this model."})
    ask.server.reply = lambda r: refusal if setting in r else chat_server.toy_oracle(r)
    assert ask().result["score"] == 1 and len(ask.server.requests) == 48 + 1


def test_log_probabilities_become_the_run_s_probabilities(ask):
    def reply(request):
        answer = chat_server.toy_oracle(request)
        shares = {answer: 0.5, f" {answer.lower()}": 0.1, "The": 0.2}
        shares["No" if answer == "Yes" else "Yes"] = 0.2
        top = [{"token": token, "logprob": math.log(share)} for token, share in shares.items()]
        tokens = [{**top[0], "top_logprobs": top}] if request["logprobs"] else None
        return {"message": {"content": answer}, "logprobs": {"content": tokens}}

    ask.server.reply = reply
    (run,) = json.loads(Path(ask().json["paths"][0]).read_text())["runs"]
    assert run["probabilities"] == [0.75 if label else 0.25 for label in toy.labels("test")]


def test_replies_of_the_first_release_are_reused_and_newer_ones_refused(ask, tmp_path):
    ask()
    files = sorted((tmp_path / "cache/replies").rglob("*.json"))
    for file in files:
        stored = json.loads(file.read_text())
        del stored["finish_reason"]
        stored.pop("first_tokens", None)
        file.write_text(json.dumps(stored))
    assert ask("--force").result["score"] == 1 and len(ask.server.requests) == 48
    files[0].write_text(json.dumps({**stored, "format": 2}))
    assert ask("--force").refused("format 2", "Upgrade")


def test_no_parsable_reply_is_an_error_and_not_a_file_of_zeros(ask):
    ask.server.reply = lambda _: ""
    assert ask("-o", "out.json").refused("None of the replies", "--max-tokens")
    assert not Path("out.json").exists()


def test_a_wrong_key_costs_one_request_and_is_not_echoed(ask):
    ask.server.reply = lambda _: (401, {"message": f"Incorrect API key: {KEY}"})
    finished = ask()
    assert finished.refused("OPENAI_API_KEY") and KEY not in finished.err
    assert len(ask.server.requests) == 1


def test_settings_that_a_reasoning_model_refuses_are_adapted_and_recorded(ask):
    def reply(request):
        refused = next((name for name in ("max_tokens", "temperature") if name in request), None)
        return (400, {"message": "unsupported", "param": refused}) if refused else "Yes"

    ask.server.reply = reply
    assert details(ask())["settings"] == {"max_completion_tokens": 256}


def test_an_endpoint_or_a_key_is_needed(cli, monkeypatch):
    for name in ("OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    assert cli("evaluate", "-m", "api/m").refused("OPENAI_API_KEY", "--api-base")
    assert cli("evaluate", "-m", "api/m", "--api-base", "localhost:1").refused("http://")
    finished = cli("evaluate", "-m", "api/m", "--api-base", "http://me:secret@localhost/v1")
    assert finished.refused("no password") and "secret" not in finished.err


@pytest.mark.slow
def test_against_a_real_server(cli, hub_model, toy_task, tmp_path):
    model = hub_model("HuggingFaceTB/SmolLM2-135M-Instruct")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    rows = [("The shop is shut.", "The store is closed.", 1), ("It rains.", "He sings well.", 0)]
    toy.write_csv(toy_task.parent / "test.csv", [*rows, ("I am tired.", "I feel weary.", 1)])
    command = [sys.executable, "-m", "transformers.cli.transformers", "serve", model]
    command += ["--host", "127.0.0.1", "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    log = tmp_path / "server.log"
    with log.open("w") as output, subprocess.Popen(command, stdout=output, stderr=output) as server:
        try:
            deadline = time.monotonic() + 300
            while True:
                assert server.poll() is None and time.monotonic() < deadline, log.read_text()
                try:
                    urllib.request.urlopen(f"http://127.0.0.1:{port}/health", timeout=5).close()
                    break
                except OSError:
                    time.sleep(0.5)
            options = ["--api-base", f"http://127.0.0.1:{port}/v1", "--max-tokens", 6, "--shots", 2]
            options += ["--concurrency", 1, "--json"]
            finished = cli("evaluate", "-m", f"api/{model}", "-t", toy_task, *options)
        finally:
            server.kill()
    assert finished.result["n"] == 3
    assert details(finished)["prompt_tokens"] > 300 and details(finished)["completion_tokens"] >= 3
    assert details(finished)["unparsed"] == 0
