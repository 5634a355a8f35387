"""Encode data as JSON that is safe inside an HTML page. browser/contents.js decodes it."""

import base64
import json
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np


def as_json(value: object) -> str:
    """Return ASCII JSON with every "<" escaped, so that no text can close its script element."""
    text = json.dumps(value, default=_encode, separators=(",", ":"), allow_nan=False)
    return text.replace("<", "\\u003c")


def _encode(value: Any) -> object:
    """Convert dataclasses, bytes and NumPy values for `json`. Float arrays become base64."""
    if is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in fields(value)}
    if isinstance(value, bytes):
        return base64.b64encode(value).decode()
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        with np.errstate(over="ignore"):  # The narrowest type that changes no value.
            kind = next(k for k in ("<f2", "<f4", "<f8") if (value.astype(k) == value).all())
        stored = value.astype(kind)
        return {"shape": value.shape, "bytes": stored.itemsize, "base64": stored.tobytes()}
    return (value + 0).tolist()  # Other arrays and numpy's numbers, with booleans as 0 and 1.
