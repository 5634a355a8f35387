"""The models that a comparison trains on one set of training users, each of them once."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.item_stats import ItemStats, item_stats
from recboot_gui.data.split import SplitRatings
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.model import Model
from recboot_gui.system.parallel import Workers
from recboot_gui.system.stopwatch import stopwatch
from recboot_gui.training.registry import method_of, settings_for
from recboot_gui.training.train import train_model
from recboot_gui.trees.edits import Edit
from recboot_gui.trees.settings import GROWTH, Settings


@dataclass(frozen=True)
class Recipe:
    """How to get a model: by training it, unless `trained` already fits the training users.

    Recipes with different trained models are never equal, however alike their settings.
    """

    settings: Settings
    edits: tuple[Edit, ...] = ()
    trained: Model | None = None

    @classmethod
    def of(cls, model: Model) -> "Recipe":
        return cls(model.settings, model.edits, model)

    def is_ready_for(self, data: SplitRatings) -> bool:
        """A model keeps no rows, so this goes by its split, catalogue, scale and counts."""
        if not (model := self.trained) or data.fold:
            return False
        training, tree = data.training, model.trees[0]
        return (
            model.split == data.split
            and (model.catalogue.ids, model.scale) == (training.catalogue.ids, training.scale)
            and (tree.users[0], tree.ratings[0]) == (training.n_users, training.n_ratings)
        )


class ModelCache:
    """Strategies get their training users, and any models that they build on, from here."""

    def __init__(
        self,
        data: SplitRatings,
        recipes: Iterable[Recipe],
        questions: int,
        workers: Workers,
        own_models: Iterable[Model] = (),
    ) -> None:
        """`recipes` are those of the models being compared, in order.

        `own_models` are known to come from these very ratings, so others may share their fits.
        """
        self.data, self.training = data, data.training
        self.questions, self.workers, self.monitor = questions, workers, SILENT
        self._recipes = [*recipes, Recipe(settings_for())]
        self._models: dict[Recipe, Model] = {}
        self._fits: dict[Hashable, Recipe] = {}  # Whose predictor serves which settings.
        self._borrowed: dict[Model, Model] = {}  # For a model, the one whose predictor it has.
        self.most_asked: list[int] | None = None  # Kept, as two strategies ask these titles.
        self._used: dict[Model, bool] = {}  # By the present strategy; whether it was there before.
        for recipe in map(Recipe.of, own_models):
            if recipe.trained and recipe.is_ready_for(data):
                self._models[replace(recipe, trained=None)] = recipe.trained
                self._fits.setdefault(_fit_key(recipe.settings), recipe)

    @property
    def first(self) -> Model:
        """The first model that is being compared, or else the default one."""
        return self.model(self._recipes[0])

    @property
    def lead(self) -> Model:
        """The first model that predicts from answers about any items. The fixed lists use it."""
        return self.model(next(r for r in self._recipes if method_of(r.settings).endless))

    @cached_property
    def stats(self) -> ItemStats:
        return item_stats(self.training, self.monitor)

    def model(self, recipe: Recipe) -> Model:
        ready = recipe.trained if recipe.is_ready_for(self.data) else None
        recipe = replace(recipe, trained=None)
        if model := ready or self._models.get(recipe):
            for each in model, self._borrowed.get(model, model):
                self._used.setdefault(each, True)
            return model
        source = self._fits.setdefault(_fit_key(recipe.settings), recipe)
        lender = None if source == recipe else self.model(source)
        model = self._models[recipe] = train_model(
            self.data,
            recipe.settings,
            recipe.edits,
            monitor=self.monitor,
            predictor=lender.predictor if lender else None,
        )
        self._borrowed[model], self._used[model] = lender or model, False
        return model

    def timed(
        self, fit: Callable[["ModelCache"], Interviewer], monitor: Monitor
    ) -> tuple[Interviewer, float]:
        """Run a strategy's fit. Also return how long it would take with nothing to reuse."""
        self._used, self.monitor = {}, replace(monitor, on_partial=None)  # No tree is drawn here.
        with stopwatch() as elapsed:
            interviewer, seconds = fit(self), elapsed()
        self.monitor = Monitor(cancelled=monitor.cancelled)
        reused = (model.training_seconds for model, was_there in self._used.items() if was_there)
        return interviewer, seconds + sum(reused)


def _fit_key(settings: Settings) -> Hashable:
    return type(settings), *(each for each in vars(settings).items() if each[0] not in GROWTH)
