"""The columns of the Candidates page's table."""

from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter

from recboot_gui.inspection.candidates import CandidateScores
from recboot_gui.inspection.layout import is_opening
from recboot_gui.inspection.measures import enough_heldout
from recboot_gui.inspection.naming import Terms
from recboot_gui.ui import text, theme
from recboot_gui.ui.tables import Column
from recboot_gui.ui.tree import formatting
from recboot_gui.ui.tree.branch_charts import paint_answers
from recboot_gui.ui.tree.inspector_table import change_column


def candidate_columns(candidate_scores: CandidateScores, terms: Terms) -> list[Column]:
    items, stats, analysis = (
        candidate_scores.items,
        candidate_scores.stats,
        candidate_scores.analysis,
    )
    titles, rows = candidate_scores.titles[items], f"{terms.row}s"

    def standing(place: int) -> tuple[str | None, str]:
        if items[place] in candidate_scores.asked:
            return theme.colours().accent, "\nAsked here"
        if candidate_scores.competed[items[place]]:
            return None, ""
        return theme.colours().muted, "\nLooked up; it did not compete"

    def answers(place: int) -> str:
        counts = enumerate(candidate_scores.answers(items[place]))
        return ", ".join(f"{terms.answer(k)} {text.count(n)}" for k, n in counts if n)

    def bar(painter: QPainter, box: QRect, place: int) -> None:
        counts = candidate_scores.answers(items[place])
        paint_answers(painter, QRectF(box), [count / max(sum(counts), 1) for count in counts[:2]])

    asking = (
        "the page with this in the chosen title's place" if candidate_scores.asked[1:] else "this"
    )
    if is_opening(analysis.tree, candidate_scores.node):
        asking = "this after the opening screen, beside any other titles for everyone,"
    heldout = change_column(
        candidate_scores.changes[items],
        terms,
        f"Asking {asking} against what is asked now, on the node's held-out users. Worked out for "
        "the leaders, and for any row that you select or search for.",
        bool(enough_heldout(analysis.model.stats[analysis.index])[candidate_scores.node]),
        "Against current",
    )
    return [
        Column(
            terms.nouns.one.capitalize(),
            titles,
            stretch=True,
            colour=lambda place: standing(place)[0],
            cell_tip=lambda place: titles[place] + standing(place)[1],
        ),
        Column(
            "Gain",
            candidate_scores.gains[items],
            formatting.gain,
            "What training maximises: asked alone, on the training users",
        ),
        heldout,
        Column(
            "Answers",
            stats.likes[items],
            tip="Among the node's training users",
            width=72,
            cell_tip=answers,
            paint=bar,
        ),
        Column(
            "Popularity",
            stats.popularity[items],
            tip=f"Its {rows} by the node's users",
            optional=True,
        ),
    ]
