"""Flags for the settings, derived from their declarations."""

import argparse
from dataclasses import fields
from typing import Any

from lexchunk.config import Config, preset_names, setting_type
from lexchunk.settings.job import JobSettings

_METAVARS = {int: "N", float: "X", str: "TEXT", tuple: "TEXT"}


def add_settings(parser: argparse.ArgumentParser, *, job: bool = True) -> None:
    """Add `--preset`, `--config`, and a flag for each setting that is no secret. `job=False` leaves out the job's."""
    group = parser.add_argument_group("settings", "defaults < --preset < --config < flags")
    group.add_argument("--preset", metavar="NAME", help=f"one of {', '.join(preset_names())}")
    add_config_file(group)
    for field in fields(Config):
        kind, rules = setting_type(field.name), field.metadata
        if rules["secret"] or kind is dict or (not job and field.name in JobSettings.__dataclass_fields__):
            continue
        text = rules["help"].replace("%", "%%")
        details: dict[str, Any]
        if kind is bool:
            details = {"action": argparse.BooleanOptionalAction}
        elif kind is tuple:
            details = {"action": "append", "metavar": _METAVARS[kind]}
            text += "; may be repeated"
        else:
            details = {"type": kind, "metavar": rules["metavar"] or "|".join(rules["choices"] or [_METAVARS[kind]])}
            text += "" if field.default is None else f" (default: {field.default})"
        flag = rules["flag"] or field.name.replace("_", "-")
        group.add_argument(f"--{flag}", dest=field.name, default=argparse.SUPPRESS, help=text, **details)


def add_config_file(parser: argparse._ActionsContainer) -> None:
    """Add `--config` alone, for a command that needs only `storage_options`."""
    parser.add_argument("--config", metavar="FILE", help="a TOML file of settings and storage_options")


def config_from(args: argparse.Namespace) -> Config:
    given = {field.name: getattr(args, field.name) for field in fields(Config) if hasattr(args, field.name)}
    return Config.load(preset=getattr(args, "preset", None), file=getattr(args, "config", None), **given)
