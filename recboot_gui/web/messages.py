"""The server's request and response schemas, and their limits.

/openapi.json is generated from these classes, so their names and docstrings are public.
"""

from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

MAX_HEADER_BYTES = 64 * 1024
MAX_BODY_BYTES = 64 * 1024
MAX_ANSWERS = 200
MAX_LISTED = 100
MAX_IDS = 1000  # In `exclude`, and in `predict`.
MAX_CHOICES = 64  # In `topics`, in `avoid`, and in `attributes`.
MAX_QUERY_LENGTH = 200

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
    extra: int = Field(
        default=0, ge=0, le=MAX_ANSWERS, description="Questions past the planned ones."
    )
    count: int = Field(default=10, ge=0, le=MAX_LISTED, description="How many to recommend.")
    exclude: list[Id] = Field(default=[], max_length=MAX_IDS, description="Never recommend these.")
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


class Item(BaseModel):
    id: Id
    title: str = Field(description="Plain text, without the year. Escape it for HTML.")
    year: int | None
    creator: str
    genres: list[str]


class Why(BaseModel):
    text: str = Field(description="In English. Word your own from `item` and `topic`.")
    item: Id | None = Field(description="A liked item that raised this one.")
    topic: str | None = Field(description="A chosen topic that raised this one.")


class Recommendation(Item):
    reason: Why
    new: bool = Field(description="Nobody has rated it yet.")
    rating: float | None = Field(description="Predicted; null on a log and for a new item.")


class Next(BaseModel):
    questions: list[Item] = Field(description="The unanswered titles of the current page.")
    finished: bool
    path: list[str] = Field(description="The names of the branches taken so far, in English.")
    recommendations: list[Recommendation]
    predictions: dict[str, float] = Field(description="By id, for those in `predict`.")


class Scale(BaseModel):
    low: float
    high: float
    like_from: float


class About(BaseModel):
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
