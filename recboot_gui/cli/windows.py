"""The commands that open a window. None imports Qt until it is known that Qt can start."""

import argparse
import re
from pathlib import Path

from recboot_gui.cli import output_checks
from recboot_gui.core.errors import DataError
from recboot_gui.system import qt_libraries


def require_qt(*, offscreen: bool = False) -> None:
    """Raise DataError if a library or the display is missing. Qt itself would abort the process."""
    if problem := qt_libraries.startup_problem(offscreen=offscreen):
        raise DataError(problem)


def main_window(file: Path | None) -> int:
    require_qt()
    from recboot_gui.ui.shell.app import run_window

    return run_window(file)


def kiosk_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a project or an exported model")
    about = "the display to fill, counted from 1 (default: the main one)"
    parser.add_argument("--display", type=int, metavar="N", help=about)


def kiosk(args: argparse.Namespace) -> int:
    require_qt()
    from recboot_gui.storage import files
    from recboot_gui.ui.shell.app import run_kiosk

    opened = files.load_for_kiosk(args.file)
    return run_kiosk(opened.model, opened.kiosk, args.display)


def self_test_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--screenshots", type=Path, metavar="DIR", help="a folder for a picture of each screen"
    )
    parser.add_argument(
        "--size", type=_size, default="1280x720", metavar="WxH", help="default: %(default)s"
    )
    parser.add_argument(
        "--theme", choices=("light", "dark"), default="light", help="default: %(default)s"
    )


def self_test(args: argparse.Namespace) -> None:
    require_qt()
    if args.screenshots:
        try:
            args.screenshots.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise DataError(f"Could not make {args.screenshots}: {error.strerror}.") from error
        output_checks.check_writable(args.screenshots / "data.png")
    from recboot_gui.selftest.run import run_self_test

    run_self_test(args.screenshots, args.size, dark=args.theme == "dark")
    print("The self-test passed.")


def _size(words: str) -> tuple[int, int]:
    found = re.fullmatch(r"([1-9]\d{2,3})[xX×]([1-9]\d{2,3})", words)
    if not found:
        raise argparse.ArgumentTypeError(f"write a width and height like 1280x720, not {words!r}")
    return int(found[1]), int(found[2])
