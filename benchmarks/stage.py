"""The stage in the real window, while rooms of 300 visitors take the interview on loopback.

The visitors run in a process of their own, and post what the page posts. Memory is compared after
the first room and after the last, so that loading and caches do not count as growth.
"""

import asyncio
import json
import os
import random
import re
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
from kiosk import resident_megabytes
from measuring import Row, in_new_process
from window import launched

import recboot_gui as rb
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.visits.store import reading
from recboot_gui.kiosk.blind_test import Rival
from recboot_gui.project.project import Project
from recboot_gui.selftest.driver import Driver
from recboot_gui.ui.stage.session import Choices
from recboot_gui.ui.stage.window import StageWindow

VISITORS, ROOMS = 300, 2
ARRIVAL_SECONDS = 30  # A visit takes about as long again, so a room is done within a minute.
THINKING_SECONDS = (1.0, 2.6)
MARKS_A_PAGE = 2
MOST_GROWTH_MEGABYTES = 20


def run(ratings: Ratings) -> list[Row]:
    with tempfile.TemporaryDirectory() as folder:
        window, _ = launched(Path(folder))
        file, driver = Path(folder, "talk.visits"), Driver(window, window.jobs)
        try:
            window.workspace.open_project(Project.of(ratings).with_model(rb.train(ratings)))
            window.stage.present()
            driver.wait_until(lambda: window.stage.window, "the stage")
            stage = window.stage.window
            stage.showNormal()
            stage.resize(1920, 1080)
            stage.session.choose(Choices(rival=Rival().name, visits=file))
            driver.wait_until(lambda: stage.session.url or stage.session.problem, "the server")
            driver.check(stage.session.url, stage.session.problem)
            driver.wait_idle()
            rooms = [_room(stage, driver, seed) for seed in range(ROOMS)]
        finally:
            window.close_without_asking()
        with reading(file) as visits:
            stored = sum(len(visit.steps) for visit in visits)
    waits, sent, frames, memory = zip(*rooms, strict=True)
    p99, lost = 1e3 * np.percentile(np.concatenate(waits), 99), sum(sent) - stored
    verdict, everyone = stage.session.verdict, VISITORS * ROOMS
    counted = verdict.decided + verdict.ties
    rows = [
        (
            f"Stage, {VISITORS} visitors in a minute: p99 of {sum(map(len, waits)):,} requests",
            f"{p99:.0f} ms",
            "under 100 ms",
            p99 < 100,
        ),
        (f"Stage: steps lost, of {sum(sent):,}", f"{lost}", "0", lost == 0),
        ("Stage: visitors in the verdict", f"{counted}", f"{everyone}", counted == everyone),
        ("Stage: frames a second at 1920×1080", f"{min(frames):.0f}", "30", min(frames) >= 30),
    ]
    for whose, early, late in zip(("window", "server"), memory[0], memory[-1], strict=True):
        rows.append(
            (
                f"Stage: the {whose}'s memory after {VISITORS} and {everyone} visitors",
                f"{early:.0f} MB, then {late:.0f} MB",
                f"grows less than {MOST_GROWTH_MEGABYTES} MB",
                late - early < MOST_GROWTH_MEGABYTES,
            )
        )
    return rows


def _room(stage: StageWindow, driver: Driver, seed: int):
    """Return the requests' seconds, the steps sent, the frame rate while dots move, and memory."""
    board, frames, seconds = stage.board, 0, 0.0
    topics = list(stage.session.staged.prepared.topics)
    with ThreadPoolExecutor(1) as pool:
        audience = pool.submit(in_new_process, visit_all, stage.session.url, topics, VISITORS, seed)
        while not audience.done():
            moving, painted, began = not board.settled, board.frames, time.perf_counter()
            driver.pause(0.25)
            if moving and not board.settled:
                frames += board.frames - painted
                seconds += time.perf_counter() - began
    driver.pause(1)  # The last steps are still on their way to the stage.
    return *audience.result(), frames / seconds, (resident_megabytes(), _server_megabytes())


