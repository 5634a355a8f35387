"""Each step turns the manifest of one format into that of the next."""

import re
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from typing import Any

import numpy as np

from recboot_gui.core.stored import Archive, Damaged

Manifest = dict[str, Any]

# Marks a model whose nodes, if it learned from a log, hold NDCG where today's hold likes found.
OLD_LOG_SCORES = "old_log_scores"

# What makes no sense is left as it is, for the reader to name.
_NONSENSE = suppress(AttributeError, Damaged, IndexError, KeyError, TypeError)


def _from_1(manifest: Manifest, archive: Archive) -> Manifest:
    with _NONSENSE:
        for index, model in enumerate(manifest["models"]):
            if manifest.get("comparison"):
                with _NONSENSE:
                    model["fingerprint"] = _first_fingerprint(model, f"models/{index}", archive)
            for edit in model["edits"]:
                edit["items"] = [] if edit["item"] == -1 else [edit["item"]]
                edit["seen"] = model["split"]
    return manifest


def _first_fingerprint(model: Manifest, name: str, archive: Archive) -> str:
    """Format 1 has its fingerprints in the comparison alone. This is how they were made."""
    key = "blend" if "blend" in model else "answers"
    parts = {"Settings": model["settings"], "Split": model["split"], "Scale": model[key]["scale"]}
    spelled = (
        f"{kind}({', '.join(f'{field}={value!r}' for field, value in values.items())})"
        for kind, values in parts.items()
    )
    digest = sha256(f"({', '.join(spelled)})".encode())
    root = archive.array(f"{name}/{key}/root.npy")
    unbanned = np.ones(len(root), dtype=bool)
    unbanned[[edit["item"] for edit in model["edits"] if edit["action"] == "ban"]] = False
    trees = (archive.array(f"{name}/trees/{k}/question.npy") for k in range(len(model["trees"])))
    for array in (unbanned, root, *trees):
        digest.update(array.tobytes())
    return digest.hexdigest()


def _from_2(manifest: Manifest, archive: Archive) -> Manifest:
    """The latent method was called "default", in settings and in the names of strategies."""
    with _NONSENSE:
        for model in manifest["models"]:
            model[OLD_LOG_SCORES] = True
            if model["settings"].get("preset", "default") == "default":
                model["settings"]["preset"] = "latent"
    with _NONSENSE:
        comparison = manifest["comparison"]
        swept = (curve for sweep in comparison["sweeps"] for curve in sweep["curves"])
        for each in (*comparison["curves"], *comparison["notes"], *swept):
            if who := each.get("who"):
                who["name"] = renamed_strategy(who["name"])
    return manifest


def renamed_strategy(name: str) -> str:
    return re.sub("^default(?=-[15n]$)", "latent", name)


MIGRATIONS: dict[int, Callable[[Manifest, Archive], Manifest]] = {1: _from_1, 2: _from_2}
