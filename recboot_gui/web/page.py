"""Export the interview as one self-contained HTML file that makes no network requests."""

import base64
import html
import re
from hashlib import sha256
from pathlib import Path
from string import Template
from typing import Any

from recboot_gui.core.errors import DataError
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.interview.model import Model
from recboot_gui.interview.trimming import trimmed
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.storage.atomic import write_file
from recboot_gui.system.paths import RESOURCES
from recboot_gui.training.anonymity import anonymised
from recboot_gui.training.registry import METHODS, method_of
from recboot_gui.web.cards import described
from recboot_gui.web.contents import contents_of
from recboot_gui.web.offline_contents import offline_contents, pictures_of
from recboot_gui.web.packing import as_json

BROWSER = Path(__file__).with_name("browser")
MOST_ITEMS = 200_000

# Only comments that begin a line, which cannot be inside a string. They are a fifth of the code.
_COMMENT = re.compile(r"^ *(//.*|/\*\*[\s\S]*?\*/)\n?", re.MULTILINE)
_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)


def page_preset() -> str:
    """Return the preset of the first method that a browser can run."""
    return next(preset for preset, method in METHODS.items() if method.script)


def runs_in_browser(model: Model) -> bool:
    return method_of(model.settings).script is not None


def unsupported_reason(model: Model) -> str:
    """Return a sentence saying why this model cannot be exported as a page, or "" if it can."""
    if not runs_in_browser(model):
        able = " or ".join(each.label for each in METHODS.values() if each.script)
        own = method_of(model.settings).label
        return f"An exported page covers only the method {able}, and this model is {own}."
    if (count := int(model.visible.sum())) > MOST_ITEMS:
        return f"A web page holds at most {MOST_ITEMS:,} items, and this model has {count:,}."
    return ""


def disclosure(model: Model) -> str:
    """Return a paragraph that tells the user what anyone who gets the page can learn from it."""
    catalogue = model.visible_catalogue
    figures = "count, mean rating and share of likes" if model.predictor.has_ratings else "count"
    words = (
        f"Anyone who gets the file can read its catalogue ({model.visible.sum():,} items) and "
        f"the model. Apart from each item's own {figures}, no figure in it stands for fewer than "
        f"{LEAST_GROUP} users."
    )
    if pictured := sum(map(bool, catalogue.pictures)):
        fitting = len(pictures_of(PreparedModel.of(model)))
        words += f" {fitting:,} of the {pictured:,} pictures fit in it."
    return words


def export_page(model: Model, kiosk: KioskSettings, path: Path, origin: str | None) -> None:
    write_file(path, page_of(model, kiosk, origin))


def page_of(model: Model, kiosk: KioskSettings, origin: str | None = None) -> bytes:
    """Return a page that holds the model. In an iframe, it sends its results to `origin` only."""
    script, cause = method_of(model.settings).script, unsupported_reason(model)
    if cause or not script:
        raise DataError(cause)
    prepared = PreparedModel.of(trimmed(anonymised(model)))
    catalogue, offline = prepared.model.visible_catalogue, offline_contents(prepared)

    def describe(item: int) -> dict[str, Any]:
        picture = offline["pictures"].get(item)
        return described(catalogue, item, picture and f"data:image/png;base64,{picture}")

    data = {"contents": contents_of(prepared, kiosk, describe), "model": offline}
    data["contents"] |= {"origin": origin, "served": False}
    code = bundled(script, BROWSER / "offline" / "step.js", BROWSER / "app.js")
    return _document(kiosk, data, code + "new App(offlineSource(method));\n", "img-src data:")


def served_page(contents: dict[str, Any], kiosk: KioskSettings, origin: str | None) -> bytes:
    """Return a page that holds no model, and asks the server that it came from."""
    code = bundled(BROWSER / "remote.js", BROWSER / "app.js") + "new App(remoteSource);\n"
    data = {"contents": contents | {"origin": origin, "served": True}}
    return _document(kiosk, data, code, "img-src 'self' data:; connect-src 'self'")


def bundled(*scripts: Path) -> str:
    """Join modules into one, each after those it imports. Their top-level names must differ."""
    joined: dict[Path, str] = {}

    def add(script: Path) -> None:
        if script not in joined:
            source = script.read_text(encoding="utf-8")
            for name in _IMPORT.findall(source):
                add((script.parent / name).resolve())
            joined[script] = _COMMENT.sub("", _IMPORT.sub("", source))

    for script in scripts:
        add(script.resolve())
    return "\n".join(joined.values())


def _document(kiosk: KioskSettings, data: dict[str, Any], code: str, allowed: str) -> bytes:
    """Fill in the page template. `allowed` adds to its Content Security Policy."""
    style = "\n".join(path.read_text(encoding="utf-8") for path in sorted(BROWSER.glob("*.css")))
    policy = (
        f"default-src 'none'; script-src {_digest(code)}; style-src {_digest(style)}; {allowed}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    scripts = [
        f'<script type="application/json" id="{name}">{as_json(own)}</script>'
        for name, own in data.items()
    ]
    page = Template((BROWSER / "page.html").read_text(encoding="utf-8")).substitute(
        language=kiosk.language.replace("_", "-"),
        policy=policy,
        title=html.escape(kiosk.title),
        icon=base64.b64encode((RESOURCES / "icon.svg").read_bytes()).decode(),
        style=style,
        scripts="\n".join([*scripts, f'<script type="module">{code}</script>']),
    )
    return page.encode(errors="replace")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(sha256(source.encode()).digest()).decode()}'"
