"""What shapes a model."""

from dataclasses import dataclass
from typing import Any

from recboot_gui.core.errors import SettingError
from recboot_gui.core.limits import MAX_DEPTH, MAX_TREES
from recboot_gui.core.settings import MAX_SEED, Checked, setting

# A change of these keeps the fitted predictor, and only grows the trees again.
GROWTH = frozenset(
    {
        "depth",
        "trees",
        "page_size",
        "familiar",
        "min_users",
        "min_ratings",
        "min_gain",
        "least_shared",
        "show_new_items",
    }
)


def _main(default: Any, label: str, help: str, **spec: Any) -> Any:
    return setting(default, label, help, advanced=False, **spec)


def _year(label: str, help: str) -> Any:
    return _main(None, label, help, kind=int, low=-3000, high=3000, optional=True)


@dataclass(frozen=True)
class Settings(Checked):
    """Each method has a subclass, which adds fields and may give these other defaults."""

    preset = ""  # The method's name, in the window, the API and files.
    # A method may make these into fields.
    page_size = 1
    min_users = 2
    distinctiveness = 0.0  # Of the list, until a caller or a visitor's slider changes it.
    has_opening = False  # Whether the method's trees may start with the opening screen.

    depth: int = _main(
        6, "Depth", "How many questions, or pages, a tree asks.", low=1, high=MAX_DEPTH
    )
    trees: int = _main(
        1, "Trees", "Each tree adds a question to every page.", low=1, high=MAX_TREES
    )
    year_from: int | None = _year("From year", "Ask and recommend nothing older.")
    year_to: int | None = _year("To year", "Ask and recommend nothing newer.")
    show_new_items: bool = _main(
        False, "Show new items", "Let visitors see the items that nobody has rated or bought yet."
    )
    seed: int = setting(0, "Seed", "The same seed gives the same model.", high=MAX_SEED)
    min_ratings: int | None = setting(
        None,
        "Fewest ratings to split",
        "A node with fewer is a leaf. Unset, it is 0.2% of the training ratings.",
        kind=int,
        optional=True,
    )
    min_gain: float = setting(0.0, "Least gain", "A question must gain more than this.")

    root_smoothing: float = setting(
        5.0, "Item mean damping", "Pulls a rarely rated item's mean toward the global mean."
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        first, last = self.year_from, self.year_to
        if first is not None and last is not None and first > last:
            raise SettingError(f"year_from ({self.year_from}) is after year_to ({self.year_to}).")

    @property
    def questions(self) -> int:
        """How many titles an interview asks."""
        return self.depth * self.trees * self.page_size

    @property
    def summary(self) -> str:
        trees = "1 tree" if self.trees == 1 else f"{self.trees} trees"
        if self.page_size == 1:
            return f"{self.preset}, {trees}, depth {self.depth}"
        pages = f"{self.depth} × {self.page_size} titles"
        return f"{self.preset}, {pages}" if self.trees == 1 else f"{self.preset}, {trees}, {pages}"
