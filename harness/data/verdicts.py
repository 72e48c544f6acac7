"""The verdict in a language model's reply.

Only explicit verdicts are read. Prose such as "hardly paraphrases" is left unparsed and counted,
because a guess would be a wrong score that nobody sees.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence

from harness.data.roles import parse_label
from harness.text.words import letters_and_digits

_THINKING = "(?:think|thinking|reasoning)"
_SENTENCE = re.compile(r"(?:[^.!?।\n]|(?<=\d)\.(?=\d))+[.!?।]*")
_CLAUSE_END = re.compile(r"[,;!?।\n}<]|\.(?!\d)|\s[-–—(]")
# What a verdict can stand behind: "Answer:", "Paraphrase?", a JSON key, \boxed{ or <answer>.
_MARKER = re.compile(
    r"(?:answer|verdict|label|conclusion|উত্তর)\s*(?:is\b:?|[:=>])"
    r"|(?<!not )(?<!not a )(?<!non-)(?<!non )(?<!non)paraphrases?\s*[:=?]"
    r"|\\boxed\{(?:\\text(?:bf)?\{)?"
)
# A sentence that says this and nothing else: "These sentences aren't paraphrases of each other."
_STATEMENT = re.compile(
    r"\W*(?:they|this|it|these|(?:these|the)(?: two)? sentences) (?:are|is)"
    r"(?P<negation> not|n['’]t)? (?:a )?paraphrases?(?: of (?:each other|one another))?[.!\s]*"
)


def parse_reply(reply: str, answers: Sequence[str], cut_off: bool = False) -> int | None:
    """The label, or None unless the reply gives exactly one. `answers` are the prompt's own.

    Of a reply that was `cut_off`, only a verdict at its very start counts.
    """
    text = _visible_text(reply)
    if letters_and_digits(text) and not _CLAUSE_END.search(text.rstrip(".!। ")):
        # A digit or a single letter is a verdict only on its own: elsewhere, "1." numbers a list.
        alone = _label(text, answers, allow_short=True)
        if alone is not None:
            return alone
    opening = _opening_verdict(text, answers)
    verdicts = {opening, *_marked_verdicts(text, answers), *_sentence_verdicts(text, answers)}
    verdicts.discard(None)
    if len(verdicts) != 1 or (cut_off and opening is None):
        return None
    # "Yes, they are not paraphrases" contradicts itself. A clause can only take a verdict away.
    statements = {_statement(clause) for clause in _CLAUSE_END.split(text)} - {None}
    return verdicts.pop() if statements <= verdicts else None


def _visible_text(reply: str) -> str:
    """What follows any thinking, in lower case and without Markdown or quotes."""
    text = unicodedata.normalize("NFKC", reply).casefold()
    text = re.split(f"</{_THINKING}>", text)[-1]
    if re.search(f"<{_THINKING}>", text):
        return ""
    return re.sub(r"[*`#\"“”]", "", text).replace("_", " ").strip()


def _opening_verdict(text: str, answers: Sequence[str]) -> int | None:
    """As in "No, the dates differ", but not "Paraphrase: ..." or "Different? No."."""
    end = _CLAUSE_END.search(text)
    if end and end[0] == "?":
        return None
    heading, colon, rest = _first_clause(text).partition(":")
    if colon and (_MARKER.match(text) or _label(rest, answers, allow_short=True) is not None):
        return None
    return _label(heading, answers)


def _marked_verdicts(text: str, answers: Sequence[str]) -> Iterator[int | None]:
    for marker in _MARKER.finditer(text):
        yield _label(_first_clause(text[marker.end() :]), answers, allow_short=True)


def _sentence_verdicts(text: str, answers: Sequence[str]) -> Iterator[int | None]:
    """Sentences that are a verdict and nothing more."""
    previous = ""
    for sentence in map(str.strip, _SENTENCE.findall(text)):
        # After a question or a heading of the model's own, "Yes" may mean anything.
        if not previous.endswith(("?", ":")) and not sentence.endswith(("?", ":")):
            yield _label(sentence, answers)
        yield _statement(sentence)
        previous = sentence or previous


def _first_clause(text: str) -> str:
    return _CLAUSE_END.split(text.lstrip(), maxsplit=1)[0]


def _statement(sentence: str) -> int | None:
    found = _STATEMENT.fullmatch(sentence)
    return None if found is None else int(not found["negation"])


def _label(words: str, answers: Sequence[str], allow_short: bool = False) -> int | None:
    # -1 and 0.1 must not lose their signs, and become labels.
    if re.search(r"[-.]\d", words):
        return None
    key = letters_and_digits(words)
    for label, answer in enumerate(answers):
        if letters_and_digits(answer) == key and (allow_short or not key.isdigit()):
            return label
    return parse_label(key) if allow_short or len(key) > 1 else None
