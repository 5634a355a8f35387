"""What a comparison left out or did differently, kept as facts and put into words when shown."""

from dataclasses import dataclass

from recboot_gui.evaluation.naming import Identity

# Why a strategy is not scored.
OBSTACLES = {
    "all-users": "it was trained on all users",
    "other-split": "it was trained under another split, so it may have seen the scored users",
    "edited-splits": "it was edited with users in view whom other splits would score",
    "earlier-splits": "its earlier ratings are gone, so it cannot be trained for other splits",
    "all-seen": "nearly all of these held-out users were in view while it was edited",
    "needs-ratings": "it needs ratings, and this is a log",
    "no-topics": "the catalogue or the model has no topics to offer",
}
_SENTENCES = {
    **{key: f"{{who}} is left out: {reason}." for key, reason in OBSTACLES.items()},
    "retrained": "{who} is trained again, with its settings, for each other split.",
    "earlier-ratings": "{who} was trained on earlier ratings, and on none of the scored users.",
    "unseen-half": "A model was edited by hand, so only the unseen half of users is scored.",
    "seen-before": "Edits were carried over from another split. Of {1:,} users who could be "
    "scored, {0:,} were in view then, and are left out.",
    "drawn": "A random {0:,} of the {1:,} users were drawn.",
    "drawn-fewer": "A random {0:,} of the {1:,} users were drawn, and {2:,} of those had a rating "
    "to score.",
}


@dataclass(frozen=True)
class Note:
    key: str
    who: Identity | None = None
    counts: tuple[int, ...] = ()

    @property
    def words(self) -> str:
        """Empty for a kind of note that this release does not know."""
        who = self.who.label if self.who else "A strategy"
        return _SENTENCES.get(self.key, "").format(*self.counts, 0, 0, 0, who=who)
