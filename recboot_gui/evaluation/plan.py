"""Who is compared, and on which users. No model meets a user that it was trained or tuned on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from recboot_gui.core.arrays import Bools
from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.core.settings import MAX_SEED
from recboot_gui.data.split import HeldOut, Role, Split, SplitRatings, hold_out
from recboot_gui.evaluation.contenders import Contender, Kind, Trained, Variant
from recboot_gui.evaluation.naming import Identity, model_strategy_name
from recboot_gui.evaluation.notes import Note
from recboot_gui.evaluation.options import FEWEST_USERS, Options
from recboot_gui.evaluation.results import Bench
from recboot_gui.evaluation.strategies import CURRENT, known_strategies, strategy_called
from recboot_gui.interview.model import Model

NO_TIMES = "These ratings have no usable timestamps, so only a random quarter can be scored."


@dataclass(frozen=True, eq=False)
class Entrant:
    who: Identity
    contender: Contender
    model: Model | None = None  # Trained already. Under another split it is trained again.

    @classmethod
    def of(cls, contender: Contender, title: str = "") -> "Entrant":
        return cls(Identity(contender.name, contender.kind, title), contender)

    @classmethod
    def of_model(cls, model: Model, name: str, number: int = 0) -> "Entrant":
        who = Identity(name, Kind.ADAPTIVE, model.name, number, edited=bool(model.edits))
        return cls(who, Trained(name, who.label, "", model.settings, model.edits), model)


@dataclass(frozen=True, eq=False)
class Plan:
    entrants: tuple[Entrant, ...]  # The current model first, if it takes part.
    notes: tuple[Note, ...] = ()  # What was left out or done differently, and why.

    def suited_to(self, graded: bool) -> "Plan":
        """Leave out what cannot learn from a log, and refuse a plan with nothing left."""
        kept = tuple(each for each in self.entrants if graded or each.contender.suits_logs)
        dropped = (Note("needs-ratings", each.who) for each in self.entrants if each not in kept)
        notes = (*self.notes, *dropped)
        if not kept:
            words = [each.words for each in notes]
            raise SettingError(" ".join([*words, "Choose at least one strategy to compare."]))
        return Plan(kept, notes)

    @property
    def seen(self) -> tuple[Split, ...]:
        """The splits under which any of the models was edited."""
        models = (each.model for each in self.entrants if each.model)
        return tuple(dict.fromkeys(split for model in models for split in model.seen))


@dataclass(frozen=True, eq=False)
class Fold:
    """One division of the users: those to train on, and those to score."""

    data: SplitRatings
    users: HeldOut
    notes: tuple[Note, ...] = ()


def make_plan(bench: Bench, names: Iterable[str], options: Options) -> Plan:
    own = {model_strategy_name(index): index for index in range(len(bench.models))}
    wanted = set(names)
    if CURRENT in wanted and bench.current is not None:
        wanted.add(model_strategy_name(bench.current))
    chosen = {built_in(name, [CURRENT, *own]).name for name in sorted(wanted - {CURRENT, *own})}
    rest = [_as_set(each, bench) for name, each in known_strategies().items() if name in chosen]
    entrants, notes = [], []
    for name, index in sorted(own.items(), key=lambda pair: pair[1] != bench.current):
        if name not in wanted:
            continue
        model = bench.models[index]
        entrant = Entrant.of_model(model, name, index + 1)
        if obstacle := why_not_scored(bench.data, model, options.repeats):
            notes.append(Note(obstacle, entrant.who))
        elif twin := next((each for each in rest if _is_twin(model, each)), None):
            rest.remove(twin)
            entrants.append(replace(entrant, who=replace(entrant.who, name=twin.name)))
        else:
            entrants.append(entrant)
            notes += [Note("retrained", entrant.who)] * (options.repeats > 1)
    plan = Plan((*entrants, *map(Entrant.of, rest)), tuple(notes))
    return plan.suited_to(bench.data.ratings.graded)


def built_in(name: str, others: Sequence[str] = ()) -> Contender:
    if contender := strategy_called(name):
        return contender
    choices = ", ".join([*others, *known_strategies()])
    raise SettingError(f"There is no strategy called {name!r}. Choose from: {choices}.")


def why_not_scored(data: SplitRatings, model: Model, repeats: int) -> str | None:
    """Return the key of an obstacle, if there is one."""
    if model.split.holdout == 0:
        return "all-users"
    if model.split != data.split:
        return "other-split"
    if model.seen and repeats > 1:
        return "edited-splits"
    elsewhere = set(model.seen) - {data.split}
    if elsewhere and _eligible(data, model.seen).sum() < FEWEST_USERS:
        return "all-seen"
    return None


def repeated(data: SplitRatings, repeat: int) -> SplitRatings:
    """The first repeat is the project's own split; the others take the next seeds."""
    seed = (data.split.split_seed + repeat) % (MAX_SEED + 1)
    return SplitRatings(data.ratings, replace(data.split, split_seed=seed)) if repeat else data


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
        eligible &= SplitRatings(data.ratings, split).roles == Role.UNSEEN
    return eligible


def _as_set(contender: Contender, bench: Bench) -> Contender:
    """Follow the kiosk's settings, where a strategy stands for the kiosk."""
    if isinstance(contender, Variant) and contender.manner.as_kiosk:
        return replace(contender, manner=replace(contender.manner, topics=bench.kiosk.ask_topics))
    return contender


def _is_twin(model: Model, other: Contender) -> bool:
    return isinstance(other, Trained) and other.settings == model.settings and not model.edits
