"""What a file holds of the cluster model, and what must be true of it."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from recboot_gui.core import limits
from recboot_gui.core.stored import (
    Archive,
    Array,
    Each,
    Flag,
    Maybe,
    Members,
    Named,
    Number,
    Record,
    Sizes,
    Text,
    require,
    within,
)
from recboot_gui.data.stored import SCALE
from recboot_gui.interview.neighbours import Neighbours
from recboot_gui.methods.pages.constants import DEVOTION_PRIORS
from recboot_gui.methods.pages.predictor import ClusterModel
from recboot_gui.methods.pages.tables import (
    AskedAttribute,
    Calibration,
    ItemTables,
    OpeningChoice,
    RatingModel,
    UserClusters,
)
from recboot_gui.questions.evidence import NO_ITEM

_MOST = {
    "clusters": 5000,
    "neighbours": 100,
    "features": 256,
    "like_factors": 256,
    "axes": 256,
    "factors": 64,
}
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


@dataclass(frozen=True)
class _FirstRow(Array):
    """A vector, stored as a table's first row. Format 2 had a second, which nothing needs."""

    def write(self, value: Any, name: str, members: Members) -> None:
        super().write(value[None], name, members)

    def read(self, stored: Any, name: str, archive: Archive, sizes: Sizes) -> Any:
        table = super().read(stored, name, archive, sizes)
        require(len(table), f"{name} is empty")
        return table[0]


def _half(axes: str, **bounds: Any) -> _Narrow:
    return _Narrow("float16", axes, **bounds)


def _check_rating_model(model: RatingModel, name: str, archive: Archive, sizes: Sizes) -> None:
    require(
        (model.pseudo_ratings[:, 2] >= 0.01).all(), f"{name}/readings holds a value out of range"
    )
    scales = np.linalg.eigvalsh(model.precision)
    sound = (model.precision == model.precision.T).all()
    sound &= scales[0] > _LEAST_PRECISION * max(scales[-1], 1)
    require(sound, f"{name} holds an impossible covariance")


_CHOICE = Record(
    OpeningChoice,
    name=Text(),
    log_likelihoods=Named("weights", _half("clusters")),
    avoided=Maybe(_half("clusters")),
)
_CLUSTERS = Record(
    UserClusters,
    sizes=Array("int64", "clusters", low=1, high=limits.MAX_RATINGS),
    activity=_half("clusters", low=1e-4),
    features=Named("traits", _half("clusters features")),
    like_factors=Named("patterns", _half("clusters like_factors")),
    embedding=Named("outlooks", _half("clusters axes")),
)
_ITEMS = Record(
    ItemTables,
    raters=Array("int64", "items", low=0, high=limits.MAX_RATINGS),
    base_scores=Named("usual", _Narrow("float32", "items", low=1e-30, high=1e3)),
    exposure=Named("knowing", _half("items features")),
    like_factors=Named("patterns", _half("items like_factors")),
    popularity_weights=Named("loudness", _half("items", low=0)),
    genres=_half("items genres", low=-1, high=1),
)
_RATING_MODEL = Record(
    RatingModel,
    _check_rating_model,
    spread=Number(low=1e-30),
    noise=Number(low=0.01, high=100),
    variance=Number(low=1e-12),
    means=Array("float64", "items"),
    vectors=_half("items factors"),
    like_odds=_half("items"),
    pseudo_ratings=Named("readings", _half("items 3")),
    cluster_tastes=Named("of_types", _half("clusters factors")),
    precision=Array("float64", "factors factors"),
)
_CALIBRATION = Record(
    Calibration,
    item_to_item=Named("echo", _FirstRow("float64", "rows like_factors", low=0, high=1e6)),
    recall=Number(low=0.01, high=0.99),
    tempering=Named("power", Number(low=0, high=100)),
    rating_scale=Named("ratings", Number(low=0, high=100)),
    neighbour_weight=Maybe(Number(low=0, high=1e3), 0.0),
    devotion=Maybe(Number(low=1e-9, high=0.99), DEVOTION_PRIORS[1]),
)
_NEIGHBOURS = Record(
    Neighbours,
    items=Array("int32", "items neighbours", low=NO_ITEM, indexes="items"),
    similarities=_half("items neighbours", low=0, high=1),
)

# Files keep the names that format 2 gave these tables.
CLUSTER_MODEL = Record(
    ClusterModel,
    scale=SCALE,
    global_mean=Number(),
    clusters=Named("types", _CLUSTERS),
    items=_ITEMS,
    rating_model=Named("tastes", Maybe(_RATING_MODEL)),
    calibration=Named("trust", _CALIBRATION),
    nearest=Maybe(_NEIGHBOURS),
    anonymised=Maybe(Flag(), False),
    topic_choices=Named("topic_clues", Each(_CHOICE, _MOST_TOPICS)),
    asked_attributes=Each(
        Record(AskedAttribute, name=Text(), values=Each(_CHOICE, limits.MAX_ATTRIBUTE_VALUES)),
        limits.MAX_ATTRIBUTES,
    ),
)
