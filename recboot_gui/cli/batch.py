"""The commands that need no display: train, evaluate and export."""

from __future__ import annotations

import argparse
import sys
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from recboot_gui.cli import flags, output_checks
from recboot_gui.cli.windows import require_qt
from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.reading import ReadOptions, import_ratings
from recboot_gui.data.split import Split
from recboot_gui.web.origin import as_origin

if TYPE_CHECKING:
    from recboot_gui.project.project import Project

_GRAPHS, _PICTURES, _PAGES = (".graphml", ".json"), (".svg", ".png"), (".html", ".htm")


def train_arguments(parser: argparse.ArgumentParser) -> None:
    from recboot_gui.cli.training_flags import add_settings
    from recboot_gui.cli.update import add_arguments

    about = "the project to write, such as films.recboot (with --ratings, by default DATA itself)"
    _add_output(parser, about, required=False)
    parser.set_defaults(usage_error=parser.error)
    parser.add_argument("--threads", type=int, metavar="N", help="cores to use (default: all)")
    add_arguments(parser)
    add_settings(parser)
    _add_data(parser)


def train(args: argparse.Namespace) -> None:
    from recboot_gui.cli import console
    from recboot_gui.cli.training_flags import lists_from, settings_from
    from recboot_gui.cli.update import update
    from recboot_gui.storage.files import is_recboot_file, save_project
    from recboot_gui.training.train import train_model

    output = args.output
    if output and output.is_file() and output.stat().st_size and not is_recboot_file(output):
        raise DataError(f"{output} is not a RecBoot file, so it will not be overwritten.")
    if args.ratings or args.add is not None:
        update(args)
        return
    if not output:
        args.usage_error("the following arguments are required: -o/--output")
    settings = settings_from(args)  # A bad value is refused before the reading, which may be long.
    with console.progress() as monitor:
        project = _load_project(args, monitor.part(0, 0.15))
        edits = project.lasting_edits(settings) + lists_from(args, project.ratings.catalogue)
        model = train_model(
            project.data, settings, edits, threads=args.threads, monitor=monitor.part(0.15, 0.95)
        )
        save_project(project.with_model(model), output, monitor.part(0.95, 1))
    ratings = project.ratings
    print(
        f"Trained {settings.summary} on {project.data.training.n_users:,} of the "
        f"{ratings.n_users:,} users of {ratings.name} in {model.training_seconds:.1f} s. "
        f"Wrote {output}."
    )


def evaluate_arguments(parser: argparse.ArgumentParser) -> None:
    from recboot_gui.cli.evaluate import add_arguments

    _add_output(parser, "the file to write: .csv for every figure, or .tex for a table")
    add_arguments(parser)
    _add_data(parser)


def evaluate(args: argparse.Namespace) -> None:
    from recboot_gui.cli import console
    from recboot_gui.cli.evaluate import run
    from recboot_gui.storage.comparison import exporter_for
    from recboot_gui.storage.files import is_recboot_file

    if is_recboot_file(args.output):
        raise DataError(f"{args.output} names a RecBoot file. The results need a CSV file.")
    exporter_for(args.output)
    with console.progress() as monitor:
        run(_load_project(args, monitor.part(0, 0.1)), args, monitor.part(0.1, 1))


def export_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a project or a model")
    _add_output(parser, "the tree as .graphml, .json, .svg or .png, or the interview as .html")
    parser.add_argument("--tree", type=int, default=1, metavar="N", help="which tree (default: 1)")
    parser.add_argument("--depth", type=int, metavar="N", help="how many levels a picture shows")
    about = "the site that may embed the .html page and receive the answers"
    parser.add_argument("--origin", metavar="URL", help=about)


