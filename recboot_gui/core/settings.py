"""One description of a setting, from which its check, flag, field and row in the manual follow."""

import math
from dataclasses import dataclass, field, fields
from numbers import Integral, Real
from typing import Any

from recboot_gui.core.errors import SettingError

MAX_SEED = 2**31 - 1


@dataclass(frozen=True)
class Spec:
    """How one setting is named, explained and bounded."""

    label: str
    help: str
    kind: type = float
    low: float = 0
    high: float = 1e9
    choices: tuple[str, ...] = ()
    preset: str | None = None  # The only preset that reads it.
    advanced: bool = True
    optional: bool = False  # None is allowed.

    def applies_to(self, preset: str) -> bool:
        return self.preset in (None, preset)

    def checked(self, name: str, value: Any) -> Any:
        """Return the value as a plain Python one, or say what is wrong with it."""
        if value is None and self.optional:
            return None
        if self.choices:
            if value not in self.choices:
                raise SettingError(f"{name} must be {' or '.join(self.choices)}, not {value!r}.")
            return str(value)
        whole = self.kind is int
        is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
        if not (is_number and self.low <= value <= self.high and math.isfinite(value)):
            what = "a whole number" if whole else "a number"
            bounds = f"from {self.low:.10g} to {self.high:.10g}"
            raise SettingError(f"{name} must be {what} {bounds}, not {value!r}.")
        return self.kind(value)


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
            object.__setattr__(self, name, spec.checked(name, getattr(self, name)))
