"""The `recboot` command. Each command imports what it needs only once it has been chosen."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, NoReturn

from recboot_gui.cli import batch, serve, windows
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Cancelled
from recboot_gui.core.version import __version__

_FAILED, _USAGE_ERROR, _INTERRUPTED = 1, 2, 130


class _Command(NamedTuple):
    summary: str
    add_arguments: Callable[[argparse.ArgumentParser], None]
    run: Callable[[argparse.Namespace], int | None]  # Returns the exit status; None means 0.


_COMMANDS = {
    "kiosk": _Command("Open the full-screen interview.", windows.kiosk_arguments, windows.kiosk),
    "train": _Command("Train a model and write a project.", batch.train_arguments, batch.train),
    "evaluate": _Command(
        "Compare interviews with the baselines.", batch.evaluate_arguments, batch.evaluate
    ),
    "export": _Command(
        "Write the interview as a web page, or a tree as a file.",
        batch.export_arguments,
        batch.export,
    ),
    "serve": _Command("Serve the interview as JSON and a web page.", serve.arguments, serve.serve),
    "self-test": _Command(
        "Try every tab of the real window on the sample.",
        windows.self_test_arguments,
        windows.self_test,
    ),
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(_USAGE_ERROR, f"recboot: {message} (see {self.prog} --help).\n")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command line and return its exit status."""
    _prepare_streams()
    try:
        status = _run(list(sys.argv[1:] if arguments is None else arguments))
        sys.stdout.flush()
        return status
    except BrokenPipeError:  # The reader, such as `head`, closed the pipe. That is no failure.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit.
        return 0
    except SystemExit as stop:  # From argparse, which has already printed its message.
        return int(stop.code or 0)
    except (KeyboardInterrupt, Cancelled):
        return _fail("Interrupted.", _INTERRUPTED)
    except Exception as error:
        from recboot_gui.system.error_log import ErrorLog

        message, _ = ErrorLog().report("Running a command", error)
        return _fail(message)


def _run(arguments: list[str]) -> int:
    """Run the command that the first argument names, or else open the main window."""
    if arguments and (command := _COMMANDS.get(arguments[0])):
        name = f"recboot {arguments[0]}"
        parser = _Parser(prog=name, description=command.summary, allow_abbrev=False)
        command.add_arguments(parser)
        return command.run(parser.parse_args(arguments[1:])) or 0
    parser = _main_parser()
    known, extra = parser.parse_known_args(arguments)
    if known.file and not known.file.exists():
        raise DataError(f"There is no file, folder or command called {known.file}.")
    if extra:
        parser.error(f"unrecognized arguments: {' '.join(extra)}")
    return windows.main_window(known.file)


def _main_parser() -> _Parser:
    commands = "\n".join(f"  {name:<11}{each.summary}" for name, each in _COMMANDS.items())
    parser = _Parser(
        prog="recboot",
        usage="recboot [FILE]\n       recboot COMMAND …",
        description="Learn a short adaptive interview from ratings; demo, debug and compare it.",
        epilog=f"commands (each has its own --help):\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    about = "ratings or a project to open in the window (default: the sample)"
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help=about)
    parser.add_argument("--version", action="version", version=f"RecBoot {__version__}")
    return parser


def _prepare_streams() -> None:
    """Make printing safe.

    An app started from its icon has no stdout or stderr, and a pipe's encoding may lack some
    characters of a title.
    """
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def _fail(message: str, status: int = _FAILED) -> int:
    print(f"recboot: {message}", file=sys.stderr)
    return status
