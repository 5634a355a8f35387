"""Small projects whose model asks pages: one of ratings and one of a log. Each is trained once."""

from dataclasses import replace
from functools import cache

import numpy as np
from factories import fan_ratings, from_dense, to_dense

from recboot_gui.data.ratings import Attribute, Feedback, Scale
from recboot_gui.project.project import Project
from recboot_gui.training.registry import settings_for
from recboot_gui.training.train import train_model


def _trained(ratings):
    # Fans of the first genre are the ones with a club card.
    clubs = Attribute("club", ("yes", "no"), (np.arange(ratings.n_users) % 3 > 0).astype(np.int16))
    project = Project.of(replace(ratings, attributes=(clubs,)))
    settings = settings_for("pages", depth=2, page_size=4)
    return project.with_model(train_model(project.data, settings))


@cache
def rated_pages():
    return _trained(fan_ratings())


@cache
def logged_pages():
    ratings = fan_ratings()
    table = np.where(to_dense(ratings) >= 4, 1.0, np.nan)
    table[np.arange(len(table)), np.arange(len(table)) % 3] = 1
    log = from_dense(table, Scale.of_log(np.ones(1)), replace(ratings.catalogue, kind="album"))
    return _trained(replace(log, feedback=Feedback.LIKES))
