"""Declare a setting once, as a dataclass field with a `Spec`.

Its validation, its command-line flag, its editor in the window and its row in the manual are all
generated from the spec.
"""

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
    """Marks a setting that names a table's column, by name or by position from 1."""


class Range:
    """Marks a setting that is a pair of numbers, the lower one first."""


class Folder:
    """Marks a setting that is the path of a folder."""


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
    # Replaces the check for `kind`. It returns the value, or raises ValueError; see `want`.
    convert: Callable[[Any], Any] | None = None

    @property
    def labels(self) -> dict[str, str]:
        """The label of each choice."""
        choices = self.choices
        return dict(choices) if isinstance(choices, Mapping) else {key: key for key in choices}

    def checked(self, name: str, value: Any) -> Any:
        """Validate a value and return it as a plain Python one, or raise a SettingError about
        `name`.
        """
        if value is None and self.optional:
            return None
        try:
            resolved = self.aliases.get(value, value) if isinstance(value, str) else value
            return (self.convert or self._converted)(resolved)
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
            is_position = self._in_range(value, Integral) and value >= 1
            want(is_position or isinstance(value, str), "a name or 1, 2, 3…")
        elif self.kind is Range:
            pair = isinstance(value, tuple | list) and len(value) == 2
            rising = pair and all(map(self._in_range, value)) and value[0] < value[1]
            want(rising, "two numbers, the lower one first")
            return tuple(map(float, value))
        elif self.kind is int:
            want(self._in_range(value, Integral), f"a whole number {bounds}")
            return int(value)
        else:
            want(self._in_range(value), f"a number {bounds}")
            return float(value)
        return value

    def _in_range(self, value: Any, kind: type = Real) -> bool:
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
    """Raise ValueError unless `condition` holds. For use in a spec's `convert`.

    `wanted` completes the message "<name> must be …".
    """
    if not condition:
        raise ValueError(wanted)


def setting(default: Any, label: str, help: str, **spec: Any) -> Any:
    """Return a dataclass field with a `Spec`. Its `kind` defaults to the type of `default`."""
    spec.setdefault("kind", type(default))
    return field(default=default, metadata={"spec": Spec(label, help, **spec)})


def specs(owner: Any) -> dict[str, Spec]:
    """Return the specs of a settings class, by field name."""
    return {each.name: each.metadata["spec"] for each in fields(owner)}


class Checked:
    """Base class of frozen dataclasses that validate their `setting` fields when created."""

    def __post_init__(self) -> None:
        for name, spec in specs(self).items():
            object.__setattr__(self, name, spec.checked(self.named(name), getattr(self, name)))

    @classmethod
    def named(cls, name: str) -> str:
        """Return what error messages call a field. Subclasses may override this."""
        return name
