"""What is trained on one set of training users, each thing once."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.item_stats import ItemStats, item_stats
from recboot_gui.data.split import SplitRatings
from recboot_gui.interview.model import Model
from recboot_gui.interview.predictor import Predictor
from recboot_gui.system.parallel import Workers
from recboot_gui.system.stopwatch import stopwatch
from recboot_gui.training.train import train_model
from recboot_gui.trees.edits import Edit
from recboot_gui.trees.settings import GROWTH, Settings

Made = TypeVar("Made")
Recipe = tuple[Settings, tuple[Edit, ...]]


class Lab:
    """`recipes` are those of the models being compared, and last, one to fall back on."""

    def __init__(
        self, data: SplitRatings, recipes: Sequence[Recipe], questions: int, workers: Workers
    ) -> None:
        self.data, self.training = data, data.training
        self.questions, self.workers, self.monitor = questions, workers, SILENT
        self._recipes = recipes
        self._made: dict[Hashable, tuple[Any, float]] = {}
        self._spared = 0.0  # Seconds that reuse has saved.
        self._counted: set[Hashable] = set()  # What the present strategy was charged for.
        self._fitted: dict[Hashable, Recipe] = {}  # Whose predictor serves which settings.

    @property
    def first(self) -> Model:
        return self.model(*self._recipes[0])

    @property
    def lead(self) -> Model:
        """The first model that predicts from answers about any items. The fixed lists use it."""
        for recipe in self._recipes[:-1]:
            spared = self._spared
            if (model := self.model(*recipe)).policy.endless:
                return model
            self._spared = spared
        return self.model(*self._recipes[-1])

    @property
    def stats(self) -> ItemStats:
        return self.once("stats", lambda: item_stats(self.training, self.monitor))

    def leads_with(self, predictor: Predictor) -> bool:
        """Whether this is the leading model's predictor. Nothing is trained to find out."""
        models = (self._made[each][0] for each in self._recipes if each in self._made)
        return next((each.predictor for each in models if each.policy.endless), None) is predictor

    def adopt(self, model: Model) -> None:
        """Use a model that was trained on just these users."""
        self._made[model.settings, model.edits] = model, model.training_seconds
        self._fitted.setdefault(_fit_key(model.settings), (model.settings, model.edits))

    def model(self, settings: Settings, edits: tuple[Edit, ...] = ()) -> Model:
        def train() -> Model:
            recipe = self._fitted.get(_fit_key(settings))
            predictor = self.model(*recipe).predictor if recipe else None
            model = train_model(
                self.data, settings, edits, monitor=self.monitor, predictor=predictor
            )
            self._fitted.setdefault(_fit_key(settings), (settings, edits))
            return model

        return self.once((settings, edits), train)

    def once(self, key: Hashable, make: Callable[[], Made]) -> Made:
        if key not in self._made:
            self._made[key] = self.timed(make)
        elif key not in self._counted:
            self._spared += self._made[key][1]
        self._counted.add(key)
        made: Made = self._made[key][0]
        return made

    def timed(self, work: Callable[[], Made]) -> tuple[Made, float]:
        """Return the result, and how long it would take with nothing to reuse or to compile."""
        spared = self._spared
        with stopwatch() as elapsed:
            return work(), max(elapsed() + self._spared - spared, 0)

    def begin(self, monitor: Monitor) -> None:
        """Turn to another strategy."""
        self._counted.clear()
        self.monitor = replace(monitor, on_partial=None)  # Nobody here draws a growing tree.


def _fit_key(settings: Settings) -> Hashable:
    return type(settings), *(each for each in vars(settings).items() if each[0] not in GROWTH)
