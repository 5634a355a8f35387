"""Flags for the settings of every method."""

import argparse
from dataclasses import asdict
from pathlib import Path
from typing import Any

from recboot_gui.api.by_hand import listed
from recboot_gui.cli.flags import described, flag
from recboot_gui.core.settings import specs
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.training.registry import METHODS, chosen_settings, presets_with
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.settings import Settings

_LISTS = {"never_ask": "are never asked about", "never_recommend": "are never recommended"}


def add_settings(parser: argparse.ArgumentParser) -> None:
    """Add a flag for each setting of any method, grouped by the presets that use it."""
    groups = {tuple(METHODS): (shared := parser.add_argument_group("training"))}
    about = " ".join(f"{preset}: {method.about}" for preset, method in METHODS.items())
    about += " Left out, it is the first of these that takes every setting given."
    shared.add_argument("--preset", metavar="|".join(METHODS), help=about)
    for name in _names():
        owners = tuple(presets_with(name))
        if owners not in groups:
            groups[owners] = parser.add_argument_group(f"{' and '.join(owners)} preset only")
        kinds = [METHODS[preset].settings for preset in owners]
        defaults = {kind.preset: getattr(kind, name) for kind in kinds}
        usual = defaults[owners[0]]
        if len(set(defaults.values())) > 1:
            usual = ", ".join(f"{value} for {preset}" for preset, value in defaults.items())
        groups[owners].add_argument(flag(name), **described(specs(kinds[-1])[name], usual))
    for name, fate in _LISTS.items():
        shared.add_argument(flag(name), metavar="FILE", help=f"Ids or titles that {fate}.")


def settings_from(args: argparse.Namespace, start: Settings | None = None) -> Settings:
    """Return the settings that the flags describe. The rest are `start`'s, or the defaults."""
    values: dict[str, Any] = {n: v for n in _names() if (v := getattr(args, n)) is not None}
    if start and args.preset in (None, start.preset):
        return chosen_settings(start.preset, asdict(start) | values, flag)
    return chosen_settings(args.preset, values, flag)


def lists_from(args: argparse.Namespace, catalogue: Catalogue) -> tuple[Edit, ...]:
    files = (Action.BAN, args.never_ask), (Action.HIDE, args.never_recommend)
    return tuple(e for action, file in files if file for e in listed(action, Path(file), catalogue))


def _names() -> list[str]:
    return list(dict.fromkeys(name for each in METHODS.values() for name in specs(each.settings)))
