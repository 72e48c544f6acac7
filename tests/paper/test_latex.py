import re

import pytest

from harness.reports.latex import as_latex
from harness.reports.table import Number, Rank, Table
from tests import toy
from tests.paper import latex

NAMES = [
    "BLEU",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 (learning rate 3e-05, epochs 2)",
    "W" * 130,
    "[x] *y* --force ?` é — “quoted” \x07",
    toy.HOSTILE,
]


def grid(names, headings, note="A note."):
    rows = [[Rank(1, 12), name, *[Number(100, remark="± 10.00")] * len(headings)] for name in names]
    return Table("A table", ["rank", "entry", *headings], rows, note, range(len(rows)), 2)


HARD = [
    grid(NAMES, ["F1"]),
    grid(NAMES, [f"banglaparaphrase-controlled-{number}" for number in range(12)]),
    grid([f"Model {number}" for number in range(150)], ["F1"]),
    grid(NAMES, ["P", "R", "weighted F1"], note="A long warning. " * 50),
    grid(NAMES, ["F1"], note=f"{NAMES[1]} has a warning. " * 100),
    grid([], ["F1"]),
]


@pytest.mark.slow
def test_long_names_and_many_rows_and_columns_fit():
    tables = list(map(as_latex, HARD))
    for page in latex.PAGES:
        assert latex.faults(tables, page) == [], page


def test_the_check_sees_a_table_that_does_not_fit():
    wide = rf"\begin{{tabular}}{{l}}{'W' * 60}\end{{tabular}}"
    tall = r"\begin{table}\begin{tabular}{l}" + r"x\\" * 90 + r"\end{tabular}\end{table}"
    found = " ".join(latex.faults([wide, tall], "article"))
    assert "Overfull" in found and "Float too large" in found


def test_a_divided_table_has_every_figure_once_beside_its_name():
    header = ["entry", *(f"task {number}" for number in range(30))]
    rows = [[f"M{row}", *(f"{row}.{column:02}" for column in range(30))] for row in range(70)]
    text = as_latex(Table("Big", header, rows))
    found = []
    for name, figures in re.findall(r"^M(\d+) & (.*) \\\\$", text, re.MULTILINE):
        assert all(figure.startswith(f"{name}.") for figure in figures.split(" & "))
        found += figures.split(" & ")
    assert len(found) == len(set(found)) == 70 * 30
    assert "resizebox" not in text and "continued" in text


def test_a_narrow_table_takes_a_column_and_a_wide_one_the_page():
    assert r"\begin{table}" in as_latex(grid(["BLEU"], ["F1"]))
    assert r"\begin{table*}" in as_latex(grid(["BLEU"], ["P", "R", "F1"]))


def test_letters_that_pdflatex_lacks_are_warned_of(caplog):
    as_latex(grid(NAMES, ["F1"]))
    assert not caplog.text
    assert "বাংলা" in as_latex(grid(["বাংলা"], ["F1"])) and "XeLaTeX" in caplog.text


def test_a_table_of_22_rows_is_one_float():
    text = as_latex(grid(["Multilingual MiniLM (fine-tuned)"] * 22, ["P", "R", "F1"]))
    assert text.count(r"\begin{table*}") == 1 and "continued" not in text
