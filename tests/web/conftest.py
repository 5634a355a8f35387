"""A real browser, and page models of made-up ratings and of a log."""

import os
import shutil
import threading
from dataclasses import replace

import numpy as np
import pytest
import uvicorn
from factories import fan_ratings
from playwright.sync_api import sync_playwright

import recboot_gui as rb
from recboot_gui.data.ratings import Attribute, Feedback, Scale
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.web.hosting import listen
from recboot_gui.web.page import export_page
from recboot_gui.web.server import create_app

SERVED = []
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
QUIET += ["--disable-gpu", "--disable-quic", "--no-first-run"]


@pytest.fixture(scope="module")
def browser():
    names = ("chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("Chromium is not on PATH.")
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=QUIET, chromium_sandbox=not is_root
        )


@pytest.fixture
def new_tab(browser):
    """Makes tabs. A script error, a breach of the page's policy or a request to anything but a
    server from `served` fails the test.
    """
    contexts, faults = [], []

    def make(**options):
        contexts.append(browser.new_context(**options))
        tab = contexts[-1].new_page()
        tab.set_default_timeout(20_000)
        tab.on("pageerror", lambda error: faults.append(error.stack))
        tab.on("console", on_console)
        tab.on("request", on_request)
        return tab

    def on_console(said):
        if said.type == "error" and "net::ERR_" not in said.text:
            faults.append(said.text)

    def on_request(request):
        if request.resource_type != "document" and not request.url.startswith(tuple(SERVED)):
            faults.append(request.url)

    yield make
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def opened(new_tab, tmp_path):
    """Exports a model, and opens its page from disk."""

    def open_page(model, kiosk=None, **options):
        export_page(model, kiosk or KioskSettings(), tmp_path / "interview.html", None)
        tab = new_tab(**options)
        tab.goto((tmp_path / "interview.html").as_uri())
        return tab

    return open_page


@pytest.fixture
def served():
    """Serves a model on this computer, and returns its address."""
    running = []

    def serve(model, kiosk=None, origin=None, log=None, rival=None):
        listener = listen("127.0.0.1", 0)
        config = uvicorn.Config(
            create_app(model, kiosk, origin, log, rival), log_level="warning", lifespan="off"
        )
        server = uvicorn.Server(config)
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        running.append((server, thread))
        SERVED.append(f"http://127.0.0.1:{listener.getsockname()[1]}/")
        return SERVED[-1]

    yield serve
    for server, thread in running:
        server.should_exit = server.force_exit = True
        thread.join()
    SERVED.clear()


@pytest.fixture(scope="session")
def shop():
    """Ratings with series, creators, tags, six new items and an attribute."""
    ratings, count = fan_ratings(users=600, items=120), 126
    old = ratings.catalogue
    titles = [*old.titles, *(f"Première {k}" for k in range(6))]
    titles[3:19:3] = [f"Galaxy Quest: Part {k}" for k in range(1, 7)]
    catalogue = replace(
        old,
        ids=tuple(f"i{k}" for k in range(count)),
        titles=tuple(titles),
        years=np.append(old.years, [2019, 2020] * 3).astype(np.int16),
        genres=(*old.genres, *old.genres[:6]),
        creators=tuple("Zoë Straße" if k % 25 == 1 else "" for k in range(count)),
        tags=tuple(("slow burn",) * (k % 5 == 0) for k in range(count)),
        kind="film",
        n_new=6,
    )
    age = Attribute("age", ("young", "old"), (np.arange(600) % 3 == 0).astype(np.int16))
    return replace(ratings, catalogue=catalogue, attributes=(age,))


@pytest.fixture(scope="session")
def graded_model(shop):
    model = rb.train(
        shop, preset="pages", attributes="age", pool_size=40, year_from=1962, show_new_items=True
    )
    series = np.where(np.arange(120) < 30, np.arange(120) % 6, -1).astype(np.int32)
    return replace(model, series=series).never_recommend(["i4", "i121"])


@pytest.fixture(scope="session")
def log_model(shop):
    log = replace(shop, feedback=Feedback.LIKES, scale=Scale.of_log(shop.values))
    return rb.train(log, page_size=14, depth=2, familiar=0.5)
