"""What the selected node recommends, and how the prediction of one item comes about."""

from recboot_gui.inspection.predictions import Picks, Trail, picks_at, trail_of
from recboot_gui.interview.model import Model
from recboot_gui.ui import text
from recboot_gui.ui.tables import Column
from recboot_gui.ui.tree import wording
from recboot_gui.ui.tree.selection import Page, Selection
from recboot_gui.ui.tree.title_table import TitleTable
from recboot_gui.ui.widgets import Segmented, column, row, search_box


def _rating(value: float) -> str:
    return text.number(value, 2)


def _shift(value: float) -> str:
    return text.number(value, 2, signed=True)


class PredictionsPage(Page):
    def __init__(self, selection: Selection) -> None:
        super().__init__(selection, "star", per_node=True)
        self.order = Segmented("Order", list(wording.ORDERS))
        for each, tip in zip(self.order.buttons, wording.ORDERS.values(), strict=True):
            each.setToolTip(text.tooltip(tip))
        self.search = search_box("Search")
        self.table, self.trail = TitleTable("Predictions"), TitleTable("From the root to this node")
        self.caption = text.ElidedLabel(role="muted")
        self._picks: Picks | None = None
        content = column(row(self.order, self.search), self.table, self.caption, self.trail)
        content.setStretch(1, 1)
        content.setStretch(3, 1)
        self.set_content(content)
        self.order.changed.connect(self._list)
        self.search.textChanged.connect(self._list)
        self.table.row_selected.connect(self._follow)

    def fill(self, model: Model) -> None:
        self.search.setPlaceholderText(f"Look up any {self.selection.noun}")
        self._list()

    def _list(self) -> None:
        model, index, node = self.selection.model, self.selection.index, self.selection.node
        distinctive, query = bool(self.order.index()), self.search.text()
        self._picks = None
        if model:
            self.work(lambda _: picks_at(model, index, node, distinctive, query), self._show)

    def _show(self, picks: Picks) -> None:
        assert self.selection.model
        self._picks = picks
        titles = list(map(self.selection.model.catalogue.label, picks.items.tolist()))
        self.table.set_columns(
            [
                Column(self.selection.noun.capitalize(), titles),
                Column("Rating", picks.ratings, _rating, "Predicted at this node"),
                Column("Lift", picks.lifts, _shift, "Over the prediction for everyone"),
            ]
        )
        if titles:
            self.table.select_row(0)
            self._follow(0)
        else:
            self.caption.setText("Nothing matches.")
            self.trail.set_columns([])

    def _follow(self, place: int) -> None:
        selection, model = self.selection, self.selection.model
        if not model or not self._picks:
            return
        index, node, probe = selection.index, selection.node, selection.probe
        item = int(self._picks.items[place])

        def show(trail: Trail) -> None:
            steps = [wording.step_into(selection.tree, model.catalogue, n) for n in trail.nodes]
            self.caption.setText(f"From the root to here: {model.catalogue.label(item)}")
            self.trail.set_columns([Column("Answer", steps), *_trail_columns(trail)])

        self.work(lambda _: trail_of(model, index, node, item, probe), show)


def _trail_columns(trail: Trail) -> list[Column]:
    raw = [
        Column("n", trail.counts, text.count, "Ratings by the node's training users"),
        Column("Mean", trail.means, _rating, "The raw mean of those ratings"),
    ]
    if trail.effects is None:
        tip = "The prediction: the mean, pulled toward the parent's prediction"
        return [*raw, Column("Smoothed", trail.predictions, _rating, tip)]
    return [
        *raw,
        Column("Adds", trail.effects, _shift, "This answer's part in the last prediction"),
        Column("Pred.", trail.predictions, _rating, "The prediction after this answer"),
    ]
