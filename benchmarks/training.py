"""The speed of training and regrowing, and the app's size, beside the first release.

`run.py --only training` runs all of it; run this file to choose rows or a smaller Netflix shape.
"""

import argparse
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import scipy_tree
import synthetic
from fresh_training import Timing, Training, timed
from measuring import Row, in_new_process, median_seconds, report

import recboot_gui as rb
from recboot_gui.core.settings import specs
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.training.editing import apply_edit
from recboot_gui.training.registry import METHODS, settings_for
from recboot_gui.training.train import regrown, train_model
from recboot_gui.trees.edits import Action, Edit

ENSEMBLES = "latent", "paper"
ML_1M = (6040, 3706, 1_000_209)


@dataclass(frozen=True)
class Bench:
    ml_1m: Path
    folder: Path
    netflix_share: float
    rounds: int
    app: Path

    def csv(self, users: int, items: int, ratings: int, all_rated: bool = False) -> Path:
        path = self.folder / f"{users}-{items}-{ratings}.csv"
        if not path.exists():
            in_new_process(synthetic.write, path, users, items, ratings, all_rated)
        return path

    def timed(self, trainings: list[Training], once: bool = False) -> Timing:
        return timed(self.csv(3000, 300, 100_000), trainings, 0 if once else self.rounds)

    def ratio(self, over: Training, under: Training) -> tuple[float, str]:
        a, b = self.timed([over, under]).trainings
        return a / b, f"{a / b:.2f}× ({a:.2f} s against {b:.2f} s)"


def reading(bench: Bench) -> Iterator[Row]:
    (took,) = median_seconds(partial(rb.read_ratings, bench.ml_1m), rounds=bench.rounds)
    yield "Read ml-1m", f"{took:.2f} s", "under 1 s", took < 1


def baseline(bench: Bench) -> Iterator[Row]:
    ratings = rb.read_ratings(bench.ml_1m)
    (tree,) = rb.train(ratings, "paper", depth=6, holdout=0).trees
    now = bench.timed([(bench.ml_1m, {"preset": "paper", "depth": 6, "holdout": 0})])
    began = time.perf_counter()
    asked = scipy_tree.questions(ratings, 6)
    theirs = time.perf_counter() - began
    if asked[:13] != tree.items[:13, 0].tolist():  # Deeper down, ties may fall either way.
        raise AssertionError("The baseline asks other questions, so it is no baseline.")
    said = f"{theirs / now.trainings[0]:.0f}× ({now.trainings[0]:.2f} s)"
    what = f"`paper` on ml-1m, against the same tree in scipy.sparse ({theirs:.0f} s)"
    yield what, said, "80× or more", theirs / now.trainings[0] >= 80


def threads(bench: Bench) -> Iterator[Row]:
    for preset in ENSEMBLES:
        options = {"preset": preset, "trees": 5, "holdout": 0}
        ratio, said = bench.ratio(*((bench.ml_1m, options | {"threads": k}) for k in (1, 2)))
        yield f"Five `{preset}` trees: one thread against two", said, "1.7× or more", ratio >= 1.7


def netflix(bench: Bench) -> Iterator[Row]:
    (users, items, ratings), share = synthetic.NETFLIX, bench.netflix_share
    path = bench.csv(round(share * users), items, round(share * ratings))
    what = f"{share:g} of the Netflix shape" if share != 1 else "Netflix shape"
    for preset, gigabytes in ("latent", 4), ("pages", 6):
        now = bench.timed([(path, {"preset": preset})], once=True)
        yield (
            f"{what} (synthetic): read a CSV, train `{preset}`",
            f"{now.reading:.0f} s + {now.trainings[0]:.0f} s, {now.gigabytes:.1f} GB",
            f"3 minutes, {gigabytes} GB",
            now.reading + now.trainings[0] <= 180 and now.gigabytes <= gigabytes,
        )


def users(bench: Bench) -> Iterator[Row]:
    count, items, ratings = ML_1M
    paths = [bench.csv(k * count, items, k * ratings) for k in (10, 1)]
    for preset in METHODS:
        ratio, said = bench.ratio(*((path, {"preset": preset, "holdout": 0}) for path in paths))
        yield f"Ten times ml-1m's users (synthetic), `{preset}`", said, "at most 12×", ratio <= 12


def items(bench: Bench) -> Iterator[Row]:
    paths = [bench.csv(8000, count, 400_000, all_rated=True) for count in (100_000, 3000)]
    for preset in METHODS:
        ratio, said = bench.ratio(*((path, {"preset": preset}) for path in paths))
        what = f"400,000 ratings over 100,000 items against 3,000 (synthetic), `{preset}`"
        yield what, said, "at most 3×", ratio <= 3


def regrowing(bench: Bench) -> Iterator[Row]:
    data = SplitRatings(rb.read_ratings(bench.ml_1m), Split())
    for preset in METHODS:
        settings = settings_for(preset)
        model = train_model(data, settings)
        tree = model.trees[0]
        node = int(tree.children(0)[np.argmax(tree.users[1:4])])
        other = tree.items_at(1 + node % 3)[:1]  # A sibling's question.
        force = Edit(Action.ASK, items=other, route=tree.route(node))
        works = {
            "another question at the largest second-level node": partial(
                apply_edit, model, data, force
            ),
            "a level more": partial(regrown, model, data, depth=settings.depth + 1),
            "a level less": partial(regrown, model, data, depth=settings.depth - 1),
        }
        if "page_size" in specs(type(settings)):
            works["larger pages"] = partial(regrown, model, data, page_size=settings.page_size + 1)
        training = partial(train_model, data, settings)
        full, *times = median_seconds(training, *works.values(), rounds=bench.rounds)
        for what, took in zip(works, times, strict=True):
            said = f"{took / full:.2f} of a training ({took:.2f} s)"
            yield f"Regrow `{preset}` on ml-1m: {what}", said, "at most 0.2", took <= full / 5


def app(bench: Bench) -> Iterator[Row]:
    files = [path for path in bench.app.rglob("*") if path.is_file() and not path.is_symlink()]
    size = sum(path.stat().st_size for path in files) / 2**20
    said = f"{size:.0f} MiB" if files else "Not built: run `python packaging/bootstrap.py build`"
    yield "Frozen app", said, "350 MiB", 0 < size <= 350


ROWS = {f.__name__: f for f in (reading, baseline, threads, netflix, users, items, regrowing, app)}
APP = Path(__file__).resolve().parent.parent / "dist" / "RecBoot"


def run(
    ml_1m: Path,
    rows: Sequence[str] = (*ROWS,),
    netflix_share: float = 1,
    rounds: int = 3,
    app: Path = APP,
) -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(ml_1m.resolve(), Path(folder), netflix_share, rounds, app)
        for name in rows:
            yield from ROWS[name](bench)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    parser.add_argument("ml_1m", type=Path, help="MovieLens 1M, as a zip or a folder")
    parser.add_argument("--rows", nargs="+", choices=ROWS)
    parser.add_argument("--netflix-share", type=float, help="of its users and ratings (default 1)")
    parser.add_argument("--rounds", type=int, help="each time is a median of so many (default 3)")
    parser.add_argument("--app", type=Path, help="the frozen app's folder (default dist/RecBoot)")
    return report(run(**vars(parser.parse_args())))


if __name__ == "__main__":
    raise SystemExit(main())
