"""The interview as one HTML file."""

from recboot_gui.interview.model import Model
from recboot_gui.kiosk.settings import KioskSettings

_NOTICE = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>RecBoot</title>
<meta http-equiv="Content-Security-Policy" content="default-src 'none'">
<p>The web page covers only the page method.
<p>The JSON interview works: see <a href="openapi.json">openapi.json</a>.
"""


def page_or_notice(model: Model, kiosk: KioskSettings, origin: str | None) -> bytes:
    return _NOTICE.encode()
