"""One description of a setting, from which its check, flag, field and row in the manual follow."""

import math
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from pathlib import Path
from typing import Any

from recboot_gui.core.errors import SettingError

MAX_SEED = 2**31 - 1


class Column:
    """The kind of a table's column: its name, or its position from 1."""


class Range:
    """The kind of two numbers, the lower one first."""


class Folder:
    """The kind of a path that is chosen among folders."""


@dataclass(frozen=True)
class Spec:
    """How one setting is named, explained and bounded."""

    label: str
    help: str
    kind: type = float  # int, float, bool, str, Path, Folder, Column or Range
    low: float = 0
    high: float = 1e9
    choices: tuple[str, ...] | Mapping[str, str] = ()  # Keys, or the label of each key.
    advanced: bool = True
    optional: bool = False  # None is allowed.
    longest: int = 0  # If set, text is made one line, of `low` to this many characters.
    hint: str = ""  # What an empty field shows.
    aliases: Mapping[str, str] = field(default_factory=dict)  # Names for common values of a text.
    # A check in place of the kind's. It returns the value, or raises ValueError(what is wanted).
    convert: Callable[[Any], Any] | None = None

    @property
    def labels(self) -> dict[str, str]:
        """The label of each choice."""
        choices = self.choices
        return dict(choices) if isinstance(choices, Mapping) else {key: key for key in choices}

    def checked(self, name: str, value: Any) -> Any:
        """Return the value as a plain Python one, or say what is wrong with it."""
        if value is None and self.optional:
            return None
        try:
            meant = self.aliases.get(value, value) if isinstance(value, str) else value
            return (self.convert or self._converted)(meant)
        except ValueError as wanted:
            raise SettingError(f"{name} must be {wanted}, not {value!r:.100}.") from None

    def _converted(self, value: Any) -> Any:
        bounds = f"from {self.low:.10g} to {self.high:.10g}"
        if self.choices:
            want(isinstance(value, str) and value in self.choices, " or ".join(self.choices))
            return str(value)
        if self.kind is str:
            want(isinstance(value, str), "text")
            return self._one_line(value) if self.longest else value
        if self.kind is bool:
            want(isinstance(value, bool), "true or false")
        elif self.kind in (Path, Folder):
            want(isinstance(value, str | os.PathLike), "a path")
        elif self.kind is Column:
            is_place = self._fits(value, Integral) and value >= 1
            want(is_place or isinstance(value, str), "a name or 1, 2, 3…")
        elif self.kind is Range:
            pair = isinstance(value, tuple | list) and len(value) == 2
            rising = pair and all(map(self._fits, value)) and value[0] < value[1]
            want(rising, "two numbers, the lower one first")
            return tuple(map(float, value))
        elif self.kind is int:
            want(self._fits(value, Integral), f"a whole number {bounds}")
            return int(value)
        else:
            want(self._fits(value), f"a number {bounds}")
            return float(value)
        return value

    def _fits(self, value: Any, kind: type = Real) -> bool:
        if not isinstance(value, kind) or isinstance(value, bool):
            return False
        number: Any = value
        return bool(self.low <= number <= self.high) and math.isfinite(number)

    def _one_line(self, text: str) -> str:
        words = " ".join(text.split())
        want(len(words) >= self.low, "filled in")
        want(len(words) <= self.longest, f"at most {self.longest} characters long")
        return words


def want(condition: object, wanted: str) -> None:
    """For a Spec's `convert`: `wanted` completes "… must be"."""
    if not condition:
        raise ValueError(wanted)


def setting(default: Any, label: str, help: str, **spec: Any) -> Any:
    spec.setdefault("kind", type(default))
    return field(default=default, metadata={"spec": Spec(label, help, **spec)})


def specs(owner: Any) -> dict[str, Spec]:
    """Return the specs of a settings class, by field name."""
    return {each.name: each.metadata["spec"] for each in fields(owner)}


class Checked:
    """Base of frozen dataclasses whose fields are all made by `setting`."""

    def __post_init__(self) -> None:
        for name, spec in specs(self).items():
            object.__setattr__(self, name, spec.checked(self.named(name), getattr(self, name)))

    @classmethod
    def named(cls, name: str) -> str:
        """How a message names a field."""
        return name
