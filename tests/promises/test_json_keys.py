"""json-keys.json holds each release's keys. Add to it, and never remove one."""

import json
from pathlib import Path

import pytest

from tests.promises import interface, json_keys

PROMISED = json.loads((Path(__file__).parent / "json-keys.json").read_text())


@pytest.mark.parametrize("case", json_keys.COMMANDS)
def test_every_promised_key_is_printed(case, cli, tmp_path, request):
    if case == "rectify":
        request.getfixturevalue("spacy_model")
    json_keys.copy_files(tmp_path)
    finished = cli(*json_keys.COMMANDS[case].split(), "--json")
    assert finished.out, finished.err
    assert not set(PROMISED[case]) - json_keys.paths(json.loads(finished.out))


def test_every_command_with_json_has_its_keys_promised():
    for name, command in interface.commands():
        if any("--json" in parameter.opts for parameter in interface.flags(command)):
            words = name.removeprefix("harness ")
            assert any(line.startswith(words) for line in json_keys.COMMANDS.values()), name
