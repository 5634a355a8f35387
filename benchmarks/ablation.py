"""What each modelling constant of the page method is worth, for the table in docs/method.md.

Each constant is set to the value that turns its term off, or to half of a size, and the method is
fitted and scored again. Only training and validation users take part: the unseen half of the usual
split is left out. They are cross-validated until enough of them have been scored.

    python benchmarks/ablation.py ml-1m.zip ml-latest-small.zip goodbooks-10k.zip lastfm-2k.zip
"""

import argparse
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple
from unittest import mock

import numpy as np

import recboot_gui as rb
from recboot_gui.core.progress import SILENT
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.data.series import find_series
from recboot_gui.data.split import HeldOut, Role, Split, SplitRatings, hold_out
from recboot_gui.interview import neighbours
from recboot_gui.interview.interviewer import Interviewer, ListStyle, relations_of
from recboot_gui.interview.metrics import MSE, NDCG
from recboot_gui.interview.policy import TreePolicy
from recboot_gui.interview.scoring import score
from recboot_gui.interview.simulator import SKIPPERS, VISITORS, Interviews, simulate
from recboot_gui.methods.pages import constants
from recboot_gui.methods.pages.fitting import fit_cluster_model
from recboot_gui.methods.pages.predictor import ClusterModel
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.questions.evidence import EvidenceBatch, padded
from recboot_gui.questions.replies import answer_table
from recboot_gui.questions.topics import simulated_marks
from recboot_gui.system.parallel import Workers, start_workers
from recboot_gui.trees.tree import Stop, Tree

FOLDS, ENOUGH_USERS = 4, 2000
SETTINGS, DISTINCTIVE = PageSettings(), 0.4


class Ablation(NamedTuple):
    """`refit`: the constant is used in fitting. `ask`: it is used in choosing the questions.

    Without `ask`, the same interviews are scored again, which takes most of the noise out.
    """

    without: Any
    refit: bool = False
    ask: bool = False
    visit: str = "pages"  # Or another key of USER_MODELS, where it acts mainly there.
    module: ModuleType = constants


ABLATIONS = {
    "USER_FEATURES": Ablation(20, refit=True),
    "POPULARITY_DISCOUNT": Ablation(0, refit=True),
    "LIKE_BONUS": Ablation(0, refit=True),
    "FEATURE_WHITENING": Ablation(1, refit=True),
    "EXPOSURE_RIDGE": Ablation(1, refit=True),
    "CLUSTERING_ITEMS": Ablation(250, refit=True),
    "MOST_CLUSTERS": Ablation(250, refit=True, visit="favourites"),
    "LIKE_FACTORS": Ablation(32, refit=True, visit="favourites"),
    "USER_NORMALISATION": Ablation(0, refit=True),
    "LOG_WEIGHT_POWER": Ablation(0, refit=True),
    "ITEM_TO_ITEM": Ablation(0, refit=True, visit="favourites"),
    "ITEM_POPULARITY_POWER": Ablation(0, refit=True, visit="favourites"),
    "NOISE_DAMPING": Ablation(1e9, refit=True, ask=True),
    "RATING_NOISE": Ablation(0.3, refit=True),
    "FEATURE_RIDGE": Ablation(1e9, refit=True),
    "CLUSTER_RESIDUAL_SHARE": Ablation(0, refit=True),
    "COVARIANCE_WIDENING": Ablation(1, refit=True),
    "AUDIENCE_AXES": Ablation(1, refit=True),
    "RATING_SCALE": Ablation(1, refit=True),
    "HALF_SCALE_USERS": Ablation(0, refit=True),
    "CALIBRATIONS": Ablation(((0.99, 1.0),), refit=True),
    "TEMPERING_DECAY": Ablation(0),
    "TASTE_TEMPERING": Ablation(0),
    "VERDICT_SLOPE": Ablation(0, ask=True),
    "DISLIKE_WEIGHT": Ablation(0),
    "GRADE_RANGE": Ablation((1, 1), visit="graded"),
    "NEIGHBOUR_POWER": Ablation(1, visit="favourites"),
    "USER_DISCOUNT": Ablation(0, refit=True, visit="favourites", module=neighbours),
    "RATING_LEAN": Ablation(0),
    "GENRE_SIMILARITY": Ablation((0, 0), visit="distinctive"),
    "OBSCURITY_GUARD": Ablation(0, visit="distinctive"),
    "TOPIC_RIDGE": Ablation(1, refit=True, visit="topics"),
    "RECALLS": Ablation(1, refit=True, visit="topics"),
    "TOPIC_LEAN": Ablation(0, visit="topics"),
    "DEVOTED_LEAN": Ablation(0, visit="devotees"),
    "DEVOTEE_ANSWERS": Ablation(((1 / 3,) * 3,) * 2, ask=True, visit="devotees"),
    "FURTHER_TOPIC": Ablation(0, visit="topics"),
    "MOST_TESTED_FACETS": Ablation(99, ask=True, visit="topics"),
    "REFUTED": Ablation(-np.inf, ask=True, visit="topics"),
    "SLOT_SHARES": Ablation((0, 0), ask=True, visit="devotees"),
    "EMBEDDING_AXES": Ablation(12, refit=True, ask=True),
    "TOP_POWER": Ablation(1, refit=True, ask=True),
    "RANKING_GROWTH": Ablation(0, ask=True),
}
USER_MODELS = {
    "pages": SKIPPERS,
    "distinctive": SKIPPERS,
    "favourites": None,  # Each names three likes, and is asked nothing.
    "graded": replace(SKIPPERS, grades="all"),
    "topics": VISITORS,
    "devotees": SKIPPERS,  # Each chooses one topic, and knows only their titles inside it.
}


