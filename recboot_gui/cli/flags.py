"""Generate command-line flags from a settings class, and read their values back."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any

from recboot_gui.core.settings import Column, Folder, Range, Spec, specs


def column(word: str) -> str | int:
    """Parse a column argument: digits are a position, and anything else is a name."""
    return int(word) if word.isdecimal() else word


_BY_KIND: dict[type, dict[str, Any]] = {
    int: {"metavar": "N", "type": int},
    float: {"metavar": "X", "type": float},
    bool: {"action": argparse.BooleanOptionalAction},
    str: {"metavar": "TEXT"},
    Path: {"metavar": "FILE"},
    Folder: {"metavar": "DIR"},
    Column: {"metavar": "COLUMN", "type": column},
    Range: {"metavar": ("LOW", "HIGH"), "type": float, "nargs": 2},
}


def add_flags(parser: argparse.ArgumentParser, owner: Any, title: str) -> Any:
    """Add a flag for each field of a settings class, and return their group.

    A flag that is left out is None; `owner(**given(args, owner))` checks the rest.
    """
    group = parser.add_argument_group(title)
    for name, spec in specs(owner).items():
        group.add_argument(flag(name), **described(spec, getattr(owner, name)))
    return group


def given(args: argparse.Namespace, owner: Any) -> dict[str, Any]:
    """Return the fields of a dataclass that were set on the command line."""
    values = {each.name: getattr(args, each.name) for each in fields(owner)}
    return {name: value for name, value in values.items() if value is not None}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def described(spec: Spec, default: object) -> dict[str, Any]:
    """Return the keyword arguments of `add_argument` for a setting."""
    usual = "" if default in (None, "") else f" Default: {default}."
    kind = {"metavar": "|".join(spec.choices)} if spec.choices else _BY_KIND[spec.kind]
    return {**kind, "help": f"{spec.label}. {spec.help}{usual}".replace("%", "%%")}
