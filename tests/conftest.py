import json
import os
import platform
import threading
from dataclasses import dataclass
from functools import cache
from http.server import ThreadingHTTPServer

import pytest
from hypothesis import HealthCheck, settings

from harness.cli import main
from harness.data.catalogue import Catalogue
from harness.errors import DataUnavailableError, HarnessError
from harness.locations import Locations
from tests import toy

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# Tests compare figures closely. Without its bf16 instructions, every CPU is faster in fp32.
if platform.machine() in ("x86_64", "AMD64"):
    os.environ["ATEN_CPU_CAPABILITY"] = "avx2"
    os.environ["ONEDNN_MAX_CPU_ISA"] = os.environ["MKL_ENABLE_INSTRUCTIONS"] = "AVX2"

# With `-n`, each worker has a core. Threads that wait for one another there are far slower.
if "PYTEST_XDIST_WORKER" in os.environ:
    os.environ["OMP_NUM_THREADS"] = "1"

# Read before any test redirects them.
REAL_LOCATIONS = Locations.resolve()


def unavailable(reason):
    """Real data and models may be out of reach on a laptop, but not in CI."""
    if os.environ.get("HARNESS_REQUIRE_REAL"):
        pytest.fail(reason)
    pytest.skip(reason)


def pytest_runtest_setup(item):
    if item.get_closest_marker("gpu"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("needs a CUDA device")


@pytest.fixture(autouse=True)
def isolated(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HARNESS_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "user-data"))
    monkeypatch.delenv("HARNESS_DATA_DIR", raising=False)


@pytest.fixture
def catalogue():
    return Catalogue(Locations.resolve())


class RealCatalogue(Catalogue):
    def split(self, task, split):
        try:
            return super().split(task, split)
        except DataUnavailableError as error:
            unavailable(str(error))


@cache
def _real_catalogue():
    return RealCatalogue(REAL_LOCATIONS)


@pytest.fixture
def real(monkeypatch):
    """The catalogue on real data, which commands run by the test read too."""
    catalogue = _real_catalogue()
    for split in ("train", "validation", "test"):
        catalogue.split("bnpc", split)
    monkeypatch.setenv("HARNESS_DATA_DIR", str(REAL_LOCATIONS.data_dir or REAL_LOCATIONS.downloads))
    return catalogue


@pytest.fixture(scope="session")
def hub_model():
    def find(name):
        from harness.models.hub.checkpoint import find_checkpoint

        try:
            find_checkpoint(name, None)
        except HarnessError as error:
            unavailable(str(error))
        return name

    return find


@pytest.fixture(scope="session")
def spacy_model():
    from harness.text.parsing import DEFAULT_MODEL, installed_version

    try:
        installed_version(DEFAULT_MODEL)
    except DataUnavailableError as error:
        unavailable(str(error))
    return DEFAULT_MODEL


@pytest.fixture
def unpinned_file(real):
    """A file of the data directory that no task downloads."""

    def find(name):
        if not (REAL_LOCATIONS.data_dir and (REAL_LOCATIONS.data_dir / name).is_file()):
            unavailable(f"{name} is not in the data directory")
        return REAL_LOCATIONS.data_dir / name

    return find


@pytest.fixture(scope="module")
def browser():
    from tests.browser import chromium, find_chromium

    if not find_chromium():
        unavailable("needs Chromium or Chrome on the PATH")
    with chromium() as launched:
        yield launched


@dataclass
class Finished:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def result(self):
        (only,) = self.json["results"]
        return only

    def refused(self, *phrases):
        assert self.code == 1, (self.out, self.err)
        for phrase in phrases:
            assert phrase in self.out + self.err
        return True


@pytest.fixture
def cli(capsys):
    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Finished(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def serve():
    """Start an HTTP server on loopback, and give its address."""
    servers = []

    def start(handler):
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        servers.append(server)
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def toy_task(tmp_path):
    return toy.write_task(tmp_path / "toy")


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory):
    from tests import tiny

    return tiny.save(tmp_path_factory.mktemp("models") / "tiny-bert", "bert", head=False)


@pytest.fixture
def noisy(toy_task):
    """The toy task, with pairs that no threshold gets all right."""
    for split in toy.SIZES:
        toy.write_csv(toy_task.parent / f"{split}.csv", toy.noisy_rows(split))
    return toy_task
