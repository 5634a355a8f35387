"""The methods, by the preset that names each. A new one needs its folder and an entry here."""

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

DEFAULT = "default"  # For ratings, in the API and on the command line.
_ALL: tuple[AnyMethod, ...] = (Pages(), Latent(), Paper())  # The window opens on the first.
METHODS: dict[str, AnyMethod] = {method.settings.preset: method for method in _ALL}


def method_named(name: object) -> AnyMethod:
    for method in METHODS.values():
        if name in (method.settings.preset, method.settings.label):
            return method
    raise SettingError(f"preset must be {' or '.join(METHODS)}, not {name!r}.")


def method_of(settings: Settings) -> AnyMethod:
    return METHODS[settings.preset]


def methods_for(ratings: Ratings) -> list[AnyMethod]:
    """Return those that can learn from this data."""
    return [each for each in METHODS.values() if ratings.graded or not each.needs_ratings]


def usual_preset(ratings: Ratings) -> str:
    """Return the preset for a caller who names none."""
    able = [each.settings.preset for each in methods_for(ratings)]
    return DEFAULT if DEFAULT in able or not able else able[0]


def presets_with(setting: str) -> list[str]:
    return [preset for preset, method in METHODS.items() if setting in specs(method.settings)]


def settings_for(preset: str = DEFAULT, **values: Any) -> Settings:
    kind: type[Settings] = method_named(preset).settings
    for name in sorted(values.keys() - specs(kind).keys()):
        if others := " or ".join(map(repr, presets_with(name))):
            raise SettingError(f"{name} has an effect only with preset={others}.")
        raise SettingError(f"There is no setting called {name}.")
    return kind(**values)
