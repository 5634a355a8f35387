"""A method's constants, for the script that runs its interview in a browser."""

from types import ModuleType
from typing import Any


def constants_of(*modules: ModuleType) -> dict[str, Any]:
    """Return their numeric constants by name, so that no script holds a second copy of one."""
    return {
        name.lstrip("_"): value
        for module in modules
        for name, value in vars(module).items()
        if name.isupper() and _is_numeric(value)
    }


def _is_numeric(value: object) -> bool:
    """Whether it is a number, or tuples of numbers."""
    if isinstance(value, tuple):
        return all(map(_is_numeric, value))
    return isinstance(value, int | float)
