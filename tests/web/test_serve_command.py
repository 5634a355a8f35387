"""`recboot serve` as a process of its own, on the loopback address."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from types import SimpleNamespace
from unittest.mock import Mock

import httpx2
import psutil
import pytest

from recboot_gui.cli import main
from recboot_gui.core.errors import DataError
from recboot_gui.kiosk.version import version_of
from recboot_gui.storage.files import save_model
from recboot_gui.web import addresses, hosting

# With None in its place, importing Qt fails.
WITHOUT_QT = (
    "import sys; sys.modules['PySide6'] = None; from recboot_gui.cli import main; sys.exit(main())"
)


@pytest.fixture
def file(project, tmp_path):
    save_model(project.model, tmp_path / "films.recboot")
    return str(tmp_path / "films.recboot")


@contextmanager
def serving(*arguments, first=""):
    command = [sys.executable, "-c", first + WITHOUT_QT, "serve", *arguments, "--port", "0"]
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, encoding="utf-8", env=environment
    ) as run:
        try:
            (url,) = re.findall(r"http://\S+", run.stdout.readline())
            with httpx2.Client(base_url=url, timeout=60, trust_env=False) as client:
                yield client, run
        finally:
            run.terminate()


def test_it_listens_on_this_computer_without_qt(file):
    with serving(file) as (client, _):
        assert client.base_url.host == "127.0.0.1"
        assert len(client.post("/interview", json={}).json()["recommendations"]) == 10
        assert "remoteSource" in client.get("/").text


def test_workers_serve_the_page_at_the_address_in_the_qr_code(file, graded_model):
    save_model(graded_model, file)
    with serving(file, "--host", "127.0.0.1", "--workers", "2") as (client, run):
        assert version_of(graded_model) in client.get("/").text
        code = addresses.qr_code(str(client.base_url))
        assert run.stdout.read(len(code)) == code


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@pytest.mark.parametrize(
    "name", [n for n in ("SIGHUP", "SIGKILL", "SIGTERM") if hasattr(signal, n)]
)
def test_no_worker_outlives_the_parent(file, name):
    first = "import signal; signal.signal(signal.SIGHUP, signal.SIG_DFL); " * (name == "SIGHUP")
    with serving(file, "--workers", "2", first=first) as (client, run):
        client.get("/health")
        children = psutil.Process(run.pid).children(recursive=True)
        assert len(children) >= 2
        try:
            run.send_signal(getattr(signal, name))
            run.wait(30)
            give_up = time.monotonic() + 30
            while any(map(is_running, children)) and time.monotonic() < give_up:
                time.sleep(0.05)
            assert not any(map(is_running, children))
        finally:
            for child in filter(is_running, children):
                child.kill()
    hosting.listen("127.0.0.1", client.base_url.port).close()


@pytest.mark.skipif(not hasattr(signal, "SIGHUP"), reason="Windows has no SIGHUP.")
def test_nohup_keeps_it_serving(file):
    first = "import signal; signal.signal(signal.SIGHUP, signal.SIG_IGN); "
    with serving(file, "--workers", "2", first=first) as (client, run):
        client.get("/health")
        children = psutil.Process(run.pid).children()
        run.send_signal(signal.SIGHUP)
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(2)
        assert psutil.Process(run.pid).children() == children


def test_every_address_is_offered_for_all_interfaces(monkeypatch):
    own = ["127.0.0.1", "172.17.0.1", ("fe80::1", 0, 2), "169.254.3.4", "192.168.1.20"]
    adapters = [SimpleNamespace(nice_name="", ips=[SimpleNamespace(ip=each)]) for each in own]
    monkeypatch.setattr(addresses.ifaddr, "get_adapters", lambda: adapters)
    hosts = ["192.168.1.20", "172.17.0.1", "127.0.0.1"]
    assert addresses.urls_of("0.0.0.0", 80) == [f"http://{host}:80/" for host in hosts]
    assert addresses.urls_of("::1", 80) == ["http://[::1]:80/"]


def test_a_port_in_use_is_named(file, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", file, "--port", str(port)]) == 1
    assert f"Could not listen on 127.0.0.1, port {port}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("step", "error", "cause"),
    [
        ("getaddrinfo", socket.gaierror(8, "nodename nor servname"), "There is no such host"),
        ("getaddrinfo", socket.gaierror(11001, "getaddrinfo failed"), "There is no such host"),
        ("getaddrinfo", UnicodeError("label too long"), "There is no such host"),
        (
            "create_server",
            OSError(10048, "Only one usage (while attempting to bind on address ('127.0.0.1', 0))"),
            "Only one usage",
        ),
    ],
    ids=["macOS host", "Windows host", "long name", "Windows port"],
)
def test_listening_errors_are_worded_on_every_system(monkeypatch, step, error, cause):
    monkeypatch.setattr(socket, step, Mock(side_effect=error))
    with pytest.raises(DataError, match=rf"port 0: {cause}\.$"):
        hosting.listen("127.0.0.1", 0)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("--port 70000", "--port"), ("--workers 0", "--workers"), ("--port 0", "gone.recboot")],
)
def test_bad_arguments_are_refused(flags, cause, capsys):
    assert main(["serve", "gone.recboot", *flags.split()]) == 1
    assert cause in capsys.readouterr().err
