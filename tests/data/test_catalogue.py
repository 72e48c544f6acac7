"""The bundled tasks, on their real files."""

import hashlib

import pyarrow
import pyarrow.parquet
import pytest

from harness.data.download import PinnedFile
from harness.data.loading import SplitLoader
from harness.data.sources import locate
from harness.data.suite import bundled_suites
from harness.data.task import SplitSource
from harness.locations import Locations
from harness.text.words import sentence_key

# Pairs and positives in train, validation and test. The fingerprint is the test split's: a
# submission stores it, so it may change only together with the task's version.
ON_HAND = {
    "bnpc": ([(5919, 2253), (1474, 602), (1394, 571)], "7b3e37d74dcd4959"),
    "banglaparaphrase": ([(5919, 2253), (1474, 602), (1394, 571)], "2fa538e10e79d9fa"),
    "indicnlg": ([(5919, 2253), (1394, 571), (1394, 571)], "4f2736cb721c2bc6"),
    "tapaco": ([(3490, 1328), (869, 355), (822, 337)], "48030b0e71e584ef"),
    "diagnostics": ([(624, 312), (208, 104), (416, 208)], "b07e78fab3a4981e"),
    "starter": ([(1280, 640), (256, 128), (384, 192)], "7e49cfa1323cdf98"),
    "mrpc": ([(3668, 2474), (408, 279), (1725, 1147)], "263f22845af63251"),
    "mrpc-r1": ([(3979, 1198), (430, 123), (1836, 496)], "635e3d1562784c38"),
    "parade": ([(7550, 3504), (1275, 624), (1357, 650)], "82682157b7073d24"),
    "paws-lite": ([(7001, 3098), (999, 441), (8000, 3536)], "988646719df19003"),
    "qqp-lite": ([(16000, 5965), (2000, 746), (2000, 746)], "415466fe6e614e66"),
    "bnpc-human": ([None, None, (300, 123)], "7194bb523e93e707"),
    "banglaparaphrase-controlled": ([(4568, 2284), (1140, 570), (1140, 570)], "aa056d056d83f5e1"),
    "indicnlg-controlled": ([(4524, 2262), (1128, 564), (1128, 564)], "6a2cf12c85590fa0"),
    "tapaco-controlled": ([(1644, 822), (410, 205), (410, 205)], "6f0e9915052d8ef2"),
    "qqp-lite-r1": ([None, None, (2041, 556)], "5fd730c8299ea17a"),
    "pit2015": ([None, (4142, 1470), (838, 175)], "509258abaadaa340"),
    "parsinlu-qqp": ([(1830, 694), (898, 336), (1916, 834)], "3bfe0e61fa40d852"),
    "mahaparaphrase": ([(5000, 2500), (999, 490), (2000, 1000)], "98a1db6cda745763"),
    "arpa": ([(3810, 1205), (423, 134), (1682, 1021)], "e419a8bce3adff76"),
    "paraphrase-sr": ([(751, 347), (84, 39), (359, 167)], "7b7fc539130ddeaa"),
    "ppc": ([(5000, 3003), (1000, 601), (1000, 604)], "0c0c7a7750c0627d"),
    "korean-question-pair": ([(6136, 4169), (682, 432), (758, 508)], "e1c1d3a99639256a"),
    "rupaws": ([(5123, 1949), (569, 217), (1423, 534)], "39e1bad334b2509c"),
    "turku-opus-pb": ([(4405, 1509), (489, 167), (9636, 2924)], "5871b55f8d4fc9c9"),
    "turkqp": ([(1906, 690), (284, 138), (1374, 549)], "3a56c6badf8ec7a9"),
    "tmup": ([None, None, (655, 363)], "1f6c48641daffb1b"),
}
# Too large to fetch in a test. Their readers are tested below, on real rows in the same format.
LARGE = {"qqp", "qqp-r1", "paws"}
SPLITS = ("train", "validation", "test")


def test_no_task_or_suite_is_left_out(catalogue):
    # PARAPHRASUS's sets are checked with their suite.
    others = {name for name in catalogue.names() if not name.startswith("paraphrasus-")}
    assert others == {*ON_HAND, *LARGE}
    for name, suite in bundled_suites().items():
        assert suite.name == name and set(suite.tasks) <= set(catalogue.names())


