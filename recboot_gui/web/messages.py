"""The server's request and response schemas.

/openapi.json is generated from these classes, so their names and docstrings are public.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from recboot_gui.web.limits import MAX_ANSWERS, MAX_BODY_BYTES, MAX_CHOICES, MAX_IDS, MAX_LISTED

Id = Annotated[str, Field(description="An item's id, as the data spells it.")]


class _Strict(BaseModel):
    # JSON can spell a lone surrogate, which no reply could encode. Pydantic refuses those only in
    # strings that have a constraint, so every string is given one.
    model_config = ConfigDict(
        strict=True, extra="forbid", allow_inf_nan=False, str_max_length=MAX_BODY_BYTES
    )


class Said(_Strict):
    """One answer: `answer` or `rating`, not both. A title left unmarked is "unknown"."""

    item: Id
    answer: Literal["like", "dislike", "unknown"] | None = None
    rating: float | None = Field(default=None, description="On the model's scale; not for a log.")
    asked: bool | None = Field(
        default=None,
        description="False for a volunteered answer, which uses up no question. If no answer says, "
        "they are matched with the model's pages.",
    )

    @model_validator(mode="after")
    def _one_of_two(self) -> Self:
        if (self.answer is None) == (self.rating is None):
            raise ValueError("give either an answer or a rating")
        return self


class SoFar(_Strict):
    """All that one person has said, and what is wanted back. `{}` begins an interview."""

    answers: list[Said] = Field(
        default=[], max_length=MAX_ANSWERS, description="In the order given."
    )
    topics: list[str] = Field(default=[], max_length=MAX_CHOICES, description="From /model.")
    avoid: list[str] = Field(
        default=[], max_length=MAX_CHOICES, description="Topics turned down, even if in `topics`."
    )
    attributes: dict[str, str] = Field(
        default={}, max_length=MAX_CHOICES, description="From /model."
    )
    page: list[Id] | None = Field(
        default=None,
        max_length=MAX_ANSWERS,
        description="The titles on screen, to keep as the questions; empty once finished.",
    )
    version: str | None = Field(default=None, description="Of the model that asked, from a reply.")
    extra: int = Field(
        default=0, ge=0, le=MAX_ANSWERS, description="Questions past the planned ones."
    )
    count: int = Field(default=10, ge=0, le=MAX_LISTED, description="How many to recommend.")
    exclude: list[Id] = Field(default=[], max_length=MAX_IDS, description="Never recommend these.")
    only: list[str] | None = Field(
        default=None, max_length=MAX_CHOICES, description="Topics that the list keeps to."
    )
    predict: list[Id] = Field(default=[], max_length=MAX_IDS, description="Predict these ratings.")
    distinctiveness: float | None = Field(
        default=None, ge=0, le=1, description="From safe favourites to what sets this person apart."
    )
    variety: int | None = Field(
        default=None,
        ge=0,
        le=MAX_LISTED,
        description="Most of one series in ten places; 0 is no cap.",
    )

    @model_validator(mode="before")
    @classmethod
    def _from_message(cls, body: Any) -> Any:
        """The embedded page's message can be posted as it is."""
        if isinstance(body, dict) and body.get("type") == "recboot":
            return {name: value for name, value in body.items() if name in cls.model_fields}
        return body


class ShelfWanted(_Strict):
    visit: str = Field(
        pattern="^[0-9a-f]{24,64}$",
        description="Random hex digits. Whoever has them can add steps.",
    )
    said: SoFar


class StepTaken(ShelfWanted):
    """A visit as it stands after one action."""

    number: int = Field(ge=0, lt=2**31, description="It rises with each step, and may skip.")
    screen: Literal["topics", "attribute", "page", "blind test", "list", "done"]
    page_number: int = Field(default=0, ge=0, le=MAX_ANSWERS, description="From 1, on a page.")
    seconds: float = Field(default=0, ge=0, description="Since the step before.")
    listed: list[Id] = Field(default=[], max_length=MAX_LISTED, description="The list in view.")
    picked: list[Id] | None = Field(
        default=None,
        max_length=MAX_LISTED,
        description="Ends the blind test. `said` must be what the shelf was asked for with.",
    )


class Card(BaseModel):
    """How RecBoot's own page draws an item."""

    title: str = Field(description="Without its series; empty if the data has none.")
    year: str
    volume: str
    genres: list[str] = Field(description="The most telling ones.")
    look: dict[str, str | bool]
    picture: str | None = Field(description="An address, relative to the server's.")


class Item(BaseModel):
    id: Id
    title: str = Field(description="Plain text, without the year. Escape it for HTML.")
    year: int | None
    creator: str
    genres: list[str]
    url: str | None = Field(description="From the item table; always http or https.")
    card: Card


class Why(BaseModel):
    text: str = Field(description="In English. Word your own from `item` and `topic`.")
    item: Id | None = Field(description="A liked item that raised this one.")
    topic: str | None = Field(description="A chosen topic that raised this one.")


class Recommendation(Item):
    reason: Why
    new: bool = Field(description="Nobody has rated it yet.")
    popular: bool = Field(description="Many training users know it.")
    rating: float | None = Field(description="Predicted; null on a log and for a new item.")


class Branch(BaseModel):
    items: list[Id] = Field(description="What was asked; nothing on the opening screen.")
    users: int = Field(description="Training users who went the same way; 0 if very few.")
    everyone: int = Field(description="All the training users.")


class Next(BaseModel):
    version: str = Field(description="Of the model.")
    questions: list[Item] = Field(description="The next page's unanswered titles, or `page`.")
    finished: bool
    planned: int = Field(description="How many questions there will be in all, at most.")
    can_ask_more: bool | None = Field(description="Null until finished.")
    path: list[str] = Field(description="The names of the branches taken so far, in English.")
    branches: list[Branch] = Field(description="One for each name in `path`.")
    answered: list[Item] = Field(description="The items of the answers that apply.")
    likes: list[Id]
    recommendations: list[Recommendation]
    brought_in: int | None = Field(
        description="How many of those the answers brought in. Null until finished."
    )
    predictions: dict[str, float] = Field(description="By id, for those in `predict`.")
    ignored: list[str] = Field(description="Ids, topics and attributes that this model lacks.")


class Scale(BaseModel):
    low: float
    high: float
    like_from: float


class About(BaseModel):
    version: str = Field(description="Of the model.")
    method: str
    items: int
    questions: int = Field(description="How many titles an interview asks, at most.")
    scale: Scale | None = Field(description="Null on a log, which takes no ratings.")
    distinctiveness: float = Field(description="Of the list, unless a request names another.")
    topics: list[str]
    attributes: dict[str, list[str]]


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class Problem(BaseModel):
    detail: str = Field(description="The cause, in a sentence.")
