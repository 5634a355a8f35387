"""The outcome of a comparison."""

import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Protocol

import numpy as np

from recboot_gui.core.intervals import ROUGH_BELOW
from recboot_gui.core.version import __version__
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import SplitRatings
from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.notes import Note
from recboot_gui.evaluation.options import FEWEST_USERS, Options
from recboot_gui.evaluation.strategies import NO_QUESTIONS
from recboot_gui.evaluation.strategy import Kind
from recboot_gui.interview.metrics import ANSWERED, SCORED, Metric
from recboot_gui.interview.model import Model

CSV_HEADER = ("strategy", "questions", "metric", "value", "low", "high")

_CSV_DIGITS = 7
_KEY_SAMPLE = 200_000


class _KioskLike(Protocol):
    @property
    def ask_topics(self) -> bool: ...


class ProjectLike(Protocol):
    """Ratings under a split, and the models trained on them: what this layer needs of a Project."""

    @property
    def data(self) -> SplitRatings: ...

    @property
    def models(self) -> tuple[Model, ...]: ...

    @property
    def current(self) -> int | None: ...

    @property
    def kiosk(self) -> _KioskLike: ...


@dataclass(frozen=True)
class Origin:
    """What it takes to get the same figures again."""

    data_hash: str  # Empty in format 1.
    holdout: float | None  # None where the caller gave the split.
    seeds: tuple[int, ...]
    version: str = __version__
    folds: int = 1  # More where the users were cross-validated.


@dataclass(frozen=True, eq=False)
class Sweep:
    """Strategies trained again at each of a few sizes: numbers of trees, or of training users."""

    key: str
    sizes: tuple[int, ...]
    curves: tuple[Curve, ...]


