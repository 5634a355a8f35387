"""The page in another site's frame: what that site hears, and what the visitor is told of it."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from browsing import begin, browser_back, cards, finish, listed, press
from playwright.sync_api import expect

from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.web.messages import SoFar
from recboot_gui.web.page import export_page
from recboot_gui.web.service import Service

MANUAL = (Path(__file__).parents[2] / "docs" / "web.md").read_text("utf-8")
SANDBOX = re.search('sandbox="(.*?)"', MANUAL)[1]


@pytest.fixture
def sites(tmp_path):
    """The origins of two hosts of the same folder."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = partial(Quiet, directory=tmp_path)
    servers = [ThreadingHTTPServer(("127.0.0.1", 0), handler) for _ in range(2)]
    for server in servers:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
    yield [f"http://127.0.0.1:{server.server_port}" for server in servers]
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def exported(graded_model, sites, tmp_path):
    """Exports the page for an origin, and returns its address on the second site."""

    def export(origin):
        export_page(graded_model, KioskSettings(), tmp_path / "interview.html", origin)
        return f"{sites[1]}/interview.html"

    return export


@pytest.fixture
def framed(new_tab, sites, tmp_path):
    """Opens the first site with an address in its frame, and returns the frame."""

    def open_frame(address):
        host = urlsplit(address).netloc
        (tmp_path / "shop.html").write_text(
            f'<meta http-equiv="Content-Security-Policy" content="frame-src http://{host}">'
            '<link rel="icon" href="data:,">'
            "<script>heard = []; onmessage = (event) => heard.push(event.data)</script>"
            f'<iframe src="{address}" sandbox="{SANDBOX}" width="900" height="700"></iframe>'
        )
        tab = new_tab()
        tab.goto(f"{sites[0]}/shop.html")
        return tab.main_frame.child_frames[0]

    return open_frame


def heard_from(frame):
    frame.evaluate("parent.postMessage('the end', '*')")
    frame.page.wait_for_function("heard.at(-1) === 'the end'")
    return frame.page.evaluate("heard")[:-1]


@pytest.mark.parametrize("kind", ["exported", "served"])
def test_the_message_replays_on_the_server(framed, exported, served, graded_model, sites, kind):
    shop = sites[0]
    frame = framed(exported(shop) if kind == "exported" else served(graded_model, None, shop))
    expect(frame.locator(".footnote")).to_contain_text(f"are shared with {shop[7:]}.")
    press(frame, "Start")
    for _ in range(2):
        press(frame.locator(".tile", has_text="Drama"))
    begin(frame)
    loved = cards(frame)[0]
    press(frame.locator(".card").first, "Loved")
    finish(frame)
    press(frame, "Ask me more")
    finish(frame)
    hidden = listed(frame)[0]
    press(frame.locator(".wall button").first)
    press(frame, "Just hide it")
    shown = listed(frame)
    press(frame, "Continue")
    heard = heard_from(frame)
    progress = [(each["finished"], each["done"]) for each in (heard[0], *heard[-2:])]
    assert progress == [(False, False), (True, False), (True, True)]
    last = heard[-1]
    assert (last["avoid"], last["exclude"], last["likes"]) == (["Drama"], [hidden], [loved])
    assert [each["id"] for each in last["recommendations"]] == shown
    reply = Service(graded_model).next(SoFar.model_validate(last))
    assert [each.id for each in reply.recommendations] == shown
    assert (reply.finished, reply.path) == (True, last["path"])


@pytest.mark.parametrize("told", ["another site", "no site"])
def test_a_site_that_was_not_named_hears_nothing(framed, exported, sites, told):
    frame = framed(exported(sites[1] if told == "another site" else None))
    expect(frame.locator(".footnote")).to_have_text("Your answers stay on this device.")
    begin(frame)
    press(frame, "Finish")
    press(frame, "Done")
    assert not heard_from(frame)


def test_without_a_frame_only_a_served_page_says_that_answers_leave(
    new_tab, exported, served, graded_model, sites
):
    tab, server = new_tab(), served(graded_model, None, sites[0])
    tab.goto(exported(sites[0]))
    expect(tab.locator(".footnote")).to_have_text("Your answers stay on this device.")
    tab.goto(server)
    note = f"Your answers are sent to {server[7:-1]} to make your list."
    expect(tab.locator(".footnote")).to_have_text(note)


@pytest.mark.parametrize("reloaded", [False, True])
def test_the_browsers_back_goes_back_inside_the_frame(framed, exported, sites, reloaded):
    frame = framed(exported(sites[0]))
    tab = frame.page
    begin(frame)
    press(frame, "None of these")
    if reloaded:
        tab.reload()
        (frame,) = (each for each in tab.main_frame.child_frames if not each.is_detached())
    press(frame, "None of these")
    for number in (2, 1):
        browser_back(frame)
        expect(frame.locator("h1")).to_contain_text(f"Page {number} of 3")
