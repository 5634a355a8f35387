"""One tree of a model together with the ratings behind it: who is where, and how well served."""

from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.split import HeldOut, SplitRatings
from recboot_gui.inspection.differences import Difference, difference
from recboot_gui.interview.model import Model
from recboot_gui.interview.node_stats import Walks
from recboot_gui.interview.predictor import Forecast
from recboot_gui.system.parallel import Workers
from recboot_gui.training.editing import search_of
from recboot_gui.training.measuring import panels
from recboot_gui.trees.routing import Membership, membership
from recboot_gui.trees.search import SplitSearch
from recboot_gui.trees.tree import Tree, typical_of


def node_forecast(model: Model, index: int, node: int) -> Forecast:
    """Return what is predicted for a typical person at a node."""
    return model.predictor.alone(index).forecast(typical_of(model.trees[index].route(node)))


@dataclass(frozen=True, eq=False)
class Probe:
    """Free to make. Its parts are built on first use, which belongs on a worker thread."""

    model: Model
    data: SplitRatings
    index: int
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
        """The held-out users that the node statistics are about."""
        return panels(self.data, self.model.settings)[1]

    @cached_property
    def walks(self) -> Walks:
        return Walks.of(self.tree, self.model.predictor.alone(self.index), self.people, Workers())

    @property
    def held(self) -> Membership:
        return self.walks.members

    def search(self, workers: Workers) -> SplitSearch:
        with self._building:
            if not self._searches:
                self._searches.append(
                    search_of(self.model, self.data.training, self.index, workers)
                )
        return self._searches[0]

    def sums(self, node: int, steps: int = 0) -> Floats:
        """Return the yardstick's sums for a node's held-out users, there or some steps on."""
        sums: Floats = self.walks.sums[self.held.users(node), self.tree.depth[node] + steps]
        return sums

    def counts(self, node: int) -> Ints:
        return self.walks.counts[self.held.users(node)]

    def difference(self, node: int, before: Floats, after: Floats, tests: int = 1) -> Difference:
        users = self.held.users(node)
        return difference(self.model.yardstick, self.people, users, before, after, tests)

    def from_parent(self, node: int) -> Difference:
        """What the last answers did for the held-out users who gave them."""
        return self.difference(node, self.sums(node, -1), self.sums(node))

    def of_split(self, node: int, tests: int = 1) -> Difference:
        """What a node's questions do for all the held-out users who are asked them."""
        return self.difference(node, self.sums(node), self.sums(node, 1), tests)
