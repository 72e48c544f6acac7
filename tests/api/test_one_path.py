"""Whatever the command line can do, Python can: each command only calls its function."""

import inspect
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

import harness
from harness.config import ModelOptions
from harness.recipe import Recipe
from tests.promises import interface

ONLY_FOR_PRINTING = {"as_json"}
COMMANDS = {name: one for name, one in interface.commands() if not hasattr(one, "commands")}
every_command = pytest.mark.parametrize("name", COMMANDS)


def function_name(command_name):
    return "_".join(command_name.split()[1:])


class Called(Exception):
    pass


@every_command
def test_each_command_has_a_function_that_takes_all_its_flags(name):
    function = getattr(harness, function_name(name))
    assert function.__doc__
    flags = {parameter.name for parameter in interface.flags(COMMANDS[name])}
    assert flags - ONLY_FOR_PRINTING <= set(interface.keywords(function))


@every_command
def test_each_command_hands_every_flag_to_its_function(name, monkeypatch):
    signature = inspect.signature(getattr(harness, function_name(name)))

    def record(*args, **kwargs):
        arguments = signature.bind(*args, **kwargs).arguments
        raise Called(arguments.pop("options", {}) | arguments)

    monkeypatch.setitem(vars(harness), function_name(name), record)
    # Each flag gets a value that no other has.
    given = {parameter.name: object() for parameter in interface.flags(COMMANDS[name])}
    given |= dict.fromkeys(given.keys() & {"list_rows"}, True)
    callback = inspect.unwrap(COMMANDS[name].callback)
    own = {key: given.get(key) for key in inspect.signature(callback).parameters}
    if "context" in own:
        own["context"] = SimpleNamespace(obj={key: given[key] for key in given.keys() - own})
    with pytest.raises(Called) as called:
        callback(**own)
    assert called.value.args[0] == {k: v for k, v in given.items() if k not in ONLY_FOR_PRINTING}


@pytest.mark.parametrize("name", ["harness evaluate", "harness predict"])
def test_every_recipe_and_model_option_is_a_flag(name):
    options = {*Recipe().settings, *ModelOptions.model_fields}
    assert options <= {parameter.name for parameter in interface.flags(COMMANDS[name])}


def test_no_module_hides_a_function():
    modules = {path.stem for path in Path(harness.__file__).parent.iterdir()}
    # An installed package holds these folders of data, which are never imported.
    assert not (modules - {"tasks", "leaderboard"}) & set(harness.__all__)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"epochs": "3"}, "`epochs` is '3', of type str. Give a whole number"),
        ({"epochs": 2.5}, "Give a whole number"),
        ({"epochs": True}, "Give a whole number"),
        ({"seeds": "2"}, "`seeds` is '2'"),
        ({"learning_rate": "1e-5"}, "Give a number"),
        ({"force": "no"}, "Give True or False"),
        ({"dry_run": "no"}, "Give True or False"),
        ({"authors": ["A", 2]}, "`authors` is 2"),
        ({"output": 3}, "Give a string or a path"),
        ({"epochs": 0}, "--epochs is 0; it must be at least 1"),
        ({"concurrency": 0}, "from 1 to 256"),
        ({"split": "dev"}, "There is no split 'dev'"),
        ({"seed": 2**32}, "seeds from 0"),
        ({"author": "A"}, "Did you mean 'authors'"),
        ({"save": "x"}, "There is no option 'save'"),
        ({"predictions": [1]}, "either --model or --predictions"),
        ({"threshold": 0.5}, "go with --predictions"),
    ],
)
def test_a_wrong_keyword_is_refused_with_its_remedy(toy_task, options, message):
    with pytest.raises(harness.HarnessError, match=message):
        harness.evaluate("baseline/majority", toy_task, **options)
    assert not Path("results").exists()


def test_values_as_a_notebook_holds_them(toy_task):
    evaluation = harness.evaluate(
        "baseline/random", toy_task, seed=np.int64(2), limit=None, authors="Ada", cache_dir="mine"
    )
    assert evaluation.results[0].seeds == [2] and evaluation.submission.authors == ["Ada"]
    assert Path("mine/runs").is_dir()


def test_options_that_do_not_go_together_are_bad_usage(cli, toy_task):
    assert cli("evaluate", "-t", toy_task).code == 2
    assert cli("evaluate", "-m", "baseline/bleu", "--column", "a").code == 2
    assert cli("export", "-o", "table.docx").code == 2


def test_the_version(cli):
    finished = cli("--version")
    assert (finished.code, finished.out) == (0, f"harness {harness.__version__}\n")
    project = Path(__file__).parents[2] / "pyproject.toml"
    assert f'version = "{harness.__version__}"' in project.read_text()
