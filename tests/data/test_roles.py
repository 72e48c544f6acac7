import logging

import pytest

from harness.config import CorpusOptions
from harness.data.columns import Columns, read_split
from harness.data.roles import LABEL, SENTENCE1, SENTENCE2, assign_roles
from harness.errors import HarnessError
from harness.formats.tables import read_table


def read(text, option=None):
    split = read_split(
        read_table(text.encode(), "file"), Columns.from_options(CorpusOptions(columns=option))
    )
    return split.pairs, split.labels.tolist()


def test_it_says_what_it_chose():
    table = read_table(b"My pairs\nid,Question 1,question_2,vote\n0,a,b,1\n1,c,d,0\n", "file")
    roles = assign_roles(table, [SENTENCE1, SENTENCE2, LABEL], {LABEL: "4"})
    assert roles.columns == {SENTENCE1: [1], SENTENCE2: [2], LABEL: [3]}
    assert [row.number for row in roles.table.rows] == [3, 4]
    assert roles.describe() == (
        "Reading file with 'Question 1' as sentence1, 'question_2' as sentence2, 'vote' as label."
    )


def test_a_corpus_s_columns_are_reported_only_where_they_were_guessed(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("harness"), "propagate", True)
    caplog.set_level(logging.INFO, "harness")
    read("sentence1,sentence2,label\na,b,1\n")
    read("x,y,z\na,b,1\n", "x,y,z")
    assert not caplog.messages
    read("q1,q2,quality\na,b,1\n")
    assert "'quality' as label" in caplog.text


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("a\tb\t1\nc\td\t0\n", "1,2,3"),
        ("1,b,a\n0,d,c\n", "3, 2, 1"),
        ('[["a", "b", 1], ["c", "d", 0]]', "1,2,3"),
        ("sentence1,sentence2,label\na,b,1\nc,d,0\n", "1,2,3"),
        ("txt1,txt2,label\na,b,1\nc,d,0\n", "1,2,3"),
        ("1,4,5,a,b,1\n4,5,6,c,d,0\n", "4,5,6"),
        ("0,1,2\na,b,1\nc,d,0\n", "0,1,2"),
        (",0,1,2\n0,a,b,1\n1,c,d,0\n", "0,1,2"),
        ("x,y,z\na,b,1\nc,d,0\n", "x,y,3"),
    ],
)
def test_columns_by_number(text, option):
    assert read(text, option) == ([("a", "b"), ("c", "d")], [1, 0])


def test_a_pair_that_looks_like_a_header_stays_a_pair():
    assert read("a,b,1\nclass,quality,0\n", "1,2,3")[1] == [1, 0]
    assert read("sentence1,sentence2,label\ns1,s2,yes\n") == ([("s1", "s2")], [1])


@pytest.mark.parametrize(
    ("text", "option", "message"),
    [
        ("a,b,1\nc,d,0\n", None, "no column 'sentence1' among 'a', 'b', '1'.* numbers from 1"),
        ("a,b,1\nc,d,0\n", "1,2,4", "no columns named '4'"),
        ("x,y,z\na,b,1\n", "1,2,3", "line 1: 'z' is not a label.* give the columns by name"),
        ("a,b,P\nc,d,N\n", "1,2,3", "line 1: 'P' is not a label"),
        ("a,b,1\nc,d,e,0\nf,g,1\n", "1,2,3", "line 2: 4 columns"),
    ],
)
def test_no_row_of_a_file_without_a_header_is_dropped(text, option, message):
    with pytest.raises(HarnessError, match=message):
        read(text, option)
