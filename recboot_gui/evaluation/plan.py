"""Who is compared, and on which users. No model meets a user that it was trained or tuned on."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from recboot_gui.core.arrays import Bools
from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.core.settings import MAX_SEED
from recboot_gui.data.split import HeldOut, Role, Split, SplitRatings, hold_out
from recboot_gui.evaluation.model_cache import Recipe
from recboot_gui.evaluation.naming import Identity, model_strategy_name
from recboot_gui.evaluation.notes import Note
from recboot_gui.evaluation.options import FEWEST_USERS, Options
from recboot_gui.evaluation.results import ProjectLike
from recboot_gui.evaluation.strategies import CURRENT, KIOSK, known_strategies, strategy_called
from recboot_gui.evaluation.strategy import Strategy
from recboot_gui.interview.model import Model

NO_TIMES = "These ratings have no usable timestamps, so only a random quarter can be scored."


@dataclass(frozen=True, eq=False)
class Plan:
    strategies: tuple[Strategy, ...]  # The current model first, if it takes part.
    notes: tuple[Note, ...] = ()  # What was left out or done differently, and why.
    own_models: tuple[Model, ...] = ()  # Known to come from these ratings, as a project's are.

    def suited_to(self, graded: bool) -> "Plan":
        """Leave out what cannot learn from a log, and refuse a plan with nothing left."""
        kept = tuple(each for each in self.strategies if graded or not each.needs_ratings)
        dropped = (Identity.of(each) for each in self.strategies if each not in kept)
        notes = (*self.notes, *(Note("needs-ratings", who) for who in dropped))
        if not kept:
            words = [each.words for each in notes]
            raise SettingError(" ".join([*words, "Choose at least one strategy to compare."]))
        return replace(self, strategies=kept, notes=notes)

    @property
    def recipes(self) -> list[Recipe]:
        return [each.recipe for each in self.strategies if each.recipe]

    @property
    def earlier_models(self) -> list[Model]:
        return [each.earlier for each in self.strategies if each.earlier]

    @property
    def seen(self) -> tuple[Split, ...]:
        """The splits under which any of the models was edited."""
        models = (*(each.trained for each in self.recipes if each.trained), *self.earlier_models)
        return tuple(dict.fromkeys(split for model in models for split in model.seen))


@dataclass(frozen=True, eq=False)
class Fold:
    """One division of the users: those to train on, and those to score."""

    data: SplitRatings
    users: HeldOut
    notes: tuple[Note, ...] = ()


def make_plan(project: ProjectLike, names: Iterable[str], options: Options) -> Plan:
    own = {model_strategy_name(index): index for index in range(len(project.models))}
    wanted = set(names)
    if CURRENT in wanted and project.current is not None:
        wanted.add(model_strategy_name(project.current))
    chosen = {built_in(name, [CURRENT, *own]).name for name in sorted(wanted - {CURRENT, *own})}
    rest = [_as_set(each, project) for name, each in known_strategies().items() if name in chosen]
    strategies, notes = [], []
    for name, index in sorted(own.items(), key=lambda pair: pair[1] != project.current):
        if name not in wanted:
            continue
        model = project.models[index]
        is_earlier = not model.is_of(project.data.ratings)
        strategy = Strategy.of_model(name, "", "", Recipe.of(model))
        strategy = replace(strategy.as_trained() if is_earlier else strategy, number=index + 1)
        untrained = Recipe(model.settings, model.edits)
        if obstacle := why_not_scored(project.data, model, options.repeats):
            notes.append(Note(obstacle, Identity.of(strategy)))
        elif is_earlier:
            strategies.append(strategy)
            notes.append(Note("earlier-ratings", Identity.of(strategy)))
        elif twin := next((each for each in rest if each.recipe == untrained), None):
            rest.remove(twin)
            strategies.append(replace(strategy, name=twin.name))
        else:
            strategies.append(strategy)
            notes += [Note("retrained", Identity.of(strategy))] * (options.repeats > 1)
    models = tuple(project.models[each.number - 1] for each in strategies)
    own_models = tuple(each for each in models if each.is_of(project.data.ratings))
    plan = Plan((*strategies, *rest), tuple(notes), own_models)
    return plan.suited_to(project.data.ratings.graded)


def built_in(name: str, others: Sequence[str] = ()) -> Strategy:
    if strategy := strategy_called(name):
        return strategy
    choices = ", ".join([*others, *known_strategies()])
    raise SettingError(f"There is no strategy called {name!r}. Choose from: {choices}.")


def why_not_scored(data: SplitRatings, model: Model, repeats: int) -> str | None:
    """Return the key of an obstacle, if there is one."""
    if model.split.holdout == 0:
        return "all-users"
    if model.split != data.split:
        return "other-split"
    if repeats > 1 and not model.is_of(data.ratings):
        return "earlier-splits"
    if model.seen and repeats > 1:
        return "edited-splits"
    elsewhere = set(model.seen) - {data.split}
    if elsewhere and _eligible(data, model.seen).sum() < FEWEST_USERS:
        return "all-seen"
    return None


def folds_of(data: SplitRatings, options: Options, seen: Sequence[Split] = ()) -> list[Fold]:
    """Cross-validate on small data. Otherwise, return a fold for each split that is asked for."""
    splits = [fold_of(repeated(data, repeat), options, seen) for repeat in range(options.repeats)]
    small = data.ratings.n_users <= options.most_users
    # Edits were chosen with the training users in view, and the other folds would score those.
    if options.cross_validate and small and options.repeats == 1 and not seen:
        with suppress(DataError):  # A fold has too few users to score, so the one split stands.
            others = (replace(data, fold=fold) for fold in range(1, len(data.folds)))
            return [*splits, *(fold_of(each, options) for each in others)]
    return splits


def repeated(data: SplitRatings, repeat: int) -> SplitRatings:
    """The first repeat is the project's own split; the others take the next seeds."""
    seed = (data.split.split_seed + repeat) % (MAX_SEED + 1)
    return data.under(replace(data.split, split_seed=seed))


