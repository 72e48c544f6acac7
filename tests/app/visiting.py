"""A page in its frame, run by Streamlit with no browser."""

import html
import re

from streamlit.testing.v1 import AppTest

SCRIPT = """
from harness.app.main import PAGES
from harness.app.widgets import Page, run_pages
(show,) = [page.show for page in PAGES if page.path == {path!r}]
run_pages("Board", [Page("", "Page", show)])
"""
PATHS = {"overall": "", "ranking": "tasks"}


def visit(name, **query):
    app = AppTest.from_string(SCRIPT.format(path=PATHS.get(name, name)), default_timeout=300)
    app.query_params.update(query)
    return app.run()


def html_of(app):
    assert not app.exception
    bodies = [element.proto.body for element in app.get("html")]
    return " ".join(body for body in bodies if not body.startswith(("<style", "<script")))


def text_of(app):
    """All that a visitor can read."""
    others = [*app.text, *app.markdown, *app.header, *app.success]
    markup = html.unescape(re.sub(r"<[^>]*>", " ", html_of(app)))
    return " ".join(" ".join([markup, *(element.value for element in others)]).split())


def names_no_flag_or_path(text, folder):
    assert not re.search(r"(?<![\w-])--[a-z]|`harness ", text), text
    assert str(folder) not in text and "board/" not in text
    return True


def labelled(widgets, label):
    (widget,) = [one for one in widgets if one.label == label]
    return widget
