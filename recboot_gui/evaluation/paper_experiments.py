"""The three experiments of Golbandi, Koren and Lempel (WSDM 2011), on RMSE, and their claims."""

from dataclasses import dataclass, replace

import numpy as np

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.evaluation import baselines
from recboot_gui.evaluation.comparing import begun, run
from recboot_gui.evaluation.curves import Curve
from recboot_gui.evaluation.model_cache import ModelCache, Recipe
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.plan import Plan, folds_of
from recboot_gui.evaluation.results import (
    Comparison,
    Origin,
    ProjectLike,
    Sweep,
    current_fingerprint,
    data_hash,
    data_key,
)
from recboot_gui.evaluation.strategies import NO_QUESTIONS, STRATEGIES, SWEPT
from recboot_gui.evaluation.strategy import Kind, Strategy
from recboot_gui.evaluation.sweeps import sweep_data, sweep_trees
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.metrics import RMSE
from recboot_gui.methods.paper.blend import Blend
from recboot_gui.methods.paper.fixed_lists import tree_of
from recboot_gui.training.editing import job_of
from recboot_gui.training.registry import method_of, settings_for

_TREE = STRATEGIES["paper-1"]
_RECIPE = Recipe(settings_for("paper"))
_BLENDS = "paper-n", "paper-n-mean"


def _under_the_same_predictor(label: str, score: baselines.Score) -> Strategy:
    def fit(cache: ModelCache) -> Interviewer:
        model, (items,) = cache.model(_RECIPE), baselines.best_by(score)(cache)
        job, predictor = job_of(model, cache.training, cache.workers), model.predictor
        assert isinstance(predictor, Blend)
        trees = (tree_of(items, job),)  # type: ignore[arg-type]
        # Without trees of its own, the predictor chooses the smoothing that suits this one.
        grown = method_of(model.settings).grown(job, replace(predictor, trees=(), shifts=()), trees)
        return replace(model, trees=trees, predictor=grown).interviewer

    name = f"paper-{label.lower()}"
    return Strategy(name, label, label, fit, kind=Kind.FIXED, needs_ratings=True, title=label)


_LISTS = (
    _under_the_same_predictor("HELF", baselines.helf),
    _under_the_same_predictor("Entropy0", baselines.entropy0),
    _under_the_same_predictor("Var", lambda stats, _: np.sqrt(stats.popularity) * stats.variance),
)


@dataclass(frozen=True)
class Claim:
    statement: str
    sign: int  # 1 if it holds, -1 if the opposite does, and 0 if that is within noise.
    evidence: str
    view: str  # The chart that shows it: "questions", "trees" or "data".

    @property
    def outcome(self) -> str:
        return ("Within noise", "Holds", "Does not hold")[self.sign]


def run_experiments(
    project: ProjectLike, options: Options | None = None, monitor: Monitor = SILENT
) -> Comparison:
    """Train with the paper's settings. Only the first experiment is cross-validated."""
    data = project.data
    if not data.ratings.graded:
        raise DataError(f"The paper's experiments need ratings, and {data.ratings.name} is a log.")
    options = replace(options or Options(), questions=_RECIPE.settings.depth, repeats=1)
    plan, folds = Plan((_TREE, *_LISTS, STRATEGIES[NO_QUESTIONS])), folds_of(data, options)
    seeds = (data.split.split_seed,)
    origin = Origin(data_hash(data.ratings), data.split.holdout, seeds, folds=len(folds))
    start = replace(
        begun(plan, folds, options, origin),
        data_key=data_key(data),
        current=current_fingerprint(project),
    )
    result = run(start, plan, folds, monitor.part(0, 0.25))
    blends, sized = [SWEPT[name] for name in _BLENDS], (_TREE, STRATEGIES[NO_QUESTIONS])
    result = result.with_sweep(sweep_trees(project, result, monitor.part(0.25, 0.85), blends))
    return result.with_sweep(sweep_data(project, result, monitor.part(0.85, 1), sized))


def claims_of(comparison: Comparison) -> list[Claim]:
    """Return the claims that these results test. Any other comparison has none."""
    tree, lists = comparison.curve(_TREE.name), [comparison.curve(each.name) for each in _LISTS]
    if not (tree and all(lists)):
        return []
    claims = [_tree_against_lists(tree, [each for each in lists if each])]
    if sweep := comparison.sweep("trees"):
        claims += _several_trees(sweep)
    if sweep := comparison.sweep("data"):
        claims.append(_more_data(sweep))
    if comparison.origin.folds > 1:
        claims[1:] = (
            replace(each, evidence=f"{each.evidence} One fold only.") for each in claims[1:]
        )
    return claims


def _tree_against_lists(tree: Curve, lists: list[Curve]) -> Claim:
    """It holds only if the tree beats every list beyond noise."""
    best = min(lists, key=lambda each: each.value(RMSE)[-1])
    _, figures = _compared(tree.point(-1), best.point(-1))
    sign = min(_compared(tree.point(-1), each.point(-1))[0] for each in lists)
    evidence = (
        f"Against the best of them, {best.label}, after {len(tree.shown) - 1} titles: {figures}."
    )
    return Claim(
        "A tree beats the fixed lists HELF, Entropy0 and Var.", sign, evidence, "questions"
    )


def _several_trees(sweep: Sweep) -> list[Claim]:
    weighted, mean = (next(each for each in sweep.curves if each.name == name) for name in _BLENDS)
    most = sweep.sizes[-1]
    sign, figures = _compared(weighted.point(-1), weighted.point(0))
    several = Claim(
        "Several trees beat one.", sign, f"{most} trees against one: {figures}.", "trees"
    )
    sign, figures = _compared(weighted.point(-1), mean.point(-1))
    evidence = f"With {most} trees: {figures}."
    return [several, Claim("The weighted blend beats the plain mean.", sign, evidence, "trees")]


def _more_data(sweep: Sweep) -> Claim:
    sign, figures = _compared(sweep.curves[0].point(-1), sweep.curves[0].point(0))
    evidence = f"With {sweep.sizes[-1]:,} training users against {sweep.sizes[0]:,}: {figures}."
    return Claim("More training users make the tree better.", sign, evidence, "data")


def _compared(first: Curve, second: Curve) -> tuple[int, str]:
    """Return 1 if the first has the lower RMSE beyond noise, -1 or 0 otherwise; and the figures."""
    change, low, high = first.minus(second, RMSE).at(0)
    shown = (RMSE.shown(each, signed=True) for each in (change, low, high))
    return (high < 0) - (low > 0), "RMSE {} (95%: {} to {})".format(*shown)
