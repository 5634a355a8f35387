"""Views that train again and again: more trees, less data, or with users' attributes.

All use the comparison's first split, and score its users.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.core.settings import specs
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.evaluation.comparing import Record, fullest_settings, try_out
from recboot_gui.evaluation.contenders import Contender, Trained
from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.lab import Lab, Recipe
from recboot_gui.evaluation.latent_baselines import LATENT
from recboot_gui.evaluation.options import FEWEST_USERS
from recboot_gui.evaluation.plan import Entrant, built_in, fold_of
from recboot_gui.evaluation.results import Bench, Comparison, Sweep
from recboot_gui.evaluation.scoring import Trial
from recboot_gui.evaluation.sittings import Manner
from recboot_gui.evaluation.strategies import NO_QUESTIONS, STRATEGIES, SWEPT, strategy_called
from recboot_gui.evaluation.tally import Grouped
from recboot_gui.interview.model import Model
from recboot_gui.system.parallel import Workers, start_workers
from recboot_gui.training.registry import settings_for

TREE_COUNTS = (1, 2, 3, 5)
MOST_TREES = 10  # It costs more than all of those together, so it waits to be asked for.
QUESTIONS_PER_TREE = LATENT.depth
DATA_SHARES = (0.1, 0.25, 0.5, 1.0)
ATTRIBUTE_SHARES = (0.1, 1.0)
UNTOLD = "untold"


class _Points:
    """Gathers each line's points, all on the same users."""

    def __init__(self, bench: Bench, comparison: Comparison, count: int, monitor: Monitor) -> None:
        models = (
            bench.models[place] for place, _ in comparison.models if place < len(bench.models)
        )
        self._options = comparison.options
        self._fold = fold_of(bench.data, self._options, [s for each in models for s in each.seen])
        self._grouped, self._lines = Grouped([self._fold.users]), dict[str, list[Curve]]()
        ends = np.linspace(0, 1, count + 1)
        self._parts = map(monitor.part, ends, ends[1:])

    def add(self, entrant: Entrant, lab: Lab, steps: Sequence[int]) -> None:
        outcome = try_out(
            entrant.contender, lab, self._fold, steps, self._options, next(self._parts)
        )
        point = Record(entrant.who).add(outcome, self._grouped).pooled()
        self._lines.setdefault(entrant.who.name, []).append(replace(point, trees_end=0))

    def curves(self) -> tuple[Curve, ...]:
        return tuple(map(Curve.joined, self._lines.values()))


def sweep_trees(bench: Bench, comparison: Comparison, monitor: Monitor) -> Sweep:
    """Score each ensemble at the end of its interview, beside a fixed list of its full length.

    Where the comparison has this sweep already, go on to MOST_TREES.
    """
    counts = (*TREE_COUNTS, MOST_TREES) if comparison.sweep("trees") else TREE_COUNTS
    points = _Points(bench, comparison, len(counts) * len(SWEPT), monitor)
    with start_workers(None, monitor) as workers:
        lab = Lab(bench.data, [(LATENT, ())], QUESTIONS_PER_TREE * max(counts), workers)
        for trees in counts:
            for own in SWEPT.values():
                if isinstance(own, Trained):
                    own = replace(own, settings=replace(own.settings, trees=trees))
                points.add(Entrant.of(own), lab, [QUESTIONS_PER_TREE * trees])
    return Sweep("trees", counts, points.curves())


def sweep_data(bench: Bench, comparison: Comparison, monitor: Monitor) -> Sweep:
    """Train the leading interview and its plainest rivals on ever more of the training users."""
    sizes, first = _sizes(bench.data, DATA_SHARES), _leading(bench, comparison)
    entrants = [first, *(Entrant.of(STRATEGIES[name]) for name in ("popularity", NO_QUESTIONS))]
    assert isinstance(first.contender, Trained)
    fallback = LATENT if comparison.graded else fullest_settings(bench.data.ratings)
    recipes = [(first.contender.settings, first.contender.edits), (fallback, ())]
    points = _Points(bench, comparison, len(sizes) * len(entrants), monitor)
    with start_workers(None, monitor) as workers:
        for lab in _labs(bench, sizes, recipes, comparison.planned, workers):
            for entrant in entrants:
                points.add(entrant, lab, [comparison.planned])
    return Sweep("data", sizes, points.curves())


