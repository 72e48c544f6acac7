import pytest

from harness.boards.entries import Board
from harness.data.catalogue import Catalogue
from harness.diagnosis import diagnose
from harness.locations import Locations
from harness.training import paths as self_test
from tests.training.test_paths import clipping_is_ignored


@pytest.fixture
def examine(tmp_path):
    (tmp_path / "board").mkdir()

    def run(device="cpu", precision="auto", **folders):
        catalogue = Catalogue(Locations.resolve(**folders))
        return diagnose(device, precision, catalogue, Board([tmp_path / "board"]))

    return run


def values(diagnosis, status=None):
    return {f.name: f.value for f in diagnosis.findings if status in (None, f.status)}


@pytest.mark.parametrize("precision", ["auto", "bf16", "fp16"])
def test_a_sound_machine(examine, precision, tmp_path):
    diagnosis = examine(precision=precision)
    found = values(diagnosis)
    assert diagnosis.ok, values(diagnosis, "fault")
    assert found["torch"].startswith("2.") and "threads" in found["cpu"]
    assert ("times as fast" if precision == "auto" else "asked for") in found["precision"]
    assert "plain loop's loss and weights" in found["packed path"]
    assert "starter" in found["at hand"] and "bnpc" in found["to download when needed"]
    assert not (tmp_path / "results").exists()


def test_one_fault_hides_no_other(examine, tmp_path, monkeypatch):
    clipping_is_ignored(monkeypatch)
    (tmp_path / "data/bnpc").mkdir(parents=True)
    (tmp_path / "data/bnpc/BnPC_test.csv").write_text("cut short")
    (tmp_path / "file").touch()
    (tmp_path / "board/entry.json").write_text("{")
    diagnosis = examine(data_dir=tmp_path / "data", cache_dir=tmp_path / "file/cache")
    assert not diagnosis.ok
    assert values(diagnosis, "fault").keys() == {"packed path", "cache", "bnpc", "board"}


def test_a_device_or_a_data_directory_that_is_not_there(examine, tmp_path):
    faults = values(examine("cuda:99", data_dir=tmp_path / "misspelt"), "fault")
    assert "no device 'cuda:99'" in faults["check"] and "does not exist" in faults["data"]


def test_a_broken_installation_is_a_fault_and_no_traceback(examine, monkeypatch):
    def broken(_):
        raise OSError("libcudnn.so.9: cannot open shared object file")

    monkeypatch.setattr(self_test, "path_faults", broken)
    assert "libcudnn" in values(examine(), "fault")["check"]