def fold_of(data: SplitRatings, options: Options, seen: Sequence[Split] = ()) -> Fold:
    """Choose the held-out users to score: none who was in view under a `seen` split."""
    ratings, seed, latest = data.ratings, data.split.split_seed, options.scoring == "latest"
    if latest and ratings.times is None:
        raise DataError(NO_TIMES)
    if data.split.holdout == 0:
        raise DataError(
            "No users are held out, so there is nobody to score on. "
            "Train with some users held out, such as 25%."
        )
    eligible = np.flatnonzero(_eligible(data, seen))
    chosen = np.zeros(ratings.n_users, dtype=bool)
    chosen[np.random.default_rng(seed).permutation(eligible)[: options.most_users]] = True
    users = hold_out(ratings, chosen, seed, latest)
    check_enough(data, users, "users who were never in view" if seen else "held-out users")

    notes = [Note("unseen-half")] * (data.split in seen)
    if set(seen) - {data.split}:
        before = int(_eligible(data, {data.split} & set(seen)).sum())
        notes.append(Note("seen-before", counts=(before - len(eligible), before)))
    if len(eligible) > options.most_users:
        key = "drawn" if users.n_users == options.most_users else "drawn-fewer"
        notes.append(Note(key, counts=(options.most_users, len(eligible), users.n_users)))
    return Fold(data, users, tuple(notes))


def check_enough(data: SplitRatings, users: HeldOut, who: str) -> None:
    if users.n_users < FEWEST_USERS:
        raise DataError(
            f"Too few users: a comparison needs {FEWEST_USERS} {who} with a rating to score, "
            f"and this split has {users.n_users}. Hold out a larger share, or load more ratings."
        )
    if np.count_nonzero(data.roles == Role.TRAINING) < 2:
        raise DataError("Too few users are left to train on. Hold out a smaller share.")


def _eligible(data: SplitRatings, seen: Iterable[Split]) -> Bools:
    eligible: Bools = data.roles != Role.TRAINING
    for split in seen:
        eligible &= data.under(split).roles == Role.UNSEEN
    return eligible


def _as_set(strategy: Strategy, project: ProjectLike) -> Strategy:
    """Follow the kiosk's settings, where a strategy stands for the kiosk."""
    users = replace(strategy.user_model, chooses_topics=project.kiosk.ask_topics)
    return replace(strategy, user_model=users) if strategy.name == KIOSK else strategy