@pytest.mark.parametrize("name", ON_HAND)
def test_counts_and_fingerprints(real, name):
    counts, fingerprint = ON_HAND[name]
    samples = real.task(name).sample_names
    for sample in samples:
        for split, expected in zip(SPLITS, counts, strict=True):
            if expected:
                assert (
                    len(real.split(sample, split)),
                    real.split(sample, split).labels.sum(),
                ) == expected
    assert real.split(samples[0], "test").fingerprint == fingerprint


def unordered(split):
    return {frozenset(map(sentence_key, pair)) for pair in split.pairs}


@pytest.mark.parametrize(
    ("name", "drawn"),
    [
        ("qqp-lite", SPLITS),
        ("paws-lite", SPLITS[:2]),
        ("banglaparaphrase-controlled", SPLITS),
        ("indicnlg-controlled", SPLITS),
        ("tapaco-controlled", SPLITS),
        ("mrpc", SPLITS[:2]),
        ("mrpc-r1", SPLITS[:2]),
    ],
)
def test_no_pair_crosses_a_split_that_we_drew(real, name, drawn):
    sets = [unordered(real.split(name, split)) for split in drawn]
    assert len(set.union(*sets)) == sum(map(len, sets))


def test_paws_lite_shares_no_sentence_between_train_and_validation(real):
    train, validation = (
        frozenset.union(*unordered(real.split("paws-lite", s))) for s in SPLITS[:2]
    )
    assert not train & validation


def test_mrpc_keeps_its_unbalanced_quotes(real):
    assert (
        sum(text.count('"') % 2 for pair in real.split("mrpc", "test").pairs for text in pair) > 0
    )


def loader_on(task, files, tmp_path):
    """The task as defined, but with its pins and counts moved to `files`."""
    pins = {}
    for name, write in files.items():
        path = tmp_path / "data" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        write(path)
        pins[name] = PinnedFile(
            path=name,
            url="https://example.org",
            sha256=hashlib.sha256(path.read_bytes()).hexdigest(),
        )
    splits = {name: SplitSource(file=source.file) for name, source in task.splits.items()}
    task = task.replace(files=pins, splits=splits)
    return SplitLoader(task, Locations.resolve(tmp_path / "data"), None)


def as_parquet(split, first, second, id_column):
    columns = {
        first: [pair[0] for pair in split.pairs],
        second: [pair[1] for pair in split.pairs],
        "label": split.labels.tolist(),
        id_column: list(range(len(split))),
    }
    return lambda path: pyarrow.parquet.write_table(pyarrow.table(columns), path)


def test_qqp_s_reader_draws_a_stratified_ninth(real, tmp_path):
    task, train, test = (
        real.task("qqp"),
        real.split("qqp-lite", "train"),
        real.split("qqp-lite", "test"),
    )
    files = {
        task.splits[name].file: as_parquet(split, "question1", "question2", "idx")
        for name, split in (("train", train), ("test", test))
    }
    loader = loader_on(task, files, tmp_path)
    assert loader.load("test").fingerprint == test.fingerprint
    validation, rest = loader.load("validation"), loader.load("train")
    assert (len(validation), validation.labels.sum(), len(rest)) == (1778, 663, 14222)
    assert not unordered(validation) & unordered(rest)


def test_paws_s_reader(real, tmp_path):
    task, test = real.task("paws"), real.split("paws-lite", "test")
    files = {task.splits["test"].file: as_parquet(test, "sentence1", "sentence2", "id")}
    assert loader_on(task, files, tmp_path).load("test").fingerprint == test.fingerprint


def test_pit_s_train_reader(real, tmp_path):
    task = real.task("pit2015")
    dev = locate(task, "pit2015/dev.data", real.locations).read_bytes()
    loader = loader_on(task, {"pit2015/train.data": lambda path: path.write_bytes(dev)}, tmp_path)
    assert loader.load("train").fingerprint == real.split("pit2015", "validation").fingerprint


def test_a_git_blob_id_pins_a_file(tmp_path):
    pin = PinnedFile(
        path="a/b", url="https://example.org", git_blob="ce013625030ba8dba906f756967f9e9ca394464a"
    )
    for content, matches in ((b"hello\n", True), (b"hello", False)):
        (tmp_path / "file").write_bytes(content)
        assert pin.matches(tmp_path / "file") == matches


def test_a_split_is_fetched_only_when_it_is_needed(catalogue):
    def files(task, split):
        return [file.path for file in catalogue.pinned_files(task, [split])]

    assert files("pit2015", "test") == ["pit2015/test.data"]
    assert "mrpc/dev_ids.tsv" in files("mrpc-r1", "train")
    assert files("indicnlg/2", "test") == ["indicnlg/indic_test_bnpc_2.csv"]
