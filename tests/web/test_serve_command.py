"""`recboot serve` as a process of its own, on the loopback address."""

import os
import re
import socket
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import httpx2
import pytest

from recboot_gui.cli import main
from recboot_gui.core.errors import SettingError
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.storage.files import save_model
from recboot_gui.web import hosting
from recboot_gui.web.origin import as_origin
from recboot_gui.web.page import page_of

# With None in its place, importing Qt fails.
WITHOUT_QT = (
    "import sys; sys.modules['PySide6'] = None; from recboot_gui.cli import main; sys.exit(main())"
)


@pytest.fixture
def file(project, tmp_path):
    save_model(project.model, tmp_path / "films.recboot")
    return str(tmp_path / "films.recboot")


@contextmanager
def serving(*arguments):
    command = [sys.executable, "-c", WITHOUT_QT, "serve", *arguments, "--port", "0"]
    environment = os.environ | {"PYTHONIOENCODING": "utf-8"}
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, encoding="utf-8", env=environment
    ) as run:
        try:
            (url,) = re.findall(r"http://\S+", run.stdout.readline())
            with httpx2.Client(base_url=url, timeout=60, trust_env=False) as client:
                yield client, run.stdout
        finally:
            run.terminate()


def test_it_listens_on_this_computer_without_qt(file):
    with serving(file) as (client, _):
        assert client.base_url.host == "127.0.0.1"
        assert len(client.post("/interview", json={}).json()["recommendations"]) == 10
        assert "only the page method" in client.get("/").text


def test_workers_serve_the_page_at_the_address_in_the_qr_code(file, graded_model):
    save_model(graded_model, file)
    with serving(file, "--host", "127.0.0.1", "--workers", "2") as (client, printed):
        assert client.get("/").content == page_of(graded_model, KioskSettings())
        code = hosting.qr_code(str(client.base_url))
        assert printed.read(len(code)) == code


def test_every_address_is_offered_for_all_interfaces(monkeypatch):
    own = ["127.0.0.1", "172.17.0.1", ("fe80::1", 0, 2), "169.254.3.4", "192.168.1.20"]
    adapters = [SimpleNamespace(ips=[SimpleNamespace(ip=each)]) for each in own]
    monkeypatch.setattr(hosting.ifaddr, "get_adapters", lambda: adapters)
    hosts = ["192.168.1.20", "172.17.0.1", "127.0.0.1"]
    assert hosting.urls_of("0.0.0.0", 80) == [f"http://{host}:80/" for host in hosts]
    assert hosting.urls_of("::1", 80) == ["http://[::1]:80/"]


def test_a_port_in_use_is_named(file, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", file, "--port", str(port)]) == 1
    assert f"Could not listen on 127.0.0.1, port {port}" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("--port 70000", "--port"), ("--workers 0", "--workers"), ("--port 0", "gone.recboot")],
)
def test_bad_arguments_are_refused(flags, cause, capsys):
    assert main(["serve", "gone.recboot", *flags.split()]) == 1
    assert cause in capsys.readouterr().err


def test_a_missing_extra_is_named(file, monkeypatch, capsys):
    monkeypatch.delattr("recboot_gui.web.hosting")
    monkeypatch.delitem(sys.modules, "recboot_gui.web.hosting")
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    assert main(["serve", file]) == 1
    assert 'pip install ".[serve]"' in capsys.readouterr().err


def test_an_origin_is_spelled_as_browsers_do():
    assert as_origin(" HTTPS://Shop.Example:443/ ") == "https://shop.example"
    assert as_origin("http://localhost:3000") == "http://localhost:3000"


@pytest.mark.parametrize(
    "given", ["", "*", "shop.example", "https://*.example", "https://a.example/x", "http://a:99999"]
)
def test_anything_else_is_no_origin(given):
    with pytest.raises(SettingError, match="An origin is"):
        as_origin(given)
