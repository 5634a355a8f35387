"""Using the web page in a browser, as a visitor would."""

from playwright.sync_api import expect

from recboot_gui.kiosk.settings import KioskSettings

PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
NO_OPENING = KioskSettings(ask_topics=False)
DOUBLE_TAP_MILLISECONDS = 350


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def settle(tab):
    """Wait until the page shows the reply to all that was done."""
    expect(tab.locator("main")).to_have_attribute("aria-busy", "false", timeout=20_000)


def press(within, name=None):
    """Press the named button, or `within` itself, and wait for the reply.

    It uses the space bar, since a quick second click in the same place counts as a double tap.
    """
    target = button(within, name) if name else within
    target.press("Space")
    settle(target.page.frames[-1])  # The interview's frame, if it is in one.


def pause(tab):
    """Wait until another tap is no longer half of a double tap."""
    tab.wait_for_timeout(DOUBLE_TAP_MILLISECONDS)


def tap(target):
    pause(target.page)
    target.tap()
    settle(target.page)


def double_tap(target):
    """Touch the same spot twice, with the touches stamped 120 ms apart however slow the test is."""
    tab = target.page
    pause(tab)
    target.scroll_into_view_if_needed()
    box, start = target.bounding_box(), tab.evaluate("Date.now() / 1000")
    spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
    devtools = tab.context.new_cdp_session(tab)
    for time in (start, start + 0.12):
        for kind, points, delay in (("touchStart", [spot], 0), ("touchEnd", [], 0.03)):
            touch = {"type": kind, "touchPoints": points, "timestamp": time + delay}
            devtools.send("Input.dispatchTouchEvent", touch)
        tab.wait_for_timeout(90)
        settle(tab)


def browser_back(tab):
    """Go back, and wait until the page is ready for the next Back."""
    tab.evaluate("new Promise((end) => (onpopstate = (e) => e.state && end(), history.back()))")


def ids(tab, selector):
    settle(tab)
    return tab.locator(selector).evaluate_all("(all) => all.map((each) => each.dataset.id)")


def cards(tab):
    return ids(tab, "main .card")


def listed(tab):
    return ids(tab, "main li[data-id]")


def marks(tab):
    return tab.locator("main .card").evaluate_all("(all) => all.map((each) => each.dataset.mark)")


def begin(tab):
    """Go from the welcome, or an opening screen, to the first page."""
    settle(tab)
    while not cards(tab):
        press(tab.locator(".primary"))


def finish(tab):
    while not tab.locator("main.results").count():
        press(tab.locator(".primary"))


def search(tab, text):
    """Open the search, and return its results for `text`."""
    press(tab, "Search")
    tab.get_by_role("searchbox").fill(text)
    expect(tab.locator(".found")).to_have_attribute("aria-busy", "false")
    return tab.locator(".found button")
