"""Made-up ratings on which training chooses a bad first question.

Fake accounts are planted among the training users. They all love one decoy title and rate the rest
against the crowd, so the decoy seems to tell a great deal. Of a real user it tells nothing.
"""

import numpy as np

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Ratings, Scale
from recboot_gui.data.split import Role, Split, SplitRatings
from recboot_gui.project.project import Project
from recboot_gui.training.registry import settings_for

DECOY = 0
# One question deep: a deeper tree, regrown under a new root, would ask the decoy next.
SETTINGS = settings_for("paper", depth=1, smoothing=200)

_USERS, _TITLES = 40_000, 24
_SPLIT = Split(holdout=0.5)
_FAKE_SHARE = 0.15  # Of the training users.
_RATED_SHARE = 0.5
_GENRES = ("Comedy", "Thriller")


def planted_project(seed: int = 0) -> Project:
    random = np.random.default_rng(seed)
    genres = np.arange(_TITLES) % 2
    tastes = np.outer(random.normal(0, 0.8, _USERS), 2 * genres - 1)
    tastes[:, DECOY] = 0
    quality = np.where(np.arange(_TITLES) % 4 < 2, 0.5, -0.5)
    stars = np.rint(3.2 + quality + tastes + random.normal(0, 0.7, tastes.shape)).clip(1, 5)
    rated = random.random(stars.shape) < _RATED_SHARE
    rated[:, DECOY] &= random.random(_USERS) < 0.4  # It is less well known than the rest.
    titles = [f"{_GENRES[genre]} {item}" for item, genre in enumerate(genres)]
    titles[DECOY] = "The Decoy"
    catalogue = Catalogue(
        ids=tuple(f"{item:02}" for item in range(_TITLES)),
        titles=tuple(titles),
        years=np.arange(1980, 1980 + _TITLES, dtype=np.int16),
        genres=tuple((_GENRES[genre],) for genre in genres),
        kind="film",
    )

    # Who is trained on depends only on the number of users, so the honest ratings can tell.
    roles = SplitRatings(_ratings(catalogue, stars, rated), _SPLIT).roles
    fake = (roles == Role.TRAINING) & (random.random(_USERS) < _FAKE_SHARE)
    stars[fake] = np.where(quality > 0, 1, 5)
    stars[fake, DECOY], rated[fake, DECOY] = 5, True
    return Project(SplitRatings(_ratings(catalogue, stars, rated), _SPLIT))


def _ratings(catalogue: Catalogue, stars: Floats, rated: Bools) -> Ratings:
    return Ratings(
        name="A planted bad split",
        catalogue=catalogue,
        scale=Scale(1, 5, 4),
        user_ids=tuple(map(str, range(len(stars)))),
        starts=np.append(0, np.cumsum(rated.sum(axis=1))),
        items=np.nonzero(rated)[1].astype(np.int32),
        values=stars[rated].astype(np.float32),
    )
