"""One step of a visit: what a person has said in; their next page, list and reasons out.

The kiosk and the server both call this. web/browser/offline/step.js is its twin.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.interviewer import ListStyle
from recboot_gui.interview.listing import Lister
from recboot_gui.interview.reasons import Pick, explain
from recboot_gui.kiosk.prepared_model import LIST_LENGTH, PreparedModel
from recboot_gui.questions.evidence import Evidence


@dataclass(frozen=True, eq=False)
class Step:
    """Each result is worked out when it is first wanted."""

    prepared: PreparedModel
    conversation: Conversation
    style: ListStyle
    hidden: Collection[int] = ()
    only: Sequence[str] = ()  # The topics that the list keeps to.
    count: int = LIST_LENGTH

    @cached_property
    def lister(self) -> Lister:
        return self._lister_for(self.conversation.evidence)

    @cached_property
    def top(self) -> list[int]:
        return self._top(self.lister) if self.count else []

    @cached_property
    def picks(self) -> list[Pick]:
        return explain(self.lister, self.top) if self.top else []

    @cached_property
    def brought_in(self) -> int:
        """How many recommendations would be missing without the answers.

        What the style, the filter or hiding a title brought in does not count.
        """
        prepared = self.prepared
        usual = self.style == (prepared.distinctiveness, prepared.variety)
        usual &= self.count == LIST_LENGTH and not (self.hidden or self.only)
        otherwise = prepared.for_everyone if usual else self._top(self._lister_for(Evidence()))
        return sum(item not in otherwise for item in self.top)

    @cached_property
    def can_ask_more(self) -> bool:
        """Choosing a page is slow, so it is tried only if the questions may have run out."""
        model, conversation = self.prepared.model, self.conversation
        always_open = (model.follow_up_items & (model.series < 0)).sum()
        if model.policy.endless and always_open > len(conversation.evidence.answers):
            return True
        return bool(conversation.page) or conversation.can_extend

    def _lister_for(self, evidence: Evidence) -> Lister:
        return Lister(self.prepared.model.interviewer, evidence.batch, self.style)

    def _top(self, lister: Lister) -> list[int]:
        return lister.top(self.count, self.hidden, self.prepared.within(self.only))


def opening_evidence(
    prepared: PreparedModel,
    topics: Iterable[str],
    avoided: Iterable[str],
    attributes: Mapping[str, str],
) -> Evidence:
    """Return what the opening screens tell a model. A topic that is in both is turned down.

    A method that cannot use chosen topics is not told of them: they filter its list instead.
    """
    turned_down = dict.fromkeys(avoided)
    chosen = dict.fromkeys(topics if prepared.model.predictor.topics else ())
    return Evidence(
        topics=tuple(topic for topic in chosen if topic not in turned_down),
        avoided=tuple(turned_down),
        attributes=attributes,
    )
