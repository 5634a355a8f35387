"""The Metrics tab's part of `recboot self-test`."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from recboot_gui.interview.metrics import NDCG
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
    driver.check(comparison and comparison.curve("popularity"), "the comparison runs to its end")
    assert comparison
    gain = comparison.curves[0].minus(comparison.reference(), NDCG).value[-1]
    driver.check(gain > 0, "the interview gives better lists than no interview")
    titles = comparison.planned
    driver.check(f"{titles} adaptive titles" in results.headline.text(), "there is a verdict")
    driver.shot("metrics")

    view = results.questions_view
    entry = view.panel.entries["none"]
    driver.click(entry)
    driver.check("No interview" not in view.panel.chart.hover_text(6, 0), "the legend hides a line")
    driver.click(entry)
    driver.key(results.questions, Qt.Key.Key_Left)
    driver.check(f"{titles - 1} adaptive" in results.headline.text(), "the verdict follows")
    driver.key(results.questions, Qt.Key.Key_Right)
    driver.click(view.mode.buttons[2])
    driver.check("about" in view.panel.chart.hover_text(20, 0), "the chart can go by seconds")
    driver.shot("metrics-seconds")
    driver.click(view.mode.buttons[0])

    open_view(results.table_view)
    driver.click(tab.tools[tab.copy_action])
    copied = QApplication.clipboard().text().splitlines()
    driver.check(len(copied) == 1 + len(comparison.curves), "the table is copied with its headers")
    driver.shot("metrics-table")

    for chart, name in (
        (results.activity_view, "metrics-raters"),
        (results.answers_view, "metrics-answers"),
        (results.trees_view, "metrics-trees"),
        (results.data_view, "metrics-data"),
    ):
        open_view(chart)
        if chart in results.on_request:
            driver.click(chart.panel.empty.button)
            driver.wait_idle()
        driver.check(chart.panel.has_picture, f"{name} has a chart")
        driver.shot(name)
    open_view(view)
