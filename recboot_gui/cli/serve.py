"""The command that serves the interview. Its libraries come with the extra `serve`."""

import argparse
from pathlib import Path

from recboot_gui.core.errors import DataError
from recboot_gui.core.settings import Spec
from recboot_gui.web.origin import as_origin

_LOCAL = "127.0.0.1"
_PORT = Spec("", "", kind=int, high=65535)
_WORKERS = Spec("", "", kind=int, low=1, high=256)


def arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a project or a model")
    about = "the address to listen on; 0.0.0.0 lets other devices in (default: this computer only)"
    parser.add_argument("--host", metavar="H", help=about)
    about = "0 takes a free one (default: %(default)s)"
    parser.add_argument("--port", type=int, default=8000, metavar="N", help=about)
    about = "processes, each with a copy of the model (default: %(default)s)"
    parser.add_argument("--workers", type=int, default=1, metavar="N", help=about)
    about = "the site that may call it from a browser and hear from the embedded page"
    parser.add_argument("--origin", metavar="URL", help=about)


def serve(args: argparse.Namespace) -> None:
    port, workers = _PORT.checked("--port", args.port), _WORKERS.checked("--workers", args.workers)
    origin = None if args.origin is None else as_origin(args.origin)
    try:
        from recboot_gui.web import hosting
    except ModuleNotFoundError as error:
        raise DataError(
            f"The server needs {error.name}, from the extra “serve”. "
            'In RecBoot\'s source folder, run: pip install ".[serve]"'
        ) from error

    with hosting.listen(args.host or _LOCAL, port) as listener:
        first, *others = hosting.urls_of(*listener.getsockname()[:2])

        def announce() -> None:
            lines = [f"Serving {args.file.name} at {first} (Ctrl+C stops it)"]
            lines += [f"Also at {url}" for url in others]
            lines += [hosting.qr_code(first)] if args.host else []
            print(*lines, sep="\n", flush=True)

        hosting.serve(args.file, origin, listener, workers, announce)
