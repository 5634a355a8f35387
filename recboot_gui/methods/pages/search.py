"""Growing the page tree: one page for all the users at a node, and three branches below it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.methods.pages.branching import page_of
from recboot_gui.methods.pages.choosing import Chooser, Draft
from recboot_gui.questions.evidence import EvidenceBatch
from recboot_gui.questions.question_set import Title
from recboot_gui.questions.replies import answer_table
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.search import Choice, Group, Scores, SplitSearch
from recboot_gui.trees.tree import items_on

_MOST_USERS = 2000  # Of a node, to find its branches.
_MOST_STATES = 48  # Sets of answers that stand for a node's users when its page is chosen.
_ALWAYS_SHARED = 2  # Pages, before which users have said too little to want their own.
_ITEMS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class PageSearch(SplitSearch):
    chooser: Chooser
    training: Ratings
    pool: Bools

    def score(self, groups: Sequence[Group], candidates: Bools, workers: Workers) -> list[Scores]:
        def scores(group: Group) -> Scores:
            asked = items_on(group.route)
            items = np.setdiff1d(np.flatnonzero(candidates), asked)
            if not (len(items) and len(self._users(group))):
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
        if not len(self._users(group)):  # A page set by hand still needs its branches.
            group = Group(group.route, np.arange(self.training.n_users))
        pool = np.union1d(np.flatnonzero(candidates), np.array(items, np.int64))
        draft = Draft(self.chooser, pool, *self._states(group))
        judged = (
            size > 1 and len(group.route) >= _ALWAYS_SHARED and not (len(items) or group.by_hand)
        )
        if judged and draft.shared_part(size) < self.chooser.settings.least_shared:
            return Choice()
        for item in items:
            draft.force(item)
        draft.fill(size, candidates[pool])
        page, gain = draft.pages[0].tolist(), float(draft.gain[0])
        if len(page) <= 1:
            return Choice(Title((page[0],)), gain) if page else Choice()
        every = np.array([*asked, *page])
        answers, counts = self._answers(group, every)
        embeddings = self.chooser.predictor.embedding(EvidenceBatch.of(every, answers))
        return Choice(page_of(page, answers[:, len(asked) :], counts, embeddings), gain)

    def _users(self, group: Group) -> Ints:
        copies = group.copies
        return group.users if copies is None else np.repeat(group.users, copies[group.users])

    def _answers(self, group: Group, items: Ints) -> tuple[Ints, Ints]:
        """Return the distinct answers (sets, items) of a node's users, and how many gave each."""
        users = self._users(group)
        users = users[:: -(-len(users) // _MOST_USERS)]
        answers = answer_table(self.training, users, items)
        return np.unique(answers, axis=0, return_counts=True)

    def _states(self, group: Group) -> tuple[EvidenceBatch, Floats]:
        """Return sets of answers that stand for a node's users, and each one's share of them."""
        items = np.array(items_on(group.route), np.int64)
        answers, counts = self._answers(group, items)
        if len(answers) > _MOST_STATES:  # Evenly through the sorted sets, which beats drawing lots.
            marks = (np.arange(_MOST_STATES) + 0.5) / _MOST_STATES * counts.sum()
            kept, counts = np.unique(np.searchsorted(counts.cumsum(), marks), return_counts=True)
            answers = answers[kept]
        return EvidenceBatch.of(items, answers), counts / counts.sum()
