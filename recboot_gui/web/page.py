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
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.storage.atomic import write_file
from recboot_gui.system.paths import RESOURCES
from recboot_gui.training.anonymity import anonymised
from recboot_gui.training.registry import METHODS, method_of
from recboot_gui.web.contents import contents_of, pictures_of
from recboot_gui.web.packing import as_json

BROWSER = Path(__file__).with_name("browser")
MOST_ITEMS = 200_000

_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)


def page_preset() -> str:
    """Return the preset of the first method that a browser can run."""
    return next(preset for preset, method in METHODS.items() if method.script)


def runs_in_browser(model: Model) -> bool:
    return method_of(model.settings).script is not None


def unsupported_reason(model: Model) -> str:
    """Return a sentence saying why this model cannot be exported as a page, or "" if it can."""
    if not runs_in_browser(model):
        method = model.settings.preset
        return f"The web page covers only the page method, and this model is “{method}”."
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
        words += f" {len(pictures_of(model)):,} of the {pictured:,} pictures fit in it."
    return words


def export_page(model: Model, kiosk: KioskSettings, path: Path, origin: str | None) -> None:
    write_file(path, page_of(model, kiosk, origin))


def page_of(model: Model, kiosk: KioskSettings, origin: str | None = None) -> bytes:
    """Return the page's HTML. In an iframe, the page sends its results to `origin` only."""
    script, cause = method_of(model.settings).script, unsupported_reason(model)
    if cause or not script:
        raise DataError(cause)
    model = trimmed(anonymised(model))
    contents = contents_of(model, kiosk) | {"tables": _tables(model), "origin": origin}
    code = bundled(script, BROWSER / "app.js") + "new App(method);\n"
    key = sha256((as_json(contents) + code).encode()).hexdigest()[:16]
    body = (
        "<main><noscript>This interview needs JavaScript.</noscript></main>\n"
        f'<script type="application/json" id="contents">{as_json(contents | {"key": key})}</script>'
        f'\n<script type="module">{code}</script>'
    )
    return _document(kiosk.title, kiosk.language, body, _digest(code))


def page_or_notice(model: Model, kiosk: KioskSettings, origin: str | None) -> bytes:
    """Return the interview page or, if the model can have none, a page that explains why."""
    if not (cause := unsupported_reason(model)):
        return page_of(model, kiosk, origin)
    offer = f" Train one with --preset {page_preset()}." * (not runs_in_browser(model))
    body = (
        f'<main class="welcome"><h1>RecBoot</h1><p class="hint">{html.escape(cause + offer)}</p>'
        '<p class="hint">The JSON interview works: see <a href="openapi.json">openapi.json</a>.</p>'
        '<p class="footnote"></p></main>'
    )
    return _document("RecBoot", "en", body, "'none'")


def bundled(*scripts: Path) -> str:
    """Join modules into one, each after those it imports. Their top-level names must differ."""
    joined: dict[Path, str] = {}

    def add(script: Path) -> None:
        if script not in joined:
            source = script.read_text(encoding="utf-8")
            for name in _IMPORT.findall(source):
                add(script.parent / name)
            joined[script] = _IMPORT.sub("", source)

    for script in scripts:
        add(script)
    return "\n".join(joined.values())


def _tables(model: Model) -> dict[str, Any]:
    """Return the method's tables, without the topics that only withdrawn items have."""
    tables = method_of(model.settings).for_browser(model.predictor, model.settings)
    known = model.interviewer.known_topics
    tables["topic_choices"] = [each for each in tables["topic_choices"] if each.name in known]
    return tables


def _document(title: str, language: str, body: str, script_source: str) -> bytes:
    """Wrap a body in the page template, with a Content Security Policy for `script_source`."""
    names = ("base.css", "cards.css", "layout.css")
    style = "\n".join((BROWSER / name).read_text(encoding="utf-8") for name in names)
    policy = (
        f"default-src 'none'; script-src {script_source}; style-src {_digest(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    page = Template((BROWSER / "page.html").read_text(encoding="utf-8")).substitute(
        language=language.replace("_", "-"),
        policy=policy,
        title=html.escape(title),
        icon=base64.b64encode((RESOURCES / "icon.svg").read_bytes()).decode(),
        style=style,
        body=body,
    )
    return page.encode(errors="replace")


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(sha256(source.encode()).digest()).decode()}'"