def _server_megabytes() -> float:
    tasks = Path("/proc/self/task").glob("*/children")
    for child in " ".join(each.read_text() for each in tasks).split():
        if "--for-stage" in Path(f"/proc/{child}/cmdline").read_text():
            pages = int(Path(f"/proc/{child}/statm").read_text().split()[1])
            return pages * os.sysconf("SC_PAGE_SIZE") / 1e6
    raise RuntimeError("The stage's server has stopped.")


def visit_all(url: str, topics: list[str], count: int, seed: int) -> tuple[list[float], int]:
    phones = [Phone(random.Random(f"{seed} {number}")) for number in range(count)]

    async def everyone() -> None:
        await asyncio.gather(*(phone.visit(url, topics) for phone in phones))

    asyncio.run(everyone())
    return [wait for phone in phones for wait in phone.waits], sum(each.steps for each in phones)


class Phone:
    """Asks /interview after each tap, and then tells /visit."""

    def __init__(self, chance: random.Random) -> None:
        self.waits: list[float] = []
        self.steps = 0
        self._chance, self._id = chance, chance.randbytes(12).hex()
        self._said: dict[str, Any] = {"topics": [], "answers": []}

    async def visit(self, url: str, topics: list[str]) -> None:
        chance, said, address = self._chance, self._said, urlsplit(url)
        await asyncio.sleep(chance.uniform(0, ARRIVAL_SECONDS))
        self._host = address.netloc
        self._reader, self._writer = await asyncio.open_connection(address.hostname, address.port)
        await self._request("/")
        await self._tap("topics")
        for topic in chance.sample(topics, min(len(topics), chance.randrange(3))):
            said["topics"].append(topic)
            await self._tap("topics")
        pages = 0
        while page := [each["id"] for each in (await self._ask())["questions"]]:
            said["page"], pages = page, pages + 1
            await self._tell("page", page_number=pages)
            marked = chance.sample(page, min(MARKS_A_PAGE, len(page)))
            for item in marked:
                answer = chance.choice(("like", "like", "dislike"))
                said["answers"].append({"item": item, "answer": answer, "asked": True})
                await self._tap("page", page_number=pages)
            passed = (item for item in page if item not in marked)
            said["answers"] += [{"item": i, "answer": "unknown", "asked": True} for i in passed]
            del said["page"]
        said["page"] = []
        await self._ask()
        shelf = json.loads(await self._request("/shelf", {"visit": self._id, "said": said}))
        await self._tell("blind test")
        await self._tell("list", picked=[each["id"] for each in chance.sample(shelf, 3)])
        await self._tell("done")
        self._writer.close()

    async def _tap(self, screen: str, **others: object) -> None:
        await self._ask()
        await self._tell(screen, **others)

    async def _ask(self) -> dict[str, Any]:
        unlisted = {} if self._said.get("page") == [] else {"count": 0}  # Before the blind test.
        reply = json.loads(await self._request("/interview", self._said | unlisted))
        self._listed = [each["id"] for each in reply["recommendations"]]
        return reply

    async def _tell(self, screen: str, **others: object) -> None:
        """Send a step, and think before the next."""
        seconds = self._chance.uniform(*THINKING_SECONDS)
        step = {"visit": self._id, "said": self._said, "number": self.steps, "screen": screen}
        await self._request("/visit", step | {"seconds": seconds, "listed": self._listed} | others)
        self.steps += 1
        await asyncio.sleep(seconds)

    async def _request(self, path: str, message: object = None) -> bytes:
        """A refusal is timed like any reply. If it was a step's, that step counts as lost."""
        body, began = json.dumps(message).encode() if message else b"", time.perf_counter()
        head = f"{'POST' if body else 'GET'} {path} HTTP/1.1\r\nHost: {self._host}\r\n"
        head += "Accept-Encoding: gzip\r\n" * (not body)
        head += f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n"
        self._writer.write(head.encode() + body)
        length = re.search(rb"content-length: (\d+)", await self._reader.readuntil(b"\r\n\r\n"))
        reply = await self._reader.readexactly(int(length[1]) if length else 0)
        self.waits.append(time.perf_counter() - began)
        return reply
