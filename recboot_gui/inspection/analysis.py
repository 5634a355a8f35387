"""One tree of a model together with the ratings behind it: who is where, and how well served."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Lock
from typing import NamedTuple

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.split import HeldOut, Role, SplitRatings
from recboot_gui.inspection.differences import Difference, difference
from recboot_gui.interview.model import Model
from recboot_gui.interview.node_stats import PathScores, opened
from recboot_gui.interview.simulator import SKIPPERS, Interviews, simulate
from recboot_gui.system.parallel import Workers, start_workers
from recboot_gui.training.editing import search_of
from recboot_gui.training.measuring import panels
from recboot_gui.trees.routing import Membership, membership
from recboot_gui.trees.search import SplitSearch
from recboot_gui.trees.tree import ROOT, Tree

MOST_INTERVIEWED = 2000


class Interviewed(NamedTuple):
    """Some users' interviews, and each one's part of the model's metric at the end."""

    interviews: Interviews
    sums: Floats
    counts: Ints


def interviews_of(model: Model, people: HeldOut, users: Ints, workers: Workers) -> Interviews:
    """Interview users who fill in the opening screen as they do for the node statistics."""
    start = opened(model.trees[0], people)
    start = None if start is None else start[users]
    return simulate(model.interviewer, people.answering, workers, SKIPPERS, users, start=start)


@dataclass(frozen=True, eq=False)
class TreeAnalysis:
    """Free to make. Its parts are built on first use, which belongs on a worker thread."""

    model: Model
    data: SplitRatings
    index: int
    unseen: bool = False  # Look at the unseen half of the held-out users, to test an edit.
    _searches: list[SplitSearch] = field(default_factory=list)
    _building: Lock = field(default_factory=Lock)

    @property
    def tree(self) -> Tree:
        return self.model.trees[self.index]

    @cached_property
    def trained(self) -> Membership:
        return membership(self.tree, self.data.training)

    @cached_property
    def people(self) -> HeldOut:
        """The validation users that the node statistics are about, or else the unseen ones."""
        if self.unseen:
            return self.data.held_out(Role.UNSEEN)
        return panels(self.data, self.model.settings)[1]

    @cached_property
    def scores(self) -> PathScores:
        return PathScores.of(
            self.tree, self.model.interviewer_of(self.index), self.people, Workers()
        )

    @property
    def held(self) -> Membership:
        return self.scores.members

    def sample(self, node: int = ROOT) -> Ints:
        """Return the held-out users at a node, or a random MOST_INTERVIEWED of them.

        Slots cast no votes, so routing finds the same users as `held`, without its simulation.
        """
        users = np.sort(membership(self.tree, self.people.answering).users(node))
        return np.sort(np.random.default_rng(0).permutation(users)[:MOST_INTERVIEWED])

    def interviewed(self, model: Model, users: Ints, monitor: Monitor) -> Interviewed:
        """Give held-out users any model's whole interview: every tree, and past the leaves."""
        monitor.report("Interviewing the held-out users")
        with start_workers(None, monitor) as workers:
            interviewer, people = model.interviewer, self.people.for_catalogue(model.catalogue)
            done = interviews_of(model, people, users, workers)
            sums, counts = model.metric.measure(
                interviewer, people, done, done.page_ends[:, -1:], workers
            )
        return Interviewed(done, sums[:, 0], counts[:, 0])

    def search(self, workers: Workers) -> SplitSearch:
        with self._building:
            if not self._searches:
                self._searches.append(
                    search_of(self.model, self.data.training, self.index, workers)
                )
        return self._searches[0]

    def sums(self, node: int, steps: int = 0) -> Floats:
        """Return the metric's sums for a node's held-out users, there or some steps on."""
        sums: Floats = self.scores.sums[self.held.users(node), self.tree.depth[node] + steps]
        return sums

    def counts(self, node: int) -> Ints:
        return self.scores.counts[self.held.users(node)]

    def difference(self, node: int, before: Floats, after: Floats, tests: int = 1) -> Difference:
        users = self.held.users(node)
        return difference(
            self.model.metric, self.people, users, self.counts(node), before, after, tests
        )

    def from_parent(self, node: int) -> Difference:
        """What the last answers did for the held-out users who gave them."""
        found = self.difference(node, self.sums(node, -1), self.sums(node))
        return replace(found, biased=self._chosen_by_hand(int(self.tree.parent[node])))

    def of_split(self, node: int, tests: int = 1) -> Difference:
        """What a node's questions do for all the held-out users who are asked them."""
        found = self.difference(node, self.sums(node), self.sums(node, 1), tests)
        return replace(found, biased=self._chosen_by_hand(node))

    def _chosen_by_hand(self, node: int) -> bool:
        """Whether an edit decided what the node asks, with the validation users in view."""
        paths = {self.tree.path(node)}
        if self.tree.opening and not self.tree.pages_above[node]:
            # An edit at the opening screen changes the first pages, and not the screen.
            paths = set() if node == ROOT else paths | {""}
        return any(
            edit.action.has_node and edit.tree == self.index and edit.path in paths
            for edit in self.model.edits
            if edit.seen == self.model.split
        )

    def against(self, other: Model, node: int, monitor: Monitor) -> Difference:
        """Compare the whole interviews of a node's held-out users: this model minus the other."""
        model, users = self.model, self.sample(node)
        old, new = (self.interviewed(each, users, monitor) for each in (other, model))
        found = difference(model.metric, self.people, users, new.counts, old.sums, new.sums)
        chosen = any(
            edit.seen == model.split and edit not in theirs.edits
            for own, theirs in ((model, other), (other, model))
            for edit in own.edits_for(theirs.catalogue)
        )
        return replace(found, biased=chosen and not self.unseen)
