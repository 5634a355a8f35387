"""The command that serves the interview."""

import argparse
from pathlib import Path

from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.core.settings import Spec
from recboot_gui.web.origin import as_origin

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
    about = "keep the visits in this file, which is created if it is not there (default: keep none)"
    parser.add_argument("--visits", type=Path, metavar="FILE", help=about)
    about = "before their list, let visitors pick from it mixed with a rival's"
    parser.add_argument("--blind-test", action="store_true", help=about)
    about = (
        "a model of the same ratings, as the blind test's rival (default: the list for everyone)"
    )
    parser.add_argument("--rival", type=Path, metavar="FILE", help=about)
    # These two are for the window, which runs this command for its stage.
    parser.add_argument("--rival-name", help=argparse.SUPPRESS)
    parser.add_argument("--for-stage", action="store_true", help=argparse.SUPPRESS)


def serve(args: argparse.Namespace) -> None:
    port, workers = _PORT.checked("--port", args.port), _WORKERS.checked("--workers", args.workers)
    origin = None if args.origin is None else as_origin(args.origin)
    blind_test = args.blind_test or bool(args.rival)
    if blind_test and not (args.visits or args.for_stage):
        raise SettingError("A blind test needs --visits FILE, to keep its results.")
    from recboot_gui.web import addresses, hosting, visit_log

    site = hosting.Site(
        args.file, origin, args.visits, blind_test, args.rival, args.rival_name, args.for_stage
    )
    host = args.host or addresses.THIS_COMPUTER
    try:
        listener = hosting.listen(host, port)
    except DataError:
        if not args.for_stage:
            raise
        listener = hosting.listen(host, 0)  # The stage shows whichever address it gets.
    with listener:
        first, *others = addresses.urls_of(*listener.getsockname()[:2])

        def announce() -> None:
            if args.for_stage:
                return visit_log.tell_stage(url=first)
            lines = [f"Serving {args.file.name} at {first} (Ctrl+C stops it)"]
            lines += [f"Also at {url}" for url in others]
            lines += [addresses.qr_code(first)] if args.host else []
            return print(*lines, sep="\n", flush=True)

        hosting.serve(site, listener, workers, announce)
