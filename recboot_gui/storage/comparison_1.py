"""Format 1's comparison, rearranged into today's fields. It stacked its curves and kept words."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from recboot_gui.core.progress import Monitor
from recboot_gui.core.settings import MAX_SEED
from recboot_gui.core.stored import Archive, Damaged, require
from recboot_gui.evaluation.naming import model_number
from recboot_gui.storage.migrations import renamed_strategy

Manifest = dict[str, Any]
Arrays = dict[str, NDArray[Any]]

_KEYS = "mse rmse mae user_rmse precision recall ndcg coverage popularity answered"
_PARTS = ("values", "units", "deviations", "shown", "seconds")
_PLANNED = 6
_ENSEMBLES = {
    "default-5": "latent-n",
    "paper-5": "paper-n",
    "paper-5-mean": "paper-n-mean",
    "greedy": "greedy-n",
}
# The first phrase found in a note tells its kind.
_NOTES = {
    "on all users": "all-users",
    "under another split": "other-split",
    "other splits would score": "edited-splits",
    "trained again": "retrained",
    "unseen half": "unseen-half",
    "a rating to score": "drawn-fewer",
    "were drawn": "drawn",
}


@dataclass
class _InMemory:
    arrays: Arrays
    monitor: Monitor

    def texts(self, name: str) -> Iterator[list[Any]]:
        raise Damaged(f"{name} is missing")

    def layout(self, name: str) -> tuple[np.dtype[Any], tuple[int, ...]]:
        return self.arrays[name].dtype, self.arrays[name].shape

    def array(self, name: str) -> NDArray[Any]:
        return self.arrays[name]


def upgraded(stored: Manifest, archive: Archive) -> tuple[Manifest, Archive]:
    """Return what today's format would hold. Reading that checks it."""
    arrays: Arrays = {}

    def curves(described: Any, prefix: str, place: str) -> list[Manifest]:
        for part in _PARTS:
            member = f"{prefix}_{part}"
            stack = archive.array(f"comparison/{member}.npy")
            require(len(stack) == len(described), f"comparison/{member} has the wrong shape")
            arrays.update({f"{place}/curves/{k}/{part}.npy": own for k, own in enumerate(stack)})
        renamed = _ENSEMBLES if prefix == "trees" else {}
        return [_curve(renamed, *each) for each in described]

    try:
        meta = stored["meta"]
        *_, holdout, seed = ast.literal_eval(meta["data_key"][:300])
        seeds = [(int(seed) + k) % (MAX_SEED + 1) for k in range(min(meta["splits"], 10))]
        sweeps = [
            {"key": key, **own, "curves": curves(own["curves"], key, f"comparison/sweeps/{k}")}
            for k, (key, own) in enumerate(meta["sweeps"].items())
        ]
        manifest = meta | {
            "origin": {"data_hash": "", "holdout": holdout, "seeds": seeds, "version": "0.1.0"},
            "graded": True,
            "planned": _PLANNED,
            "curves": curves(meta["curves"], "questions", "comparison"),
            "notes": [*map(_note, meta["notes"])],
            "sweeps": sweeps,
        }
    except Damaged:
        raise
    except (AttributeError, KeyError, OverflowError, SyntaxError, TypeError, ValueError) as error:
        raise Damaged("the parts of its comparison do not fit together") from error
    return manifest, _InMemory(arrays, archive.monitor)


def _curve(renamed: dict[str, str], name: str, *facts: Any) -> Manifest:
    label, about, kind, trees_end = facts
    twin = re.search(r"It is Model (\d{1,6})", about)
    who = _who(
        renamed.get(name, renamed_strategy(name)),
        label,
        int(twin[1]) if twin else model_number(name),
    )
    who["kind"] = "plain" if name == "none" else kind
    who["shares_predictor"] = "paper" not in f"{name} {about}" or name == "paper-1-answers"
    return {"who": who, "keys": _KEYS.split(), "trees_end": trees_end}


def _who(name: str, label: str, model: int) -> Manifest:
    facts = {"model": model, "edited": "(edited)" in label, "shares_predictor": True}
    return {"name": name, "kind": "adaptive", "title": "", **facts}


def _note(words: str) -> Manifest:
    key = next((key for phrase, key in _NOTES.items() if phrase in words), "")
    counts = [int(each.replace(",", "")) for each in re.findall(r"\d[\d,]*", words)]
    if words.startswith("Model ") and counts:
        return {"key": key, "who": _who(f"model-{counts[0]}", words, counts[0]), "counts": []}
    return {"key": key, "counts": counts}
