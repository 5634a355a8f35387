"""`recboot evaluate`: the Metrics tab's comparison, without a display."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from recboot_gui.core.errors import SettingError
from recboot_gui.core.progress import Monitor
from recboot_gui.core.settings import Spec, specs
from recboot_gui.evaluation.options import MOST_QUESTIONS, Options
from recboot_gui.evaluation.strategies import NO_QUESTIONS, STRATEGIES, USUAL, USUAL_QUESTIONS

if TYPE_CHECKING:
    from recboot_gui.project.project import Project

_QUESTIONS = Spec("", "", kind=int, high=MOST_QUESTIONS)


def add_arguments(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("comparison")
    group.add_argument(
        "--strategies",
        default=",".join(USUAL),
        metavar="NAMES",
        help=f"names with commas between them: all, {', '.join(STRATEGIES)}, or a project's "
        "current, model-1, model-2 and so on (default: %(default)s)",
    )
    for name, spec in specs(Options).items():
        group.add_argument(
            f"--{name.replace('_', '-')}",
            type=spec.kind,
            choices=spec.choices or None,
            default=getattr(Options(), name),
            metavar=None if spec.choices else "N",
            help=f"{spec.help} (default: %(default)s)",
        )
    group.add_argument(
        "--at",
        type=int,
        action="append",
        metavar="N",
        help=f"print the table after N questions; may be repeated (default: {USUAL_QUESTIONS})",
    )
    group.add_argument(
        "--reference",
        metavar="NAME",
        help=f"the strategy that printed differences are taken from (default: {NO_QUESTIONS})",
    )


def run(project: Project, args: Namespace, monitor: Monitor) -> None:
    from tqdm import tqdm

    from recboot_gui.evaluation.comparing import compare
    from recboot_gui.evaluation.plan import make_plan
    from recboot_gui.evaluation.report import report
    from recboot_gui.storage.spreadsheet import write_csv

    # Whatever can be refused is refused before the long part.
    options = Options(**{name: getattr(args, name) for name in specs(Options)})
    steps = [_QUESTIONS.checked("at", each) for each in args.at or [USUAL_QUESTIONS]]
    names = args.strategies.lower().replace(",", " ").split()
    if "all" in names:
        names = [*(each for each in names if each != "all"), *USUAL, *STRATEGIES]
    compared = [each.strategy.name for each in make_plan(project, names, options).entrants]
    reference = (args.reference or "").lower()
    if reference and reference not in compared:
        raise SettingError(f"The reference must be one of those compared: {', '.join(compared)}.")

    comparison = compare(project, names, options, monitor)
    write_csv(args.output, comparison.rows())
    tqdm.write(report(comparison, steps, reference))  # Clear of the progress bar.
