"""Each step turns the manifest of one format into that of the next."""

from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from typing import Any

import numpy as np

from recboot_gui.core.stored import Archive, Damaged

Manifest = dict[str, Any]


def _from_1(manifest: Manifest, archive: Archive) -> Manifest:
    """What makes no sense is left as it is, for the reader to name."""
    nonsense = suppress(AttributeError, Damaged, IndexError, KeyError, TypeError)
    with nonsense:
        for index, model in enumerate(manifest["models"]):
            if manifest.get("comparison"):
                with nonsense:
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


MIGRATIONS: dict[int, Callable[[Manifest, Archive], Manifest]] = {1: _from_1}
