"""One request to an OpenAI-compatible endpoint, with a remedy for each way that it fails."""

import logging
import os
import re
from typing import Any

import openai

from harness.config import ModelOptions
from harness.errors import HarnessError, first_line
from harness.models.llm.replies import Messages, Reply

log = logging.getLogger(__name__)

KEY_VARIABLE = "OPENAI_API_KEY"
_LOG_PROBABILITIES = {"logprobs": True, "top_logprobs": 5}
_BAD_REQUESTS = (openai.BadRequestError, openai.UnprocessableEntityError)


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
