"""The outcome of a comparison, and its form in a project file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from recboot_gui.core.arrays import Floats
from recboot_gui.core.errors import DataError
from recboot_gui.evaluation.bootstrap import RESAMPLES
from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.groups import SUMS_SHAPE
from recboot_gui.evaluation.metrics import ANSWERED, RMSE, SCORED, Metric
from recboot_gui.evaluation.options import FEWEST_USERS, MOST_QUESTIONS, Options
from recboot_gui.evaluation.plan import data_key
from recboot_gui.evaluation.strategies import NO_QUESTIONS, Kind

if TYPE_CHECKING:
    from recboot_gui.project.project import Project

Value = TypeVar("Value")
Arrays = dict[str, NDArray[Any]]

CSV_HEADER = ("strategy", "questions", "metric", "value", "low", "high")

_CSV_DIGITS = 7


@dataclass(frozen=True, eq=False)
class Sweep:
    """Strategies trained again at each of a few sizes: numbers of trees, or of training users."""

    sizes: tuple[int, ...]
    curves: tuple[Curve, ...]


@dataclass(frozen=True, eq=False)
class Comparison:
    options: Options
    curves: tuple[Curve, ...]  # Over 0 to MOST_QUESTIONS questions.
    group_sums: tuple[Floats, ...]  # One per curve.
    activity_starts: tuple[int, ...]
    users: int  # Distinct users scored.
    splits: int  # Scored so far.
    unseen_only: bool
    notes: tuple[str, ...]
    data_key: str
    models: tuple[tuple[int, str], ...]  # The place and fingerprint of each project model scored.
    current: str  # The fingerprint of the model that was current; empty without one.
    sweeps: Mapping[str, Sweep] = field(default_factory=dict)

    def curve(self, name: str) -> Curve | None:
        return next((each for each in self.curves if each.name == name), None)

    def reference(self, name: str = "") -> Curve:
        """Return the named strategy or, if it is not here, the plainest that is."""
        return self.curve(name) or self.curve(NO_QUESTIONS) or self.curves[0]

    @property
    def scope(self) -> str:
        """Say who and what was scored."""
        who = "users of the unseen half" if self.unseen_only else "held-out users"
        part = "their latest" if self.options.scoring == "latest" else "a random"
        splits = f" over {self.splits} splits" * (self.splits > 1)
        return f"Scored on {self.users:,} {who}{splits} ({part} quarter of ratings)."

    def head_start(self, metric: Metric) -> str:
        """Say how far the answer model is from `none` before any question, if it is."""
        none = self.curve(NO_QUESTIONS)
        lists = [each for each in self.curves if each.kind is Kind.FIXED and each is not none]
        if metric.better >= 0 or not none or not lists:
            return ""
        gap = metric.shown(lists[0].value(metric)[0] - none.value(metric)[0], signed=True)
        return (
            f"At 0 questions the answer model's {metric.title} already differs from none by {gap}: "
            "it corrects item means for who rated them."
        )

    def why_undefined(self, metric: Metric) -> str:
        """Explain a metric that has no value where it was asked for."""
        if metric is ANSWERED:
            return "No questions were shown, so none could be answered."
        return (
            f"{metric.label(self.options.k)} needs at least {FEWEST_USERS} users with a liked item "
            "among their scored ratings. Lower the like threshold, or look at a rating error."
        )

    def why_stale(self, project: Project) -> str | None:
        if data_key(project.data) != self.data_key:
            return "The ratings or their split have changed since this comparison."
        if (project.model.fingerprint if project.model else "") != self.current:
            return "The current model has changed since this comparison."
        for index, fingerprint in self.models:
            if index >= len(project.models) or project.models[index].fingerprint != fingerprint:
                return f"Model {index + 1} has changed since this comparison."
        return None

    def rows(self) -> Iterator[tuple[object, ...]]:
        """Yield the CSV's header, then a row for every value that is defined."""
        yield CSV_HEADER
        for curve in self.curves:
            for metric in SCORED:
                own, name = curve.estimate(metric), metric.name(self.options.k)
                for step in np.flatnonzero(own.defined).tolist():
                    figures = (own.value[step], own.low[step], own.high[step])
                    rounded = (float(f"{each:.{_CSV_DIGITS}g}") for each in figures)
                    yield (curve.name, step, name, *rounded)

    def to_parts(self) -> tuple[dict[str, Any], Arrays]:
        arrays: Arrays = {"group_sums": np.array(self.group_sums)}
        meta = {
            "options": asdict(self.options),
            "curves": _store(self.curves, "questions", arrays),
            "activity_starts": list(self.activity_starts),
            "users": self.users,
            "splits": self.splits,
            "unseen_only": self.unseen_only,
            "notes": list(self.notes),
            "data_key": self.data_key,
            "models": [list(each) for each in self.models],
            "current": self.current,
            "sweeps": {
                name: {"sizes": list(each.sizes), "curves": _store(each.curves, name, arrays)}
                for name, each in self.sweeps.items()
            },
        }
        return meta, arrays

    @classmethod
    def from_parts(cls, meta: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]) -> Comparison:
        try:
            curves = _restore(meta["curves"], "questions", arrays, MOST_QUESTIONS + 1)
            sums = _array(arrays["group_sums"], (len(curves), *SUMS_SHAPE))
            starts = tuple(map(_count, meta["activity_starts"]))
            _require(bool(starts) and (sums >= 0).all() and (sums[..., 1] >= sums[..., 0]).all())
            _require(not sums[:, -1, :, len(starts) :].any())
            return cls(
                options=Options(**meta["options"]),
                curves=curves,
                group_sums=tuple(sums),
                activity_starts=starts,
                users=_count(meta["users"]),
                splits=_count(meta["splits"]),
                unseen_only=_typed(meta["unseen_only"], bool),
                notes=tuple(_typed(each, str) for each in _typed(meta["notes"], list)),
                data_key=_typed(meta["data_key"], str),
                models=tuple((_count(place), _typed(mark, str)) for place, mark in meta["models"]),
                current=_typed(meta["current"], str),
                sweeps={name: _sweep(own, name, arrays) for name, own in meta["sweeps"].items()},
            )
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise DataError("The saved comparison is damaged.") from error


