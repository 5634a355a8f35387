"""A tree of pages while many users share a way; after it, pages from the person's own posterior."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Ratings
from recboot_gui.interview.interviewer import opening_choices
from recboot_gui.methods.method import Job, LoadContext, Method
from recboot_gui.methods.pages import choosing, constants, information, posterior
from recboot_gui.methods.pages import predictor as predictor_module
from recboot_gui.methods.pages.anonymity import anonymised
from recboot_gui.methods.pages.choosing import Chooser
from recboot_gui.methods.pages.fitting import MOST_RATINGS, MOST_USERS, fit_calibrated
from recboot_gui.methods.pages.predictor import ClusterModel
from recboot_gui.methods.pages.search import PageSearch
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.methods.pages.stored import CLUSTER_MODEL
from recboot_gui.methods.portable import constants_of
from recboot_gui.questions.evidence import NO_ITEM
from recboot_gui.trees.tree import Tree

_BROWSER_TABLES = (
    *("scale", "clusters", "items", "rating_model", "calibration"),
    *("topic_choices", "asked_attributes"),
)


class Pages(Method[PageSettings, ClusterModel]):
    settings = PageSettings
    label = "Adaptive pages"
    about = "Pages of titles that this person is likely to know. It learns from logs too."
    stored, stored_as = CLUSTER_MODEL, "belief"
    needs_ratings, endless = False, True
    script = Path(__file__).with_name("browser") / "predictor.js"
    fitting_cost = 8.0

    def fit(self, job: Job[PageSettings], monitor: Monitor) -> ClusterModel:
        return fit_calibrated(job, monitor)

    def search(self, job: Job[PageSettings], predictor: ClusterModel) -> PageSearch:
        settings = job.settings
        chooser, pool = Chooser(predictor, settings, job.series), np.zeros(len(job.series), bool)
        pool[chooser.pool(job.candidates, settings.questions - settings.page_size)] = True
        inside = (
            job.training.catalogue.in_topic(topic) & job.candidates for topic in predictor.topics
        )
        topics = list(compress(predictor.topics, map(np.any, inside)))
        choices = opening_choices(topics, predictor.attributes)
        return PageSearch(chooser, job.training, pool, choices)

    def memory(self, training: Ratings, settings: PageSettings) -> float:
        ratings, users = min(training.n_ratings, MOST_RATINGS), min(training.n_users, MOST_USERS)
        return 5e7 + 20 * ratings + 1500 * users + 1800 * training.n_items

    def how_chosen(self, settings: PageSettings) -> str:
        return "Each title added most to those before it, for the training users who come here"

    def for_browser(self, predictor: ClusterModel, settings: PageSettings) -> dict[str, Any]:
        tables = {name: getattr(predictor, name) for name in _BROWSER_TABLES}
        rules = constants_of(choosing, constants, information, posterior, predictor_module)
        tables |= {"settings": settings, "rules": rules, "nearest": None}
        if nearest := predictor.nearest:  # Without the padding, since most items have few or none.
            rows = [row[row != NO_ITEM] for row in nearest.items]
            similarities = nearest.similarities[nearest.items != NO_ITEM]
            tables["nearest"] = {"items": rows, "similarities": similarities}
        return tables

    def anonymised(
        self, predictor: ClusterModel, trees: tuple[Tree, ...], kept: Sequence[Bools]
    ) -> ClusterModel:
        return anonymised(predictor)

    def reordered(
        self, predictor: ClusterModel, order: Ints, catalogue: Catalogue, trees: tuple[Tree, ...]
    ) -> ClusterModel:
        return replace(super().reordered(predictor, order, catalogue, trees), catalogue=catalogue)

    def read(self, context: LoadContext[PageSettings], **given: Any) -> ClusterModel:
        return super().read(context, catalogue=context.catalogue)
