"""The sentences that tell a replay."""

from recboot_gui.inspection.naming import Terms, capitalised
from recboot_gui.inspection.replay import Replay, Step
from recboot_gui.ui.tree import formatting

_NAMED = 2


def story(replay: Replay, terms: Terms) -> list[tuple[str, str]]:
    """Return, for each step, what the person said and what that did to their score and list."""
    told = []
    for before, step in zip([None, *replay.steps], replay.steps, strict=False):
        parts = [_score(before, step, terms)] * bool(replay.scored)
        last = step is replay.steps[-1]
        parts.append(_final_list(replay, terms) if last else _newcomers(before, step, terms))
        told.append((capitalised(_said(step, terms)), " ".join(parts)))
    return told


def _said(step: Step, terms: Terms) -> str:
    if step.answers:
        return "volunteered: " * step.volunteered + terms.replied(step.answers)
    return terms.opened(step.evidence) if step.opening else "before any answer"


def _score(before: Step | None, step: Step, terms: Terms) -> str:
    now = f"{terms.metric.label()} {formatting.score(step.score)}"
    if before is None:
        return f"{now}."
    return f"{now} ({formatting.change(step.score - before.score, terms.metric)})."


def _newcomers(before: Step | None, step: Step, terms: Terms) -> str:
    earlier = {pick.item for pick in before.picks} if before else set()
    new = [terms.name(pick.item) for pick in step.picks if pick.item not in earlier]
    if not new:
        return "Nothing new enters their list."
    named = ", ".join(new[:_NAMED]) + f" and {len(new) - _NAMED} more" * (len(new) > _NAMED)
    return f"New in their list: {named}." if before else f"Their list has {named}."


def _final_list(replay: Replay, terms: Terms) -> str:
    lines = ["They leave with:"]
    for place, pick in enumerate(replay.steps[-1].picks, start=1):
        lines.append(f"{place}. {terms.catalogue.label(pick.item)}")
        if (rating := replay.scored.get(pick.item)) is not None:
            lines[-1] += f", which they {f'rated {rating:g}' if terms.graded else 'picked'}"
    return "\n".join(lines)