def _shapes(points: int) -> dict[str, tuple[int, ...]]:
    table = (len(SCORED), points)
    per_point = {"shown": (points,), "seconds": (points,)}
    return {"values": table, "units": table, "deviations": (*table, RESAMPLES), **per_point}


def _store(curves: tuple[Curve, ...], prefix: str, arrays: Arrays) -> list[list[object]]:
    for part in _shapes(0):
        arrays[f"{prefix}_{part}"] = np.array([getattr(each, part) for each in curves])
    return [[each.name, each.label, each.about, each.kind.value, each.trees_end] for each in curves]


def _restore(
    described: Any, prefix: str, arrays: Mapping[str, NDArray[Any]], points: int
) -> tuple[Curve, ...]:
    parts = {
        part: _array(arrays[f"{prefix}_{part}"], (len(described), *shape), part == "values")
        for part, shape in _shapes(points).items()
    }
    curves = tuple(
        Curve(
            _typed(name, str),
            _typed(label, str),
            _typed(about, str),
            Kind(kind),
            **{part: array[index] for part, array in parts.items()},
            trees_end=min(_count(trees_end), MOST_QUESTIONS),
        )
        for index, (name, label, about, kind, trees_end) in enumerate(described)
    )
    _require(len({each.name for each in curves}) == len(curves) > 0)
    _require(np.isfinite(parts["values"][:, SCORED.index(RMSE)]).all())
    return curves


def _sweep(meta: Any, name: str, arrays: Mapping[str, NDArray[Any]]) -> Sweep:
    sizes = tuple(map(_count, meta["sizes"]))
    _require(min(sizes) > 0)
    return Sweep(sizes, _restore(meta["curves"], name, arrays, len(sizes)))


def _array(array: NDArray[Any], shape: tuple[int, ...], gaps: bool = False) -> Floats:
    _require(array.shape == shape and array.dtype.kind == "f")
    _require(not np.isinf(array).any() and (gaps or not np.isnan(array).any()))
    return array


def _typed(value: object, kind: type[Value]) -> Value:
    if not isinstance(value, kind):
        raise TypeError(value)
    return value


def _count(value: object) -> int:
    _require(0 <= (count := _typed(value, int)) < 2**53)
    return count


def _require(condition: object) -> None:
    if not condition:
        raise ValueError("A part does not fit the others.")
