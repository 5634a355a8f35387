"""Copying and saving what the results panel shows. Files are written in the background."""

from collections.abc import Callable, Iterator
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QPicture

from recboot_gui.evaluation.results import Comparison
from recboot_gui.storage.comparison import exporter_for
from recboot_gui.ui import dialogs, images
from recboot_gui.ui.metrics.chart_panel import ChartPanel
from recboot_gui.ui.metrics.results_panel import ResultsPanel
from recboot_gui.ui.steps import Steps
from recboot_gui.ui.workspace import Workspace

_CSV_OR_LATEX = "CSV table (*.csv);;LaTeX table (*.tex)"


class Exports(QObject):
    """The Metrics tab's copy and export commands. `comparison` returns the current one."""

    def __init__(
        self,
        results: ResultsPanel,
        workspace: Workspace,
        comparison: Callable[[], Comparison | None],
    ) -> None:
        super().__init__(results)
        self._comparison = comparison
        self._results, self._workspace, self._recording = results, workspace, Steps(self)

    def copy(self) -> None:
        if self._comparison():
            self._results.updated_table().copy(everything=True)
            self._workspace.status_message.emit("Copied the table, with its headers.")

    def figures(self) -> None:
        """Save every metric of the comparison as CSV, or a LaTeX table."""
        if comparison := self._comparison():
            steps = sorted({*comparison.usual_steps, self._results.step})
            if path := dialogs.pick_save_path(
                self._results, "Export", "comparison.csv", _CSV_OR_LATEX
            ):
                self._write(path, lambda: exporter_for(path)(path, comparison, steps))

    def chart(self) -> None:
        """Save the current chart. Only the GUI thread may paint a widget, so that records a
        QPicture, and a job renders it to the file.
        """

        def steps(chart: ChartPanel, path: Path) -> Iterator[None]:
            picture = QPicture()
            yield from chart.record(picture, 2 if path.suffix.lower() == ".png" else 1, footnote)
            self._write(path, lambda: images.save_recording(path, picture))

        if (comparison := self._comparison()) and (chart := self._results.chart):
            digest, *rest = map(": ".join, comparison.provenance.items())
            footnote = f"{digest}\n{', '.join(rest)}"
            if path := dialogs.pick_save_path(self._results, "Export", "chart.png", images.FILTERS):
                self._recording.run(steps(chart, path))

    def _write(self, path: Path, write: Callable[[], None]) -> None:
        status = self._workspace.status_message
        self._workspace.jobs.start(
            "Exporting", lambda _: write(), lambda _: status.emit(f"Wrote {path.name}.")
        )
