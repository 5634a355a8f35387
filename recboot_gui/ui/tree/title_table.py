"""A table in which long titles can be read."""

from recboot_gui.ui import theme
from recboot_gui.ui.tables import Table


class TitleTable(Table):
    """Its rows hold two lines, since the inspector is narrow and sequels differ at the end."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.setWordWrap(True)
        for part in (self, self.horizontalHeader()):
            part.setFont(theme.font(0.9))
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().lineSpacing() + 7)
