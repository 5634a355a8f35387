"""The Metrics tab's part of `recboot self-test`."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from recboot_gui.evaluation.metrics import RMSE
from recboot_gui.selftest.driver import Driver
from recboot_gui.ui.metrics.tab import MetricsTab


def tour(tab: MetricsTab, driver: Driver) -> None:
    results = tab.results

    def open_view(view: QWidget) -> None:
        bar = results.tabs.tabBar()
        driver.click(bar, bar.tabRect(results.tabs.indexOf(view)).center())

    driver.click(tab.setup.compare_button)
    driver.wait_idle()
    comparison = tab.comparison
    driver.check(comparison and comparison.curve("ceiling"), "the comparison runs to its end")
    assert comparison
    errors = {curve.name: curve.value(RMSE)[-1] for curve in comparison.curves}
    ordered = errors["ceiling"] < errors["default-5"] < errors["none"]
    driver.check(ordered, "five trees do better than no questions, and worse than the ceiling")
    driver.check("6 adaptive questions" in results.headline.text(), "there is a verdict")
    driver.shot("metrics")

    panel = results.questions_view.panel
    driver.click(panel.entries["ceiling"])
    driver.check("ceiling" in panel.chart.hover_text(6, 0), "the legend shows a line")
    driver.click(panel.entries["ceiling"])
    driver.key(results.questions, Qt.Key.Key_Right)
    driver.check("7 adaptive questions" in results.headline.text(), "the verdict follows")
    driver.key(results.questions, Qt.Key.Key_Left)

    open_view(results.table_view)
    driver.click(tab.tools[tab.copy_action])
    copied = QApplication.clipboard().text().splitlines()
    driver.check(len(copied) == 1 + len(comparison.curves), "the table is copied with its headers")
    driver.shot("metrics-table")

    for view, name in (
        (results.activity_view, "metrics-raters"),
        (results.answers_view, "metrics-answers"),
        (results.trees_view, "metrics-trees"),
        (results.data_view, "metrics-data"),
    ):
        open_view(view)
        if view in (results.trees_view, results.data_view):
            driver.click(view.panel.empty.button)
            driver.wait_idle()
        driver.check(view.panel.has_picture, f"{name} has a chart")
        driver.shot(name)
    open_view(results.questions_view)
