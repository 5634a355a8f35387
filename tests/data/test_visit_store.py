"""The file of visits, and the verdict on their blind tests."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from recboot_gui.core.errors import DataError
from recboot_gui.data.ratings import Scale
from recboot_gui.data.visits import store
from recboot_gui.data.visits.records import (
    BlindTest,
    GivenAnswer,
    ModelFacts,
    Screen,
    Source,
    VisitStep,
)
from recboot_gui.data.visits.store import VisitStore, reading
from recboot_gui.data.visits.verdict import Verdict

MODEL = ModelFacts("m", "pages", Scale(1, 5, 4), {"a": "Amélie'); --", "b": "Big", "c": "Unasked"})
STEP = VisitStep(
    *("v1", 1, Source.KIOSK, "m", Screen.LIST),
    answers=(GivenAnswer("a", "like", 5.0, True),),
    blind_test=BlindTest("everyone", ("b",), ("b",), (), ("b",)),
)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a talk #1?.visits"


def stored(path):
    with reading(path) as file:
        return [step for visit in file for step in visit.steps]


def test_a_step_comes_back_whole_and_once(path):
    with closing(VisitStore(path)) as file:
        assert file.add(STEP, MODEL) and not file.add(replace(STEP, seconds=9), MODEL)
        assert stored(path) == [STEP]
    with reading(path) as file:
        assert file.models == {"m": replace(MODEL, titles={"a": "Amélie'); --", "b": "Big"})}
    assert list(path.parent.iterdir()) == [path]


def test_several_writers_share_a_new_file(path):
    def write(writer):
        with closing(VisitStore(path, stay_open=writer % 2)) as file:
            return sum(file.add(replace(STEP, number=k + writer), MODEL) for k in range(50))

    with ThreadPoolExecutor(4) as pool:
        assert sum(pool.map(write, range(4))) == 53
    assert [step.number for step in stored(path)] == list(range(53))


def test_a_file_that_was_away_is_written_again(tmp_path):
    (folder := tmp_path / "stick").mkdir()
    file = VisitStore(folder / "talk.visits")
    folder.rename(tmp_path / "away")
    with pytest.raises(DataError, match="Could not write"):
        file.add(STEP, MODEL)
    (tmp_path / "away").rename(folder)
    assert file.add(STEP, MODEL) and stored(file.path) == [STEP]


def test_a_simulated_step_is_never_stored(path):
    with closing(VisitStore(path)) as file, pytest.raises(ValueError, match="Simulated"):
        file.add(replace(STEP, source=Source.SIMULATED), MODEL)


@pytest.mark.parametrize(
    ("limit", "most", "cause"),
    [
        ("MOST_VISITS", 2, "holds 2 visits"),
        ("MOST_STEPS", 2, "2 steps"),
        ("MOST_BYTES", 2**16, "full"),
    ],
)
def test_past_a_limit_nothing_is_added_and_nothing_is_lost(path, monkeypatch, limit, most, cause):
    monkeypatch.setattr(store, limit, most)
    steps = [replace(STEP, visit=f"v{k * (limit != 'MOST_STEPS')}", number=k) for k in range(500)]
    added = []
    with closing(VisitStore(path)) as file, pytest.raises(DataError, match=cause):
        for step in steps:
            file.add(step, MODEL)
            added.append(step)
    assert stored(path) == added and len(added) >= 2


@pytest.mark.parametrize(
    "content", [b"x", b"visit,date\n1,2\n", None], ids=["tiny", "csv", "database"]
)
def test_another_file_is_refused_and_left_alone(path, content):
    if content:
        path.write_bytes(content)
    else:
        with closing(sqlite3.connect(path)) as other:
            other.execute("CREATE TABLE accounts (name)")
    before = path.read_bytes()
    for use in (VisitStore, stored):
        with pytest.raises(DataError, match="visits"):
            use(path)
    assert path.read_bytes() == before


def test_watching_every_count_gives_at_most_five_percent_false_wins():
    """The lists are equally good. An ordinary interval, watched so, is wrong far more often."""
    most = 400
    counts = np.arange(1, most + 1)
    own = np.random.default_rng(0).integers(2, size=(4000, most)).cumsum(axis=1)
    lead = np.maximum(own, counts - own)
    needed = [  # For each count, the least that one side must have.
        next((k for k in range(n // 2, n + 1) if Verdict(k, n - k).winner), n + 1) for n in counts
    ]
    assert 0.01 < (lead >= needed).any(axis=1).mean() <= 0.05
    assert (lead - counts / 2 > 0.98 * np.sqrt(counts)).any(axis=1).mean() > 0.3


def test_the_verdict_in_words():
    picks = ["b"] * 23 + ["c"] * 8 + ["bc", ""]
    verdict = Verdict.of(BlindTest("", ("b", "c"), ("b",), ("c",), tuple(each)) for each in picks)
    assert (verdict.headline, verdict.ties) == ("23 of 31 preferred their own list", 2)
    assert verdict.conclusion == "Too early to tell" and Verdict().interval == (0, 1)
    assert Verdict(27, 4).conclusion == "Their own list wins"
    assert Verdict(4, 27).conclusion == "The rival wins"
