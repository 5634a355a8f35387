"""The methods, by the preset that names each. A new one needs its folder and an entry here."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any

from recboot_gui.core.errors import SettingError
from recboot_gui.core.settings import specs
from recboot_gui.data.ratings import Ratings
from recboot_gui.methods.latent.method import Latent
from recboot_gui.methods.method import Method
from recboot_gui.methods.pages.method import Pages
from recboot_gui.methods.paper.method import Paper
from recboot_gui.trees.settings import Settings

AnyMethod = Method[Any, Any]

DEFAULT = "default"  # As a preset, it means the same as naming none.
_ALL: tuple[AnyMethod, ...] = (Pages(), Latent(), Paper())  # The first is the default.
METHODS: dict[str, AnyMethod] = {method.settings.preset: method for method in _ALL}


def method_of(settings: Settings) -> AnyMethod:
    return METHODS[settings.preset]


def methods_for(ratings: Ratings) -> list[AnyMethod]:
    """Return those that can learn from this data."""
    return [each for each in METHODS.values() if ratings.graded or not each.needs_ratings]


def presets_with(setting: str) -> list[str]:
    return [preset for preset, method in METHODS.items() if setting in specs(method.settings)]


def settings_for(preset: str | None = None, **values: Any) -> Settings:
    return chosen_settings(preset, values, str)


def chosen_settings(
    preset: str | None, values: Mapping[str, Any], spell: Callable[[str], str]
) -> Settings:
    """Return a method's settings. With no preset, those of the first method that takes the values.

    `spell` turns a setting's name into the caller's own spelling, for an error's message.
    """
    if preset not in (None, DEFAULT, *METHODS):
        raise SettingError(f"{spell('preset')} must be {' or '.join(METHODS)}, not {preset!r}.")
    presets = [name for name in METHODS if preset in (None, DEFAULT, name)]
    for name in sorted(values):
        if not (owners := presets_with(name)):
            raise SettingError(f"There is no setting called {name}.")
        if not (presets := [each for each in presets if each in owners]):
            where = f"{spell('preset')} {' or '.join(owners)}"
            raise SettingError(f"{spell(name)} has an effect only with {where}.")
    kinds: list[type[Settings]] = [METHODS[each].settings for each in presets]
    for kind in kinds[:-1]:
        with suppress(SettingError):  # Such as several trees, which `pages` does not grow.
            return kind(**values)
    return kinds[-1](**values)
