"""A team's own page: signing in or registering, handing in, and choosing the final attempt."""

from dataclasses import dataclass, field
from html import escape
from threading import Lock

import streamlit as st

from harness.api.pages.hosted_challenge import hosted
from harness.app.widgets import caution, grid, note, problems
from harness.challenges import times
from harness.challenges.challenge import Challenge, History, Receipt
from harness.challenges.refusals import RefusedError, RefusedFileError
from harness.challenges.teams import LONGEST_NAME, Team
from harness.config import PredictionFileOptions
from harness.reports import challenge as wording
from harness.submission.drafts import Upload

_FIELDS = {"column": "Column", "threshold": "Threshold", "first_id": "Id of the first pair"}
_FIELD_WIDTH = 560


@dataclass
class _Visit:
    """It lives in the server's memory while the tab is open, and nowhere in the browser."""

    token: str = ""
    has_just_registered: bool = False
    # By the file's id and how it was read. With the lock, a double click hands in once.
    receipts: dict[tuple[str, PredictionFileOptions], Receipt] = field(default_factory=dict)
    lock: Lock = field(default_factory=Lock)


def show() -> None:
    challenge, visit = hosted(), st.session_state.setdefault("visit", _Visit())
    team = _signed_in(challenge, visit)
    if team is None:
        _sign_in(visit)
        rules = challenge.rules()
        if rules.registration == "open" and not rules.why_over(times.now()):
            _register(challenge, visit)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        st.html(f"Signed in as <b dir='auto'>{escape(team.name)}</b>", width="content")
        st.button("Sign out", on_click=st.session_state.clear)
    if visit.has_just_registered:
        caution("This is your team's token. Save it now: it can't be shown again.")
        st.code(visit.token, language=None, wrap_lines=True, width=_FIELD_WIDTH)
    reason = challenge.rules().why_over(times.now())
    if reason:
        caution(reason)
    else:
        _hand_in(challenge, team, visit)
    history = challenge.history(team)
    grid(wording.history_grid(history, with_team=False))
    if history.finals and not reason:
        _choose(challenge, team, history)


def _signed_in(challenge: Challenge, visit: _Visit) -> Team | None:
    """Checked on every run, so that a replaced token stops working in open tabs too."""
    if not visit.token:
        return None
    try:
        return challenge.authenticate(visit.token, st.context.ip_address or "127.0.0.1")
    except RefusedError as refusal:
        visit.token, visit.has_just_registered = "", False
        caution(str(refusal))
        return None


def _sign_in(visit: _Visit) -> None:
    def keep_token() -> None:
        visit.token = st.session_state["token"]

    with st.form("sign in", border=False, width=_FIELD_WIDTH):
        st.text_input("Token", type="password", key="token", autocomplete="current-password")
        st.form_submit_button("Sign in", type="primary", on_click=keep_token)


def _register(challenge: Challenge, visit: _Visit) -> None:
    st.header("No token yet?", anchor=False)
    with st.form("register", border=False, width=_FIELD_WIDTH):
        name = st.text_input("Team name", max_chars=LONGEST_NAME)
        if not st.form_submit_button("Register"):
            return
    try:
        with visit.lock:
            visit.token = visit.token or challenge.add_team(name, by_visitor=True)
            visit.has_just_registered = True
    except RefusedError as refusal:
        caution(str(refusal))
    else:
        st.rerun()


def _hand_in(challenge: Challenge, team: Team, visit: _Visit) -> None:
    st.header("Hand in", anchor=False)
    file = st.file_uploader(
        "A submission made on the kit, or a prediction file",
        max_upload_size=challenge.tasks.upload_megabytes,
    )
    with st.expander("How to read a prediction file"):
        reading = PredictionFileOptions(
            column=st.text_input(_FIELDS["column"], placeholder="If there are several") or None,
            threshold=st.number_input(
                _FIELDS["threshold"], value=None, format="%g", placeholder="For probabilities"
            ),
            first_id=st.number_input(_FIELDS["first_id"], value=0),
        )
    is_asked = st.button("Hand in", type="primary", disabled=file is None)
    key = (file.file_id if file else "", reading)
    try:
        with visit.lock:
            if file and is_asked and key not in visit.receipts:
                upload = Upload(file.name, file.getvalue())
                visit.receipts[key] = challenge.hand_in(team, upload, reading)
    except RefusedFileError as refusal:
        problems(refusal.problems, _FIELDS)
        note("It cost no attempt.")
    except RefusedError as refusal:
        caution(str(refusal))
    if receipt := visit.receipts.get(key):
        st.success(" ".join(wording.receipt_sentences(receipt)))
        caution(receipt.warnings)
    left = challenge.allowance(team)
    note(wording.allowance_sentence(left.today, left.in_all))


def _choose(challenge: Challenge, team: Team, history: History) -> None:
    titles: dict[int | None, str] = {None: "The best public one"}
    for attempt in history.attempts:
        if not attempt.removed:
            score = wording.public_percent(attempt.public_score)
            titles[attempt.id] = f"Attempt {attempt.id}, with {score}"
    (final,) = history.finals
    current = list(titles).index(final.id if final.chosen else None)
    numbers = {title: number for number, title in titles.items()}
    with st.form("choose", border=False, width=_FIELD_WIDTH):
        chosen = st.selectbox("Final attempt", list(numbers), current)
        if not st.form_submit_button("Choose"):
            return
    try:
        challenge.choose(team, numbers[chosen])
    except RefusedError as refusal:
        caution(str(refusal))
    else:
        st.rerun()
