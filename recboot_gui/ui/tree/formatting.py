"""Formats scores, changes and intervals, so that they read alike all over the Tree tab."""

from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.inspection import differences
from recboot_gui.inspection.differences import Difference
from recboot_gui.inspection.measures import Measure
from recboot_gui.inspection.naming import Terms
from recboot_gui.interview.metrics import Metric
from recboot_gui.ui import text, theme
from recboot_gui.ui.widgets import NoticeKind

DECIMALS = differences.DECIMALS


def measure_name(measure: Measure, terms: Terms) -> str:
    return {
        Measure.CHANGE: "Change from parent",
        Measure.HELDOUT: f"Held-out {terms.score}",
        Measure.TRAINING: f"Training {terms.score}",
        Measure.GAP: "Overfit gap",
        Measure.SHARE: "Share of users",
        Measure.GAVE_UP: "Visitors who gave up",
        Measure.VISITORS: "Real visitors",
    }[measure]


def meaning(measure: Measure, terms: Terms) -> str:
    """Return the explanation of a measure, for tooltips."""
    name, quality = (
        terms.score,
        "Error on" if terms.graded else "Likes shown on the pages or in the list to",
    )
    return {
        Measure.CHANGE: f"The held-out {name} of a node's users, less theirs at its parent: what "
        "their last answers did.",
        Measure.HELDOUT: f"{quality} the held-out users who reach a node. It mostly says who they "
        "are.",
        Measure.TRAINING: f"{quality} the training users who reach a node.",
        Measure.GAP: f"Held-out {name} less training {name}.",
        Measure.SHARE: "The share of all training users who reach a node.",
        Measure.GAVE_UP: "Of the real visitors who reached a node, the share who left there "
        "without their list. The Visits tab chooses the files.",
        Measure.VISITORS: "How many real visitors reached a node, in the Visits tab's files.",
    }[measure]


def measure_value(measure: Measure, value: float, metric: Metric) -> str:
    if measure is Measure.VISITORS:
        return text.count(value)
    if measure is Measure.GAVE_UP:
        return text.percent(value)
    if measure is Measure.SHARE:
        return text.percent(value, 1 if 0 < value < 0.01 else 0)
    signed = measure in (Measure.CHANGE, Measure.GAP)
    return change(value, metric) if signed else score(value)


def score(value: float) -> str:
    return text.number(value, DECIMALS)


def change(value: float, metric: Metric) -> str:
    """Return "−0.0120 better" for a change (after minus before). Zero gets no sign or word."""
    digits = text.number(value, DECIMALS, signed=True)
    if not abs(round(value, DECIMALS)) > 0:
        return score(abs(value))
    return f"{digits} {'better' if value * metric.better > 0 else 'worse'}"


def change_colour(value: float, metric: Metric) -> str:
    colours = theme.colours()
    if not abs(round(value, DECIMALS)) > 0:
        return colours.muted
    return colours.good if value * metric.better > 0 else colours.bad


def with_interval(difference: Difference) -> str:
    """Return "−0.0120 better (95%: −0.0200 to −0.0040)". Too few ratings give no interval."""
    moved = change(difference.change, difference.metric)
    low, high = (
        text.number(end, DECIMALS, signed=True) for end in (difference.low, difference.high)
    )
    level = "95%, rough" if difference.rough else "95%"
    return f"{moved} ({level}: {low} to {high})" if difference.measurable else moved


def verdict(difference: Difference) -> str:
    """Say whether the interval excludes zero, and on which side."""
    if not difference.measurable:
        return "too few to tell"
    if difference.biased and not difference.worse:
        return "chosen on these users"
    return "better" if difference.better else "worse" if difference.worse else "within chance"


def notice_kind(difference: Difference) -> NoticeKind:
    if difference.biased:
        return "info"
    return "good" if difference.better else "warning" if difference.worse else "info"


def outcome(difference: Difference, between: str = " ", who: str = "held-out user") -> str:
    """Return two sentences, joined by `between`: the verdict, and the figures behind it."""
    if not difference.users:
        return f"No {who} is affected, so it cannot be judged."
    users, sure = text.count(difference.users, who), difference.better or difference.worse
    if difference.biased:
        headline = f"No verdict: these {users} guided the edit."
    else:
        headline = f"On {users}: {verdict(difference)}{', beyond chance' * sure}."
    return (
        f"{headline}{between}{difference.metric.label()} {score(difference.before)} before, "
        f"{score(difference.after)} now: {with_interval(difference)}."
    )


def gain(value: float) -> str:
    """Return about three significant digits: gains run from millionths to millions."""
    decimals = next((places for places in range(7) if abs(value) >= 10 ** (2 - places)), 6)
    return text.number(value, decimals if value else 0)


def users(count: int) -> str:
    """A node's count is 0 wherever it is too small to be kept."""
    return text.count(count, "user") if count else f"under {LEAST_GROUP} users"
