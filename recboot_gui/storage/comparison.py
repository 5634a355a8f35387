"""A comparison in a project file, and in the files that it is exported to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from recboot_gui.core import stored
from recboot_gui.core.errors import DataError
from recboot_gui.core.stored import (
    Archive,
    Array,
    Each,
    Field,
    Maybe,
    Members,
    Number,
    Record,
    Sizes,
    Text,
    require,
    typed,
)
from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.naming import Identity
from recboot_gui.evaluation.notes import Note
from recboot_gui.evaluation.options import MOST_QUESTIONS, Options
from recboot_gui.evaluation.results import Comparison, Origin, Sweep
from recboot_gui.evaluation.strategy import Kind
from recboot_gui.storage.atomic import write_file
from recboot_gui.storage.comparison_1 import upgraded
from recboot_gui.storage.latex import latex_table
from recboot_gui.storage.spreadsheet import write_csv

_NAME = "comparison"


@dataclass(frozen=True)
class _Among:
    """One of a few values, stored as the JSON value that equals it."""

    values: Sequence[Any]

    def write(self, value: Any, name: str, members: Members) -> Any:
        return value

    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes) -> Any:
        require(stored in self.values, f"{name} is missing or out of range")
        return self.values[self.values.index(stored)]


class _Pair:
    """A model's place and fingerprint."""

    def write(self, value: Any, name: str, members: Members) -> Any:
        return list(value)

    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes) -> Any:
        require(len(typed(stored, list, name)) == 2, f"{name} has the wrong length")
        return _COUNT.read(stored[0], name, archive, sizes), typed(stored[1], str, name)


def _check_curve(curve: Curve, name: str, archive: Archive, sizes: Sizes) -> None:
    fits = len(set(curve.keys)) == len(curve.keys) == sizes["metrics"] and sizes["groups"] > 0
    require(fits, f"{name} has the wrong shape")


def _check_together(curves: tuple[Curve, ...], points: int, name: str) -> None:
    shapes = {(*each.deviations.shape[1:], each.reach is None) for each in curves}
    alike = len(shapes) == 1 and len(curves[0].shown) == points
    distinct = len({each.name for each in curves}) == len(curves)
    require(alike and distinct, f"the curves of {name} do not fit together")


def _check_sweep(sweep: Sweep, name: str, archive: Archive, sizes: Sizes) -> None:
    require(sweep.sizes, f"{name} is empty")
    _check_together(sweep.curves, len(sweep.sizes), name)


def _check_comparison(whole: Comparison, name: str, archive: Archive, sizes: Sizes) -> None:
    _check_together(whole.curves, whole.options.questions + 1, name)


_COUNT: Field = Number(low=0, kind=int)
_FLAG = _Among((False, True))
_STEP = Number(low=0, high=MOST_QUESTIONS, kind=int)
_WHO = Record(
    Identity,
    name=Text(),
    kind=_Among(tuple(Kind)),
    title=Text(),
    model=_COUNT,
    edited=_FLAG,
    shares_predictor=_FLAG,
)
_CURVE = Record(
    Curve,
    _check_curve,
    who=_WHO,
    keys=Each(Text()),
    values=Array("float64", "metrics points", -1e100, 1e100, gaps=True),
    units=Array("float64", "metrics points", 0, 1e100),
    deviations=Array("float16", "metrics points groups", -1, 1),
    reach=Maybe(Array("float64", "metrics points", low=0)),
    shown=Array("float64", "points", low=0),
    seconds=Array("float64", "points", low=0),
    trees_end=_STEP,
)
COMPARISON = Record(
    Comparison,
    _check_comparison,
    options=stored.Options(Options),
    origin=Record(
        Origin,
        data_hash=Text(),
        holdout=Maybe(Number(0, 1)),
        seeds=Each(_COUNT),
        version=Text(),
        folds=Maybe(_COUNT, 1),
    ),
    graded=_FLAG,
    curves=Each(_CURVE),
    users=_COUNT,
    splits=_COUNT,
    planned=_STEP,
    unseen_only=_FLAG,
    notes=Each(Record(Note, key=Text(), who=Maybe(_WHO), counts=Each(_COUNT))),
    data_key=Text(),
    models=Each(_Pair()),
    current=Text(),
    sweeps=Each(
        Record(
            Sweep, _check_sweep, key=Text(), sizes=Each(Number(1, kind=int)), curves=Each(_CURVE)
        )
    ),
)


def write_comparison(comparison: Comparison, members: Members) -> dict[str, Any]:
    return COMPARISON.write(comparison, _NAME, members)


def read_comparison(manifest: Any, archive: Archive) -> Comparison:
    if "meta" in typed(manifest, dict, _NAME):
        manifest, archive = upgraded(manifest, archive)
    return COMPARISON.read(manifest, _NAME, archive, {})


def _write_latex(path: Path, comparison: Comparison, steps: Sequence[int]) -> None:
    scored = list(dict.fromkeys(map(comparison.step_from, steps)))
    write_file(path, latex_table(comparison, scored).encode(errors="replace"))


Exporter = Callable[[Path, Comparison, Sequence[int]], None]
_EXPORTERS: dict[str, Exporter] = {
    ".csv": lambda path, comparison, _: write_csv(path, comparison.rows()),
    ".tex": _write_latex,
}


def exporter_for(path: Path) -> Exporter:
    """CSV holds every figure; LaTeX a table at the given numbers of questions."""
    if path.suffix.lower() not in _EXPORTERS:
        raise DataError(f"{path.name} must end in {' or '.join(_EXPORTERS)}.")
    return _EXPORTERS[path.suffix.lower()]
