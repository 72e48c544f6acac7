"""Versioned prompts, and the few-shot examples that go in them."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import numpy as np
from pydantic import Field

from harness.data.sampling import shuffle_key, shuffled
from harness.data.split import Pair, Split
from harness.errors import HarnessError, quoted, suggest
from harness.files import digest
from harness.formats.documents import read_yaml
from harness.records import WHOLE, Document, matching
from harness.text.languages import language_names

# The BnPC paper's: two of each label.
DEFAULT_SHOTS = 4
_FOLDER = Path(__file__).with_name("prompts")
_LANGUAGE_SLOT = "{language}"

Example = tuple[Pair, int]


_QUESTION = matching(
    r"^(?=[\s\S]*\{sentence1\})(?=[\s\S]*\{sentence2\})",
    "It must hold both {sentence1} and {sentence2}.",
)


class PromptFile(Document):
    """How a language model is asked."""

    is_typed_by_hand = True

    name: Annotated[str, Field(max_length=60)]
    version: Annotated[int, Field(ge=1), WHOLE]
    question: Annotated[str, *_QUESTION]
    paraphrase: Annotated[str, Field(min_length=1)]
    not_paraphrase: Annotated[str, Field(min_length=1)]
    instruction: str = ""
    # Ends the text for a model that has no chat template.
    answer_cue: str = "Answer:"
    # Stands above the pair that is asked about, and not above examples, which may be in another
    # language. It is left out for the languages that follow it.
    language_line: Annotated[str, *matching(r"\{language\}", "It must hold {language}.")] = ""
    language_line_except: Annotated[tuple[str, ...], Field(strict=False)] = ()


class Prompt(PromptFile):
    # Set by `in_language`, where the text names it. The line is then written out.
    language: str = ""
    language_line: str = ""

    @property
    def answers(self) -> tuple[str, str]:
        """By label."""
        return self.not_paraphrase, self.paraphrase

    @property
    def record(self) -> dict[str, object]:
        """The digest covers what the model is sent, so it ignores a line that is left out."""
        sent = self.model_dump(exclude={"format", "language_line_except"})
        if not self.language:
            del sent["language"], sent["language_line"]
        named = {"language": self.language} if self.language else {}
        return {"name": self.name, "version": self.version, "digest": digest(sent), **named}

    def in_language(self, language: str) -> "Prompt":
        """For pairs in this language, as a task file gives it."""
        if self.language:
            return self  # A saved model's prompt is already written out.
        names = language_names(language)
        excepted = language_names(",".join(self.language_line_except))
        has_line = self.language_line and not set(names) <= set(excepted)
        has_slot = _LANGUAGE_SLOT in self.instruction + self.question
        if has_slot and not names:
            raise HarnessError(
                f"The prompt {self.name} has {_LANGUAGE_SLOT}, and the task names no language. "
                "Set `language` in its task file, which `harness tasks DATA -o FILE` writes."
            )
        if not (has_line or has_slot):
            return self
        name = " and ".join(names)
        return self.replace(
            language=name,
            language_line=self.language_line.replace(_LANGUAGE_SLOT, name) if has_line else "",
            instruction=self.instruction.replace(_LANGUAGE_SLOT, name),
            question=self.question.replace(_LANGUAGE_SLOT, name),
        )

    def messages(self, pair: Pair, examples: Sequence[Example]) -> list[dict[str, str]]:
        """With no system message, which some chat templates refuse."""
        messages = []
        for shown, label in examples:
            messages.append({"role": "user", "content": self._ask(shown)})
            messages.append({"role": "assistant", "content": self.answers[label]})
        line = f"{self.language_line}\n" if self.language and self.language_line else ""
        messages.append({"role": "user", "content": line + self._ask(pair)})
        if self.instruction:
            messages[0]["content"] = f"{self.instruction}\n\n{messages[0]['content']}"
        return messages

    def plain_text(self, pair: Pair, examples: Sequence[Example]) -> str:
        text = ""
        for turn in self.messages(pair, examples):
            if turn["role"] == "user":
                text += f"{turn['content']}\n{self.answer_cue}"
            else:
                text += f" {turn['content']}\n\n"
        return text

    def _ask(self, pair: Pair) -> str:
        # In one pass, so that braces in a sentence stay text.
        return re.sub(r"\{sentence([12])\}", lambda slot: pair[int(slot[1]) - 1], self.question)


def load_prompt(reference: str | None) -> Prompt:
    bundled = {path.stem: path for path in _FOLDER.glob("*.yaml")}
    name = (reference or "english").lower()
    if name not in bundled and not name.endswith((".yaml", ".yml")):
        raise HarnessError(
            f"There is no prompt {quoted(name)}. {suggest(name, bundled)} Or give a YAML file."
        )
    path = bundled.get(name) or Path(reference or "")
    prompt = Prompt(**dict(PromptFile.load(read_yaml(path), str(path))))
    shorter, longer = sorted((answer.strip().casefold() for answer in prompt.answers), key=len)
    if longer.startswith(shorter):
        raise HarnessError(
            f"{path}: one answer begins with the other, which is then never likelier. Reword it."
        )
    return prompt


def choose_examples(train: Split, shots: int, seed: int) -> list[int]:
    """The ids of as many pairs of each label, in a seeded order."""
    chosen = []
    for label in (0, 1):
        ids = np.flatnonzero(train.labels == label).tolist()
        if len(ids) < shots // 2:
            raise HarnessError(
                f"--shots {shots} needs {shots // 2} training pairs of each label, and label "
                f"{label} has {len(ids)}. Lower --shots."
            )
        chosen += shuffled(train, ids, f"examples {seed}")[: shots // 2]
    return sorted(chosen, key=lambda id_: shuffle_key("order", seed, id_))
