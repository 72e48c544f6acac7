"""Chat models behind any OpenAI-compatible endpoint."""

import logging
import math
import os
import re
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from importlib.metadata import version
from typing import Any

import openai

from harness.config import ModelOptions
from harness.data.split import Pair
from harness.data.verdicts import parse_reply
from harness.errors import HarnessError, first_line
from harness.files import digest, require_writable_folder, slug
from harness.models.llm.prompted import Prompted
from harness.models.llm.replies import Messages, Reply, ReplyCache
from harness.models.protocol import Job, Predictions, speed
from harness.progress import progress_bar
from harness.text.words import letters_and_digits

log = logging.getLogger(__name__)


# If this many are refused before any is answered, the fault is not in the pairs.
_MOST_REFUSALS_AT_THE_START = 5

KEY_VARIABLE = "OPENAI_API_KEY"
_LOG_PROBABILITIES = {"logprobs": True, "top_logprobs": 5}
_BAD_REQUESTS = (openai.BadRequestError, openai.UnprocessableEntityError)


class ApiModel(Prompted):
    def __init__(self, job: Job) -> None:
        super().__init__(job.prompt, job.options.shots, job.seed)
        self.endpoint = Endpoint(job.source, job.options)
        key = digest([job.options.api_base, job.source, self.endpoint.settings])
        self.cache = ReplyCache(job.locations.replies / f"{slug(job.source)}-{key}")

    def predict(self, pairs: Sequence[Pair]) -> Predictions:
        require_writable_folder(self.cache.folder)
        distinct = list(dict.fromkeys(pairs))
        by_pair = self._cached(distinct)
        waiting = [pair for pair in distinct if pair not in by_pair]
        log.info("%d replies are cached, and %d to ask for.", len(by_pair), len(waiting))
        started = time.perf_counter()
        by_pair |= self._gather(waiting, was_answered=bool(by_pair))
        seconds = time.perf_counter() - started
        replies = [by_pair.get(pair) for pair in pairs]
        labels = [self._label(reply) for reply in replies]
        unparsed = [position for position, label in enumerate(labels) if label is None]
        cut_off = sum(1 for position in unparsed if (one := replies[position]) and one.cut_off)
        if len(unparsed) == len(pairs):
            raise HarnessError(
                f"None of the replies could be parsed; they are kept in {self.cache.folder}. For "
                "a model that thinks first, raise --max-tokens; otherwise try another --prompt."
            )
        if unparsed:
            log.info(
                "The replies are in %s; --force asks again for the unparsed.", self.cache.folder
            )
        details = {
            **self.prompt_details,
            **speed(len(waiting), seconds),
            **_usage(list(by_pair.values())),
            "unparsed": len(unparsed),
            "unparsed_positions": unparsed,
            "cut_off": cut_off,
            "refused": replies.count(None),
        }
        probabilities = [self._probability(reply) for reply in replies]
        known = [probability for probability in probabilities if probability is not None]
        return Predictions(
            [label or 0 for label in labels], known if len(known) == len(pairs) else None, details
        )

    def _label(self, reply: Reply | None) -> int | None:
        if reply is None:
            return None
        return parse_reply(reply.reply, self.prompt.answers, reply.cut_off)

    def _probability(self, reply: Reply | None) -> float | None:
        """Of a paraphrase, if the reply opens with one of the answers and the endpoint says."""
        label = self._label(reply)
        if reply is None or label is None or not reply.first_tokens:
            return None
        answers = [letters_and_digits(answer) for answer in self.prompt.answers]
        if not letters_and_digits(reply.reply).startswith(answers[label]):
            return None
        no, yes = _answer_masses(reply.first_tokens, answers)
        return yes / (no + yes) if no + yes else None

    def _cached(self, pairs: list[Pair]) -> dict[Pair, Reply]:
        found = {}
        for pair in pairs:
            cached = self.cache.load(self.prompt.messages(pair, self.examples))
            # One with no verdict, such as an empty one, deserves another try.
            if cached and self._label(cached) is not None:
                found[pair] = cached
        return found

    def _gather(self, pairs: list[Pair], was_answered: bool) -> dict[Pair, Reply]:
        """A reply for each pair that the endpoint doesn't refuse."""
        found, waiting = {}, list(pairs)
        # Alone at first, so that a wrong key or name costs one request.
        refusals = 0
        while waiting:
            pair = waiting.pop(0)
            try:
                found[pair] = self._ask(pair)
                break
            except RefusedRequestError:
                refusals += 1
                if not was_answered and (refusals == _MOST_REFUSALS_AT_THE_START or not waiting):
                    raise
        return found | self._ask_many(waiting)

    def _ask_many(self, pairs: list[Pair]) -> dict[Pair, Reply]:
        found, stopped = {}, threading.Event()

        def ask(pair: Pair) -> Reply | None:
            try:
                return None if stopped.is_set() else self._ask(pair)
            except RefusedRequestError:
                return None

        bar = progress_bar(len(pairs), "Asking", "pair")
        with bar, ThreadPoolExecutor(self.endpoint.options.concurrency) as pool:
            asked = {pool.submit(ask, pair): pair for pair in pairs}
            try:
                for future in as_completed(asked):
                    if reply := future.result():
                        found[asked[future]] = reply
                    bar.update()
            finally:
                # Requests that are under way are paid for, so they finish and are kept.
                stopped.set()
        return found

    def _ask(self, pair: Pair) -> Reply:
        messages = self.prompt.messages(pair, self.examples)
        reply = self.endpoint.ask(messages)
        self.cache.save(messages, reply)
        return reply


