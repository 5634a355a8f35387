"""Validate the origin of the one site that may embed the page or call the server."""

import re

from recboot_gui.core.errors import SettingError

_ORIGIN = re.compile(r"(https?)://((?:[a-z0-9_-]+\.)*[a-z0-9_-]+|\[[0-9a-f:]+\])(?::(\d{1,5}))?/?")
_USUAL_PORTS = {"http": 80, "https": 443}


def as_origin(given: str) -> str:
    """Normalise an origin the way that browsers do, because they compare origins exactly."""
    found = _ORIGIN.fullmatch(given.strip().lower()) if given.isascii() else None
    if not found or int(found[3] or 0) >= 2**16:
        raise SettingError(
            "An origin is a scheme and a host with no path or wildcard, such as "
            f"https://shop.example, not {given!r:.80}."
        )
    scheme, host, port = found[1], found[2], int(found[3] or _USUAL_PORTS[found[1]])
    return f"{scheme}://{host}" if port == _USUAL_PORTS[scheme] else f"{scheme}://{host}:{port}"
