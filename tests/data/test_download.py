import hashlib
import socket
import subprocess
import sys
import time
from http.server import BaseHTTPRequestHandler

import pytest

from harness.data.download import PinnedFile, fetch
from harness.errors import DataUnavailableError, HarnessError
from harness.locations import Locations

CONTENT = b"sentence1,sentence2,label\n" + b"one,two,1\n" * 20_000
SHA256 = hashlib.sha256(CONTENT).hexdigest()


@pytest.fixture
def host(serve):
    class Host(BaseHTTPRequestHandler):
        behaviour = "whole"
        requests = 0

        def do_GET(self):
            Host.requests += 1
            if Host.behaviour == "missing":
                self.send_error(404)
                return
            if Host.behaviour == "slow":
                time.sleep(1.5)
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            bodies = {"cut": CONTENT[:1000], "altered": CONTENT.replace(b"one", b"two")}
            self.wfile.write(bodies.get(Host.behaviour, CONTENT))

        def log_message(self, *_):
            pass

    Host.file = PinnedFile(path="set/train.csv", url=f"{serve(Host)}/train.csv", sha256=SHA256)
    return Host


def test_downloads_once(host):
    for _ in range(2):
        assert fetch(host.file, Locations.resolve()).read_bytes() == CONTENT
    assert host.requests == 1


@pytest.mark.parametrize(
    ("behaviour", "cause"), [("cut", "cut short"), ("altered", "sha256"), ("missing", "404")]
)
def test_a_failed_download_keeps_nothing_and_the_next_try_works(host, behaviour, cause):
    locations = Locations.resolve()
    host.behaviour = behaviour
    with pytest.raises(DataUnavailableError, match=cause):
        fetch(host.file, locations)
    assert [p for p in (locations.downloads / "set").iterdir() if p.suffix != ".lock"] == []
    host.behaviour = "whole"
    assert fetch(host.file, locations).read_bytes() == CONTENT


def test_a_damaged_cached_file_is_replaced(host):
    fetch(host.file, Locations.resolve()).write_bytes(b"rot")
    assert fetch(host.file, Locations.resolve()).read_bytes() == CONTENT


def test_two_processes_share_one_download(host):
    host.behaviour = "slow"
    code = (
        "from harness.data.download import *; from harness.locations import Locations;"
        f"print(fetch({host.file!r}, Locations.resolve()).stat().st_size)"
    )
    running = [subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE) for _ in "ab"]
    assert [int(process.communicate()[0]) for process in running] == [len(CONTENT)] * 2
    assert host.requests == 1


def test_offline_names_the_file_its_url_and_both_ways_out():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{closed.getsockname()[1]}/train.csv"
        with pytest.raises(DataUnavailableError) as error:
            fetch(PinnedFile(path="set/train.csv", url=url, sha256=SHA256), Locations.resolve())
    for part in ("set/train.csv", url, "--data-dir", "--task starter"):
        assert part in str(error.value)


def test_the_data_directory_comes_first_and_is_verified_but_never_written(host, tmp_path):
    local = tmp_path / "data" / "set" / "train.csv"
    local.parent.mkdir(parents=True)
    local.write_bytes(CONTENT)
    locations = Locations.resolve(tmp_path / "data")
    assert fetch(host.file, locations) == local
    local.write_bytes(CONTENT[:-5])
    with pytest.raises(HarnessError, match="not the published file"):
        fetch(host.file, locations)
    assert host.requests == 0
    assert list(local.parent.iterdir()) == [local]
