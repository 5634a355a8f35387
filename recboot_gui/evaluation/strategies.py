"""The strategies that a comparison can train for itself, a line each."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np

from recboot_gui.data.ratings import Ratings
from recboot_gui.evaluation import baselines
from recboot_gui.evaluation.baselines import SHUFFLES, best_by
from recboot_gui.evaluation.latent_baselines import LATENT, fit_ceiling, greedy
from recboot_gui.evaluation.model_cache import ModelCache, Recipe
from recboot_gui.evaluation.strategy import Kind, LeftOut, Strategy
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.simulator import SKIPPERS, UserModel
from recboot_gui.methods.fmf.strategy import fit_fmf
from recboot_gui.methods.maxvol.strategy import max_volume_list
from recboot_gui.training.registry import METHODS, AnyMethod, settings_for

NO_QUESTIONS = "none"
KIOSK = "kiosk"
CURRENT = "current"  # Stands for whichever of the project's models is the current one.


def _recipe(preset: str, **settings: Any) -> Recipe:
    return Recipe(settings_for(preset, **settings))


def _paper_with_answer_model(cache: ModelCache) -> Interviewer:
    return replace(cache.model(LATENT).interviewer, policy=cache.model(_recipe("paper")).policy)


def _with_opening(cache: ModelCache) -> Interviewer:
    if not cache.first.interviewer.choices:
        raise LeftOut("no-topics")
    return cache.first.interviewer


def _bare(lists: Strategy) -> Strategy:
    """Return a fixed list whose users skip the opening screen."""

    def fit(cache: ModelCache) -> Interviewer:
        if not cache.lead.interviewer.choices:
            raise LeftOut("no-topics")
        return lists.fit(cache)

    name, label = f"{lists.name}-alone", f"{lists.label}, no opening"
    about = f"{lists.about} Users skip the opening screen."
    return Strategy(name, label, about, fit, kind=Kind.BARE, user_model=SKIPPERS)


_model, _lists = Strategy.of_model, Strategy.of_lists

# fmt: off
_ALL = (
    _model("latent-1", "Latent, 1 tree", "One tree of the latent method.", LATENT),
    _model("latent-5", "Latent, 5 trees", "Five trees of the latent method. Every distinct "
           "question counts.", _recipe("latent", trees=5)),
    _model("paper-1", "Paper, 1 tree", "One tree, as the paper grows it.", _recipe("paper")),
    _model("paper-5", "Paper, 5 trees", "Five random trees in the paper's weighted blend.",
           _recipe("paper", trees=5)),
    _model("paper-5-mean", "Paper, 5 trees, mean", "The same five trees, with their plain mean in "
           "place of the weighted blend.", _recipe("paper", trees=5, blend="mean")),
    Strategy("paper-1-answers", "Paper + answer model", "The questions of the paper's tree, with "
             "the latent method's predictions.", _paper_with_answer_model, needs_ratings=True),
    Strategy("fmf", "Functional MF", "Zhou, Yang and Zha (2011): a tree of user profiles, fitted "
             "in turn with the item factors that it predicts with.",
             lambda c: fit_fmf(c.training, c.workers, c.monitor), needs_ratings=True),
    Strategy("titles", "No opening screen", "The first model, where every user skips the "
             "opening screen.", _with_opening, user_model=SKIPPERS),
    Strategy("topics", "Chosen topics only", "The first model, where users choose topics, "
             "but turn none down and tell no attributes.", _with_opening,
             user_model=UserModel(avoids_topics=False, attributes=())),
    Strategy("graded", "With graded answers", "The first model, where users answer with the rating "
             "itself.", lambda c: c.first.interviewer, user_model=UserModel(grades="all"),
             needs_ratings=True),
    Strategy(KIOSK, "As in the kiosk", "The first model, where users also say which titles they "
             "love, and stop when the kiosk would.", lambda c: c.first.interviewer,
             user_model=UserModel(grades="top", stops_as_planned=True)),
    Strategy(NO_QUESTIONS, "No interview", "Plain item means, and the most-liked list.",
             baselines.no_interview, kind=Kind.PLAIN),
    _lists("most-asked", "Most asked", "The titles that the leading interview asks its training "
           "users most often.", baselines.most_asked),
    _lists("popularity", "Best known", "The items with the most ratings.",
           best_by(lambda stats, _: stats.popularity)),
    _lists("greedy", "Greedy list", "Each next item is the one that most lowers the latent "
           "method's training error.", greedy, needs_ratings=True),
    _lists("maxvol", "Maximal volume", "Liu et al. (2011) and Fonarev et al. (2016): the items "
           "whose factors span the largest volume.",
           lambda c: [max_volume_list(c.training, c.questions, c.workers, c.monitor)]),
    _lists("random", "Random titles", f"{SHUFFLES} shuffles of the items, dealt out among the "
           "users.", baselines.shuffles),
    _lists("entropy", "Most divisive", "Entropy: the items whose raters disagree most, however few "
           "they are.", best_by(lambda stats, _: stats.contention), needs_ratings=True),
    _lists("entropy0", "Most varied answers", "Entropy0: entropy, with “not rated” as one more "
           "value at half weight.", best_by(baselines.entropy0), needs_ratings=True),
    _lists("helf", "Known and divisive", "HELF: the harmonic mean of entropy and log popularity.",
           best_by(baselines.helf), needs_ratings=True),
    _lists("var", "Known, wide spread", "Variance times the square root of popularity.",
           best_by(lambda stats, _: np.sqrt(stats.popularity) * stats.variance),
           needs_ratings=True),
    _lists("coverage", "Most connected", "The items most often rated together with others.",
           best_by(lambda stats, _: stats.coverage)),
    Strategy("ceiling", "Told everything", "The latent method, given every rating that the user "
             "could answer from, with its exact value.", fit_ceiling, kind=Kind.CEILING,
             user_model=UserModel(grades="all", volunteers_all=True), needs_ratings=True),
)
# fmt: on
STRATEGIES: dict[str, Strategy] = {each.name: each for each in _ALL}
_RIVALS = ("most-asked", "popularity")
STRATEGIES |= {bare.name: bare for bare in (_bare(STRATEGIES[name]) for name in _RIVALS)}

# The lines of the view by trees. Only saved comparisons have the first and the last.
SWEPT = {
    name: replace(STRATEGIES[source], name=name, label=label, about=label)
    for name, source, label in (
        ("latent-n", "latent-5", "Latent"),
        ("paper-n", "paper-5", "Paper, weighted blend"),
        ("paper-n-mean", "paper-5-mean", "Paper, plain mean"),
        ("greedy-n", "greedy", "Greedy list, same length"),
    )
}


# The default comparison: the interview that people get, and the rungs of the ladder below it.
USUAL = (
    CURRENT,
    settings_for().preset,
    NO_QUESTIONS,
    *_RIVALS,
    *(f"{own}-alone" for own in _RIVALS),
)


def usual(ratings: Ratings) -> list[str]:
    """Name those of the default comparison that can learn from these ratings."""
    known = known_strategies()
    return [n for n in USUAL if ratings.graded or n == CURRENT or not known[n].needs_ratings]


def known_strategies() -> Mapping[str, Strategy]:
    """Return every registered method that the table lacks, under its own name, and the table."""
    return _known(tuple(METHODS.items()))


@lru_cache(maxsize=1)  # Every label of a chart asks, and checking settings is slow.
def _known(methods: tuple[tuple[str, AnyMethod], ...]) -> Mapping[str, Strategy]:
    return {
        name: _model(name, method.label, method.about, _recipe(name))
        for name, method in methods
        if f"{name}-1" not in STRATEGIES
    } | STRATEGIES


def strategy_called(name: str) -> Strategy | None:
    """A method's name stands for one tree of that method."""
    return known_strategies().get(name) or STRATEGIES.get(f"{name}-1")
