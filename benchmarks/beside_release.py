"""The same work in this checkout and in the last release, as ratios from one run.

Run as a script, this is the process that times one of the two. It uses only names that both have.
"""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from measuring import Row, median_seconds, peak_gigabytes

RELEASE = "d028441"
CHECKOUT = Path(__file__).resolve().parent.parent
MOST_SHARE = {"The default comparison": 0.4, "Scoring an edit": 0.5, "Training `pages`": 2}


@contextmanager
def release() -> Iterator[Path]:
    """Yield a folder that holds the last release."""
    with tempfile.TemporaryDirectory() as folder:
        command = ["git", "-C", str(CHECKOUT), "archive", RELEASE]
        packed = subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout
        with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
            archive.extractall(folder, filter="data")
        yield Path(folder)


def run(ml_1m: Path) -> Iterator[Row]:
    with release() as folder:
        (*then, _), (*now, memory) = (_timed_in(source, ml_1m) for source in (folder, CHECKOUT))
    for (what, most), ours, theirs in zip(MOST_SHARE.items(), now, then, strict=True):
        measured = f"{ours / theirs:.2f} ({ours:.2f} s against {theirs:.2f} s)"
        yield (
            f"{what}, as a share of the release's time",
            measured,
            str(most),
            ours <= most * theirs,
        )
    yield "Peak memory of those", f"{memory:.2f} GB", "2 GB", memory <= 2


def _timed_in(source: Path | str, ml_1m: Path) -> list[float]:
    environment = os.environ | {"PYTHONPATH": str(source)}
    command = [sys.executable, "-Wignore", __file__, str(ml_1m)]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=True, env=environment)
    return json.loads(done.stdout)


def _time(ml_1m: str) -> list[float]:
    import recboot_gui as rb
    from recboot_gui.evaluation.comparing import compare
    from recboot_gui.inspection.edit_outcome import edit_outcome
    from recboot_gui.project.project import Project
    from recboot_gui.training.editing import apply_edit
    from recboot_gui.trees.edits import Action, Edit

    assert Path(rb.__file__).is_relative_to(os.environ["PYTHONPATH"])
    project = Project.of(rb.read_ratings(ml_1m))
    model, data = rb.train(project.ratings, "pages"), project.data
    tree = model.trees[0]
    node = max(tree.children(0), key=tree.users.__getitem__)
    unasked = next(item for item in range(len(model.catalogue)) if item not in tree.items)
    edit = Edit(Action.ASK, 0, tree.route(node), (unasked,))
    edited = apply_edit(model, data, edit)
    times = median_seconds(
        lambda: compare(project.with_model(model), ["current", "none", "most-asked", "popularity"]),
        # The model before the edit has been scored already, as it has after any earlier edit.
        lambda: edit_outcome(model, replace(edited), data, edit),
        lambda: rb.train(project.ratings, "pages"),
        rounds=2,
    )
    return [*times, peak_gigabytes()]


if __name__ == "__main__":
    print(json.dumps(_time(sys.argv[1])))
