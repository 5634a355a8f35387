"""The strategies that a comparison can train for itself, a line each."""

from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache

import numpy as np

from recboot_gui.data.ratings import Ratings
from recboot_gui.evaluation import baselines
from recboot_gui.evaluation.baselines import SHUFFLES, best_by
from recboot_gui.evaluation.contenders import (
    Contender,
    Crossed,
    Fitted,
    Kind,
    Listed,
    Trained,
    Variant,
)
from recboot_gui.evaluation.latent_baselines import LATENT, Ceiling, greedy
from recboot_gui.evaluation.options import MOST_QUESTIONS
from recboot_gui.evaluation.sittings import Manner
from recboot_gui.methods.fmf.strategy import FunctionalFactorisation
from recboot_gui.methods.maxvol.strategy import MaxVolume
from recboot_gui.training.registry import METHODS, AnyMethod, methods_for, settings_for

NO_QUESTIONS = "none"
CURRENT = "current"  # Stands for whichever of the project's models is the current one.

_PAPER, _PAPER_FIVE = settings_for("paper"), settings_for("paper", trees=5)

# fmt: off
_ALL = (
    Trained("default-1", "Latent, 1 tree", "One tree of the latent method.", LATENT),
    Trained("default-5", "Latent, 5 trees", "Five trees of the latent method. Every distinct "
            "question counts.", replace(LATENT, trees=5)),
    Trained("paper-1", "Paper, 1 tree", "One tree, as the paper grows it.", _PAPER),
    Trained("paper-5", "Paper, 5 trees", "Five random trees in the paper's weighted blend.",
            _PAPER_FIVE),
    Trained("paper-5-mean", "Paper, 5 trees, mean", "The same five trees, with their plain mean in "
            "place of the weighted blend.", settings_for("paper", trees=5, blend="mean")),
    Crossed("paper-1-answers", "Paper + answer model", "The questions of the paper's tree, with "
            "the latent method's predictions.", _PAPER, LATENT, needs_ratings=True),
    Fitted("fmf", "Functional MF", "Zhou, Yang and Zha (2011): a tree of user profiles, fitted in "
           "turn with the item factors that it predicts with.", FunctionalFactorisation(),
           needs_ratings=True),
    Variant("topics", "With the opening screen", "The first model, after each user has chosen the "
            "topics that stand out among the likes that they answer from.", Manner(topics=True)),
    Variant("graded", "With graded answers", "The first model, where users answer with the rating "
            "itself.", Manner(graded=True), needs_ratings=True),
    Variant("kiosk", "As in the kiosk", "The first model with the kiosk's opening screen, grades, "
            "series cap and distinctive list. That list gives up some NDCG on purpose.",
            Manner(topics=True, graded=True, as_kiosk=True)),
    Fitted(NO_QUESTIONS, "No interview", "Plain item means, and the most-liked list.",
           baselines.NoInterview(), kind=Kind.PLAIN),
    Listed("most-asked", "Most asked", "The titles that the leading interview asks its training "
           "users most often.", baselines.most_asked),
    Listed("popularity", "Best known", "The items with the most ratings.",
           best_by(lambda stats, _: stats.popularity)),
    Listed("greedy", "Greedy list", "Each next item is the one that most lowers the latent "
           "method's training error.", greedy, needs_ratings=True),
    Fitted("maxvol", "Maximal volume", "Liu et al. (2011) and Fonarev et al. (2016): the items "
           "whose factors span the largest volume.", MaxVolume(MOST_QUESTIONS), kind=Kind.FIXED),
    Listed("random", "Random titles", f"{SHUFFLES} shuffles of the items, dealt out among the "
           "users.", baselines.shuffles),
    Listed("entropy", "Most divisive", "Entropy: the items whose raters disagree most, however few "
           "they are.", best_by(lambda stats, _: stats.contention), needs_ratings=True),
    Listed("entropy0", "Most varied answers", "Entropy0: entropy, with “not rated” as one more "
           "value at half weight.", best_by(baselines.entropy0), needs_ratings=True),
    Listed("helf", "Known and divisive", "HELF: the harmonic mean of entropy and log popularity.",
           best_by(baselines.helf), needs_ratings=True),
    Listed("var", "Known, wide spread", "Variance times the square root of popularity.",
           best_by(lambda stats, _: np.sqrt(stats.popularity) * stats.variance),
           needs_ratings=True),
    Listed("coverage", "Most connected", "The items most often rated together with others.",
           best_by(lambda stats, _: stats.coverage)),
    Ceiling("ceiling", "Told everything", "The latent method, given every rating that the user "
            "could answer from, with its exact value.", kind=Kind.CEILING, needs_ratings=True),
)
# fmt: on
STRATEGIES: dict[str, Contender] = {each.name: each for each in _ALL}

# The lines of the view by trees, where each of these is grown to several sizes.
SWEPT = {
    name: replace(STRATEGIES[source], name=name, label=label, about=label)
    for name, source, label in (
        ("default-n", "default-5", "Latent"),
        ("paper-n", "paper-5", "Paper, weighted blend"),
        ("paper-n-mean", "paper-5-mean", "Paper, plain mean"),
        ("greedy-n", "greedy", "Greedy list, same length"),
    )
}

_USUAL = (NO_QUESTIONS, "most-asked", "popularity")
_USUAL_IF_FEW = ("kiosk", "greedy")  # They take as long again.
_FEW_USERS = 3000


def usual(ratings: Ratings) -> list[str]:
    """Name the default comparison: the interview that people get, and its strongest rivals."""
    names = (*_USUAL, *_USUAL_IF_FEW * (ratings.n_users <= _FEW_USERS))
    suited = (name for name in names if ratings.graded or STRATEGIES[name].suits_logs)
    return [CURRENT, methods_for(ratings)[0].settings.preset, *suited]


def known_strategies() -> Mapping[str, Contender]:
    """Return every registered method that the table lacks, under its own name, and the table."""
    return _known(tuple(METHODS.items()))


@lru_cache(maxsize=1)  # Every label of a chart asks, and checking settings is slow.
def _known(methods: tuple[tuple[str, AnyMethod], ...]) -> Mapping[str, Contender]:
    tabled = [each.settings for each in STRATEGIES.values() if isinstance(each, Trained)]
    return {
        name: Trained(
            name, method.settings.label.capitalize() or name, method.about, settings_for(name)
        )
        for name, method in methods
        if settings_for(name) not in tabled
    } | STRATEGIES


def strategy_called(name: str) -> Contender | None:
    """A method's name stands for that method with its usual settings."""
    known = known_strategies()
    usual = [each.settings() for each in METHODS.values()]
    named = [each for each in usual if name in (each.preset, each.label)]
    alike = (
        each for each in known.values() if isinstance(each, Trained) and each.settings in named
    )
    return known.get(name) or next(alike, None)