@dataclass
class Fold:
    training: Ratings
    people: HeldOut
    workers: Workers

    def __post_init__(self) -> None:
        self.series, self.model = find_series(self.training), self.fitted()
        self.usual: dict[str, tuple[Interviews, np.ndarray]] = {}

    def fitted(self) -> ClusterModel:
        model = fit_cluster_model(self.training, SETTINGS, self.workers, SILENT)
        weight = constants.NEIGHBOUR_WEIGHTS[1]  # So that the term is there to be measured.
        return replace(model, calibration=replace(model.calibration, neighbour_weight=weight))

    def change(self, name: str) -> np.ndarray:
        """Return (2, 3, users): `figures` with the constant as it is, and without it."""
        ablation = ABLATIONS[name]
        if ablation.visit not in self.usual:
            self.usual[ablation.visit] = self.figures(self.model, ablation.visit, None)
        interviews, before = self.usual[ablation.visit]
        with mock.patch.object(ablation.module, name, ablation.without):
            model = self.fitted() if ablation.refit else replace(self.model)  # Without its caches.
            _, after = self.figures(model, ablation.visit, None if ablation.ask else interviews)
        return np.array([before, after])

    def figures(
        self, model: ClusterModel, visit: str, interviews: Interviews | None
    ) -> tuple[Interviews, np.ndarray]:
        """Return each user's NDCG@10, squared error, and share of their list that is on topic.

        Every page is chosen for the person, so that no tree needs growing.
        """
        leaf = Tree((None,), np.zeros(1), np.array([Stop.DEPTH]), np.ones(1), np.ones(1))
        follow_up = model.follow_up(SETTINGS, np.ones(len(self.series), bool), self.series)
        policy = TreePolicy((leaf,), SETTINGS.depth, SETTINGS.page_size, follow_up)
        style = ListStyle(DISTINCTIVE * (visit == "distinctive"))
        plain = Interviewer.plain(self.training.catalogue, policy, model)
        relations = relations_of(plain.catalogue, self.series, plain.relations.original)
        interviewer, people = replace(plain, relations=relations, style=style), self.people
        start = None
        if visit == "devotees" and model.topics:
            people, start = devotees(people, model.topics)
        known = people.answering
        if not interviews:
            users = USER_MODELS[visit]
            interviews = (
                simulate(interviewer, known, self.workers, users, start=start)
                if users
                else favourites(known)
            )
        scores = score(interviewer, people, interviews, interviews.page_ends[:, -1:], self.workers)
        ndcgs = NDCG.parts(scores)[0][:, 0]
        errors = MSE.parts(scores)[0][:, 0] if model.has_ratings else np.full(len(ndcgs), np.nan)
        return interviews, np.array(
            [ndcgs, errors, self.on_topic(model, scores.lists[:, 0], start)]
        )

    def on_topic(
        self, model: ClusterModel, lists: np.ndarray, start: EvidenceBatch | None
    ) -> np.ndarray:
        catalogue = self.training.catalogue
        members = np.array([catalogue.in_topic(topic, with_new=True) for topic in model.topics])
        if not len(members):
            return np.full(len(lists), np.nan)
        marks = start.marks if start else simulated_marks(self.people.answering, model.topics)
        chosen = marks == Answer.LIKE
        return (members.T[lists] & chosen[:, None]).any(axis=2).mean(axis=1)


