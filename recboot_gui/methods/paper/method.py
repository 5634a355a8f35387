"""The method of Golbandi, Koren and Lempel (WSDM 2011): each node predicts its users' means."""

from dataclasses import replace
from typing import Any

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.core.stored import Archive, Array, Members, Number, Record, Sizes
from recboot_gui.data.item_stats import item_means
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.stored import SCALE, check_rows
from recboot_gui.interview.yardsticks import Forecaster
from recboot_gui.methods.method import Job, Method, Shelf
from recboot_gui.methods.paper.blend import Blend, MeansTable
from recboot_gui.methods.paper.node_means import Shifts, item_totals
from recboot_gui.methods.paper.search import PaperSearch
from recboot_gui.methods.paper.settings import PaperSettings
from recboot_gui.questions.question_set import Title
from recboot_gui.trees.growing import Rules
from recboot_gui.trees.routing import divide
from recboot_gui.trees.tree import Tree


class Paper(Method[PaperSettings, Blend]):
    settings = PaperSettings
    about = "The method of Golbandi, Koren and Lempel, made for very large sets of ratings."
    stored = Record(Blend, scale=SCALE, global_mean=Number(), root=Array("float64", "items"))
    stored_as = "blend"
    fitting_cost = 0
    gain_unit, ranks_by = "in summed squared error", "predicted rating"

    def fit(self, job: Job[PaperSettings], monitor: Monitor) -> Blend:
        means = item_means(job.training, job.settings.root_smoothing)
        return Blend(job.settings, job.training.scale, *means, (), ())

    def memory(self, training: Ratings, settings: PaperSettings) -> float:
        """A node keeps 6 bytes for each item rated there; a deep level, one per 4 ratings or so."""
        least = max(Rules.of(settings, training.n_ratings).min_ratings, 1)
        depths = range(1, min(settings.depth, int(np.log2(training.n_ratings / least + 1))) + 1)
        entries = sum(min(3**depth * training.n_items, training.n_ratings / 4) for depth in depths)
        return super().memory(training, settings) + 6 * entries * settings.trees

    def search(self, job: Job[PaperSettings], predictor: Blend) -> PaperSearch:
        return PaperSearch(job.training, job.in_years, job.settings)

    def grown(self, job: Job[PaperSettings], predictor: Blend, trees: tuple[Tree, ...]) -> Blend:
        kept = dict(zip(predictor.trees, predictor.shifts, strict=True))
        shifts = tuple(
            kept.get(tree)
            or Shifts.fit(tree, job.training, predictor.root, job.settings.smoothing, job.workers)
            for tree in trees
        )
        return replace(predictor, settings=job.settings, trees=trees, shifts=shifts)

    def trial(
        self, job: Job[PaperSettings], predictor: Blend, index: int, node: int, users: Ints
    ) -> Forecaster:
        training, tree, smoothing = job.training, predictor.trees[index], job.settings.smoothing
        (parent,) = predictor.shifts[index].predictions(tree, predictor.root, np.array([node]))
        whole = item_totals(training, users)

        def forecast(items: Ints, answers: Ints) -> MeansTable:
            parts = divide(training, users, Title(int(items[0, -1])))
            like, dislike = (item_totals(training, part) for part in parts[:2])
            counts, sums = np.stack((like, dislike, whole - like - dislike), axis=1)
            means: Floats = parent + (sums - counts * parent) / np.maximum(counts + smoothing, 1)
            return MeansTable(predictor, means[answers[:, -1]])

        return forecast

    def how_chosen(self, settings: PaperSettings) -> str:
        drawn = "Drawn at random, with odds that rise steeply with gain"
        return drawn if settings.trees > 1 else super().how_chosen(settings)

    def write(self, predictor: Blend, name: str, members: Members) -> dict[str, Any]:
        for index, shifts in enumerate(predictor.shifts):
            _stored_shifts(len(predictor.root)).write(shifts, _place(name, index), members)
        return super().write(predictor, name, members)

    def read(self, shelf: Shelf[PaperSettings], **given: Any) -> Blend:
        record = _stored_shifts(len(shelf.catalogue))
        shifts = tuple(
            record.read(
                {}, _place(shelf.name, k), shelf.archive, shelf.sizes | {"nodes": len(tree)}
            )
            for k, tree in enumerate(shelf.trees)
        )
        return super().read(shelf, settings=shelf.settings, trees=shelf.trees, shifts=shifts)


def _place(model: str, tree: int) -> str:
    return f"{model}/trees/{tree}/shifts"


def _stored_shifts(n_items: int) -> Record[Shifts]:
    def check(shifts: Shifts, name: str, archive: Archive, sizes: Sizes) -> None:
        check_rows(shifts.starts, shifts.items, name, archive.monitor)

    return Record(
        Shifts,
        check,
        starts=Array("int64", "nodes+1", low=0),
        items=Array("uint16" if n_items <= 2**16 else "uint32", "shifts", indexes="items"),
        values=Array("float32", "shifts"),
    )
