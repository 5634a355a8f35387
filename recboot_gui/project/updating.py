"""Bringing a project up to date: newer ratings, and its current model trained again on them."""

from collections.abc import Sequence
from dataclasses import replace

from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.reading import ReadOptions, ReadReport, import_ratings
from recboot_gui.data.reading.options import Source
from recboot_gui.data.reading.previewing import options_like
from recboot_gui.data.reading.update import Update
from recboot_gui.data.roster import Roster
from recboot_gui.data.split import SplitRatings
from recboot_gui.interview.model import Model
from recboot_gui.project.project import Project
from recboot_gui.training.registry import methods_for
from recboot_gui.training.train import train_model
from recboot_gui.trees.edits import Action, Edit, fits
from recboot_gui.trees.settings import Settings


def with_newer_ratings(
    project: Project,
    source: Source,
    options: ReadOptions,
    add: bool | None = None,
    monitor: Monitor = SILENT,
    in_place: bool = False,
) -> tuple[Project, ReadReport]:
    """Return the project with the ratings replaced or added to. Its models are all earlier ones.

    Options that are not given are those that the project's last file of this kind was read with.
    """
    last = ReadReport.from_json(project.report) if project.report else None
    layout, digests = (last.layout, last.digests) if last else ({}, ())
    used = options_like(layout, source, options)
    if project.ratings.graded and options.like_from is None:
        used = replace(used, like_from=None)  # The Data tab may have moved it since.
    update = Update(project.ratings, add, _listed_ids(project.model), digests, in_place)
    ratings, report = import_ratings(source, used, monitor, update)
    if report.earlier and not report.layout:  # Visits, say, tell nothing of the next export.
        report = replace(report, layout=layout)
    roster = (project.data.roster or Roster.of(project.ratings.user_ids)).updated(ratings.user_ids)
    data = SplitRatings(ratings, project.data.split, roster=roster)
    return replace(project, data=data, report=report.to_json(), comparison=None), report


def retrained(
    project: Project,
    settings: Settings | None = None,
    more_edits: Sequence[Edit] = (),
    threads: int | None = None,
    monitor: Monitor = SILENT,
) -> Project:
    """Add a model of the present ratings with the current one's settings, split and edits."""
    old = project.model
    settings = settings or (old.settings if old else methods_for(project.ratings)[0].settings())
    edits = old.edits_for(project.ratings.catalogue) if old else ()
    edits = (*(edit for edit in edits if fits(edit, settings)), *more_edits)
    data = project.data_under(old.split) if old else project.data
    return project.with_model(train_model(data, settings, edits, threads=threads, monitor=monitor))


def _listed_ids(model: Model | None) -> frozenset[str]:
    """A listed item that misses one export is still to be listed when it comes back.

    Meanwhile it counts as unrated. Where those are shown as new, only a hidden one can stay.
    """
    if not model:
        return frozenset()
    lists = (Action.HIDE,) if model.settings.show_new_items else (Action.HIDE, Action.BAN)
    items = (item for edit in model.edits if edit.action in lists for item in edit.items)
    return frozenset(model.catalogue.ids[item] for item in items)
