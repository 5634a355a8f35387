"""Who is compared, and on which users. No model meets a user that it was trained or tuned on."""

from __future__ import annotations

import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.core.settings import MAX_SEED
from recboot_gui.data.split import HeldOut, Role, SplitRatings, hold_out
from recboot_gui.evaluation.options import FEWEST_USERS, Options
from recboot_gui.evaluation.strategies import CURRENT, STRATEGIES, Strategy, model_strategy_name

if TYPE_CHECKING:
    from recboot_gui.interview.model import Model
    from recboot_gui.project.project import Project

NO_TIMES = "These ratings have no usable timestamps, so only a random quarter can be scored."

_KEY_SAMPLE = 200_000


@dataclass(frozen=True, eq=False)
class Entrant:
    strategy: Strategy
    model: Model | None = None  # A project's model; under another split it is trained again.


@dataclass(frozen=True, eq=False)
class Plan:
    entrants: tuple[Entrant, ...]  # The current model first, if it takes part.
    notes: tuple[str, ...]  # What was left out or done differently, and why.

    @property
    def unseen_only(self) -> bool:
        return any(each.model and each.model.edits for each in self.entrants)


def make_plan(project: Project, names: Iterable[str], options: Options) -> Plan:
    own = {model_strategy_name(index): index for index in range(len(project.models))}
    wanted = set(names)
    if unknown := sorted(wanted - {CURRENT, *own, *STRATEGIES}):
        choices = ", ".join([CURRENT, *own, *STRATEGIES])
        raise SettingError(f"There is no strategy called {unknown[0]!r}. Choose from: {choices}.")
    if CURRENT in wanted and project.current is not None:
        wanted.add(model_strategy_name(project.current))
    built_in = [each for each in STRATEGIES.values() if each.name in wanted]
    entrants, notes = [], []
    for name, index in sorted(own.items(), key=lambda pair: pair[1] != project.current):
        if name not in wanted:
            continue
        model, label = project.models[index], f"Model {index + 1}"
        if reason := why_not_scored(project, model, options.repeats):
            notes.append(f"{label} is left out: {reason}.")
        elif twin := next((each for each in built_in if _is_twin(model, each)), None):
            built_in.remove(twin)
            entrants.append(Entrant(replace(twin, about=f"{twin.about} It is {label}."), model))
        else:
            about = f"{project.model_name(index)}, as trained in this project."
            label += " (edited)" * bool(model.edits)
            entrants.append(Entrant(Strategy(name, label, about, settings=model.settings), model))
            if options.repeats > 1:
                notes.append(f"{label} is trained again, with its settings, for each other split.")
    if not entrants and not built_in:
        raise SettingError(" ".join([*notes, "Choose at least one strategy to compare."]))
    return Plan((*entrants, *map(Entrant, built_in)), tuple(notes))


def why_not_scored(project: Project, model: Model, repeats: int) -> str | None:
    if model.split.holdout == 0:
        return "it was trained on all users"
    if model.split != project.data.split:
        return "it was trained under another split, so it may have seen the scored users"
    if model.edits and repeats > 1:
        return "it was edited with users in view whom other splits would score"
    return None


def repeated(data: SplitRatings, repeat: int) -> SplitRatings:
    """The first repeat is the project's own split; the others take the next seeds."""
    seed = (data.split.split_seed + repeat) % (MAX_SEED + 1)
    return SplitRatings(data.ratings, replace(data.split, split_seed=seed)) if repeat else data


def eligible_users(data: SplitRatings, unseen_only: bool) -> list[int]:
    eligible = data.roles == Role.UNSEEN if unseen_only else data.roles != Role.TRAINING
    return list(np.flatnonzero(eligible).tolist())


def scored_users(data: SplitRatings, options: Options, unseen_only: bool) -> HeldOut:
    ratings, seed, latest = data.ratings, data.split.split_seed, options.scoring == "latest"
    if latest and ratings.times is None:
        raise DataError(NO_TIMES)
    if data.split.holdout == 0:
        raise DataError(
            "No users are held out, so there is nobody to score on. "
            "Train with some users held out, such as 25%."
        )
    shuffled = np.random.default_rng(seed).permutation(eligible_users(data, unseen_only))
    chosen = np.zeros(ratings.n_users, dtype=bool)
    chosen[shuffled[: options.most_users].astype(np.int64)] = True
    users = hold_out(ratings, chosen, seed, latest)
    if users.n_users < FEWEST_USERS:
        who = "users of the unseen half" if unseen_only else "held-out users"
        raise DataError(
            f"Too few users: a comparison needs {FEWEST_USERS} {who} with a rating to score, "
            f"and this split has {users.n_users}. Hold out a larger share, or load more ratings."
        )
    if np.count_nonzero(data.roles == Role.TRAINING) < 2:
        raise DataError("Too few users are left to train on. Hold out a smaller share.")
    return users


def data_key(data: SplitRatings) -> str:
    """Tell datasets and splits apart, quickly enough for the window at any size."""
    ratings = data.ratings
    stride = ratings.n_ratings // _KEY_SAMPLE + 1
    sums = [zlib.crc32(each[::stride].tobytes()) for each in (ratings.items, ratings.values)]
    scale, split = ratings.scale, data.split
    figures = (scale.low, scale.high, scale.like_from, split.holdout, split.split_seed)
    return repr((ratings.n_users, ratings.n_items, ratings.n_ratings, *sums, *map(float, figures)))


def _is_twin(model: Model, strategy: Strategy) -> bool:
    same = model.settings == strategy.settings
    return same and not model.edits and not strategy.borrows_answer_model
