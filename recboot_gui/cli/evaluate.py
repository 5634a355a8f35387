"""`recboot evaluate`: the Metrics tab's comparison, without a display."""

from argparse import ArgumentParser, Namespace

from tqdm import tqdm

from recboot_gui.cli import flags
from recboot_gui.core.errors import SettingError
from recboot_gui.core.progress import Monitor
from recboot_gui.core.settings import Spec
from recboot_gui.evaluation.comparing import compare
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.paper_experiments import claims_of, run_experiments
from recboot_gui.evaluation.plan import make_plan
from recboot_gui.evaluation.report import report
from recboot_gui.evaluation.strategies import NO_QUESTIONS, known_strategies, strategy_called, usual
from recboot_gui.project.project import Project
from recboot_gui.storage.comparison import exporter_for


def add_arguments(parser: ArgumentParser) -> None:
    group = flags.add_flags(parser, Options, "comparison")
    group.add_argument(
        "--strategies",
        metavar="NAMES",
        help=f"Names with commas between them: all, {', '.join(known_strategies())}, or a "
        "project's current, model-1, model-2 and so on. Default: the current model, the page "
        "method and the strongest fixed lists.",
    )
    group.add_argument(
        "--at",
        type=int,
        action="append",
        metavar="N",
        help="Print the table after N titles, and give LaTeX a column there; may be repeated. "
        "Default: the first interview's length, and for LaTeX 5, 15 and the last.",
    )
    group.add_argument(
        "--reference",
        metavar="NAME",
        help=f"Printed differences are each strategy minus this one. Default: {NO_QUESTIONS}.",
    )
    group.add_argument(
        "--paper",
        action="store_true",
        help="Run the paper's three experiments on RMSE, and say which of its claims hold.",
    )


def run(project: Project, args: Namespace, monitor: Monitor) -> None:
    # Validate every flag before the slow comparison starts.
    options, names = Options(**flags.given(args, Options)), usual(project.ratings)
    if args.paper:
        _run_paper(project, options, args, monitor)
        return
    step = Spec("", "", kind=int, high=options.questions)
    steps = [step.checked("at", each) for each in args.at or []]
    reference = (args.reference or "").lower()
    if known := strategy_called(reference):
        reference = known.name
    if args.strategies is None:
        names += [reference] * bool(known)
    else:
        given = args.strategies.lower().replace(",", " ").split()
        everything = [*names, *known_strategies()] * ("all" in given)
        names = [*(each for each in given if each != "all"), *everything]
    compared = [each.name for each in make_plan(project, names, options).strategies]
    if reference and reference not in compared:
        raise SettingError(f"The reference must be one of those compared: {', '.join(compared)}.")

    comparison = compare(project, names, options, monitor)
    exporter_for(args.output)(args.output, comparison, steps or comparison.usual_steps)
    tqdm.write(report(comparison, steps or [comparison.planned], reference))  # Above the bar.


def _run_paper(project: Project, options: Options, args: Namespace, monitor: Monitor) -> None:
    given = {name for name, value in vars(args).items() if value is not None}
    if fixed := sorted(given & {"at", "questions", "reference", "repeats", "strategies"}):
        raise SettingError(f"--paper runs fixed experiments, so it takes no --{fixed[0]}.")
    comparison = run_experiments(project, options, monitor)
    exporter_for(args.output)(args.output, comparison, [comparison.planned])
    claims = (f"{each.outcome}: {each.statement} {each.evidence}" for each in claims_of(comparison))
    tqdm.write("\n".join([comparison.scope, *claims]).replace("−", "-"))
