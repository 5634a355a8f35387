"""The commands that need no display: train, evaluate and export."""

from __future__ import annotations

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from recboot_gui.cli import flags, paths
from recboot_gui.cli.windows import require_qt
from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.reading import ReadOptions, import_ratings
from recboot_gui.data.split import Split

if TYPE_CHECKING:
    from recboot_gui.project.project import Project

_GRAPHS, _PICTURES, _PAGES = (".graphml", ".json"), (".svg", ".png"), (".html", ".htm")


def train_arguments(parser: argparse.ArgumentParser) -> None:
    from recboot_gui.cli.training_flags import add_settings

    _add_data(parser)
    _add_output(parser, "the project to write, such as films.recboot")
    parser.add_argument("--threads", type=int, metavar="N", help="cores to use (default: all)")
    add_settings(parser)
    flags.add_split(parser)
    flags.add_read_options(parser)


def train(args: argparse.Namespace) -> int:
    from recboot_gui.api.by_hand import listed
    from recboot_gui.cli import console
    from recboot_gui.cli.training_flags import settings_from
    from recboot_gui.storage.files import is_recboot_file, save_project
    from recboot_gui.training.registry import usual_preset
    from recboot_gui.training.train import train_model
    from recboot_gui.trees.edits import Action, lasting

    if args.preset:  # Refuses a bad value before the reading, which may be long.
        settings_from(args, args.preset)
    if args.output.is_file() and args.output.stat().st_size and not is_recboot_file(args.output):
        raise DataError(f"{args.output} is not a RecBoot file, so it will not be overwritten.")
    with console.progress() as monitor:
        project = _project(args, monitor.part(0, 0.15))
        settings = settings_from(args, usual_preset(project.ratings))
        edits = lasting(project.model.edits, settings) if project.model else ()
        for action, file in ((Action.BAN, args.never_ask), (Action.HIDE, args.never_recommend)):
            edits += listed(action, Path(file), project.ratings.catalogue) if file else ()
        model = train_model(
            project.data, settings, edits, threads=args.threads, monitor=monitor.part(0.15, 0.95)
        )
        save_project(project.with_model(model), args.output, monitor.part(0.95, 1))
    ratings = project.ratings
    print(
        f"Trained {settings.summary} on {project.data.training.n_users:,} of the "
        f"{ratings.n_users:,} users of {ratings.name} in {model.training_seconds:.1f} s. "
        f"Wrote {args.output}."
    )
    return 0


def evaluate_arguments(parser: argparse.ArgumentParser) -> None:
    from recboot_gui.cli.evaluate import add_arguments

    _add_data(parser)
    _add_output(parser, "the file to write: .csv for every figure, or .tex for a table")
    add_arguments(parser)
    flags.add_split(parser)
    flags.add_read_options(parser)


def evaluate(args: argparse.Namespace) -> int:
    from recboot_gui.cli import console
    from recboot_gui.cli.evaluate import run
    from recboot_gui.storage.comparison import exporter_for
    from recboot_gui.storage.files import is_recboot_file

    if is_recboot_file(args.output):
        raise DataError(f"{args.output} names a RecBoot file. The results need a CSV file.")
    exporter_for(args.output)
    with console.progress() as monitor:
        run(_project(args, monitor.part(0, 0.1)), args, monitor.part(0.1, 1))
    return 0


def export_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a project or a model")
    _add_output(parser, "the tree as .graphml, .json, .svg or .png, or the interview as .html")
    parser.add_argument("--tree", type=int, default=1, metavar="N", help="which tree (default: 1)")
    parser.add_argument("--depth", type=int, metavar="N", help="how many levels a picture shows")
    about = "the site that may embed the .html page and receive the answers"
    parser.add_argument("--origin", metavar="URL", help=about)


