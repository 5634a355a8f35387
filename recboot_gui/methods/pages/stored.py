"""What a file holds of the belief, and what must be true of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from recboot_gui.core import limits
from recboot_gui.core.stored import (
    Archive,
    Array,
    Each,
    Maybe,
    Number,
    Record,
    Sizes,
    Text,
    require,
    within,
)
from recboot_gui.data.stored import SCALE
from recboot_gui.methods.pages.belief import Belief
from recboot_gui.methods.pages.tables import AskedAttribute, Clue, Items, Tastes, Trust, Types

_MOST = {"types": 5000, "traits": 256, "patterns": 256, "views": 256, "factors": 64}
_MOST_TOPICS = 1000
_LEAST_PRECISION = 1e-9  # As a share of the greatest.


@dataclass(frozen=True)
class _Narrow(Array):
    """Float64 in memory, and in a file the narrower type that its values were rounded to."""

    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes) -> Any:
        values = super().read(stored, name, archive, sizes)
        for axis in _MOST.keys() & self.axes.split():
            require(sizes[axis], f"{name} is empty")
            within(sizes[axis], _MOST[axis], axis)
        return values.astype(float)


def _half(axes: str, **bounds: Any) -> _Narrow:
    return _Narrow("float16", axes, **bounds)


def _check_tastes(tastes: Tastes, name: str, archive: Archive, sizes: Sizes) -> None:
    require((tastes.readings[:, 2] >= 0.01).all(), f"{name}/readings holds a value out of range")
    scales = np.linalg.eigvalsh(tastes.precision)
    sound = (tastes.precision == tastes.precision.T).all()
    sound &= scales[0] > _LEAST_PRECISION * max(scales[-1], 1)
    require(sound, f"{name} holds an impossible covariance")


_CLUE = Record(Clue, name=Text(), weights=_half("types"), lift=Number(low=1, high=1e4))
_FACTOR = Number(low=0, high=100)

BELIEF = Record(
    Belief,
    scale=SCALE,
    global_mean=Number(),
    types=Record(
        Types,
        sizes=Array("int64", "types", low=1, high=limits.MAX_RATINGS),
        activity=_half("types", low=1e-4),
        traits=_half("types traits"),
        patterns=_half("types patterns"),
        outlooks=_half("types views"),
    ),
    items=Record(
        Items,
        raters=Array("int64", "items", low=0, high=limits.MAX_RATINGS),
        usual=_Narrow("float32", "items", low=1e-30, high=1e3),
        knowing=_half("items traits"),
        patterns=_half("items patterns"),
        loudness=_half("items", low=0),
        genres=_half("items genres", low=-1, high=1),
    ),
    tastes=Maybe(
        Record(
            Tastes,
            _check_tastes,
            spread=Number(low=1e-30),
            noise=Number(low=0.01, high=100),
            variance=Number(low=1e-12),
            means=Array("float64", "items"),
            vectors=_half("items factors"),
            like_odds=_half("items"),
            readings=_half("items 3"),
            of_types=_half("types factors"),
            precision=Array("float64", "factors factors"),
        )
    ),
    trust=Record(
        Trust,
        echo=Array("float64", "2 patterns", low=0, high=1e6),
        kinship=Array("float64", "2", low=0, high=100),
        recall=Number(low=0.01, high=0.99),
        power=_FACTOR,
        fading=_FACTOR,
        taste_power=_FACTOR,
        verdict=_FACTOR,
        dislike=Number(low=-100, high=100),
        lean=_FACTOR,
        ratings=_FACTOR,
    ),
    topic_clues=Each(_CLUE, _MOST_TOPICS),
    asked_attributes=Each(
        Record(AskedAttribute, name=Text(), values=Each(_CLUE, limits.MAX_ATTRIBUTE_VALUES)),
        limits.MAX_ATTRIBUTES,
    ),
)
