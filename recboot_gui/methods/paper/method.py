"""The method of Golbandi, Koren and Lempel (WSDM 2011): each node predicts its users' means."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.core.progress import Monitor
from recboot_gui.core.stored import (
    Archive,
    Array,
    Flag,
    Maybe,
    Members,
    Number,
    Record,
    Sizes,
    typed,
)
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.item_stats import item_means
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.data.stored import SCALE, check_rows
from recboot_gui.interview.predictor import Predictor
from recboot_gui.methods.method import Job, LoadContext, Method
from recboot_gui.methods.paper.blend import Blend, MeansTable
from recboot_gui.methods.paper.node_means import NodeUsers, Shifts, branch_means
from recboot_gui.methods.paper.search import PaperSearch
from recboot_gui.methods.paper.settings import PaperSettings
from recboot_gui.methods.paper.tuning import PAPERS_SMOOTHING, best_smoothing
from recboot_gui.questions.evidence import EvidenceBatch
from recboot_gui.questions.replies import answer_table
from recboot_gui.trees.growing import Rules
from recboot_gui.trees.tree import Tree


class Paper(Method[PaperSettings, Blend]):
    settings = PaperSettings
    about = "The method of Golbandi, Koren and Lempel, made for very large sets of ratings."
    stored = Record(
        Blend,
        scale=SCALE,
        global_mean=Number(),
        root=Array("float64", "items"),
        smoothing=Maybe(Number(low=0)),
        anonymised=Maybe(Flag(), False),
    )
    stored_as = "blend"
    fitting_cost = 0
    label = "Golbandi decision tree"

    def fit(self, job: Job[PaperSettings], monitor: Monitor) -> Blend:
        means = item_means(job.training, job.settings.root_smoothing)
        return Blend(job.settings, job.training.scale, *means, (), (), PAPERS_SMOOTHING)

    def memory(self, training: Ratings, settings: PaperSettings) -> float:
        """A node keeps 6 bytes for each item rated there; a deep level, one per 4 ratings or so."""
        least = max(Rules.of(settings, training.n_ratings).min_ratings, 1)
        depths = range(1, min(settings.depth, int(np.log2(training.n_ratings / least + 1))) + 1)
        entries = sum(min(3**depth * training.n_items, training.n_ratings / 4) for depth in depths)
        return super().memory(training, settings) + 6 * entries * settings.trees

    def search(self, job: Job[PaperSettings], predictor: Blend) -> PaperSearch:
        return PaperSearch(job.training, job.candidates, job.settings)

    def grown(self, job: Job[PaperSettings], predictor: Blend, trees: tuple[Tree, ...]) -> Blend:
        """An edit keeps the smoothing, so that the edit is all that differs."""
        kept = dict(zip(predictor.trees, predictor.shifts, strict=True))
        edited = bool(kept) and job.settings == predictor.settings
        blend = replace(predictor, settings=job.settings, trees=trees)
        smoothing = predictor.smoothing if edited else job.settings.smoothing
        if smoothing is None:
            smoothing = best_smoothing(blend, job.training, job.workers)
        shifts = tuple(
            kept.get(tree)
            or Shifts.fit(NodeUsers.of(tree, job.training), blend.root, smoothing, job.workers)
            for tree in trees
        )
        return replace(blend, shifts=shifts, smoothing=smoothing)

    def trial(
        self, job: Job[PaperSettings], predictor: Blend, index: int, node: int, users: Ints
    ) -> Predictor:
        tree = predictor.trees[index]
        (parent,) = predictor.shifts[index].predictions(tree, predictor.root, np.array([node]))
        return _TrialSplit(predictor, job.training, users, parent)

    def how_chosen(self, settings: PaperSettings) -> str:
        drawn = "Drawn at random, with odds that rise steeply with gain"
        return drawn if settings.trees > 1 else super().how_chosen(settings)

    def anonymised(self, predictor: Blend, trees: tuple[Tree, ...], kept: Sequence[Bools]) -> Blend:
        """The file does not say how many ratings are behind a shift, so the size decides.

        What fewer than LEAST_GROUP ratings could have made is dropped. The rest is rounded so
        coarsely that subtracting shifts from one another cannot bring out a rating.
        """
        few, scale = LEAST_GROUP - 1, predictor.scale
        largest = few * (scale.high - scale.low) / (few + predictor.smoothing)
        shifts = tuple(
            own.coarsened(nodes, largest / 2)
            for own, nodes in zip(predictor.shifts, kept, strict=True)
        )
        return replace(predictor, trees=trees, shifts=shifts, anonymised=True)

    def reordered(
        self, predictor: Blend, order: Ints, catalogue: Catalogue, trees: tuple[Tree, ...]
    ) -> Blend:
        shifts = tuple(each.reordered(order) for each in predictor.shifts)
        return replace(predictor, root=predictor.root[order], trees=trees, shifts=shifts)

    def write(self, predictor: Blend, name: str, members: Members) -> dict[str, Any]:
        for index, shifts in enumerate(predictor.shifts):
            _stored_shifts(len(predictor.root)).write(shifts, _place(name, index), members)
        return super().write(predictor, name, members)

    def read(self, context: LoadContext[PaperSettings], **given: Any) -> Blend:
        """Format 2 has no offsets, and its smoothing is in the settings alone."""
        record, shifts = _stored_shifts(len(context.catalogue)), []
        has_offsets = (
            typed(context.stored[self.stored_as], dict, "blend").get("smoothing") is not None
        )
        for k, tree in enumerate(context.trees):
            sizes, place = context.sizes | {"nodes": len(tree)}, _place(context.name, k)
            own = record.read({"offsets": has_offsets}, place, context.archive, sizes)
            shifts.append(own if has_offsets else replace(own, offsets=np.zeros(len(tree))))
        settings, trees = context.settings, context.trees
        blend = super().read(context, settings=settings, trees=trees, shifts=tuple(shifts))
        earlier = PAPERS_SMOOTHING if settings.smoothing is None else settings.smoothing
        return blend if has_offsets else replace(blend, smoothing=earlier)


class _TrialSplit(Predictor):
    """The three children that a node would have if it asked the last title of the evidence."""

    def __init__(self, blend: Blend, training: Ratings, users: Ints, parent: Floats) -> None:
        self.scale, self.global_mean = blend.scale, blend.global_mean
        self._blend, self._training, self._users, self._parent = blend, training, users, parent

    def predict(self, said: EvidenceBatch) -> MeansTable:
        training, users, parent = self._training, self._users, self._parent
        answers = answer_table(training, users, said.items[0, -1:])[:, 0]
        branches = (users[answers == each] for each in Answer)
        smoothing = self._blend.smoothing
        means = np.array([branch_means(training, each, parent, smoothing) for each in branches])
        table = means.clip(self.scale.low, self.scale.high)[said.answers[:, -1]]
        return MeansTable(self._blend, table)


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
        offsets=Maybe(Array("float64", "nodes")),
    )
