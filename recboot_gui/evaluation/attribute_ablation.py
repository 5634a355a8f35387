"""The attribute ablation: how a metric changes when users tell one attribute, and in words."""

from dataclasses import dataclass

from recboot_gui.evaluation.results import Sweep
from recboot_gui.evaluation.standings import Figures, Verdict, reading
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


def attribute_verdict(rows: list[AttributeEffect], label: str) -> Verdict:
    """Name the attributes that are worth asking for. Only a gain beyond noise counts."""
    if worth := dict.fromkeys(f"“{row.attribute}”" for row in rows if row.call == "better"):
        return Verdict(f"Asking for {' or '.join(worth)} can improve {label} beyond noise.", sign=1)
    return Verdict(f"No attribute improves {label} beyond noise.")
