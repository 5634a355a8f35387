"""The page method's settings."""

from dataclasses import dataclass, replace
from typing import Any

from recboot_gui.core.settings import Spec, setting, specs
from recboot_gui.methods.latent.settings import LatentSettings
from recboot_gui.trees.settings import Settings

MAX_PAGE_SIZE = 24


def _shared(name: str, default: Any, **changes: Any) -> Any:
    """A setting that means what it does for the latent method."""
    spec: Spec = replace(specs(LatentSettings)[name], **changes)
    return setting(default, **vars(spec))


@dataclass(frozen=True)
class PageSettings(Settings):
    preset = label = "pages"

    depth: int = _shared("depth", 3)
    trees: int = _shared("trees", 1, high=1, advanced=True)
    page_size: int = setting(
        5,
        "Titles per page",
        "1 gives a tree that branches on like, dislike and unknown.",
        low=1,
        high=MAX_PAGE_SIZE,
        advanced=False,
    )
    familiar: float = _shared("familiar", 0.0)
    attributes: str = setting(
        "",
        "Attributes to ask",
        "What the opening screen may ask about the person, with commas between: age, gender.",
        advanced=False,
    )
    min_users: int = _shared("min_users", 30)
    least_shared: float = setting(
        0.9,
        "Least shared gain",
        "After two pages, a node is a leaf unless one page gains this share of what each user's "
        "own would. 0 grows the tree to its full depth.",
        high=1,
    )
    pool_size: int = _shared("pool_size", 500)
    ranking_weight: float = _shared("ranking_weight", 0.35)

    @property
    def attribute_names(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(filter(None, map(str.strip, self.attributes.split(",")))))
