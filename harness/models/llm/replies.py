"""An API's replies, kept so that each is paid for once."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from pydantic import ConfigDict

from harness.files import digest, write_text
from harness.records import Document

Messages = Sequence[Mapping[str, str]]


class Reply(Document):
    # A token that an endpoint rules out has a log-probability of minus infinity.
    model_config = ConfigDict(allow_inf_nan=True)

    question: str
    reply: str
    served_by: str
    # What was sent besides the messages, such as the temperature.
    settings: Mapping[str, Any]
    prompt_tokens: int
    completion_tokens: int
    # The first release kept neither of these.
    finish_reason: str | None = None
    # The likeliest first tokens with their log-probabilities, where the endpoint gives them.
    first_tokens: Mapping[str, float] | None = None

    @property
    def cut_off(self) -> bool:
        if self.finish_reason is not None:
            return self.finish_reason in ("length", "content_filter")
        limit = self.settings.get("max_tokens") or self.settings.get("max_completion_tokens")
        return limit is not None and self.completion_tokens >= limit


class ReplyCache:
    """One endpoint's replies, in a file for each request."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def load(self, messages: Messages) -> Reply | None:
        """A damaged file counts as none, and is replaced."""
        path = self._path(messages)
        try:
            stored = json.loads(path.read_bytes())
        except (FileNotFoundError, ValueError):
            return None
        return Reply.parse(stored, str(path))[0]

    def save(self, messages: Messages, reply: Reply) -> None:
        write_text(self._path(messages), json.dumps(reply.to_json(), ensure_ascii=False, indent=1))

    def _path(self, messages: Messages) -> Path:
        return self.folder / f"{digest(messages)}.json"
