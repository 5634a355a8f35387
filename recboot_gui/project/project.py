"""Everything a person works on: ratings, one split, the models trained, and results."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from recboot_gui.core.settings import specs
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.trees.edits import Edit, lasting
from recboot_gui.trees.settings import Settings

if TYPE_CHECKING:
    from recboot_gui.evaluation.results import Comparison
    from recboot_gui.interview.model import Model


@dataclass(frozen=True, eq=False)
class Project:
    """Immutable, so a background job can save or score one while the window moves on."""

    data: SplitRatings  # Its split is the one that comparisons use.
    models: tuple[Model, ...] = ()  # Oldest first. Those from before an update have no ratings.
    current: int | None = None
    report: dict[str, Any] | None = None  # What the reader kept and skipped, as JSON values.
    comparison: Comparison | None = None
    kiosk: KioskSettings = field(default_factory=KioskSettings)

    @classmethod
    def of(cls, ratings: Ratings, report: dict[str, Any] | None = None) -> Project:
        return cls(SplitRatings(ratings, Split()), report=report)

    @property
    def ratings(self) -> Ratings:
        return self.data.ratings

    @property
    def model(self) -> Model | None:
        return None if self.current is None else self.models[self.current]

    def model_name(self, index: int) -> str:
        """Return the model's name or number, its kind, and what sets it apart from its like."""
        model = self.models[index]
        notes = [summary_of(model), *_differences(model, self.models)]
        notes += ["edited"] * bool(model.edits) + ["all users"] * (model.split.holdout == 0)
        notes += ["earlier ratings"] * (not model.is_of(self.ratings))
        return f"{self.short_name(index)} ({', '.join(notes)})"

    def short_name(self, index: int) -> str:
        return self.models[index].name or f"Model {index + 1}"

    def data_under(self, split: Split) -> SplitRatings:
        """A model refitted on everyone, or trained before the split changed, has its own."""
        return self.data.under(split)

    def lasting_edits(self, settings: Settings) -> tuple[Edit, ...]:
        """Return the current model's pins and lists, for another model of the present ratings."""
        model = self.model
        return lasting(model.edits_for(self.ratings.catalogue), settings) if model else ()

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


def summary_of(model: Model) -> str:
    """Return the model's method and shape as the window says them: "Adaptive pages, 3 × 5 …"."""
    from recboot_gui.training.registry import method_of  # Slow: it imports numba.

    return method_of(model.settings).summary(model.settings)


def _differences(model: Model, models: tuple[Model, ...]) -> list[str]:
    """Name the settings in which models with the same summary differ from this one."""
    alike = [each for each in models if each.settings.summary == model.settings.summary]
    notes = []
    for part in ("settings", "split"):
        own = getattr(model, part)
        for name, spec in specs(own).items():
            value = getattr(own, name)
            differs = any(getattr(getattr(each, part), name) != value for each in alike)
            if differs and value != getattr(type(own), name) and (name, value) != ("holdout", 0):
                shown = f"{value:g}" if isinstance(value, float) else value
                notes.append(f"{spec.label.lower()} {shown}")
    return notes
