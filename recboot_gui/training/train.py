"""Training a model from start to finish."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.item_stats import item_means
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import SplitRatings
from recboot_gui.interview.model import Model
from recboot_gui.interview.node_stats import measure
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.calibration import fit_calibrated
from recboot_gui.methods.paper.blend import Blend
from recboot_gui.methods.paper.node_means import Shifts
from recboot_gui.system.parallel import Workers, start_workers
from recboot_gui.training.searches import check_years, first_search
from recboot_gui.trees.edits import Edit
from recboot_gui.trees.growing import Grower
from recboot_gui.trees.settings import Settings
from recboot_gui.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Sapling:
    """Published after each level of the first tree, so that it can be drawn as it grows."""

    tree: Tree
    catalogue: Catalogue


def train_model(
    data: SplitRatings,
    settings: Settings,
    edits: Sequence[Edit] = (),
    *,
    threads: int | None = None,
    monitor: Monitor = SILENT,
    answer_model: AnswerModel | None = None,
) -> Model:
    """`answer_model` spares the default preset a fit that was already made on these users."""
    began = time.perf_counter()
    with start_workers(threads, monitor) as workers:
        monitor.report("Preparing", 0)
        training = data.training
        _check(training, settings)
        growing_from = 0.0
        if settings.preset == "paper":
            answer_model = None
        elif answer_model is None:
            growing_from = 3 / (3 + settings.trees)
            answer_model = fit_calibrated(
                training, settings, workers, monitor.part(0, growing_from)
            )
        growing = monitor.part(growing_from, 0.9)
        trees = _grow(training, settings, edits, answer_model, workers, growing)

        monitor.report("Measuring the nodes", 0.9)
        predictor = answer_model or _fit_blend(training, settings, trees, workers)
        stats = []
        for index, tree in enumerate(trees):
            stats.append(measure(index, tree, predictor, training, data.validation, workers))
            monitor.report("Measuring the nodes", 0.9 + 0.1 * len(stats) / len(trees))
    return Model(
        settings=settings,
        split=data.split,
        catalogue=training.catalogue,
        trees=trees,
        predictor=predictor,
        stats=tuple(stats),
        edits=tuple(edits),
        training_seconds=time.perf_counter() - began,
    )


def _check(training: Ratings, settings: Settings) -> None:
    if training.n_users < 2:
        raise DataError(
            f"Training needs at least 2 users, and only {training.n_users} is not held out."
        )
    check_years(training, settings)


def _grow(
    training: Ratings,
    settings: Settings,
    edits: Sequence[Edit],
    answer_model: AnswerModel | None,
    workers: Workers,
    monitor: Monitor,
) -> tuple[Tree, ...]:
    trees: list[Tree] = []
    search = first_search(training, settings, answer_model, workers)
    for index in range(settings.trees):
        if trees:
            search = search.after(trees[-1], workers)
        stage = f"Growing tree {index + 1} of {settings.trees}" if settings.trees > 1 else "Growing"
        part = monitor.part(index / settings.trees, (index + 1) / settings.trees)
        part.report(stage, 0)
        levels = Grower(training, settings, search, index, edits, workers).levels()
        for depth, tree in enumerate(levels, start=1):
            part.report(stage, min(depth / settings.depth, 1))
            if not trees:
                monitor.publish(Sapling(tree, training.catalogue))
        trees.append(tree)
    return tuple(trees)


def _fit_blend(
    training: Ratings, settings: Settings, trees: tuple[Tree, ...], workers: Workers
) -> Blend:
    mean, root = item_means(training, settings.root_smoothing)
    shifts = tuple(Shifts.fit(tree, training, root, settings.smoothing, workers) for tree in trees)
    return Blend(settings, training.scale, mean, root, trees, shifts)
