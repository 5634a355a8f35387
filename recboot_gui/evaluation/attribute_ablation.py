"""The attribute ablation: how a metric changes when users tell one attribute, and in words."""

from dataclasses import dataclass

from recboot_gui.evaluation.results import Sweep
from recboot_gui.evaluation.standings import NOISE, Figures, reading
from recboot_gui.interview.metrics import Metric


@dataclass(frozen=True)
class AttributeEffect:
    attribute: str
    users: int  # Trained on.
    titles: int
    without: float
    change: Figures  # With the attribute, minus without it.
    call: str


def attribute_effects(sweep: Sweep, metric: Metric) -> list[AttributeEffect]:
    """Return each attribute's rows, with all the training users first."""
    *told, untold = sweep.curves
    points = sorted(range(len(sweep.sizes)), key=lambda point: -sweep.sizes[point])
    return [
        AttributeEffect(
            curve.label,
            sweep.sizes[point],
            round(curve.shown[point]),
            float(untold.value(metric)[point]),
            change.at(point),
            reading(change, metric, point),
        )
        for curve in told
        if (change := curve.minus(untold, metric)).defined.all()
        for point in points
    ]


def effects_in_words(rows: list[AttributeEffect], metric: Metric, label: str) -> list[str]:
    """Return a sentence for each attribute. Only a gain beyond noise counts as worth."""
    sentences, most = [], max((row.users for row in rows), default=0)
    for name in dict.fromkeys(row.attribute for row in rows):
        own = [row for row in rows if row.attribute == name]
        gains = [
            f"{metric.shown(row.change[0], signed=True)} "
            + (f"after {row.titles} titles" if row.titles else "before any title")
            + " with a tenth of the users" * (row.users < most)
            for row in own
            if row.call == "better"
        ]
        if not gains:
            harm = any(row.call != NOISE for row in own)
            why = "it only ever makes it worse" if harm else f"every change is {NOISE}"
            sentences.append(f"“{name}” is worth nothing on {label}: {why}.")
        else:
            rest = " Otherwise it is worth nothing." * (len(gains) < len(own))
            sentences.append(f"“{name}” makes {label} better: {'; '.join(gains)}.{rest}")
    return sentences
