"""The page of the selected node's recommendations, and of one item's score from the root down."""

from functools import partial

from recboot_gui.inspection.naming import Terms
from recboot_gui.inspection.predictions import ItemTrace, Picks, picks_at, trace_of
from recboot_gui.interview.model import Model
from recboot_gui.trees.edits import Action
from recboot_gui.ui import text
from recboot_gui.ui.tables import Column
from recboot_gui.ui.tree import wording
from recboot_gui.ui.tree.controls import stretched
from recboot_gui.ui.tree.inspector_table import InspectorTable
from recboot_gui.ui.tree.page import InspectorPage
from recboot_gui.ui.tree.selection import Selection
from recboot_gui.ui.widgets import Segmented, button, column, row, search_box

_rating = partial(text.number, decimals=2)
_shift = partial(text.number, decimals=2, signed=True)


class PredictionsPage(InspectorPage):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "star", per_node=True)
        self.order = Segmented("Order", [name for name, _ in wording.ORDERS])
        for each, (_, tip) in zip(self.order.buttons, wording.ORDERS, strict=True):
            each.setToolTip(text.tooltip(tip))
        self.search = search_box("Search")
        self.table = InspectorTable("Predictions", self._follow)
        self.trace = InspectorTable("From the root to this node")
        self.caption = text.ElidedLabel(role="muted")
        self._picks: Picks | None = None
        self.hide_button = button(
            "Never recommend", self._hide, icon="ban", tip="The Edits page lists these"
        )
        chosen = stretched(row(self.caption, self.hide_button), {0: 1})
        content = column(row(self.order, self.search), self.table, chosen, self.trace)
        self.set_content(stretched(content, {1: 3, 3: 2}))
        self.order.changed.connect(self._list)
        self.search.textChanged.connect(self._list)
        selection.workspace.state_changed.connect(self._update_buttons)

    def invalidate(self) -> None:
        self._picks = None  # They may be of another catalogue.
        super().invalidate()

    def populate(self, model: Model) -> None:
        self.search.setPlaceholderText(f"Look up any {self.selection.noun}")
        self._list()

    def _list(self) -> None:
        model, index, node = self.selection.model, self.selection.index, self.selection.node
        distinctive, query = bool(self.order.index()), self.search.text()
        self._picks = None
        self._update_buttons()
        if model:
            self.start_job(lambda _: picks_at(model, index, node, distinctive, query), self._show)

    def _show(self, picks: Picks) -> None:
        assert self.selection.model
        self._picks = picks
        titles = list(map(self.selection.model.catalogue.label, picks.items.tolist()))
        columns = [
            Column(self.selection.noun.capitalize(), titles),
            Column("Place", picks.ranks, tip="In this node's ranking of the whole catalogue"),
            Column("For all", picks.root_ranks, tip="Its place in the list for everyone"),
        ]
        if picks.ratings is not None and picks.lifts is not None:
            columns[2:] = [
                Column("Rating", picks.ratings, _rating, "Predicted at this node"),
                Column("Lift", picks.lifts, _shift, "Over the prediction for everyone"),
            ]
        self.table.set_columns(columns)
        if titles:
            self.table.select_row(0)
            self._follow(0)
        else:
            self.caption.setText("Nothing matches.")
            self.trace.set_columns([])

    def _follow(self, place: int) -> None:
        """Show how the item in this row is predicted at each node on the way here."""
        selection, model = self.selection, self.selection.model
        if not model or not self._picks:
            return
        index, node, analysis = selection.index, selection.node, selection.analysis
        item = int(self._picks.items[place])
        self._update_buttons()

        def show(trace: ItemTrace) -> None:
            steps = [selection.terms.step_into(selection.tree, n) for n in trace.nodes]
            self.caption.setText(model.catalogue.label(item))
            self.trace.set_columns(
                [Column("From the root to here", steps), *_trace_columns(trace, selection.terms)]
            )

        self.start_job(lambda _: trace_of(model, index, node, item, analysis), show)

    @property
    def _item(self) -> int | None:
        place = self.table.selected_row()
        return None if place is None or not self._picks else int(self._picks.items[place])

    def _update_buttons(self) -> None:
        model, item = self.selection.model, self._item
        offered = model and item is not None and model.interviewer.recommendable[item]
        self.hide_button.setEnabled(bool(offered) and self.selection.workspace.can_edit)

    def _hide(self) -> None:
        if self._item is not None:
            self.selection.workspace.edit(self.selection.edit_here(Action.HIDE, self._item))


def _trace_columns(trace: ItemTrace, terms: Terms) -> list[Column]:
    tip = f"{terms.row.title()}s by the node's training users"
    raw = [Column("n", trace.counts, text.count, tip)]
    if trace.predictions is None:
        return [*raw, Column("Place", trace.ranks, tip="In the node's ranking")]
    raw.append(Column("Mean", trace.means, _rating, "The raw mean of those ratings"))
    if trace.effects is None:
        return [*raw, Column("Predicted", trace.predictions, _rating, "At that node")]
    return [
        *raw,
        Column("Adds", trace.effects, _shift, "This step's part in the last prediction"),
        Column("Pred.", trace.predictions, _rating, "The prediction after this step"),
    ]
