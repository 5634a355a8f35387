"""A table in which long titles can be read, and the column that shows a change."""

from collections.abc import Callable

import numpy as np

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.inspection.naming import Terms
from recboot_gui.ui import theme
from recboot_gui.ui.tables import Column, Table
from recboot_gui.ui.tree import figures


class TitleTable(Table):
    """Its rows hold two lines, since the inspector is narrow and sequels differ at the end."""

    def __init__(
        self, name: str, on_select: Callable[[int], object] | None = None, *, wrap: bool = True
    ) -> None:
        super().__init__(name)
        self.setWordWrap(wrap)
        for part in (self, self.horizontalHeader()):
            part.setFont(theme.font(0.9))
        metrics = self.fontMetrics()
        height = 2 * metrics.lineSpacing() + 7 if wrap else metrics.height() + 9
        self.verticalHeader().setDefaultSectionSize(height)
        if on_select:
            self.row_selected.connect(on_select)


def change_column(
    changes: Floats, terms: Terms, tip: str, trusted: Bools | bool = True, name: str = "Change"
) -> Column:
    yardstick, solid = terms.yardstick, np.broadcast_to(trusted, changes.shape)

    def colour(row: int) -> str:
        return (
            figures.change_colour(changes[row], yardstick) if solid[row] else theme.colours().muted
        )

    tip = f"{yardstick.label}, after minus before. {tip}"
    return Column(name, changes, lambda value: figures.change(value, yardstick), tip, colour=colour)
