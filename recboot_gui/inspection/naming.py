"""What to call the branches of a node, and the people who take them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from recboot_gui.data.ratings import Answer
from recboot_gui.interview.metrics import Metric, main_metric
from recboot_gui.interview.model import Model
from recboot_gui.questions.evidence import Choice, Evidence
from recboot_gui.questions.nouns import Nouns, nouns_for
from recboot_gui.questions.question_set import Branch, QuestionSet
from recboot_gui.questions.vocabulary import Vocabulary
from recboot_gui.trees.tree import ROOT, Route, Tree

EVERYONE = "Everyone"
OPENING = "Opening screen"


@dataclass(frozen=True, eq=False)
class Terms(Vocabulary):
    """The words that fit one model, its catalogue and its kind of feedback."""

    paged: bool = False
    endless: bool = False  # The interview can go on past a leaf.

    @classmethod
    def of(cls, model: Model, nouns: Nouns | None = None) -> "Terms":
        nouns = nouns or nouns_for(model.catalogue.kind)
        graded, paged = model.predictor.has_ratings, model.settings.page_size > 1
        return cls(model.catalogue, nouns, graded, paged, model.policy.endless)

    @property
    def metric(self) -> Metric:
        return main_metric(self.graded)

    @property
    def score(self) -> str:
        """The metric's name within a sentence."""
        return self.metric.label() if self.graded else self.metric.label().lower()

    @property
    def row(self) -> str:
        """What one row of the data is called."""
        return "rating" if self.graded else "pick"

    @property
    def unit(self) -> str:
        """What one node asks."""
        return "page" if self.paged else "question"

    def replied(self, answers: Mapping[int, Answer]) -> str:
        """Tell one person's answers. Of several, those that they knew say it all."""
        told = [(self.catalogue.label(item), answer) for item, answer in answers.items()]
        known = [each for each in told if each[1] != Answer.UNKNOWN or len(told) == 1]
        return self.said(known) or f"{self.knew} none of {len(told)}"

    def opened(self, evidence: Evidence) -> str:
        """Tell what one person did on the opening screen."""
        told = [*evidence.topics, *map(choice_name, evidence.attributes.items())]
        parts = ("chose", told), ("turned down", evidence.avoided)
        said = "; ".join(f"{verb} {', '.join(names)}" for verb, names in parts if names)
        return said or "skipped the opening screen"

    def groups_named(self, tree: Tree, query: str) -> list[int]:
        """Return the branches of the opening screen that have these words in their names."""
        groups, words = tree.children(ROOT) if tree.opening else (), query.casefold()
        return [each for each in groups if words in self.branch_into(tree, each).name.casefold()]

    def branches(self, question: QuestionSet) -> tuple[Branch, ...]:
        """Return a question set's named branches. Naming is slow, so they are remembered."""
        if id(question) not in self._named:
            self._named[id(question)] = question, question.named_branches(self)
        return self._named[id(question)][1]

    def branch_into(self, tree: Tree, node: int) -> Branch:
        question = tree.questions[tree.parent[node]]
        assert question
        return self.branches(question)[tree.branch_into(node)]

    def step_into(self, tree: Tree, node: int) -> str:
        """Return "Liked Fargo (1996)"."""
        return EVERYONE if node == ROOT else capitalised(self.branch_into(tree, node).name)

    def who(self, route: Route) -> str:
        """Return "People who liked Fargo (1996), then knew none"."""
        steps = [self.branches(question)[branch].clause for question, branch in route]
        return f"People who {', then '.join(steps)}" if steps else EVERYONE

    @cached_property
    def _named(self) -> dict[int, tuple[QuestionSet, tuple[Branch, ...]]]:
        """By identity, since pages of the same titles are equal whatever their branches."""
        return {}


def choice_name(choice: Choice) -> str:
    return choice if isinstance(choice, str) else " ".join(choice)


def capitalised(words: str) -> str:
    return words[:1].upper() + words[1:]
