"""Whether a person wants nothing but titles in all the topics that they chose.

Most people who choose Horror like it a little more than others do. A few, the devotees, want
nothing else. The answers tell which of the two a person is.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import expit, logit

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.methods.pages import constants
from recboot_gui.methods.pages.posterior import Posterior
from recboot_gui.questions.evidence import NO_ITEM, EvidenceBatch


@dataclass(frozen=True, eq=False)
class Devotion:
    """For a batch of people. The topics are only those that someone in it has marked."""

    said: EvidenceBatch
    posterior: Posterior
    marks: Ints  # (people, topics)
    members: Bools  # (topics, items)
    decades: Bools  # (topics)

    @cached_property
    def chosen(self) -> Floats:
        chosen: Floats = (self.marks == Answer.LIKE).astype(float)
        return chosen

    @cached_property
    def facets(self) -> Floats:
        """(people): how many chosen topics an item can be in. It has only one decade."""
        facets: Floats = self.chosen @ ~self.decades + (self.chosen @ self.decades > 0)
        return facets

    @cached_property
    def evidence(self) -> Floats:
        """(people): the log-likelihood of the answers for a devotee, less that for anyone else."""
        said, chances = self.said, np.array(constants.DEVOTEE_ANSWERS)
        matches = np.einsum("pt,tpa->pa", self.chosen, self.members[:, said.items])
        if not self.posterior.likelihood.rating_model:  # A log has no dislikes.
            chances[:, 1:] = chances[:, 1:].sum(axis=1, keepdims=True)
        inside = (matches == self.facets[:, None]).astype(int)
        own = (np.log(chances)[inside, said.answers] * (said.items != NO_ITEM)).sum(axis=1)
        evidence: Floats = own - self.posterior.log_evidence
        return evidence

    def chances(self, prior: float) -> Floats:
        """Return (people): the chance that each is a devotee."""
        further = constants.FURTHER_TOPIC * (self.facets - 1)
        return np.where(self.facets > 0, expit(logit(prior) - further + self.evidence), 0)

    def leanings(self, chances: Floats) -> Floats:
        """Return (people, topics): what being in each topic adds to the log of an item's score."""
        devoted = constants.DEVOTED_LEAN * chances / self.facets.clip(1)
        leanings: Floats = self.chosen * (constants.TOPIC_LEAN + devoted[:, None])
        return leanings

    @property
    def is_open(self) -> Bools:
        """(people): whether it is still worth asking titles that only a devotee would know."""
        few = (self.facets > 0) & (self.facets <= constants.MOST_TESTED_FACETS)
        is_open: Bools = few & (self.evidence > constants.REFUTED)
        return is_open
