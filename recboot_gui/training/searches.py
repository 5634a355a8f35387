"""Setting up the split search that a preset calls for."""

import numpy as np

from recboot_gui.core.errors import SettingError
from recboot_gui.data.ratings import Ratings
from recboot_gui.interview.model import Model
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.search import LatentSearch
from recboot_gui.methods.latent.targets import user_weights
from recboot_gui.methods.paper.search import PaperSearch
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.search import SplitSearch
from recboot_gui.trees.settings import Settings

# The latent search's sums settle long before this many ratings; past it, users are sampled.
_PANEL_RATINGS = 4_000_000


def check_years(training: Ratings, settings: Settings) -> None:
    catalogue = training.catalogue
    if not catalogue.in_years(settings.year_from, settings.year_to).any():
        years = catalogue.years[catalogue.in_years(np.iinfo(np.int16).min, None)]
        known = (
            f"its years run from {years.min()} to {years.max()}"
            if len(years)
            else "it has no years"
        )
        raise SettingError(f"No item of {training.name} is inside the year range: {known}.")


def first_search(
    training: Ratings, settings: Settings, predictor: object, workers: Workers
) -> SplitSearch:
    """Return the search for a model's first tree."""
    in_years = training.catalogue.in_years(settings.year_from, settings.year_to)
    if not isinstance(predictor, AnswerModel):
        return PaperSearch(training, in_years, settings.bias_weight)

    pool = np.zeros(training.n_items, dtype=bool)
    pool[predictor.moments.best_known(in_years, settings.pool_size)] = True
    rank = np.random.default_rng(settings.seed).permutation(training.n_users)
    sampled = rank < training.n_users * _PANEL_RATINGS / training.n_ratings
    panel = training.of_users(sampled)
    return LatentSearch(
        pool=pool,
        settings=settings,
        moments=predictor.moments,
        emphasis=predictor.emphasis(settings.ranking_weight),
        panel=panel,
        panel_users=np.flatnonzero(sampled),
        weights=user_weights(panel.user_counts, training.n_users),
    )


def search_of(model: Model, training: Ratings, index: int, workers: Workers) -> SplitSearch:
    """Return the search that tree number `index` of a trained model faces."""
    search = first_search(training, model.settings, model.predictor, workers)
    for tree in model.trees[:index]:
        search = search.after(tree, workers)
    return search
