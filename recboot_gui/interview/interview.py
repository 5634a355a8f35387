"""The interview as the API offers it: items are named by their ids, as written in the file."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats
from recboot_gui.core.errors import SettingError
from recboot_gui.core.settings import Spec
from recboot_gui.data.catalogue import Catalogue, as_id
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.listing import Lister
from recboot_gui.interview.reasons import Pick, explain
from recboot_gui.questions.evidence import NO_ITEM, Evidence
from recboot_gui.questions.nouns import nouns_for
from recboot_gui.questions.vocabulary import Vocabulary
from recboot_gui.trees.tree import ROOT, Tree

_COUNT = Spec("", "", kind=int)
_CAP = Spec("", "", kind=int, optional=True)
_SHARE = Spec("", "", high=1, optional=True)
_BY_WORD = {answer.word: answer for answer in Answer}


@dataclass(frozen=True)
class Reason:
    """Why an item is recommended: a liked item, a chosen topic, or neither."""

    text: str
    item: str | None = None
    topic: str | None = None
    new: bool = False  # Nobody has rated the recommended item yet.

    def __str__(self) -> str:
        return self.text


class Interview:
    def __init__(self, interviewer: Interviewer, tree: Tree) -> None:
        self._conversation, self._tree = Conversation(interviewer), tree
        self._catalogue, self._predictor = interviewer.catalogue, interviewer.predictor
        self._latest: Lister | None = None

    @property
    def topics(self) -> list[str]:
        """What `prefer` and `avoid` take; may be empty."""
        return list(self._conversation.interviewer.topics)

    @property
    def attributes(self) -> dict[str, list[str]]:
        """What `tell` takes: the enabled attributes, with their values."""
        return {name: list(values) for name, values in self._predictor.attributes.items()}

    @property
    def questions(self) -> list[str]:
        """The unanswered items on the current page; empty when finished."""
        return [self._catalogue.ids[item] for item in self._conversation.page]

    @property
    def path(self) -> list[str]:
        """The names of the branches taken so far in the first tree, as they are drawn."""
        node = node_reached(self._tree, self._conversation.evidence)
        return path_to(self._tree, self._conversation.interviewer, node)

    def prefer(self, topic: str) -> None:
        """Choose a genre, tag or decade. It counts as evidence, and has a place in the list."""
        self._conversation.mark_topic(topic, Answer.LIKE)

    def avoid(self, topic: str) -> None:
        """Turn a topic down. Its items stay out of the list, unless one of them is liked."""
        self._conversation.mark_topic(topic, Answer.DISLIKE)

    def tell(self, name: str, value: str) -> None:
        self._conversation.tell(name, value)

    def answer(self, item: str, answer: str) -> None:
        """Answer "like", "dislike" or "unknown" about any item, asked or not, in any order."""
        if not isinstance(answer, str) or answer not in _BY_WORD:
            raise SettingError(f"An answer is like, dislike or unknown, not {answer!r}.")
        self._conversation.answer(self._catalogue.index(as_id(item)), _BY_WORD[answer])

    def rate(self, item: str, rating: float) -> None:
        """Answer with a rating on the data's scale."""
        self._conversation.rate(self._catalogue.index(as_id(item)), rating)

    def extend(self, count: int) -> None:
        """Ask `count` more questions, if the method can ask past its trees."""
        self._conversation.extend(_COUNT.checked("count", count))

    def predict(self, items: Iterable[str]) -> Floats:
        """Return predicted ratings. An item never seen in training gets the global mean."""
        indices = np.array(self._find(items), np.int64)
        (ratings,) = self._lister().predictions.ratings(indices)
        return np.where(indices == NO_ITEM, self._predictor.global_mean, ratings)

    def recommend(
        self,
        count: int = 10,
        exclude: Iterable[str] = (),
        *,
        distinctiveness: float | None = None,
        variety: int | None = None,
    ) -> list[str]:
        """Return item ids, best first, and never one answered like or dislike.

        `distinctiveness` runs from 0, safe favourites, to 1, what sets this person apart.
        `variety` is the most titles of one series in ten places; 0 sets no cap.
        """
        excluded = [item for item in self._find(exclude, with_new=True) if item != NO_ITEM]
        top = self._lister(distinctiveness, variety).top(_COUNT.checked("count", count), excluded)
        return [self._catalogue.ids[item] for item in top]

    def reasons(
        self, items: Iterable[str], *, distinctiveness: float | None = None
    ) -> list[Reason]:
        """Return why each item of a list is there."""
        indices = [self._catalogue.index(each, with_new=True) for each in as_ids(items)]
        picks = explain(self._lister(distinctiveness), indices)
        return [worded(pick, self._catalogue) for pick in picks]

    def _lister(self, distinctiveness: float | None = None, variety: int | None = None) -> Lister:
        """A list, its reasons and its ratings are mostly wanted together, so they share one."""
        interviewer, said = self._conversation.interviewer, self._conversation.evidence.batch
        share = _SHARE.checked("distinctiveness", distinctiveness)
        style = interviewer.styled(share, _CAP.checked("variety", variety))
        if not (self._latest and self._latest.said is said and self._latest.style == style):
            self._latest = Lister(interviewer, said, style)
        return self._latest

    def _find(self, ids: Iterable[str], with_new: bool = False) -> list[int]:
        found = (self._catalogue.find(each, with_new) for each in as_ids(ids))
        return [NO_ITEM if item is None else item for item in found]


def node_reached(tree: Tree, evidence: Evidence) -> int:
    """Someone who has said nothing is at the root, and has not yet skipped the opening screen."""
    return tree.walk(evidence) if evidence.answers or evidence.choices else ROOT


def path_to(tree: Tree, interviewer: Interviewer, node: int) -> list[str]:
    """Return the names of the branches that lead to a node."""
    catalogue = interviewer.catalogue
    words = Vocabulary(catalogue, nouns_for(catalogue.kind), interviewer.predictor.has_ratings)
    return [question.named_branches(words)[branch].name for question, branch in tree.route(node)]


def worded(pick: Pick, catalogue: Catalogue) -> Reason:
    cause, new = pick.because, pick.item in catalogue.new_items
    if cause is None:
        return Reason("New" if new else "Popular with people like you", new=new)
    if isinstance(cause, str):
        return Reason(f"You chose {cause}", topic=cause, new=new)
    return Reason(f"You liked {catalogue.label(cause)}", item=catalogue.ids[cause], new=new)


def as_ids(given: Iterable[str]) -> list[str]:
    """Take one id as a list of one."""
    several = isinstance(given, Iterable) and not isinstance(given, str)
    return list(map(as_id, given if several else [given]))
