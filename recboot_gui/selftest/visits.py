"""The Visits tab's part of `recboot self-test`, on made-up visits to the open model."""

import random
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from PySide6.QtCore import Qt

from recboot_gui.data.ratings import Answer
from recboot_gui.data.visits.records import BlindTest, Screen, Source, VisitStep
from recboot_gui.data.visits.store import VisitStore
from recboot_gui.interview.model import Model
from recboot_gui.kiosk.recording import StepRecorder
from recboot_gui.questions.evidence import Evidence
from recboot_gui.questions.opening import Opening
from recboot_gui.selftest.driver import Driver
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui.visits.tab import VisitsTab

_VISITS = 240
_RIVALS = ("the list for everyone", "Latent factors")


def tour(tab: VisitsTab, driver: Driver) -> None:
    workspace = tab.workspace
    model, before = workspace.model, workspace.visit_files
    assert model
    with TemporaryDirectory() as folder:
        path = Path(folder, "made-up.visits")
        workspace.jobs.start(
            "Making up visits",
            lambda _: write_made_up_visits(model, path),
            lambda _: workspace.open_visits([path]),
        )
        driver.wait_until(lambda: tab.count.text() == f"{_VISITS} visits", "the visits to be read")
        driver.check(
            "give up, most on" in tab.giving_up.answer.text(), "it says where people leave"
        )
        driver.check("to get a list" in tab.time_taken.answer.text(), "it says how long they take")
        driver.check(tab.unknown_titles.bars.bars, "it lists the titles that nobody knows")
        driver.shot("visits")
        driver.key(tab.rival_box, Qt.Key.Key_Down)
        driver.check(_RIVALS[1] in tab.blind_test.detail.text(), "each rival has its own verdict")
        driver.wait_idle()
        workspace.set_visit_files(before)


def write_made_up_visits(model: Model, path: Path, count: int = _VISITS) -> None:
    recorder, chance = StepRecorder(model, Source.PHONE), random.Random(0)
    with closing(VisitStore(path)) as store:
        for number in range(count):
            for step in _made_up_steps(model, recorder, f"visit{number}", chance):
                store.add(step, recorder.facts)


def _made_up_steps(
    model: Model, recorder: StepRecorder, name: str, chance: random.Random
) -> Iterator[VisitStep]:
    """Walk down the tree at random. Pages that few training users knew lose the most visitors."""
    tree, said, node, pages = model.trees[0], dict[int, Answer](), ROOT, 0
    step = partial(recorder.step, name)
    while question := tree.questions[node]:
        opening = isinstance(question, Opening)
        pages += not opening
        screen, seconds = Screen.TOPICS if opening else Screen.PAGE, chance.uniform(4, 20)
        taken = step(node, screen, seconds, Evidence(answers=dict(said)), said, question.items)
        yield replace(taken, page_number=pages, path=tree.path(node))
        children = list(tree.children(node))
        (child,) = chance.choices(children, (tree.users[children] + 1).tolist())
        shares = question.shares[tree.branch_into(child)]
        if chance.random() < (0.04 if opening else 0.25 * (1 - shares.sum(axis=1).mean()) ** 3):
            return
        for item, (liked, disliked) in zip(question.items, shares.tolist(), strict=False):
            (said[item],) = chance.choices(list(Answer), (liked, disliked, 1 - liked - disliked))
        node = child
    evidence, end = Evidence(answers=said), len(tree)
    picked = chance.choices((("own",), ("rival",), ()), (6, 3, 1))[0]
    rival = chance.choices(_RIVALS, (4, 1))[0]
    test = BlindTest(rival, ("own", "rival"), ("own",), ("rival",), picked)
    for taken in (
        step(end, Screen.BLIND_TEST, chance.uniform(4, 14), evidence, said),
        step(end + 1, Screen.LIST, chance.uniform(8, 26), evidence, said, blind_test=test),
        step(end + 2, Screen.DONE, chance.uniform(10, 40), evidence, said),
    ):
        yield replace(taken, path=tree.path(node))
