"""Flags made from the fields of Settings, Split and ReadOptions, and those values made back."""

import argparse
from dataclasses import fields
from typing import Any

from recboot_gui.core.errors import SettingError
from recboot_gui.core.settings import Spec, specs
from recboot_gui.data.reading import ReadOptions
from recboot_gui.data.split import Split
from recboot_gui.trees.settings import Settings


def column(word: str) -> str | int:
    return int(word) if word.isdecimal() else word


_BY_READ_KIND: dict[str, dict[str, Any]] = {
    "text": {"metavar": "TEXT"},
    "path": {"metavar": "FILE"},
    "value": {"metavar": "VALUE"},
    "column": {"metavar": "COLUMN", "type": column},
    "number": {"metavar": "X", "type": float},
    "count": {"metavar": "N", "type": int},
    "range": {"metavar": ("LOW", "HIGH"), "type": float, "nargs": 2},
    "flag": {"action": argparse.BooleanOptionalAction},
}


def add_settings(parser: argparse.ArgumentParser) -> None:
    titles = {None: "training", "default": "default preset only", "paper": "paper preset only"}
    groups = {preset: parser.add_argument_group(title) for preset, title in titles.items()}
    for name, spec in specs(Settings).items():
        groups[spec.preset].add_argument(_flag(name), **_described(spec, getattr(Settings, name)))


def add_split(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("held-out users")
    for name, spec in specs(Split).items():
        group.add_argument(_flag(name), **_described(spec, getattr(Split, name)))


def add_read_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("reading (whatever is left out is worked out from the file)")
    for option in fields(ReadOptions):
        about = option.metadata
        group.add_argument(
            _flag(option.name), help=_escaped(about["help"]), **_BY_READ_KIND[about["kind"]]
        )


def given(args: argparse.Namespace, owner: Any) -> dict[str, Any]:
    """Return the fields of a dataclass that were set on the command line."""
    values = {each.name: getattr(args, each.name) for each in fields(owner)}
    return {name: value for name, value in values.items() if value is not None}


def settings_from(args: argparse.Namespace) -> Settings:
    values = given(args, Settings)
    settings = Settings(**values)
    for name, spec in specs(Settings).items():
        if name in values and not spec.applies_to(settings.preset):
            raise SettingError(f"{_flag(name)} has an effect only with --preset {spec.preset}.")
    return settings


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _described(spec: Spec, default: object) -> dict[str, Any]:
    words = f"{spec.label}. {spec.help}" + ("" if default is None else f" Default: {default}.")
    shown = "|".join(spec.choices) or ("N" if spec.kind is int else "X")
    return {"type": spec.kind, "metavar": shown, "help": _escaped(words)}


def _escaped(words: str) -> str:
    return words.replace("%", "%%")