def _answer_masses(first_tokens: Mapping[str, float], answers: Sequence[str]) -> list[float]:
    """For each answer, the probability of the tokens that begin it and not the other."""
    masses = [0.0 for _ in answers]
    for token, log_probability in first_tokens.items():
        start = letters_and_digits(token)
        begun = [label for label, answer in enumerate(answers) if answer.startswith(start)]
        if len(begun) == 1:
            masses[begun[0]] += math.exp(log_probability)
    return masses


def _usage(replies: Sequence[Reply]) -> dict[str, object]:
    prompt_tokens = sum(reply.prompt_tokens for reply in replies)
    completion_tokens = sum(reply.completion_tokens for reply in replies)
    log.info(
        "The replies used %d prompt and %d completion tokens.", prompt_tokens, completion_tokens
    )
    return {
        "prompt_tokens": prompt_tokens,
        "completion_tokens": completion_tokens,
        "served_by": sorted({reply.served_by for reply in replies}),
        "settings": replies[0].settings,
        "libraries": {"openai": version("openai")},
    }


class RefusedRequestError(HarnessError):
    """The endpoint won't answer these messages, as a content filter won't. It may answer others."""


class Endpoint:
    def __init__(self, name: str, options: ModelOptions) -> None:
        self.name, self.options = name, options
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        self._client = openai.OpenAI(
            # Local servers take any key, and the client insists on one.
            api_key=self._key or "none",
            base_url=options.api_base,
            max_retries=options.retries,
            timeout=options.timeout,
        )
        self.settings = {"temperature": 0, "max_tokens": options.max_tokens}
        self._wants_log_probabilities = True
        self._has_answered = False

    def ask(self, messages: Messages) -> Reply:
        try:
            completion = self._complete(messages)
        except (openai.OpenAIError, ValueError) as error:
            kind = RefusedRequestError if isinstance(error, _BAD_REQUESTS) else HarnessError
            raise kind(self._without_key(self._explain(error))) from None
        if getattr(completion, "choices", None) is None:
            raise HarnessError(
                f"{self.options.api_base} did not answer with a chat completion. Check --api-base: "
                "it usually ends in /v1."
            )
        self._has_answered = True
        # Servers leave out any of these parts.
        choice = completion.choices[0] if completion.choices else None
        text = getattr(getattr(choice, "message", None), "content", None)
        return Reply(
            question=messages[-1]["content"],
            reply=self._without_key(str(text or "")),
            served_by=str(completion.model),
            settings=self.settings,
            prompt_tokens=getattr(completion.usage, "prompt_tokens", None) or 0,
            completion_tokens=getattr(completion.usage, "completion_tokens", None) or 0,
            finish_reason=getattr(choice, "finish_reason", None),
            first_tokens=_first_tokens(choice),
        )

    def _complete(self, messages: Messages) -> Any:
        sent: dict[str, Any] = {"model": self.name, "messages": messages, **self.settings}
        if self._wants_log_probabilities:
            sent |= _LOG_PROBABILITIES
        try:
            return self._client.chat.completions.create(**sent)
        except (*_BAD_REQUESTS, openai.PermissionDeniedError) as error:
            if not self._do_without_refused_setting(error, set(sent)):
                raise
        return self._complete(messages)

    def _do_without_refused_setting(self, error: openai.APIStatusError, sent: set[str]) -> bool:
        """Whether there was one. Some servers name it as `param`, and others only in words."""
        named = set(re.findall(r"[a-z_]+", (error.param or error.message).lower()))
        if "logprobs" in sent and named & _LOG_PROBABILITIES.keys():
            self._wants_log_probabilities = False
            return True
        # Once the settings have been accepted, a refusal is of the pair, whatever words it uses.
        if self._has_answered:
            return False
        # OpenAI's reasoning models fix their temperature, and call the token limit otherwise.
        for setting in sorted(named & sent & {"temperature", "max_tokens"}):
            log.warning("%s refuses the setting %s, so it is not sent.", self.name, setting)
            self.settings = {k: v for k, v in self.settings.items() if k != setting}
            if setting == "max_tokens":
                self.settings["max_completion_tokens"] = self.options.max_tokens
            return True
        if "logprobs" in sent and isinstance(error, _BAD_REQUESTS):
            self._wants_log_probabilities = False
            return True
        return False

    def _explain(self, error: Exception) -> str:
        if isinstance(error, openai.AuthenticationError | openai.PermissionDeniedError):
            remedy = f"Set {KEY_VARIABLE} to a key for this endpoint."
        elif isinstance(error, openai.RateLimitError):
            remedy = "Check your quota, or lower --concurrency."
        elif isinstance(error, openai.APITimeoutError):
            remedy = "Raise --timeout, or lower --concurrency."
        elif isinstance(error, openai.APIConnectionError | openai.InternalServerError):
            remedy = "Check that the server is up, and --api-base."
        else:
            remedy = "Check the model's name, and --api-base: it usually ends in /v1."
        cause = first_line(Exception(self._without_key(str(error))))
        return (
            f"{self.options.api_base} gave no reply for {self.name}: {cause}\n{remedy} The replies "
            "so far are kept, and the same command goes on from them."
        )

    def _without_key(self, text: str) -> str:
        """Servers quote the key back. A short one is a placeholder, and may be part of a word."""
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _first_tokens(choice: Any) -> dict[str, float] | None:
    tokens = getattr(getattr(choice, "logprobs", None), "content", None)
    if not tokens or not tokens[0].top_logprobs:
        return None
    return {candidate.token: candidate.logprob for candidate in tokens[0].top_logprobs}