def devotees(people: HeldOut, topics: tuple[str, ...]) -> tuple[HeldOut, EvidenceBatch]:
    """Keep one chosen topic of each user, and make them forget the titles outside it."""
    chosen = simulated_marks(people.answering, topics) == Answer.LIKE
    own = (chosen * np.random.default_rng(0).random(chosen.shape)).argmax(axis=1)
    members = np.array([people.known.catalogue.in_topic(topic, with_new=True) for topic in topics])

    def inside(ratings: Ratings) -> Ratings:
        users = np.repeat(np.arange(ratings.n_users), ratings.user_counts)
        kept = members[own[users], ratings.items]
        starts = np.append(0, kept.cumsum())[ratings.starts]
        rows = {"items": ratings.items[kept], "values": ratings.values[kept], "times": None}
        return replace(ratings, starts=starts, **rows)

    marks = np.where(np.arange(len(topics)) == own[:, None], Answer.LIKE, Answer.UNKNOWN)
    start = EvidenceBatch.of_marks(topics, marks.astype(np.int8))
    return HeldOut(inside(people.known), inside(people.scored)), start


def favourites(known: Ratings) -> Interviews:
    random, users = np.random.default_rng(0), np.arange(known.n_users)
    liked = known.scale.likes(known.values)
    own = (known.items[known.rows(user)][liked[known.rows(user)]] for user in users)
    items = padded([random.permutation(each)[:3] for each in own])
    said = EvidenceBatch.of(items, answer_table(known, users, items))
    return Interviews(users, said, said.counts[:, None], 0 * users, has_opening=False)


def folds_of(ratings: Ratings, workers: Workers) -> Iterator[Fold]:
    taking_part = SplitRatings(ratings, Split()).roles != Role.UNSEEN
    fold_of, scored = np.random.default_rng(1).integers(FOLDS, size=ratings.n_users), 0
    for fold in range(FOLDS):
        people = hold_out(ratings, taking_part & (fold_of == fold), seed=1)
        yield Fold(ratings.of_users(taking_part & (fold_of != fold)), people, workers)
        if (scored := scored + people.n_users) >= ENOUGH_USERS:
            return


def worth(changes: np.ndarray) -> np.ndarray:
    """Return (3, 2): by how many percent the constant betters each figure, and the margin of that.

    For RMSE, half the relative change in the squared error.
    """
    before, after = changes
    gains = 100 * (before - after) / before.mean(axis=1, keepdims=True) * [[1], [-0.5], [1]]
    return np.column_stack((gains.mean(axis=1), 1.96 * gains.std(axis=1) / gains.shape[1] ** 0.5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path, nargs="+")
    parser.add_argument("--only", nargs="+", choices=ABLATIONS, default=list(ABLATIONS))
    given = parser.parse_args()
    warnings.simplefilter("ignore")
    with start_workers() as workers:
        sets = [list(folds_of(rb.read_ratings(path), workers)) for path in given.data]
        print("| Constant | Value | Without | Visit | NDCG@10 | RMSE | On topic |")
        print("|---|---|---|---|--:|--:|--:|")
        for name in given.only:
            changes = (np.dstack([fold.change(name) for fold in own]) for own in sets)
            each = np.array(list(map(worth, changes)))  # (sets, figures, 2)
            counts = np.count_nonzero(~np.isnan(each[:, :, 0]), axis=0)
            means = np.nansum(each[:, :, 0], axis=0) / counts
            margins = np.sqrt(np.nansum(each[:, :, 1] ** 2, axis=0)) / counts
            cells = " | ".join(map("{:+z.2f} ± {:.2f}".format, means, margins))
            ablation = ABLATIONS[name]
            values = f"{getattr(ablation.module, name)} | {ablation.without} | {ablation.visit}"
            print(
                f"| `{name}` | {values} | {cells} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
