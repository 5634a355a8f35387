"""Write the table of settings in docs/api.md from the settings' own descriptions."""

import re
from pathlib import Path

from recboot_gui.core.settings import specs
from recboot_gui.data.split import Split
from recboot_gui.training.registry import METHODS

PAGE = Path(__file__).resolve().parent.parent / "docs" / "api.md"
HEAD = "| Setting | Default | Methods | Meaning |\n|---|---|---|---|\n"


def rows():
    owners = {}
    for kind in (*(method.settings for method in METHODS.values()), Split):
        for name, spec in specs(kind).items():
            key = name, spelled(getattr(kind, name)), f"{spec.label}. {spec.help}"
            if spec.kind is not int or spec.low < spec.high:  # A method may allow one value only.
                owners.setdefault(key, []).append(getattr(kind, "preset", "all"))
    table = [
        (name, default, "all" if len(own) == len(METHODS) else ", ".join(own), meaning)
        for (name, default, meaning), own in owners.items()
    ]
    groups = list(dict.fromkeys(["all", *(row[2] for row in table)]))
    return sorted(table, key=lambda row: groups.index(row[2]))


def spelled(value):
    if isinstance(value, str):
        return f'`"{value}"`'
    if isinstance(value, bool):
        return f"`{value}`"
    return "none" if value is None else f"{value:g}"


def updated(page):
    table = HEAD + "".join(f"| `{name}` | {' | '.join(rest)} |\n" for name, *rest in rows())
    return re.sub(re.escape(HEAD) + r"(\|.*\n)*", lambda _: table, page)


if __name__ == "__main__":
    PAGE.write_text(updated(PAGE.read_text(encoding="utf-8")), encoding="utf-8")