@dataclass(frozen=True)
class _Told(Contender):
    """The best-known titles, after some attributes. The questions are the same with and without,
    so that the difference is the attributes' alone.
    """

    attributes: tuple[str, ...]

    def prepare(self, lab: Lab) -> Trial:
        return replace(
            STRATEGIES["popularity"].prepare(lab), manner=Manner(attributes=self.attributes)
        )


def sweep_attributes(bench: Bench, comparison: Comparison, monitor: Monitor) -> Sweep:
    """Score each attribute before any title and after an interview, at each size in turn.

    The last curve is the one with nothing told.
    """
    names = [each.name for each in bench.data.ratings.attributes]
    if not names:
        raise DataError("These ratings come with no attributes of their users.")
    sizes, steps = _sizes(bench.data, ATTRIBUTE_SHARES), [0, comparison.planned]
    told = [Entrant.of(_Told(f"attribute-{name}", name, "", (name,)), name) for name in names]
    told.append(Entrant.of(_Told(UNTOLD, "no attribute", "", ())))
    candidates = (
        *(each.settings for each in _current(bench)),
        fullest_settings(bench.data.ratings),
    )
    able = next(each for each in candidates if "attributes" in specs(each))
    recipes: list[Recipe] = [
        (settings_for(able.preset, **asdict(able) | {"attributes": ",".join(names)}), ())
    ]
    points = _Points(bench, comparison, len(sizes) * len(told), monitor)
    with start_workers(None, monitor) as workers:
        for lab in _labs(bench, sizes, recipes, comparison.planned, workers):
            for entrant in told:
                points.add(entrant, lab, steps)
    return Sweep("attributes", tuple(size for size in sizes for _ in steps), points.curves())


def _current(bench: Bench) -> list[Model]:
    return [] if bench.current is None else [bench.models[bench.current]]


def _leading(bench: Bench, comparison: Comparison) -> Entrant:
    """Return the first model of the comparison, with its never-lists but no edit of a node."""
    for curve in comparison.curves:
        if 0 < curve.who.model <= len(bench.models):
            model = bench.models[curve.who.model - 1]
            lists = tuple(edit for edit in model.edits if not edit.action.has_node)
            return Entrant(curve.who, Trained(curve.name, curve.label, "", model.settings, lists))
        if isinstance(known := strategy_called(curve.name), Trained):
            return Entrant.of(known)
    return Entrant.of(built_in(fullest_settings(bench.data.ratings).preset))


def _sizes(data: SplitRatings, shares: Sequence[float]) -> tuple[int, ...]:
    users = data.training.n_users
    sizes = sorted({count for share in shares if (count := round(share * users)) >= FEWEST_USERS})
    if len(sizes) < 2:
        raise DataError(f"{users} training users are too few to train on a part of them.")
    return tuple(sizes)


def _labs(
    bench: Bench, sizes: Sequence[int], recipes: list[Recipe], questions: int, workers: Workers
) -> Iterator[Lab]:
    """Each smaller set of training users lies within the larger ones."""
    data, training = bench.data, bench.data.training
    rank = np.random.default_rng(data.split.split_seed).permutation(training.n_users)
    for size in sizes:
        smaller = SplitRatings(training.of_users(rank < size), Split(holdout=0))
        lab = Lab(smaller, recipes, questions, workers)
        for model in _current(bench):
            if size == training.n_users and model.split == data.split:
                lab.adopt(model)
        yield lab


SWEEPS: dict[str, Callable[[Bench, Comparison, Monitor], Sweep]] = {
    "trees": sweep_trees,
    "data": sweep_data,
    "attributes": sweep_attributes,
}
