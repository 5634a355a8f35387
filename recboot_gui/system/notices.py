"""Collect the licence texts of RecBoot and its dependencies, for the About dialog and the build."""

import re
import sys
from contextlib import suppress
from importlib import metadata

from recboot_gui.system.paths import RESOURCES

FOLDER = RESOURCES / "licences"  # Qt's packages ship no licence texts, so those are kept here.

_LICENCE_FILE = re.compile(r"\.dist-info/(licenses/|.*(licen[cs]e|copying|notice))", re.IGNORECASE)


def notices() -> dict[str, str]:
    """Return the licence texts by component name.

    In the standalone app they are all in `FOLDER`, where its build put them.
    """
    found = {path.stem: path.read_text(encoding="utf-8") for path in FOLDER.glob("*.txt")}
    if not getattr(sys, "frozen", False):
        found |= package_notices("recboot")
    return dict(sorted(found.items(), key=lambda each: each[0].casefold()))


def package_notices(name: str) -> dict[str, str]:
    """Return the licence texts of an installed package and all its dependencies, without extras."""
    found, waiting = {}, [name]
    while waiting:
        with suppress(metadata.PackageNotFoundError):  # A dependency for another platform.
            package = metadata.distribution(waiting.pop())
            if (title := f"{package.name} {package.version}") not in found:
                found[title] = notice_of(package)
                needs = (each for each in package.requires or () if "extra ==" not in each)
                waiting += [re.split(r"[^\w.-]", each)[0] for each in needs]
    return found


def notice_of(package: metadata.Distribution) -> str:
    """Return a package's declared licence, followed by the text of each of its licence files."""
    about = package.metadata
    declared = [*about.get_all("License-Expression", []), *about.get_all("License", [])]
    # Keep the first line only: some packages put their whole licence file in this field.
    parts = [f"Licence: {each.strip().splitlines()[0]}" for each in declared[:1] if each.strip()]
    files = [file for file in package.files or () if _LICENCE_FILE.search(file.as_posix())]
    for file in sorted(files, key=lambda file: (len(file.parts), file.name)):
        words = file.read_binary().decode(errors="replace").strip()
        parts.append(f"== {'/'.join(file.parts[1:]).removeprefix('licenses/')} ==\n\n{words}")
    return "\n\n".join(parts) + "\n"
