"""Refusing a training that will not fit in memory, before it starts."""

from dataclasses import replace

from recboot_gui.core.errors import DataError
from recboot_gui.core.settings import specs
from recboot_gui.data.ratings import Ratings
from recboot_gui.system.memory import usable_memory
from recboot_gui.training.registry import method_of, methods_for
from recboot_gui.trees.settings import Settings


def check_memory(training: Ratings, settings: Settings, fitting: bool = True) -> None:
    """Without `fitting`, the predictor is there, and only more or deeper trees count."""
    method, free = method_of(settings), usable_memory().available
    needed = method.memory(training, settings)
    if not fitting:
        needed -= method.memory(training, replace(settings, trees=1, depth=1))
    if needed <= free:
        return
    usual, advice = method.settings(), []
    for name in specs(method.settings):
        milder = replace(settings, **{name: getattr(usual, name)})
        if method.memory(training, milder) < 0.9 * method.memory(training, settings):
            advice.append(f"set {name} back toward {getattr(usual, name)}")
    for other in methods_for(training):
        if other is not method and other.memory(training, other.settings()) <= free:
            advice.append(f"use the {other.settings.preset} method")
    advice += ["hold out more users", "read the file with a higher min_item_ratings"]
    raise DataError(
        f"Training {settings.summary} on {training.name} needs about {needed / 1e9:,.1f} GB of "
        f"memory, and {free / 1e9:,.1f} GB is free. Close other programs, "
        f"{', '.join(advice[:-1])}, or {advice[-1]}."
    )
