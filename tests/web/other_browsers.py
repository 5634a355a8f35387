"""Driving the system's own Firefox and WebKit, which Playwright cannot.

Both take WebDriver's commands: Firefox through its built-in Marionette, WebKit over HTTP.
"""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager, suppress

import httpx2
import psutil
import pytest

PATIENCE = 60
# The browser makes no request of its own, and says in its profile which port it took.
FIREFOX_PREFERENCES = {
    "marionette.port": 0,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,",
}
ROUTES = {  # Marionette's name for each command, and its path over HTTP.
    "open": ("Navigate", "url"),
    "run": ("ExecuteScript", "execute/sync"),
    "find": ("FindElement", "element"),
    "click": ("ElementClick", "element/{id}/click"),
    "type": ("ElementSendKeys", "element/{id}/value"),
}


def waited_for(find):
    give_up = time.monotonic() + PATIENCE
    while True:
        with suppress(OSError, httpx2.TransportError):
            if found := find():
                return found
        assert time.monotonic() < give_up, "The browser did not get there."
        time.sleep(0.05)


@contextmanager
def running(*command, **environment):
    if not shutil.which(command[0]):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"No {command[0]}.")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = psutil.Popen(command, env=os.environ | environment, **quiet)
    try:
        yield
    finally:
        for each in (*process.children(recursive=True), process):
            with suppress(psutil.NoSuchProcess):
                each.kill()
        process.wait()


@contextmanager
def firefox(folder):
    """Yield a function that sends a command of ROUTES, and returns its value."""
    lines = (
        f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in FIREFOX_PREFERENCES.items()
    )
    (folder / "user.js").write_text("".join(lines))
    with running(
        "firefox-esr", "--headless", "--marionette", "--profile", folder, HOME=str(folder)
    ):
        port = int(waited_for((folder / "MarionetteActivePort").read_text))
        with (
            socket.create_connection(("127.0.0.1", port), PATIENCE) as link,
            link.makefile("rb") as replies,
        ):

            def received():
                length = b"".join(iter(lambda: replies.read(1) or b":", b":"))
                return json.loads(replies.read(int(length)))

            def send(name, values):
                message = json.dumps([0, 0, f"WebDriver:{name}", values]).encode()
                link.sendall(b"%d:%b" % (len(message), message))
                _, _, error, result = received()
                assert not error, error
                return result.get("value")

            received()  # Its greeting.
            send("NewSession", {})
            yield lambda command, **values: send(ROUTES[command][0], values)


@contextmanager
def webkit(folder):
    """The same for WebKitGTK, which needs a display."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = "xvfb-run", "-a", "-s", "-screen 0 1280x900x24", "WebKitWebDriver", f"--port={port}"
    if not shutil.which("WebKitWebDriver"):
        command = ("WebKitWebDriver",)
    client = httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=PATIENCE, trust_env=False)
    with running(*command, HOME=str(folder)), client:

        def post(path, values):
            reply = client.post(path, json=values)
            assert reply.is_success, reply.text
            return reply.json()["value"]

        session = waited_for(lambda: post("/session", {"capabilities": {}}))["sessionId"]
        yield lambda command, **values: post(
            f"/session/{session}/{ROUTES[command][1].format(**values)}", values
        )
