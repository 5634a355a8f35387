"""The page method's settings."""

from dataclasses import dataclass
from typing import Any

from recboot_gui.core.settings import setting, specs
from recboot_gui.methods.shared.settings import (
    familiar_setting,
    min_users_setting,
    pool_size_setting,
    ranking_weight_setting,
)
from recboot_gui.trees.settings import Settings

MAX_PAGE_SIZE = 24


def _inherited(name: str, default: Any, **changes: Any) -> Any:
    """Return a setting that every method has, with another default."""
    return setting(default, **vars(specs(Settings)[name]) | changes)


@dataclass(frozen=True)
class PageSettings(Settings):
    preset = "pages"
    has_opening = True

    depth: int = _inherited("depth", 3)
    trees: int = _inherited("trees", 1, high=1, advanced=True)
    page_size: int = setting(
        5,
        "Titles per page",
        "1 gives a tree that branches on like, dislike and unknown.",
        low=1,
        high=MAX_PAGE_SIZE,
        advanced=False,
    )
    familiar: float = familiar_setting()
    attributes: str = setting(
        "",
        "Attributes to ask",
        "What the opening screen may ask about the person, with commas between: age, gender.",
        advanced=False,
    )
    min_users: int = min_users_setting(30)
    least_shared: float = setting(
        0.9,
        "Least shared gain",
        "After two pages, a node is a leaf unless one page gains this share of what each user's "
        "own would. 0 grows the tree to its full depth.",
        high=1,
    )
    pool_size: int = pool_size_setting()
    ranking_weight: float = ranking_weight_setting(0.35)

    @property
    def attribute_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(str.strip, self.attributes.split(",")))))
