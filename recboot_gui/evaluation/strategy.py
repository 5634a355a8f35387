"""What a comparison scores: a way from training users to an interview."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from enum import StrEnum

from recboot_gui.evaluation.model_cache import ModelCache, Recipe
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.model import Model
from recboot_gui.interview.policy import FixedList
from recboot_gui.interview.simulator import VISITORS, UserModel
from recboot_gui.training.registry import method_of

Lists = Callable[[ModelCache], Sequence[Sequence[int]]]


class Kind(StrEnum):
    ADAPTIVE = "adaptive"
    FIXED = "fixed"
    BARE = "bare"  # A fixed list without the opening screen.
    PLAIN = "plain"  # No interview at all.
    CEILING = "ceiling"


class LeftOut(Exception):
    """Raised by a fit, with the key of an obstacle that shows only once something is trained."""


@dataclass(frozen=True, eq=False)
class Strategy:
    """A method, a baseline, a published rival or a caller's own object."""

    name: str  # In exports and on the command line.
    label: str
    about: str
    fit: Callable[[ModelCache], Interviewer]
    _: KW_ONLY
    kind: Kind = Kind.ADAPTIVE
    needs_ratings: bool = False  # It cannot learn from a log.
    user_model: UserModel = VISITORS  # How the users answer it.
    recipe: Recipe | None = None  # Where it is a model of a registered method.
    title: str = ""  # What a person called it, if anyone did.
    number: int = 0  # Which of the project's models it is, from 1, if it is one.
    earlier: Model | None = None  # Where it is a model of earlier ratings, which has no recipe.

    @classmethod
    def of_model(cls, name: str, label: str, about: str, recipe: Recipe) -> "Strategy":
        return cls(
            name,
            label,
            about,
            lambda cache: cache.model(recipe).interviewer,
            needs_ratings=method_of(recipe.settings).needs_ratings,
            recipe=recipe,
            title=recipe.trained.name if recipe.trained else "",
        )

    @classmethod
    def of_lists(
        cls, name: str, label: str, about: str, lists: Lists, needs_ratings: bool = False
    ) -> "Strategy":
        """The same questions for everyone; several lists are dealt out among the users.

        They get the leading model's opening screen, predictor, rules for the top list and size of
        page, so that only the titles differ.
        """

        def fit(cache: ModelCache) -> Interviewer:
            lead = cache.lead
            size = lead.settings.page_size * lead.settings.trees
            first, *others = (FixedList(each, size) for each in lists(cache))
            return replace(lead.interviewer, policy=first, alternatives=tuple(others))

        return cls(
            name,
            label,
            about,
            fit,
            kind=Kind.FIXED,
            needs_ratings=needs_ratings,
        )

    def as_trained(self) -> "Strategy":
        """Score the recipe's model as it is. Training it again would not give the same one."""
        model = self.recipe and self.recipe.trained
        assert model
        return replace(self, fit=lambda _: model.interviewer, recipe=None, earlier=model)

    @property
    def is_way_of_answering(self) -> bool:
        """Whether it is the first model's interview, met by users who say more or less."""
        return self.kind is Kind.ADAPTIVE and self.user_model != VISITORS