def export(args: argparse.Namespace) -> None:
    """Write a web page, a graph or a picture, whichever the output's suffix names."""
    suffix = args.output.suffix.lower()
    _check_export_flags(args, suffix)
    origin = None if args.origin is None else as_origin(args.origin)
    output_checks.check_writable(args.output)
    output_checks.check_not_an_input(args.output, [args.file])
    if suffix in _PICTURES:
        require_qt(offscreen=True)
    from recboot_gui.storage.files import load_for_kiosk

    opened = load_for_kiosk(args.file)
    model, note = opened.model, ""
    if not 1 <= args.tree <= len(model.trees):
        raise SettingError(f"--tree must be from 1 to {len(model.trees)}, not {args.tree}.")
    if suffix in _PAGES:
        from recboot_gui.web import page

        if not page.runs_in_browser(model):
            command = f"recboot train DATA -o FILE --preset {page.page_preset()}"
            raise DataError(f"{page.unsupported_reason(model)} Train one with: {command}")
        page.export_page(model, opened.kiosk, args.output, origin)
        note = f" {page.disclosure(model)}"
    elif suffix in _PICTURES:
        from recboot_gui.ui.shell.app import start_offscreen
        from recboot_gui.ui.tree.picture import save_tree_picture

        start_offscreen()
        save_tree_picture(model, args.tree - 1, args.output, args.depth)
    else:
        from recboot_gui.storage.tree_export import export_tree

        export_tree(model, args.tree - 1, args.output)
    print(f"Wrote {args.output}.{note}")


def _check_export_flags(args: argparse.Namespace, suffix: str) -> None:
    """Refuse an unknown suffix, and flags that do not apply to this kind of output."""
    if suffix not in _PAGES + _GRAPHS + _PICTURES:
        raise DataError(f"{args.output.name} must end in .html, .graphml, .json, .svg or .png.")
    if suffix in _PAGES and (args.depth is not None or args.tree != 1):
        raise SettingError("--tree and --depth are for trees; a web page holds it all.")
    if suffix not in _PAGES and args.origin is not None:
        raise SettingError("--origin is for a web page, whose name ends in .html.")
    if args.depth is not None and suffix in _GRAPHS:
        raise SettingError("--depth is for pictures; GraphML and JSON hold the whole tree.")
    if args.depth is not None and args.depth < 1:
        raise SettingError(f"--depth must be 1 or more, not {args.depth}.")


def _add_data(parser: argparse.ArgumentParser) -> None:
    """Add the DATA argument, and the flags for splitting and reading it."""
    about = "a ratings file, folder or zip, or a project (default: the sample)"
    parser.add_argument("data", nargs="?", type=Path, metavar="DATA", help=about)
    flags.add_flags(parser, Split, "held-out users")
    flags.add_flags(
        parser, ReadOptions, "reading (whatever is left out is worked out from the file)"
    )


def _add_output(parser: argparse.ArgumentParser, about: str, required: bool = True) -> None:
    parser.add_argument("-o", "--output", required=required, type=Path, metavar="FILE", help=about)


def _load_project(args: argparse.Namespace, monitor: Monitor) -> Project:
    """Validate the split flags and the output path, then load DATA and apply the split."""
    split = flags.given(args, Split)
    Split(**split)  # Refuses a bad value before the reading, which may be long.
    output_checks.check_writable(args.output)
    project = _read_data(args, monitor)
    return replace(project, data=project.data_under(replace(project.data.split, **split)))


def _read_data(args: argparse.Namespace, monitor: Monitor) -> Project:
    """Load a ratings file, a project or the sample. Refuse an output that is one of the inputs."""
    from tqdm import tqdm

    from recboot_gui.data.sample import load_sample
    from recboot_gui.project.project import Project
    from recboot_gui.storage import files

    options = flags.given(args, ReadOptions)
    inputs = [Path(each) for each in (args.data, args.titles, args.users) if each]
    output_checks.check_not_an_input(args.output, inputs)
    if args.data and not files.is_recboot_file(args.data):
        ratings, report = import_ratings(args.data, ReadOptions(**options), monitor)
        names = report.ratings_file, report.titles_file, *report.other_files
        output_checks.check_not_an_input(
            args.output, output_checks.possible_paths(args.data, names)
        )
        if report.leaves_out:
            tqdm.write(report.summary(), file=sys.stderr)  # Without breaking the progress bar.
        return Project.of(ratings, report.to_json())
    if options:
        what = "a project" if args.data else "the sample"
        raise SettingError(f"The reading flags are for rating files, not for {what}.")
    opened = files.load(args.data, monitor) if args.data else Project.of(load_sample())
    if not isinstance(opened, Project):
        raise DataError(f"{args.data.name} holds a model but no ratings.")
    return opened
