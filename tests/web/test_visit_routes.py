"""Phones write their own visits through the server, and no step that it acknowledged is lost."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count

import httpx2
import psutil
import pytest
from fastapi.testclient import TestClient
from web.test_serve_command import is_running, serving

from recboot_gui.cli import main
from recboot_gui.core.errors import DataError
from recboot_gui.data.visits import store
from recboot_gui.data.visits.records import GivenAnswer
from recboot_gui.kiosk.blind_test import Rival
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.storage.files import save_model
from recboot_gui.web import visit_log
from recboot_gui.web.server import create_app
from recboot_gui.web.stage_server import StageServer
from recboot_gui.web.visit_log import VisitLog

KEY = "0123456789abcdef01234567"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "talk.visits"


@pytest.fixture
def file(project, tmp_path):
    save_model(project.model, tmp_path / "films.recboot")
    return str(tmp_path / "films.recboot")


def step(number=1, visit=KEY, **fields):
    return {"visit": visit, "number": number, "screen": "list", "said": {"page": []}} | fields


def stored(path):
    with store.reading(path) as file:
        return [step for visit in file for step in visit.steps]


def wait_until(condition):
    give_up = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < give_up
        time.sleep(0.02)
    return found


def test_nothing_is_kept_unless_it_is_turned_on(graded_model):
    client = TestClient(create_app(graded_model))
    assert client.post("/visit", json=step()).status_code == 404
    assert '"visits":null' in client.get("/").text


def test_a_step_is_kept_once_without_anything_that_could_name_its_visitor(graded_model, path):
    answers = [{"item": "i1", "rating": 5}, {"item": "Jo Secret", "answer": "like"}]
    said = {"topics": ["Drama", "Secret"], "attributes": {"age": "old"}, "answers": answers}
    body = step(said=said | {"page": ["i1", "i2"], "version": "Secret"}, listed=["i3", "Secret"])
    body |= {"screen": "page", "page_number": 1, "seconds": 1e9}
    with TestClient(create_app(graded_model, log=VisitLog(path, False))) as client:
        for _ in range(2):
            reply = client.post("/visit", json=body, headers={"User-Agent": "Secret"})
            assert (reply.status_code, reply.content) == (204, b"")
        assert client.get("/visit").status_code == 405
        version = client.get("/model").json()["version"]
    (kept,) = stored(path)
    assert (kept.topics, kept.page, kept.listed) == (("Drama",), ("i1", "i2"), ("i3",))
    assert kept.answers == (GivenAnswer("i1", "like", 5.0, True),)
    assert (kept.version, kept.seconds, len(kept.path)) == (version, 600, 1)
    assert not any(word in path.read_bytes() for word in (b"Secret", b'"old"', KEY.encode()))


def test_the_shelf_gives_no_hint_and_the_picks_are_credited(graded_model, path):
    said = {"topics": ["Drama"], "page": []}
    with TestClient(create_app(graded_model, log=VisitLog(path, False), rival=Rival())) as client:
        own = [
            each["id"] for each in client.post("/interview", json=said).json()["recommendations"]
        ]
        shelf = client.post("/shelf", json={"visit": KEY, "said": said}).json()
        assert not any("reason" in each for each in shelf)
        ids = [each["id"] for each in shelf]
        client.post("/visit", json=step(said=said, picked=[own[0], "elsewhere"]))
    test = stored(path)[0].blind_test
    assert (test.shelf, test.picked, test.lead) == (tuple(ids), (own[0],), 1)


def test_past_the_rate_new_visits_are_refused_and_the_others_go_on(project, path, monkeypatch):
    monkeypatch.setattr(visit_log, "MAX_NEW_VISITS", 2)
    with TestClient(create_app(project.model, log=VisitLog(path, False))) as client:
        codes = [client.post("/visit", json=step(k, f"{k % 3:024}")).status_code for k in range(4)]
    assert codes == [204, 204, 429, 204] and len(stored(path)) == 3


@pytest.mark.parametrize("to_stage", [False, True])
def test_a_full_disk_is_told_to_the_presenter_alone(project, path, monkeypatch, capsys, to_stage):
    monkeypatch.setattr(store, "MOST_BYTES", 2**16)
    with TestClient(create_app(project.model, log=VisitLog(path, to_stage))) as client:
        replies = [client.post("/visit", json=step(k)) for k in range(300)]
        assert client.post("/interview", json={}).status_code == 200
    assert replies[-1].status_code == 507 and path.name not in replies[-1].text
    assert len(stored(path)) == sum(reply.is_success for reply in replies)
    out, err = capsys.readouterr()
    assert "disk is full" in (out if to_stage else err)
    assert sum("step" in json.loads(line) for line in out.splitlines()) == 300 * to_stage


def test_a_kill_in_mid_visit_loses_no_step_that_was_acknowledged(file, path):
    acknowledged = []

    def visit(client, key):
        with suppress(httpx2.TransportError):
            for number in count():
                client.post(
                    "/visit", json=step(number, f"{key:024}", page_number=key)
                ).raise_for_status()
                acknowledged.append((key, number))

    with serving(file, "--visits", str(path), "--workers", "2") as (client, run):
        with ThreadPoolExecutor(4) as pool:
            visits = [pool.submit(visit, client, key) for key in range(4)]
            wait_until(lambda: len(acknowledged) > 100 or any(each.done() for each in visits))
            for process in [*psutil.Process(run.pid).children(recursive=True), run]:
                process.kill()
        assert [each.result() for each in visits] == [None] * 4
    assert len(acknowledged) > 100
    assert set(acknowledged) <= {(each.page_number, each.number) for each in stored(path)}


def test_the_stage_hears_each_step_and_that_its_server_has_died(project, path):
    rival = Rival("Model 1", PreparedModel.of(project.models[0]))
    before = set(psutil.Process().children())
    server = StageServer(project.model, KioskSettings(), visits=path, rival=rival)
    try:
        assert server.url.startswith("http://127.0.0.1:")
        with closing(httpx2.Client(base_url=server.url, trust_env=False)) as client:
            client.post("/visit", json=step(picked=[])).raise_for_status()
        (heard,) = wait_until(server.take)
        assert [heard] == stored(path) and heard.blind_test.rival == "Model 1"
        (child,) = set(psutil.Process().children()) - before
        child.kill()
        assert "has stopped" in wait_until(lambda: server.problem)
    finally:
        server.stop()


def test_the_stage_is_told_why_its_server_did_not_start(project, tmp_path):
    with pytest.raises(DataError, match=r"Could not write .*talk\.visits"):
        StageServer(project.model, KioskSettings(), visits=tmp_path / "gone" / "talk.visits")


def test_the_stage_s_server_ends_when_the_window_is_killed(file):
    code = (
        "import sys, time, recboot_gui as rb\n"
        "from recboot_gui.web.stage_server import KioskSettings, StageServer\n"
        "server = StageServer(rb.load_model(sys.argv[1]), KioskSettings())\n"
        "print(server.url, flush=True); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", code, file], stdout=subprocess.PIPE) as window:
        try:
            assert window.stdout.readline().startswith(b"http")
            (server,) = psutil.Process(window.pid).children()
        finally:
            window.kill()
    wait_until(lambda: not is_running(server))


def test_a_blind_test_needs_a_file_for_its_results(file, capsys):
    assert main(["serve", file, "--blind-test"]) == 1
    assert "needs --visits" in capsys.readouterr().err
