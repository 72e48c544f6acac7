"""The Submit page: get the pairs, check a file, see where it would rank, and hand in the entry."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from harness.app import address, state, uploads
from harness.app.picking import choose_task, has_data
from harness.app.site import Site, open_site
from harness.app.uploads import Details, Preview
from harness.app.widgets import caution, download, draw, lead, link, note, problems
from harness.data.task import Task
from harness.errors import HarnessError, Message
from harness.submission.drafts import Reading, Upload
from harness.submission.format import MODEL_KINDS, Submission
from harness.submission.validation import Report

_NAME_IS_TAKEN = "The board already has an entry of this name, and this one is not stored."
_BY_PULL_REQUEST = """
1. Fork the board's repository, and put the downloaded file in `submissions/`.
2. Commit that one file, and open a pull request.
3. A check recomputes every score from your predictions. Once it is merged, you are on the board.
"""
_BY_THE_HOST = (
    "Send the downloaded file to this board's host. If you have the board's repository, put it in "
    "`submissions/` and open a pull request."
)

# Each option that a remedy can name, with its field's label.
READING_FIELDS = {"column": "Column", "threshold": "Threshold", "first_id": "First id"}
_TEXT_AREA_HEIGHT = 68


def show() -> None:
    site = open_site()
    kept = "until you add it to the board" if site.hosting.accept_submissions else "here"
    lead(f"Score your own predictions. Nothing is stored {kept}.")
    st.header("1. Predict", anchor=False)
    with st.container(key="task"):
        task = choose_task(site, site.tasks_with("test"))
    if has_pairs := has_data(site, [task.name]):
        _offer_the_pairs(site, task)
    st.header("2. Upload", anchor=False)
    upload = ask_for_file()
    if upload is None:
        return
    if uploads.is_prediction_file(upload):
        reading = ask_how_to_read(site, task)
        if not has_pairs:
            caution(f"A file for {task.name} can be checked once its data is here.")
            return
    else:
        reading = Reading()
    needed = uploads.data_needed(site, upload, reading)
    if has_data(site, needed.tasks, needed.splits, or_starter=False):
        _check(site, upload, reading)


def _offer_the_pairs(site: Site, task: Task) -> None:
    with st.container(horizontal=True):
        pairs_name, sample_name = uploads.file_names(task)
        download("Pairs to predict", pairs_name, lambda: uploads.pairs_to_predict(site, task))
        download("Sample file", sample_name, lambda: uploads.sample_file(site, task))
    each = f" The zip holds a file for each of {task.samples} samples." if task.samples > 1 else ""
    note(
        "The sample file holds random guesses. Put yours in their place: 1 for a paraphrase, and "
        f"otherwise 0.{each} Licence of the pairs: {task.licence}."
    )
    caution(task.licence_note)


def _check(site: Site, upload: Upload, reading: Reading) -> None:
    # Kept, so that the file is not read again for each detail that is typed.
    found = state.for_this_visitor(
        "report",
        (upload, reading, site.data_version),
        lambda: uploads.validate_upload(site, upload, reading),
    )
    if found.submission is None:
        problems(found.problems, READING_FIELDS)
        return
    # The name that is typed below is the name in this table.
    ranking = st.container()
    st.header("3. Hand it in", anchor=False)
    described = uploads.with_details(site, found.submission, ask_for_details(found.submission))
    with ranking:
        preview = _where_it_would_rank(site, described.submission or found.submission, found)
    if described.submission is None:
        problems(described.problems, {})
    elif preview:
        _hand_in(site, preview)


def _where_it_would_rank(site: Site, submission: Submission, found: Report) -> Preview | None:
    caution([Message.after(f"{one.place}:", one.message) for one in found.warnings])
    try:
        preview = uploads.preview(submission, site.leaderboard)
    except HarnessError as error:
        # The host's data has been read by now, so this is about the submission.
        caution(error.message)
        return None
    for table in preview.tables:
        draw("heading", f"Where it would rank on {table.subject}")
        caution(table.cautions)
        draw("standings", table, mine=preview.entry.path.name, linked=False)
    return preview


def _hand_in(site: Site, preview: Preview) -> None:
    entry, accepts = preview.entry, site.hosting.accept_submissions
    with st.container(horizontal=True):
        adding = accepts and st.button("Add to this board", type="primary", on_click=address.update)
        download("Download the entry", entry.path.name, entry.to_text, primary=not accepts)
    if adding and not preview.name_is_taken:
        uploads.accept(site, entry)
    if uploads.is_on_board(site, entry):
        st.success("It is on the board.")
        note(f"Only the board's host can change or remove it, by deleting {entry.path.name}.")
    elif preview.name_is_taken:
        caution(f"{_NAME_IS_TAKEN} Choose another name.")
    elif not accepts:
        st.markdown(_BY_PULL_REQUEST if site.hosting.repository else _BY_THE_HOST)
        link("The board's repository", site.hosting.repository)


def ask_for_file() -> Upload | None:
    """Streamlit empties the uploader on another page, so the file is kept apart from it."""
    label = "A prediction file for that task, or a submission"
    in_uploader = st.file_uploader(label, key="uploader", on_change=_keep_the_file)
    upload: Upload | None = st.session_state.get("upload")
    if upload and not in_uploader:
        note(f"This is {upload.name}, which you uploaded before.")
    return upload


def _keep_the_file() -> None:
    file = st.session_state["uploader"]
    st.session_state["upload"] = Upload(file.name, file.getvalue()) if file else None
    address.update()


def ask_how_to_read(site: Site, task: Task) -> Reading:
    whole = site.catalogue.task(task.subset_of or task.name)
    trainable = site.tasks_with("train")
    training_column, *columns = st.columns([2, 1, 1, 1])
    train_on = training_column.multiselect(
        "Trained on",
        sorted({*trainable, *site.catalogue.sample_names(trainable)}),
        placeholder="Nothing",
        **_kept("train_on", [whole.name] if "train" in whole.splits else []),
    )
    column = columns[0].text_input(
        READING_FIELDS["column"], placeholder="If there are several", **_kept("column", "")
    )
    threshold = columns[1].number_input(
        READING_FIELDS["threshold"],
        value=None,
        step=0.05,
        format="%g",
        placeholder="For probabilities",
        **_kept("threshold", None),
    )
    first_id = columns[2].number_input(READING_FIELDS["first_id"], step=1, **_kept("first_id", 0))
    return Reading(
        tasks=task.sample_names,
        # For a task with several samples, None gives each its own.
        train_on=None if train_on == [whole.name] else train_on,
        column=column.strip() or None,
        threshold=threshold,
        first_id=first_id,
    )


def ask_for_details(given: Submission) -> Details:
    left, right = st.columns(2)
    name = left.text_input("Name", **_kept("name", given.name))
    given_kind = (given.model or {}).get("kind", "other")
    kind = right.selectbox("Kind of model", MODEL_KINDS, **_kept("kind", given_kind))
    left, right = st.columns(2)
    with left:
        description = _text_area("Description", given.description or "")
        links = _lines("Links, one a line", given.links)
    with right:
        authors = _lines("Authors, one a line", given.authors)
        extra_data = _lines("Other paraphrase or NLI data, one a line", given.extra_training_data)
    return Details(name.strip(), kind, description, authors, links, extra_data)


def _text_area(label: str, text: str) -> str:
    return st.text_area(label, height=_TEXT_AREA_HEIGHT, **_kept(label, text)) or ""


def _lines(label: str, given: Sequence[str] | None) -> list[str]:
    text = _text_area(label, "\n".join(given or []))
    return [line.strip() for line in text.splitlines() if line.strip()]


def _kept(key: str, default: object) -> dict[str, Any]:
    """The keywords of a field that follows its default until the visitor changes it."""
    defaults = st.session_state.setdefault("defaults", {})
    is_untouched = key not in defaults or st.session_state.get(key) == defaults[key]
    if is_untouched and (key not in defaults or default != defaults[key]):
        st.session_state[key] = default
    defaults[key] = default
    return {"key": key, "persist_state": "session", "on_change": address.update}
