"""Programs written against the release must keep working. `released_surface.json` is what it offered."""

import dataclasses
import inspect
import json
import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

import lexchunk
from lexchunk.config import preset_names

RELEASED = json.loads(Path(__file__).with_name("released_surface.json").read_text(encoding="utf-8"))


def parameters(function):
    """As `["text", "config=None", "*doc_id='document'"]`, where a star marks one that goes only by name."""
    stars = {inspect.Parameter.KEYWORD_ONLY: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    return [
        stars.get(each.kind, "") + each.name + ("" if each.default is each.empty else f"={each.default!r}")
        for each in inspect.signature(function).parameters.values()
    ]


@pytest.mark.parametrize("name", RELEASED["names"])
def test_each_name_is_exported(name):
    module, _, attribute = name.partition(":")
    assert attribute.partition(".")[0] in resolve_name(module).__all__
    assert resolve_name(name) is not None


@pytest.mark.parametrize(("name", "released"), RELEASED["parameters"].items())
def test_each_call_still_works(name, released):
    released, now = released.split(), parameters(resolve_name(name))
    by_position = [each for each in released if not each.startswith("*")]
    assert now[: len(by_position)] == by_position
    assert set(released) <= set(now)
    assert all("=" in each or each.startswith("**") for each in set(now) - set(released))


@pytest.mark.parametrize("name", ["Chunk", "ChunkedDocument", "Config", "Failure", "Removal"])
def test_records_are_still_frozen_dataclasses(name):
    record = getattr(lexchunk, name)
    assert dataclasses.is_dataclass(record)
    assert record.__dataclass_params__.frozen


@pytest.mark.parametrize(("command", "flags"), RELEASED["flags"].items())
def test_each_command_takes_its_flags(command, flags, capsys):
    with pytest.raises(SystemExit) as exit:
        resolve_name("lexchunk.__main__:main")([*command.split()[1:], "--help"])
    assert exit.value.code == 0
    assert set(flags.split()) <= set(re.findall(r"(?<![\w-])--?[a-z][-a-z]*", capsys.readouterr().out))


def test_the_presets_are_still_there():
    assert set(RELEASED["presets"]) <= set(preset_names())
