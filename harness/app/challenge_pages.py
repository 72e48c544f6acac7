"""A challenge's pages. They import none of the board's, so no address can lead to one."""

from dataclasses import dataclass, field, replace
from html import escape
from threading import Lock

import streamlit as st

from harness.app.challenge_routes import final_board, hosted, kit_zip
from harness.app.widgets import Page, caution, draw_plain_table, note, problems, run_pages
from harness.challenges import times, wording
from harness.challenges.challenge import Challenge, History, Receipt
from harness.challenges.rules import RefusedError, RefusedFileError
from harness.challenges.teams import LONGEST_NAME, Team
from harness.config import PredictionFileOptions
from harness.submission.drafts import Upload

_READING_FIELDS = {"column": "Column", "threshold": "Threshold", "first_id": "Id of the first pair"}
_FIELD_WIDTH = 560


def show_rules() -> None:
    challenge = hosted()
    rules = challenge.rules()
    if reason := rules.why_over(times.now()):
        caution(reason)
    paragraphs = [*filter(str.strip, rules.description.splitlines()), wording.THE_TASK]
    opening = "".join(f"<p dir='auto'>{escape(paragraph)}</p>" for paragraph in paragraphs)
    items = "".join(f"<li>{escape(rule)}</li>" for rule in wording.rule_sentences(challenge))
    st.html(f"{opening}<ul style='padding-left: 1.25rem'>{items}</ul>")
    st.header("A first attempt", anchor=False)
    st.markdown("The kit has the training data, and the test pairs without their labels.")
    st.download_button(
        "Download the kit",
        kit_zip,
        "kit.zip",
        "application/zip",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )
    st.markdown("Unpack it, and run this in its folder. Any other model goes in the same place.")
    st.code(wording.baseline_command(challenge), language=None, wrap_lines=True)
    st.markdown("Then hand in `attempt.json` under **Your team**.")
    st.header("Without the harness", anchor=False)
    st.markdown(wording.file_advice(challenge))


def show_board() -> None:
    challenge = hosted()
    rules, public = challenge.rules(), challenge.public_board()
    if not public.rows:
        note(wording.NO_ATTEMPTS)
    elif rules.closed_at:
        with st.spinner("Ranking"):
            final = final_board()
        draw_plain_table(replace(wording.board_table(final), title="Final board"))
    elif reason := rules.why_over(times.now()):
        caution(f"{reason} The final board appears once the organiser closes the challenge.")
    draw_plain_table(replace(wording.board_table(public), title="Public board"))


@dataclass
class _Visit:
    """It lives in the server's memory while the tab is open, and nowhere in the browser."""

    token: str = ""
    has_just_registered: bool = False
    # By the file's id and how it was read. With the lock, a double click hands in once.
    receipts: dict[tuple[str, PredictionFileOptions], Receipt] = field(default_factory=dict)
    lock: Lock = field(default_factory=Lock)


def show_team() -> None:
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
    draw_plain_table(wording.history_table(history, with_team=False))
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
            column=st.text_input(_READING_FIELDS["column"], placeholder="If there are several")
            or None,
            threshold=st.number_input(
                _READING_FIELDS["threshold"],
                value=None,
                format="%g",
                placeholder="For probabilities",
            ),
            first_id=st.number_input(_READING_FIELDS["first_id"], value=0),
        )
    is_asked = st.button("Hand in", type="primary", disabled=file is None)
    key = (file.file_id if file else "", reading)
    try:
        with visit.lock:
            if file and is_asked and key not in visit.receipts:
                upload = Upload(file.name, file.getvalue())
                visit.receipts[key] = challenge.hand_in(team, upload, reading)
    except RefusedFileError as refusal:
        problems(refusal.problems, _READING_FIELDS)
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


PAGES = [
    Page("", "Rules", show_rules),
    Page("board", "Board", show_board),
    Page("team", "Your team", show_team),
]


def main() -> None:
    run_pages(hosted().rules().name, PAGES)
