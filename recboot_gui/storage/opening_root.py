"""Format 2 drew only the visitors who skip the opening screen. Its trees become that branch."""

from dataclasses import fields, replace

import numpy as np

from recboot_gui.data.ratings import Answer
from recboot_gui.interview.interviewer import opening_choices
from recboot_gui.interview.model import Model
from recboot_gui.interview.node_stats import NodeStats
from recboot_gui.questions.opening import Opening
from recboot_gui.questions.question_set import BRANCHES
from recboot_gui.trees.edits import under
from recboot_gui.trees.tree import ROOT, Stop, Tree

_NEW = -1  # In place of a node of the old tree.


def with_opening_root(model: Model) -> Model:
    """Those who choose get pages of their own, after any first page that was set by hand."""
    choices = opening_choices(model.predictor.topics, model.predictor.attributes)
    old, stats = model.trees[0], model.stats[0]
    if not (model.settings.has_opening and choices) or old.opening or old.stop[ROOT] == Stop.PRUNED:
        return model
    shape = len(choices), len(Answer), 1
    opening = Opening(choices, np.zeros(shape), np.zeros((2, len(choices), 2)), skip_share=1.0)
    by_hand = any(each.action.has_node and each.items and not each.route for each in model.edits)
    first_page = old.questions[ROOT] if by_hand else None
    sources = np.array([ROOT, _NEW, ROOT, *[_NEW] * (BRANCHES * by_hand), *range(1, len(old))])
    questions = [None if node == _NEW else old.questions[node] for node in sources]
    questions[:2] = opening, first_page

    def moved(values: np.ndarray, new: float) -> np.ndarray:
        return np.asarray(np.append(values, values.dtype.type(new))[sources])

    gain, stop = moved(old.gain, 0), moved(old.stop, Stop.FEW_USERS)
    gain[ROOT], stop[[bool(each) for each in questions]] = 0, Stop.SPLIT
    tree = Tree(tuple(questions), gain, stop, moved(old.users, 0), moved(old.ratings, 0))
    columns = (getattr(stats, each.name) for each in fields(NodeStats))
    stats = NodeStats(*(moved(each, np.nan if each.dtype.kind == "f" else 0) for each in columns))
    return replace(model, trees=(tree,), stats=(stats,), edits=under(model.edits, opening))
