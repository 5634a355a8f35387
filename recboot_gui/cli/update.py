"""`recboot train PROJECT --ratings FILE`: newer ratings, and the current model trained on them."""

import argparse
import sys
from pathlib import Path

from recboot_gui.cli import flags, output_checks
from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.data.reading import ReadOptions
from recboot_gui.data.split import Split


def add_arguments(parser: argparse.ArgumentParser) -> None:
    about = (
        "DATA is then a project, and its current model is trained again with its settings and "
        "edits. A file that repeats most of its ratings replaces them, and any other is added."
    )
    group = parser.add_argument_group("updating a project", about)
    group.add_argument("--ratings", type=Path, metavar="FILE", help="newer ratings, or visits")
    mode = group.add_mutually_exclusive_group()
    mode.add_argument("--add", action="store_true", default=None, help="add them in any case")
    about = "replace the project's ratings in any case"
    mode.add_argument("--replace", action="store_false", dest="add", default=None, help=about)


def update(args: argparse.Namespace) -> None:
    from recboot_gui.cli import console
    from recboot_gui.cli.training_flags import lists_from, settings_from
    from recboot_gui.project.changes import changes
    from recboot_gui.project.project import Project
    from recboot_gui.project.updating import retrained, with_newer_ratings
    from recboot_gui.storage import files

    if not (args.ratings and args.data and files.is_recboot_file(args.data)):
        raise SettingError("An update needs both: recboot train PROJECT --ratings FILE.")
    if flags.given(args, Split):
        raise SettingError("An update keeps the split, so that the two models can be compared.")
    output, options = args.output or args.data, ReadOptions(**flags.given(args, ReadOptions))
    output_checks.check_writable(output)
    with console.progress() as monitor:
        before = files.load(args.data, monitor.part(0, 0.05))
        if not isinstance(before, Project):
            raise DataError(f"{args.data.name} holds a model but no ratings.")
        settings = settings_from(args, before.model.settings if before.model else None)
        in_place = output.exists() and output.samefile(args.data)
        after, report = with_newer_ratings(
            before, args.ratings, options, args.add, monitor.part(0.05, 0.2), in_place
        )
        lists = lists_from(args, after.ratings.catalogue)
        after = retrained(after, settings, lists, args.threads, monitor.part(0.2, 0.95))
        files.save_project(after, output, monitor.part(0.95, 1))
    if report.leaves_out:
        print(report.summary(), file=sys.stderr)
    print(*changes(before, after, report), f"Wrote {output}.", sep="\n")
