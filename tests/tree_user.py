"""What the Tree tab's tests do to it and ask of it."""

from recboot_gui.ui.tree.tab import TreeTab


def shown(qtbot, workspace):
    tab = TreeTab(workspace)
    list(tab.assemble())
    qtbot.addWidget(tab)
    tab.resize(1280, 630)
    tab.show()
    return tab


def click_node(driver, node):
    canvas = driver.window.browser.canvas
    driver.click(canvas, canvas.card(node).center().toPoint())


def press(driver, action):
    driver.click(driver.window.inspector.buttons[action])
    driver.wait_idle()


def in_view(canvas, node):
    return canvas.scene.layout.shows(node) and canvas.rect().contains(canvas.card(node).toRect())
