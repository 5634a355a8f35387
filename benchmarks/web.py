"""Both pages in Chromium on a slowed processor, and the server under a steady load."""

import asyncio
import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import count, islice
from pathlib import Path

import costly_requests
import numpy as np
from measuring import Row
from playwright.sync_api import sync_playwright

import recboot_gui as rb
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.web.page import export_page

SLOWED, VISITS, PAUSE_MILLISECONDS = 4, 6, 500
RATE, SECONDS, CONNECTIONS = 300, 20, 32
WARMING, BURST = 4000, 2000  # Requests
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
QUIET += ["--disable-gpu", "--disable-quic", "--no-first-run"]

# Both resolve once the reply is there, and the next frame has been laid out and painted.
READY = """() => new Promise((done) => {
  const look = () => requestAnimationFrame(() =>
    document.querySelector("main[aria-busy=false]")
      ? setTimeout(() => done(performance.now()))
      : look());
  look();
})"""
TAP = f"""async (button) => {{
  await new Promise(requestAnimationFrame);
  const began = performance.now();
  button.click();
  await new Promise((done) => setTimeout(done));
  const settled = document.querySelector("main[aria-busy=false]");
  return (settled ? performance.now() : await ({READY})()) - began;
}}"""


def run(ratings) -> list[Row]:
    model = rb.train(ratings, preset="pages")
    with tempfile.TemporaryDirectory() as folder:
        page, file = Path(folder, "interview.html"), Path(folder, "model.recboot")
        export_page(model, KioskSettings(), page, None)
        model.save(file)
        size = page.stat().st_size / 1e6
        rows = [("Exported page: size", f"{size:.1f} MB", "at most 5 MB", size <= 5)]
        rows += page_rows("Exported page", page.as_uri(), 1)
        with serving(file) as (server, port):
            rows += server_rows(server, port, requests(model))
            rows += page_rows("Served page", f"http://127.0.0.1:{port}/", 0.5)
    return rows + costly_requests.run(ratings)


def page_rows(name: str, address: str, most_seconds: float) -> list[Row]:
    loads, marks, turns = [], [], []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET, chromium_sandbox=os.geteuid() > 0
        )
        for visit in range(VISITS):
            tab = browser.new_page(viewport={"width": 360, "height": 640})
            tab.wait_for_timeout(PAUSE_MILLISECONDS)  # The new tab's own start is not timed.
            slow = tab.context.new_cdp_session(tab)
            slow.send("Emulation.setCPUThrottlingRate", {"rate": SLOWED})

            def tap(selector: str, place: int = 0, tab=tab) -> float:
                tab.wait_for_timeout(PAUSE_MILLISECONDS)
                return tab.locator(selector).nth(place).evaluate(TAP)

            tab.goto(address, wait_until="domcontentloaded")
            loads.append(tab.evaluate(READY))
            tap(".welcome .primary")
            if visit % 2:  # With a topic, the browser fills the slots of every page.
                tap(".tile", visit)
            turns.append(tap("nav .primary"))
            while tab.locator(".card").count():
                marks += [tap(".marks button", place) for place in (0, 4, 11)]
                turns.append(tap("nav .primary"))
            tab.close()
    load, slowed = np.median(loads) / 1e3, f"CPU slowed {SLOWED}×"
    target = f"under {most_seconds} s"
    rows = [(f"{name}: usable, {slowed}", f"{load:.2f} s", target, load < most_seconds)]
    for what, times in (("a mark", marks), ("a new page", turns)):
        median, high = np.percentile(times, [50, 95])
        measured = f"{median:.0f} ms (95%: {high:.0f} ms)"
        rows.append((f"{name}: {what}, {slowed}", measured, "under 50 ms", median < 50))
    return rows


def requests(model):
    """Yield what visitors post at the start and after each page. Half of them choose a topic."""
    chance = random.Random(0)
    for visitor in count():
        interview, answers = model.interview(), []
        topics = chance.sample(interview.topics, visitor % 2)
        for topic in topics:
            interview.prefer(topic)
        while True:
            body = json.dumps({"topics": topics, "answers": answers})
            head = (
                f"Host: localhost\r\nContent-Type: application/json\r\nContent-Length: {len(body)}"
            )
            yield f"POST /interview HTTP/1.1\r\n{head}\r\n\r\n{body}".encode()
            if not interview.questions:
                break
            for item in interview.questions:
                (answer,) = chance.choices(["like", "dislike", "unknown"], [3, 1, 6])
                answers.append({"item": item, "answer": answer})
                interview.answer(item, answer)


@contextmanager
def serving(file: Path):
    command = [sys.executable, "-m", "recboot_gui", "serve", file, "--port", "0", "--workers", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server, int(re.findall(r":(\d+)/", server.stdout.readline())[0])
        finally:
            server.terminate()


def server_rows(server: subprocess.Popen, port: int, posts) -> list[Row]:
    """No visitor comes twice, so what the model remembers helps only as it would in use."""
    warming, steady, burst = (list(islice(posts, k)) for k in (WARMING, RATE * SECONDS, BURST))
    asyncio.run(load(port, warming, rate=None))
    before = megabytes(server.pid)
    waits, _ = asyncio.run(load(port, steady, RATE))
    _, seconds = asyncio.run(load(port, burst, rate=None))
    after = megabytes(server.pid)
    most, p99 = BURST / seconds, 1e3 * np.percentile(waits, 99)
    grown = f"{before:.0f} MB, then {after:.0f} MB"
    return [
        ("Server, 2 workers: most requests a second", f"{most:.0f}", f"{RATE}", most >= RATE),
        (f"Server: p99 at {RATE} a second", f"{p99:.0f} ms", "under 50 ms", p99 < 50),
        ("Server: memory before and after", grown, "within 2%", after < 1.02 * before),
    ]


async def load(port: int, posts: list[bytes], rate: int | None):
    """Return each request's seconds since it was due, so that queueing counts; and the total."""
    began, waits = time.perf_counter(), []
    turns = enumerate(posts)

    async def client() -> None:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        for number, post in turns:
            due = began + (number / rate if rate else 0)
            await asyncio.sleep(due - time.perf_counter())
            writer.write(post)
            head = await reader.readuntil(b"\r\n\r\n")
            assert head.startswith(b"HTTP/1.1 200"), head
            await reader.readexactly(int(re.search(rb"content-length: (\d+)", head)[1]))
            waits.append(time.perf_counter() - due)
        writer.close()

    await asyncio.wait_for(asyncio.gather(*(client() for _ in range(CONNECTIONS))), 180)
    return waits, time.perf_counter() - began


def megabytes(parent: int) -> float:
    """Resident in a process's children."""
    children = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
    statuses = "".join(Path(f"/proc/{child}/status").read_text() for child in children)
    return sum(map(int, re.findall(r"VmRSS:\s*(\d+)", statuses))) * 1024 / 1e6
