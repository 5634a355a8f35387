"""Growing the page tree: one page for all the users at a node, and three branches below it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.data.ratings import Ratings
from recboot_gui.methods.pages.branching import page_of
from recboot_gui.methods.pages.choosing import Chooser, Draft
from recboot_gui.methods.pages.grouping import opening_of
from recboot_gui.questions.evidence import Choice as OpeningChoice
from recboot_gui.questions.evidence import EvidenceBatch
from recboot_gui.questions.opening import Opening, as_opening
from recboot_gui.questions.question_set import Title
from recboot_gui.questions.replies import answer_table
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.search import Choice, Group, Scores, SplitSearch
from recboot_gui.trees.tree import items_on

_MOST_USERS = 2000  # Of a node, to find its branches.
# Sets of answers that stand for a node's users when its page is chosen. A group's users are more
# alike, and fewer sets serve them as well.
_MOST_STATES, _MOST_GROUP_STATES = 48, 16
_ALWAYS_SHARED = 2  # Pages, before which users have said too little to want their own.
_ITEMS_AT_ONCE = 1000

MOST_SLOTS = 2


@dataclass(frozen=True, eq=False)
class PageSearch(SplitSearch):
    chooser: Chooser
    training: Ratings
    pool: Bools
    choices: tuple[OpeningChoice, ...] = ()  # What the opening screen offers.
    _simulated: dict[Opening, EvidenceBatch] = field(default_factory=dict)

    def opening(self) -> Opening | None:
        if not self.choices:
            return None
        return opening_of(self.chooser.predictor, self.choices, self.training)

    def score(self, groups: Sequence[Group], candidates: Bools, workers: Workers) -> list[Scores]:
        def scores(group: Group) -> Scores:
            asked = items_on(group.route)
            items = np.setdiff1d(np.flatnonzero(candidates), asked)
            if not (len(items) and len(group.users)):
                return Scores(items[:0], np.zeros(0))
            states = self._states(group)
            parts = np.array_split(items, -(-len(items) // _ITEMS_AT_ONCE))
            gains = workers.map(lambda part: Draft(self.chooser, part, *states).gains()[0], parts)
            return Scores(items, np.concatenate(gains))

        return workers.map(scores, groups)

    def split(self, groups: Sequence[Group], candidates: Bools, workers: Workers) -> list[Choice]:
        return workers.map(lambda group: self.ask(group, (), candidates, workers), groups)

    def ask(
        self, group: Group, items: Sequence[int], candidates: Bools, workers: Workers
    ) -> Choice:
        size, asked = self.chooser.settings.page_size, items_on(group.route)
        if len(group.users) < LEAST_GROUP:  # A page of their own would tell of them.
            group = Group(group.route, np.arange(self.training.n_users))
        pool = np.union1d(np.flatnonzero(candidates), np.array(items, np.int64))
        draft = Draft(self.chooser, pool, *self._states(group))
        pages = sum(bool(question.items) for question, _ in group.route)
        judged = size > 1 and pages >= _ALWAYS_SHARED and not (len(items) or group.by_hand)
        slots = min(MOST_SLOTS, size // 2, size - len(items)) if _marked_opening(group) else 0
        if judged and draft.shared_part(size) < self.chooser.settings.least_shared:
            return Choice()
        for item in items:
            draft.force(item)
        draft.fill(size - slots, candidates[pool])
        page, gain = draft.pages[0].tolist(), float(draft.gain[0])
        if not page or len(page) + slots == 1:
            return Choice(Title((page[0],)), gain) if page else Choice()
        said, counts = self._said(group, np.array([*asked, *page]))
        embeddings = self.chooser.predictor.embedding(said)
        branched = page_of(page, said.answers[:, len(asked) :], counts, embeddings)
        return Choice(replace(branched, slots=slots), gain)

    def _said(self, group: Group, items: Ints) -> tuple[EvidenceBatch, Ints]:
        """Return each distinct thing that a node's users say, and how many say it."""
        users = group.users[:: -(-len(group.users) // _MOST_USERS)]
        said = EvidenceBatch.of(items, answer_table(self.training, users, items))
        if opening := _marked_opening(group):
            if opening not in self._simulated:
                self._simulated[opening] = opening.simulated(self.training)
            said = replace(
                said, choices=opening.choices, marks=self._simulated[opening].marks[users]
            )
        said, places = said.distinct()
        return said, np.bincount(places)

    def _states(self, group: Group) -> tuple[EvidenceBatch, Floats]:
        """Return sets of answers that stand for a node's users, and each one's share of them."""
        said, counts = self._said(group, np.array(items_on(group.route), np.int64))
        most = _MOST_GROUP_STATES if _marked_opening(group) else _MOST_STATES
        if len(said) > most:  # Evenly through the sorted sets, which beats drawing lots.
            marks = (np.arange(most) + 0.5) / most * counts.sum()
            kept, counts = np.unique(np.searchsorted(counts.cumsum(), marks), return_counts=True)
            said = said[kept]
        return said, counts / counts.sum()


def _marked_opening(group: Group) -> Opening | None:
    """Return the opening screen, if the node's users marked something there."""
    for question, branch in group.route[:1]:
        if branch != question.blank_branch:
            return as_opening(question)
    return None