def export(args: argparse.Namespace) -> int:
    suffix = args.output.suffix.lower()
    if suffix in _PAGES:
        return _export_page(args)
    if suffix not in _GRAPHS + _PICTURES:
        raise DataError(f"{args.output.name} must end in .html, .graphml, .json, .svg or .png.")
    if args.origin is not None:
        raise SettingError("--origin is for a web page, whose name ends in .html.")
    if args.depth is not None and suffix in _GRAPHS:
        raise SettingError("--depth is for pictures; GraphML and JSON hold the whole tree.")
    if args.depth is not None and args.depth < 1:
        raise SettingError(f"--depth must be 1 or more, not {args.depth}.")
    paths.check_writable(args.output)
    paths.check_not_among(args.output, [args.file])
    if suffix in _PICTURES:
        require_qt(offscreen=True)
    from recboot_gui.storage.files import load_model

    model = load_model(args.file)
    if not 1 <= args.tree <= len(model.trees):
        raise SettingError(f"--tree must be from 1 to {len(model.trees)}, not {args.tree}.")
    if suffix in _PICTURES:
        from recboot_gui.ui.shell.app import start_offscreen
        from recboot_gui.ui.tree.picture import save_tree_picture

        start_offscreen()
        save_tree_picture(model, args.tree - 1, args.output, args.depth)
    else:
        from recboot_gui.storage.tree_export import export_tree

        export_tree(model, args.tree - 1, args.output)
    print(f"Wrote {args.output}.")
    return 0


def _export_page(args: argparse.Namespace) -> int:
    from recboot_gui.storage.files import load_for_kiosk
    from recboot_gui.web import page
    from recboot_gui.web.origin import as_origin

    if args.depth is not None or args.tree != 1:
        raise SettingError("--tree and --depth are for trees; a web page holds it all.")
    origin = None if args.origin is None else as_origin(args.origin)
    paths.check_writable(args.output)
    paths.check_not_among(args.output, [args.file])
    opened = load_for_kiosk(args.file)
    if not page.runs_in_browser(opened.model):
        command = f"recboot train DATA -o FILE --preset {page.page_preset()}"
        raise DataError(f"{page.refusal(opened.model)} Train one with: {command}")
    page.export_page(opened.model, opened.kiosk, args.output, origin)
    print(f"Wrote {args.output}. {page.disclosure(opened.model)}")
    return 0


def _add_data(parser: argparse.ArgumentParser) -> None:
    about = "a ratings file, folder or zip, or a project (default: the sample)"
    parser.add_argument("data", nargs="?", type=Path, metavar="DATA", help=about)


def _add_output(parser: argparse.ArgumentParser, about: str) -> None:
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE", help=about)


def _project(args: argparse.Namespace, monitor: Monitor) -> Project:
    """Return DATA under the split flags, having made sure that the output can be written."""
    split = flags.given(args, Split)
    Split(**split)  # Refuses a bad value before the reading, which may be long.
    paths.check_writable(args.output)
    project = _read(args, monitor)
    return replace(project, data=project.data_under(replace(project.data.split, **split)))


def _read(args: argparse.Namespace, monitor: Monitor) -> Project:
    from recboot_gui.cli import console
    from recboot_gui.data.sample import load_sample
    from recboot_gui.project.project import Project
    from recboot_gui.storage import files

    options = flags.given(args, ReadOptions)
    inputs = [Path(each) for each in (args.data, args.titles, args.users) if each]
    paths.check_not_among(args.output, inputs)
    if args.data and not files.is_recboot_file(args.data):
        ratings, report = import_ratings(args.data, ReadOptions(**options), monitor)
        names = report.ratings_file, report.titles_file, *report.other_files
        paths.check_not_among(args.output, paths.files_named(args.data, names))
        if report.needs_attention or report.not_rated or report.below_minimum:
            console.note(report.summary())
        return Project.of(ratings, report.to_json())
    if options:
        what = "a project" if args.data else "the sample"
        raise SettingError(f"The reading flags are for rating files, not for {what}.")
    opened = files.load(args.data, monitor) if args.data else Project.of(load_sample())
    if not isinstance(opened, Project):
        raise DataError(f"{args.data.name} holds a model but no ratings.")
    return opened
