"""A tree of pages while many users share a way; after it, pages from the person's own belief."""

from pathlib import Path
from typing import Any

import numpy as np

from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.methods.method import Job, Method, Shelf
from recboot_gui.methods.pages import belief, choosing, posterior
from recboot_gui.methods.pages.belief import Belief
from recboot_gui.methods.pages.choosing import Chooser
from recboot_gui.methods.pages.fitting import MOST_RATINGS, MOST_USERS, fit_belief
from recboot_gui.methods.pages.search import PageSearch
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.methods.pages.stored import BELIEF
from recboot_gui.methods.portable import Portable, constants_of


class Pages(Method[PageSettings, Belief]):
    settings = PageSettings
    about = "Pages of titles that this person is likely to know. It learns from logs too."
    stored, stored_as = BELIEF, "belief"
    needs_ratings = False
    script = Path(__file__).with_name("browser") / "belief.js"
    fitting_cost = 8.0

    def fit(self, job: Job[PageSettings], monitor: Monitor) -> Belief:
        return fit_belief(job.training, job.settings, job.workers, monitor)

    def search(self, job: Job[PageSettings], predictor: Belief) -> PageSearch:
        settings = job.settings
        chooser, pool = Chooser(predictor, settings, job.series), np.zeros(len(job.series), bool)
        size = chooser.pool_size(settings.questions - settings.page_size)
        pool[chooser.best_known(job.in_years, size)] = True
        return PageSearch(predictor, chooser, job.training, pool)

    def memory(self, training: Ratings, settings: PageSettings) -> float:
        ratings, users = min(training.n_ratings, MOST_RATINGS), min(training.n_users, MOST_USERS)
        return 5e7 + 20 * ratings + 1500 * users + 1800 * training.n_items

    def how_chosen(self, settings: PageSettings) -> str:
        return "Each title added most to those before it, for the training users who come here"

    def for_browser(self, predictor: Belief, settings: PageSettings) -> Portable:
        names = ("scale", "types", "items", "tastes", "trust", "topic_clues", "asked_attributes")
        tables = {name: getattr(predictor, name) for name in names}
        tables |= {"settings": settings, "rules": constants_of(belief, choosing, posterior)}
        return Portable(tables, predictor.smallest_group)

    def read(self, shelf: Shelf[PageSettings], **given: Any) -> Belief:
        return super().read(shelf, catalogue=shelf.catalogue)