@dataclass(frozen=True, eq=False)
class Comparison:
    options: Options
    origin: Origin
    graded: bool  # False on a log.
    curves: tuple[Curve, ...]  # Over 0 to `options.questions` questions.
    users: int  # Distinct users scored.
    splits: int  # Or folds.
    planned: int  # How many questions the leading interview asks, unless it is extended.
    unseen_only: bool = False
    notes: tuple[Note, ...] = ()
    data_key: str = ""
    models: tuple[tuple[int, str], ...] = ()  # The place and fingerprint of each model scored.
    current: str = ""  # The fingerprint of the model that was current; empty without one.
    sweeps: tuple[Sweep, ...] = ()

    def curve(self, name: str) -> Curve | None:
        return next((each for each in self.curves if each.name == name), None)

    def of_kind(self, kind: Kind) -> list[Curve]:
        return [each for each in self.curves if each.who.kind is kind]

    def sweep(self, key: str) -> Sweep | None:
        return next((each for each in self.sweeps if each.key == key), None)

    def with_sweep(self, sweep: Sweep) -> "Comparison":
        return replace(self, sweeps=(*(s for s in self.sweeps if s.key != sweep.key), sweep))

    def reference(self, name: str = "") -> Curve:
        """Return the named strategy or, if it is not here, the plainest that is."""
        return self.curve(name) or self.curve(NO_QUESTIONS) or self.curves[0]

    @property
    def metrics(self) -> list[Metric]:
        return [each for each in SCORED if each.applies(self.graded)]

    @property
    def steps(self) -> list[int]:
        """The numbers of questions that have figures."""
        return np.flatnonzero(~np.isnan(self.curves[0].values).all(axis=0)).tolist()

    def step_from(self, questions: int) -> int:
        """Return the first of `steps` at or after so many questions, or else the last."""
        steps = self.steps
        return next((each for each in steps if each >= questions), steps[-1])

    @property
    def usual_steps(self) -> list[int]:
        """The numbers of questions for a table that names none."""
        return sorted({self.step_from(step) for step in (5, 15, self.options.questions)})

    @property
    def remarks(self) -> list[str]:
        return [words for each in self.notes if (words := each.words)]

    @property
    def scope(self) -> str:
        """Say who and what was scored."""
        who = "users of the unseen half" if self.unseen_only else "held-out users"
        part = "their latest" if self.options.scoring == "latest" else "a random"
        what = f" ({part} quarter of {'ratings' if self.graded else 'items'})"
        if not self.graded and self.options.scoring != "latest":
            what = " (all their items)"
        splits = f" over {self.splits} splits" * (self.splits > 1)
        if self.origin.folds > 1:
            who, splits = "users", f", each held out once in {self.origin.folds} folds"
        rough = f" With under {ROUGH_BELOW} users, the intervals are rough."
        given = self.origin.holdout is None
        return f"Scored on {self.users:,} {who}{splits}{what * (not given)}.{rough * self._rough}"

    @property
    def _rough(self) -> bool:
        return self.users < ROUGH_BELOW

    @property
    def provenance(self) -> dict[str, str]:
        """What every export records."""
        origin, half = self.origin, " unseen-half" * self.unseen_only
        drawn = f"holdout={origin.holdout} scoring={self.options.scoring}{half}"
        drawn += f" folds={origin.folds}" * (origin.folds > 1)
        return {
            "data_sha256": origin.data_hash or "not recorded",
            "split": f"{'given' if origin.holdout is None else drawn} users={self.users}",
            "seeds": " ".join(map(str, origin.seeds[: self.splits])),
            "version": origin.version,
        }

    def head_start(self, metric: Metric) -> str:
        """Say how far the fixed lists' predictor is from `none` before any question, if it is."""
        none, lists = self.curve(NO_QUESTIONS), self.of_kind(Kind.FIXED)
        gap = lists[0].value(metric)[0] - none.value(metric)[0] if none and lists else np.nan
        if metric.better >= 0 or np.isnan(gap):
            return ""
        return (
            f"Before any title, the fixed lists' {metric.title} already differs from plain item "
            f"means by {metric.shown(gap, signed=True)} ({'worse' if gap > 0 else 'better'})."
        )

    def why_undefined(self, metric: Metric) -> str:
        """Explain a metric that has no value where it was asked for."""
        label = metric.label(self.options.k)
        if not any(metric.key in each.keys for each in self.curves):
            return f"This comparison did not measure {label}."
        if metric is ANSWERED:
            return "No titles were shown, so none could be answered."
        return (
            f"{label} needs at least {FEWEST_USERS} users with a liked item "
            "among their scored ratings. Lower the like threshold, or look at a rating error."
        )

    def why_stale(self, project: ProjectLike) -> str | None:
        if data_key(project.data) != self.data_key:
            return "The ratings or their split have changed since this comparison."
        if current_fingerprint(project) != self.current:
            return "The current model has changed since this comparison."
        for index, fingerprint in self.models:
            if index >= len(project.models) or project.models[index].fingerprint != fingerprint:
                return f"Model {index + 1} has changed since this comparison."
        return None

    def figures(self) -> Iterator[tuple[object, ...]]:
        """Yield the columns of CSV_HEADER for every value that is defined."""
        for curve in self.curves:
            for metric in self.metrics:
                own, name = curve.estimate(metric), metric.name(self.options.k)
                for step in np.flatnonzero(own.defined).tolist():
                    rounded = (float(f"{each:.{_CSV_DIGITS}g}") for each in own.at(step))
                    yield (curve.name, step, name, *rounded)

    def rows(self) -> list[tuple[object, ...]]:
        """Return the CSV of every figure."""
        return self.stamped([CSV_HEADER, *self.figures()])

    def stamped(self, table: Sequence[Sequence[object]]) -> list[tuple[object, ...]]:
        """Add the provenance, as further columns, to a header and its rows."""
        (header, *rows), facts = table, self.provenance
        return [(*header, *facts), *((*row, *facts.values()) for row in rows)]


def current_fingerprint(project: ProjectLike) -> str:
    return "" if project.current is None else project.models[project.current].fingerprint


def data_hash(*parts: Ratings) -> str:
    """Of who rated what and how, in the order read, and of the scale."""
    digest = sha256()
    for ratings in parts:
        digest.update(repr((ratings.user_ids, ratings.catalogue.ids, _scale(ratings))).encode())
        for array in (ratings.starts, ratings.items, ratings.values):
            digest.update(np.ascontiguousarray(array).data)
    return digest.hexdigest()


def data_key(data: SplitRatings) -> str:
    """Tell datasets and splits apart, quickly enough for the window at any size."""
    ratings, split = data.ratings, data.split
    stride = ratings.n_ratings // _KEY_SAMPLE + 1
    sums = [zlib.crc32(each[::stride].tobytes()) for each in (ratings.items, ratings.values)]
    figures = (*_scale(ratings), float(split.holdout), float(split.split_seed))
    return repr((ratings.n_users, ratings.n_items, ratings.n_ratings, *sums, *figures))


def _scale(ratings: Ratings) -> tuple[float, ...]:
    return tuple(map(float, (ratings.scale.low, ratings.scale.high, ratings.scale.like_from)))
