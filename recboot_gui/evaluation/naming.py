"""Whose results these are. Only keys and facts are kept; the words are looked up when shown."""

import re
from dataclasses import dataclass

from recboot_gui.evaluation.strategies import SWEPT, known_strategies
from recboot_gui.evaluation.strategy import Kind, Strategy


@dataclass(frozen=True)
class Identity:
    name: str  # In exports and on the command line.
    kind: Kind
    title: str = ""  # What a person called it.
    model: int = 0  # The number of the project's model that it is, if it is one.
    edited: bool = False
    shares_predictor: bool = True  # With the fixed lists.

    @classmethod
    def of(cls, strategy: Strategy) -> "Identity":
        edited = bool(strategy.recipe and strategy.recipe.trained and strategy.recipe.edits)
        return cls(strategy.name, strategy.kind, strategy.title, strategy.number, edited)

    @property
    def label(self) -> str:
        if not self.title and (known := known_strategies().get(self.name) or SWEPT.get(self.name)):
            return known.label
        numbered = f"Model {self.model}" if self.model else self.name
        return (self.title or numbered) + " (edited)" * self.edited

    @property
    def about(self) -> str:
        known = known_strategies().get(self.name) or SWEPT.get(self.name)
        which = f"It is this project's model {self.model}." * bool(self.model)
        return f"{known.about if known else ''} {which}".strip() or self.label


def model_strategy_name(index: int) -> str:
    return f"model-{index + 1}"


def model_number(name: str) -> int:
    """Return 2 for "model-2", and 0 for any other kind of name."""
    return int(found[1]) if (found := re.fullmatch(r"model-(\d{1,6})", name)) else 0
