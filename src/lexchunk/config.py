"""`Config`, and how defaults, a preset, a file and flags combine into one."""

from __future__ import annotations

import difflib
import logging
import tomllib
import types
import typing
from collections.abc import Iterable, Mapping
from dataclasses import Field, dataclass, fields
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

from lexchunk.errors import UsageError
from lexchunk.settings.chunking import ChunkSettings
from lexchunk.settings.job import JobSettings
from lexchunk.settings.llm import LlmSettings
from lexchunk.settings.reading import ReadSettings

log = logging.getLogger(__name__)

TYPE_NAMES = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "a string",
    tuple: "a list of strings",
    dict: "a table",
}


@dataclass(frozen=True, kw_only=True)
class Config(JobSettings, LlmSettings, ReadSettings, ChunkSettings):
    """Every setting, checked on construction: an impossible value raises a `ValueError` that names it."""

    def __post_init__(self) -> None:
        for field in fields(self):
            object.__setattr__(self, field.name, _checked(field, getattr(self, field.name)))
        self._check_chunking()
        self._check_reading()
        self._check_llm()
        self._check_job()
        if self.overlap >= self.window:
            log.error("overlap (%d) must be less than window (%d): running with no overlap", self.overlap, self.window)
            object.__setattr__(self, "overlap", 0)

    @classmethod
    def load(cls, *, preset: str | None = None, file: str | Path | None = None, **settings: Any) -> Config:
        """Combine, from weakest to strongest: the defaults, a preset, a TOML file and `settings`."""
        from_preset = _read_preset(preset) if preset is not None else {}
        from_file = _read_file(Path(file)) if file is not None else {}
        _reject_unknown(from_file, f" in {file}")
        _reject_unknown(settings, "")
        return cls(**{**from_preset, **from_file, **settings})


def preset_names() -> list[str]:
    files = resources.files("lexchunk.configs").iterdir()
    return sorted(file.name.removesuffix(".toml") for file in files if file.name.endswith(".toml"))


def public_settings(config: Config) -> dict[str, Any]:
    """The settings that may be written down."""
    return {f.name: getattr(config, f.name) for f in fields(config) if not f.metadata["secret"]}


def row_settings(config: Config) -> dict[str, Any]:
    """The settings that decide what the rows hold."""
    return {f.name: getattr(config, f.name) for f in fields(config) if f.metadata["affects_rows"]}


@cache
def setting_type(name: str) -> type:
    """The plain type of a setting's values: one of `TYPE_NAMES`."""
    hint = _hints()[name]
    if isinstance(hint, types.UnionType):
        hint = typing.get_args(hint)[0]
    return typing.cast(type, typing.get_origin(hint) or hint)


@cache
def _hints() -> dict[str, Any]:
    return typing.get_type_hints(Config)


def _checked(field: Field[Any], value: Any) -> Any:
    name, rules = field.name, field.metadata
    if value is None and type(None) in typing.get_args(_hints()[name]):
        return None
    kind = setting_type(name)
    if (kind, type(value)) in ((tuple, list), (float, int)):
        value = kind(value)
    fits = isinstance(value, kind) and isinstance(value, bool) == (kind is bool) and value == value
    if not fits or (kind is tuple and not all(isinstance(item, str) for item in value)):
        raise UsageError(f"{name} must be {TYPE_NAMES[kind]}" + ("" if rules["secret"] else f", not {value!r}"))
    if rules["minimum"] is not None and value < rules["minimum"]:
        raise UsageError(f"{name} must be at least {rules['minimum']}, not {value}")
    if rules["maximum"] is not None and value > rules["maximum"]:
        raise UsageError(f"{name} must be at most {rules['maximum']}, not {value}")
    if rules["choices"] is not None and value not in rules["choices"]:
        raise UsageError(f"{name} must be one of {', '.join(rules['choices'])}, not {value!r}")
    return value


def _reject_unknown(keys: Iterable[str], where: str) -> None:
    known = [field.name for field in fields(Config)]
    for key in keys:
        if key not in known:
            close = difflib.get_close_matches(key, known, n=1)
            raise UsageError(f"unknown setting {key!r}{where}" + (f": did you mean {close[0]!r}?" if close else ""))


def _read_preset(name: str) -> Mapping[str, Any]:
    if name not in preset_names():
        raise UsageError(f"unknown preset {name!r}: choose from {', '.join(preset_names())}")
    return tomllib.loads(resources.files("lexchunk.configs").joinpath(f"{name}.toml").read_text(encoding="utf-8"))


def _read_file(path: Path) -> Mapping[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise UsageError(f"cannot read the config file {path}: {error.strerror}") from None
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise UsageError(f"the config file {path} is not UTF-8 TOML: {error}") from None
