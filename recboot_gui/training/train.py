"""Training a model from start to finish."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.relations import originals
from recboot_gui.data.series import find_series
from recboot_gui.data.split import SplitRatings
from recboot_gui.interview.model import Model
from recboot_gui.interview.predictor import Predictor
from recboot_gui.methods.method import Job
from recboot_gui.questions.opening import Opening
from recboot_gui.system.parallel import start_workers
from recboot_gui.system.stopwatch import stopwatch
from recboot_gui.training.measuring import measured
from recboot_gui.training.memory import check_memory
from recboot_gui.training.registry import method_of, methods_for
from recboot_gui.trees.edits import Action, Edit, fits, followable, held_opening, spared, under
from recboot_gui.trees.growing import Grower
from recboot_gui.trees.search import SplitSearch
from recboot_gui.trees.settings import GROWTH, Settings
from recboot_gui.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class PartialTree:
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
    predictor: Predictor | None = None,
    earlier: Model | None = None,
) -> Model:
    """`predictor` spares a fit that was made on these users, with settings alike but for GROWTH.

    `earlier` spares searches: the model that has that predictor and these edits.
    """
    method = method_of(settings)
    with stopwatch() as elapsed, start_workers(threads, monitor) as workers:
        monitor.report("Preparing", 0)
        training = data.training
        _check(training, settings)
        check_memory(training, settings, fitting=not predictor)
        catalogue, raters = training.catalogue, np.bincount(training.items, None, training.n_items)
        job = Job(training, settings, find_series(training), originals(catalogue, raters), workers)
        unbanned = spared(edits, Action.BAN, job.originals)[: len(catalogue)]
        askable = unbanned & catalogue.in_years(settings.year_from, settings.year_to)
        edits = followable(edits, askable, settings.page_size)
        fitting = 0 if predictor else method.fitting_cost / (method.fitting_cost + settings.trees)
        fitted = predictor or method.fit(job, monitor.part(0, 0.9 * fitting))
        search = method.search(job, fitted)
        opening = held_opening(edits) or search.opening()
        edits = under(edits, opening)
        trees = _grow(job, search, opening, edits, earlier, monitor.part(0.9 * fitting, 0.9))
        monitor.report("Measuring the nodes", 0.9)
        model = Model(
            settings=settings,
            split=data.split,
            catalogue=training.catalogue,
            trees=trees,
            predictor=method.grown(job, fitted, trees),
            stats=(),
            series=job.series,
            originals=job.originals,
            edits=edits,
        )
        model = measured(model, data, range(len(trees)), workers, monitor.part(0.9, 1))
        return replace(model, training_seconds=elapsed())


def regrown(model: Model, data: SplitRatings, monitor: Monitor = SILENT, **changes: Any) -> Model:
    """Return the model under other GROWTH settings, with the edits that still fit."""
    assert changes.keys() <= GROWTH
    settings = replace(model.settings, **changes)
    edits = [edit for edit in model.edits if fits(edit, settings)]
    grown = train_model(
        data, settings, edits, monitor=monitor, predictor=model.predictor, earlier=model
    )
    return replace(grown, name=model.name, training_seconds=model.training_seconds)


def _check(training: Ratings, settings: Settings) -> None:
    if method_of(settings) not in (able := methods_for(training)):
        advice = " or ".join(each.settings.preset for each in able)
        raise SettingError(
            f"The {settings.preset} method needs ratings, and {training.name} is a log of "
            f"{training.feedback}. Use the {advice} method."
        )
    if training.n_users < 2:
        raise DataError(
            f"Training needs at least 2 users, and only {training.n_users} is not held out."
        )
    if training.graded and training.values.min() == training.values.max():
        raise DataError(
            f"Every training rating is {training.values[0]:g}, so there is nothing to learn about "
            "ratings. If each row is a like, read the file with feedback set to likes."
        )
    catalogue = training.catalogue
    if not catalogue.in_years(settings.year_from, settings.year_to).any():
        years = catalogue.years[np.flatnonzero(catalogue.in_years(np.iinfo(np.int16).min, None))]
        known = f"its years run from {years.min()} to {years.max()}" if len(years) else ""
        raise SettingError(
            f"No item of {training.name} is inside the year range: {known or 'it has no years'}."
        )


def _known_searches(
    job: Job[Settings], search: SplitSearch, opening: Opening | None, earlier: Model
) -> Tree | None:
    """Return a model's first tree, if it differs only in depth: not in candidates or groups."""
    if replace(job.settings, depth=earlier.settings.depth) != earlier.settings:
        return None
    method, tree = method_of(job.settings), earlier.trees[0]
    pool = method.search(replace(job, settings=earlier.settings), earlier.predictor).pool
    old, new = (each.votes if each else () for each in (tree.opening, opening))
    return tree if np.array_equal(old, new) and np.array_equal(pool, search.pool) else None


def _grow(
    job: Job[Settings],
    search: SplitSearch,
    opening: Opening | None,
    edits: Sequence[Edit],
    earlier: Model | None,
    monitor: Monitor,
) -> tuple[Tree, ...]:
    settings, trees = job.settings, list[Tree]()
    known = _known_searches(job, search, opening, earlier) if earlier else None
    for index in range(settings.trees):
        if trees:
            search = search.after(trees[-1], job.workers)
        stage = f"Growing tree {index + 1} of {settings.trees}" if settings.trees > 1 else "Growing"
        part = monitor.part(index / settings.trees, (index + 1) / settings.trees)
        part.report(stage, 0)
        grower = Grower(
            job.training, settings, search, index, edits, job.originals, job.workers, known, opening
        )
        for depth, tree in enumerate(grower.levels(), start=1):
            part.report(stage, min(depth / settings.depth, 1))
            if not trees:
                monitor.publish(PartialTree(tree, job.training.catalogue))
        trees.append(tree)
        known = None  # A later tree may depend on the ones before it.
    return tuple(trees)
