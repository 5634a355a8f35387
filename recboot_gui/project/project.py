"""Everything a person works on: ratings, one split, the models trained, and results."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.kiosk.nouns import kiosk_named_after
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.trees.settings import Settings

if TYPE_CHECKING:
    from recboot_gui.evaluation.results import Comparison
    from recboot_gui.interview.model import Model


@dataclass(frozen=True, eq=False)
class Project:
    """Immutable, so a background job can save or score one while the window moves on."""

    data: SplitRatings  # Its split is the one that comparisons use.
    models: tuple[Model, ...] = ()  # Oldest first.
    current: int | None = None
    report: dict[str, Any] | None = None  # What the reader kept and skipped, as JSON values.
    comparison: Comparison | None = None
    kiosk: KioskSettings = field(default_factory=KioskSettings)

    @classmethod
    def of(cls, ratings: Ratings, report: dict[str, Any] | None = None) -> Project:
        files = (report.get(key, "") for key in ("titles_file", "ratings_file")) if report else ()
        kiosk = kiosk_named_after(*files, ratings.name)
        return cls(SplitRatings(ratings, Split()), report=report, kiosk=kiosk)

    @property
    def ratings(self) -> Ratings:
        return self.data.ratings

    @property
    def model(self) -> Model | None:
        return None if self.current is None else self.models[self.current]

    @property
    def settings(self) -> Settings:
        """What the next training starts from."""
        return self.model.settings if self.model else Settings()

    def model_name(self, index: int) -> str:
        model = self.models[index]
        notes = ["edited"] * bool(model.edits) + ["all users"] * (model.split.holdout == 0)
        return f"Model {index + 1} ({', '.join([model.settings.summary, *notes])})"

    def data_under(self, split: Split) -> SplitRatings:
        """A model refitted on everyone, or trained before the split changed, has its own."""
        return self.data if split == self.data.split else SplitRatings(self.ratings, split)

    def with_model(self, model: Model) -> Project:
        """Add a model, and make it the current one."""
        return replace(self, models=(*self.models, model), current=len(self.models))

    def with_current(self, model: Model) -> Project:
        """Put an edited model in the current one's place."""
        models = (model if k == self.current else each for k, each in enumerate(self.models))
        return replace(self, models=tuple(models))

    def without_model(self, index: int) -> Project:
        models = self.models[:index] + self.models[index + 1 :]
        if not models or self.current is None:
            return replace(self, models=models, current=None)
        current = min(self.current - (index < self.current), len(models) - 1)
        return replace(self, models=models, current=current)
