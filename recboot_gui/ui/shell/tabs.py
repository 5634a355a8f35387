"""The four tabs. They are built after the window has first been painted, to keep that quick."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeAlias

from PySide6.QtCore import QSize, QTimer, Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from recboot_gui.ui import icons
from recboot_gui.ui.data.tab import DataTab
from recboot_gui.ui.widgets import column
from recboot_gui.ui.workspace import Workspace

if TYPE_CHECKING:
    from recboot_gui.ui.interview.tab import InterviewTab
    from recboot_gui.ui.metrics.tab import MetricsTab
    from recboot_gui.ui.tree.tab import TreeTab

Tab: TypeAlias = "DataTab | TreeTab | InterviewTab | MetricsTab"

ICONS = {"Data": "table", "Tree": "tree", "Interview": "interview", "Metrics": "chart"}


class Tabs(QTabWidget):
    built = Signal(object)  # A tab.

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAccessibleName("Tabs")
        self.setIconSize(QSize(18, 18))
        self.by_name: dict[str, Any] = {}
        self._workspace = workspace
        self._pages = {name: column() for name in ICONS}
        self._unbuilt: list[tuple[str, Callable[[], Callable[[Workspace], Tab]]]] = [
            ("Tree", _tree),
            ("Data", lambda: DataTab),
            ("Interview", _interview),
            ("Metrics", _metrics),
        ]
        for name, layout in self._pages.items():
            page = QWidget()
            page.setLayout(layout)
            self.addTab(page, icons.icon(ICONS[name], "muted"), name)
        self.show_tab("Tree")
        self._timer = QTimer(self, interval=1)
        self._timer.timeout.connect(self._build_next)

    @property
    def complete(self) -> bool:
        return len(self.by_name) == len(ICONS)

    def show_tab(self, name: str) -> None:
        self.setCurrentIndex(list(ICONS).index(name))

    def build(self) -> None:
        """Build one tab per turn of the event loop."""
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def _build_next(self) -> None:
        name, load = self._unbuilt.pop(0)
        if not self._unbuilt:
            self._timer.stop()
        tab = self.by_name[name] = load()(self._workspace)
        self._pages[name].addWidget(tab)
        self.built.emit(tab)


def _tree() -> "type[TreeTab]":
    from recboot_gui.ui.tree.tab import TreeTab

    return TreeTab


def _interview() -> "type[InterviewTab]":
    from recboot_gui.ui.interview.tab import InterviewTab

    return InterviewTab


def _metrics() -> "type[MetricsTab]":
    from recboot_gui.ui.metrics.tab import MetricsTab

    return MetricsTab
