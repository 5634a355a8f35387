"""Views that train again and again: more trees, less data, or with users' attributes.

All use the comparison's first split, and score its users.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import asdict, replace

import numpy as np

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.core.settings import specs
from recboot_gui.data.split import Split, SplitRatings
from recboot_gui.evaluation.accumulator import UserGroups
from recboot_gui.evaluation.comparing import PooledOutcomes, evaluate_strategy
from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.latent_baselines import LATENT
from recboot_gui.evaluation.model_cache import ModelCache, Recipe
from recboot_gui.evaluation.naming import Identity
from recboot_gui.evaluation.options import FEWEST_USERS
from recboot_gui.evaluation.plan import built_in, fold_of
from recboot_gui.evaluation.results import Comparison, ProjectLike, Sweep
from recboot_gui.evaluation.strategies import NO_QUESTIONS, STRATEGIES, strategy_called
from recboot_gui.evaluation.strategy import Strategy
from recboot_gui.interview.model import Model
from recboot_gui.interview.simulator import SKIPPERS
from recboot_gui.system.parallel import Workers, start_workers
from recboot_gui.training.registry import settings_for

TREE_COUNTS = (1, 2, 3, 5)
QUESTIONS_PER_TREE = LATENT.settings.depth
DATA_SHARES = (0.1, 0.25, 0.5, 1.0)
ATTRIBUTE_SHARES = (0.1, 1.0)
UNTOLD = "untold"


class _Points:
    """Gathers each line's points, all on the same users."""

    def __init__(
        self, project: ProjectLike, comparison: Comparison, count: int, monitor: Monitor
    ) -> None:
        models = (
            project.models[place] for place, _ in comparison.models if place < len(project.models)
        )
        self._options = comparison.options
        self._fold = fold_of(project.data, self._options, [s for each in models for s in each.seen])
        self._groups, self._lines = UserGroups([self._fold.users]), dict[str, list[Curve]]()
        ends = np.linspace(0, 1, count + 1)
        self._parts = map(monitor.part, ends, ends[1:])

    def add(self, strategy: Strategy, cache: ModelCache, steps: Sequence[int]) -> None:
        people, part = self._fold.users, next(self._parts)
        outcome = evaluate_strategy(strategy, cache, people, steps, self._options, part)
        point = PooledOutcomes(Identity.of(strategy)).add(outcome, self._groups).curve()
        self._lines.setdefault(strategy.name, []).append(replace(point, trees_end=0))

    def curves(self) -> tuple[Curve, ...]:
        return tuple(map(Curve.joined, self._lines.values()))


def sweep_trees(
    project: ProjectLike, comparison: Comparison, monitor: Monitor, lines: Collection[Strategy]
) -> Sweep:
    """Score each line's ensembles at the end of their interviews."""
    points = _Points(project, comparison, len(TREE_COUNTS) * len(lines), monitor)
    with start_workers(None, monitor) as workers:
        cache = ModelCache(project.data, [LATENT], QUESTIONS_PER_TREE * max(TREE_COUNTS), workers)
        for trees in TREE_COUNTS:
            for line in lines:
                assert line.recipe
                recipe = Recipe(replace(line.recipe.settings, trees=trees))
                grown = Strategy.of_model(line.name, line.label, line.about, recipe)
                points.add(grown, cache, [QUESTIONS_PER_TREE * trees])
    return Sweep("trees", TREE_COUNTS, points.curves())


def sweep_data(
    project: ProjectLike,
    comparison: Comparison,
    monitor: Monitor,
    strategies: Sequence[Strategy] = (),
) -> Sweep:
    """Train on ever more of the training users: by default, the leading interview and rivals."""
    rivals = STRATEGIES["popularity"], STRATEGIES[NO_QUESTIONS]
    strategies = strategies or (_leading(project, comparison), *rivals)
    sizes, first = _sizes(project.data, DATA_SHARES), strategies[0]
    assert first.recipe
    points = _Points(project, comparison, len(sizes) * len(strategies), monitor)
    with start_workers(None, monitor) as workers:
        for cache in _caches(project, sizes, first.recipe, comparison.planned, workers):
            for strategy in strategies:
                points.add(strategy, cache, [comparison.planned])
    return Sweep("data", sizes, points.curves())


def sweep_attributes(project: ProjectLike, comparison: Comparison, monitor: Monitor) -> Sweep:
    """Score each attribute before any title and after an interview, at each size in turn.

    The last curve is the one with nothing told.
    """
    names = [each.name for each in project.data.ratings.attributes]
    if not names:
        raise DataError("These ratings come with no attributes of their users.")
    sizes, steps = _sizes(project.data, ATTRIBUTE_SHARES), [0, comparison.planned]
    told = [_telling(f"attribute-{name}", (name,), name) for name in names]
    told.append(_telling(UNTOLD, (), ""))
    candidates = (*(each.settings for each in _current(project)), settings_for())
    able = next(each for each in candidates if "attributes" in specs(each))
    recipe = Recipe(settings_for(able.preset, **asdict(able) | {"attributes": ",".join(names)}))
    points = _Points(project, comparison, len(sizes) * len(told), monitor)
    with start_workers(None, monitor) as workers:
        for cache in _caches(project, sizes, recipe, comparison.planned, workers):
            for strategy in told:
                points.add(strategy, cache, steps)
    return Sweep("attributes", tuple(size for size in sizes for _ in steps), points.curves())


def _telling(name: str, attributes: tuple[str, ...], title: str) -> Strategy:
    """Ask the best-known titles after these attributes, so that the difference is theirs alone."""
    users = replace(SKIPPERS, attributes=attributes)
    return replace(STRATEGIES["popularity"], name=name, title=title, user_model=users)


def _current(project: ProjectLike) -> list[Model]:
    return [] if project.current is None else [project.models[project.current]]


def _leading(project: ProjectLike, comparison: Comparison) -> Strategy:
    """Return the first model of the comparison, with its never-lists but no edit of a node."""
    for curve in comparison.curves:
        if 0 < curve.who.model <= len(project.models):
            model = project.models[curve.who.model - 1]
            edits = model.edits_for(project.data.ratings.catalogue)
            lists = tuple(edit for edit in edits if not edit.action.has_node)
            own = Strategy.of_model(curve.name, "", "", Recipe(model.settings, lists))
            return replace(own, title=curve.who.title, number=curve.who.model)
        if (known := strategy_called(curve.name)) and known.recipe:
            return known
    return built_in(settings_for().preset)


def _sizes(data: SplitRatings, shares: Sequence[float]) -> tuple[int, ...]:
    users = data.training.n_users
    sizes = sorted({count for share in shares if (count := round(share * users)) >= FEWEST_USERS})
    if len(sizes) < 2:
        raise DataError(f"{users} training users are too few to train on a part of them.")
    return tuple(sizes)


def _caches(
    project: ProjectLike, sizes: Sequence[int], recipe: Recipe, questions: int, workers: Workers
) -> Iterator[ModelCache]:
    """Each smaller set of training users lies within the larger ones."""
    data, training = project.data, project.data.training
    rank = np.random.default_rng(data.split.split_seed).permutation(training.n_users)
    own_models = [each for each in _current(project) if each.is_of(data.ratings)]
    for size in sizes:
        smaller = SplitRatings(training.of_users(rank < size), Split(holdout=0))
        own = data if size == training.n_users else smaller
        yield ModelCache(own, [recipe], questions, workers, own_models)


SWEEPS: dict[str, Callable[[ProjectLike, Comparison, Monitor], Sweep]] = {
    "data": sweep_data,
    "attributes": sweep_attributes,
}
