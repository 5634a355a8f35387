"""The Download MovieLens dialog."""

from PySide6.QtWidgets import QButtonGroup, QGridLayout, QRadioButton, QWidget

from recboot_gui.data.download import DATASETS, Dataset, cached_path
from recboot_gui.ui import text, theme
from recboot_gui.ui.dialog_frame import DialogFrame
from recboot_gui.ui.widgets import STRETCH, Card


class DownloadDialog(DialogFrame):
    """Lets the user choose a MovieLens dataset, and shows the terms to agree to."""

    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent, "Download MovieLens", "Agree and download")
        self.choices = QButtonGroup(self)
        grid = QGridLayout()
        grid.setSpacing(theme.SPACING)
        grid.setColumnStretch(1, 1)
        for index, dataset in enumerate(DATASETS):
            choice = QRadioButton(dataset.label)
            self.choices.addButton(choice, index)
            size = "downloaded" if cached_path(dataset).exists() else f"{dataset.megabytes} MB"
            grid.addWidget(choice, index, 0)
            grid.addWidget(text.label(dataset.description, "muted", wrap=True), index, 1)
            grid.addWidget(text.label(size, "muted"), index, 2)
        self.terms = text.label(wrap=True)
        self.lay_out(Card("Film ratings from GroupLens", grid), Card("Terms", self.terms, STRETCH))
        self.choices.idToggled.connect(self._describe)
        self.choices.button(0).setChecked(True)
        self.fit(640, 470)

    def dataset(self) -> Dataset:
        return DATASETS[self.choices.checkedId()]

    def _describe(self) -> None:
        self.terms.setText(self.dataset().terms)
        cached = cached_path(self.dataset()).exists()
        self.accept_button.setText("Agree and open" if cached else "Agree and download")
