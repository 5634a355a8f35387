"""Saving and opening .recboot files: whole projects, and models on their own.

Every failure is a DataError that names its cause. docs/project-format.md describes the format.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from typing import Any

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.core.stored import Members, Options, require, typed
from recboot_gui.core.version import __version__
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.split import SplitRatings
from recboot_gui.data.stored import CATALOGUE, RATINGS, ROSTER
from recboot_gui.evaluation.results import Comparison
from recboot_gui.interview.model import Model
from recboot_gui.interview.trimming import trimmed
from recboot_gui.kiosk.settings import KioskSettings
from recboot_gui.project.project import Project
from recboot_gui.storage import container
from recboot_gui.storage.comparison import read_comparison, write_comparison
from recboot_gui.storage.container import Archive
from recboot_gui.storage.migrations import MIGRATIONS, OLD_LOG_SCORES, Manifest
from recboot_gui.storage.models import SPLIT, read_model, read_settings, write_model
from recboot_gui.system.parallel import Workers
from recboot_gui.training.anonymity import anonymised
from recboot_gui.training.measuring import measured

SUFFIX = ".recboot"
VERSION = 3

AnyPath = str | PathLike[str]

_KIOSK = Options(KioskSettings)


@dataclass(frozen=True)
class ModelFile:
    """A model and its kiosk settings, without ratings."""

    model: Model
    kiosk: KioskSettings


def is_recboot_file(path: AnyPath) -> bool:
    """Return whether a path has the .recboot suffix or starts like such a file.

    It may still be missing or damaged, which `load` will report.
    """
    path = Path(path)
    try:
        if path.suffix.lower() == SUFFIX:
            return not path.is_dir()
        if not path.is_file():
            return False
        with path.open("rb") as file:
            head = file.read(100)
    except OSError:
        return False
    return len(head) == 100 and container.starts_like_archive(head)


def save_project(project: Project, path: AnyPath, monitor: Monitor = SILENT) -> None:
    members: Members = {}
    catalogue = project.ratings.catalogue
    manifest = _write_models("project", catalogue, project.models, project.kiosk, members) | {
        "current": project.current,
        "ratings": RATINGS.write(project.ratings, "ratings", members),
        "split": SPLIT.write(project.data.split, "split", members),
        "roster": ROSTER.write(project.data.roster, "roster", members),
        "report": project.report,
        "comparison": project.comparison and write_comparison(project.comparison, members),
    }
    container.write_archive(Path(path), manifest, members, monitor, compress=False)


def save_model(
    model: Model,
    path: AnyPath,
    kiosk: KioskSettings | None = None,
    monitor: Monitor = SILENT,
    compress: bool = False,
) -> None:
    """Save one model, without its ratings and safe to pass on. It never replaces a project."""
    if holds_project(path):
        raise DataError(
            f"{Path(path).name} is a project, and a model alone would replace its ratings and its "
            "other models. Choose another name."
        )
    model, members = anonymised(model), Members()
    manifest = _write_models("model", model.catalogue, (model,), kiosk or KioskSettings(), members)
    container.write_archive(Path(path), manifest | {"current": 0}, members, monitor, compress)


def export_for_kiosk(
    model: Model, path: AnyPath, kiosk: KioskSettings, monitor: Monitor = SILENT
) -> None:
    """Save a compressed model, without the new items that visitors are not shown."""
    save_model(trimmed(model), path, kiosk, monitor, compress=True)


def holds_project(path: AnyPath) -> bool:
    """Return whether there is a project at this path, of any release."""
    if not (Path(path).is_file() and is_recboot_file(path)):
        return False
    try:
        with container.open_archive(Path(path), SILENT) as archive:
            return typed(archive.manifest(), dict, container.MANIFEST).get("kind") == "project"
    except DataError:
        return False


def load(path: AnyPath, monitor: Monitor = SILENT) -> Project | ModelFile:
    """Open a project, or a file that holds only a model."""
    with _open_manifest(path, monitor) as (manifest, archive):
        if manifest["kind"] == "model":
            return _read_current(manifest, archive)
        return _read_project(manifest, archive)


def load_for_kiosk(path: AnyPath, monitor: Monitor = SILENT) -> ModelFile:
    """Open a model file, or a project's current model without reading its ratings."""
    with _open_manifest(path, monitor) as (manifest, archive):
        if manifest["current"] is None:
            raise DataError(f"{Path(path).name} has no model yet. Open it and train one.")
        return _read_current(manifest, archive)


def load_model(path: AnyPath) -> Model:
    return load_for_kiosk(path).model


def _write_models(
    kind: str,
    catalogue: Catalogue,
    models: tuple[Model, ...],
    kiosk: KioskSettings,
    members: Members,
) -> Manifest:
    """Return the part of the manifest that projects and model files share, and add its members."""
    # A model from before an update keeps the catalogue of its time.
    earlier = list(dict.fromkeys(m.catalogue for m in models if m.catalogue is not catalogue))
    return {
        "version": VERSION,
        "written_by": __version__,
        "kind": kind,
        "kiosk": _KIOSK.write(kiosk, "kiosk", members),
        "catalogue": CATALOGUE.write(catalogue, "catalogue", members),
        "earlier": [CATALOGUE.write(own, f"earlier/{k}", members) for k, own in enumerate(earlier)],
        "models": [
            write_model(model, f"models/{k}", members)
            | ({} if model.catalogue is catalogue else {"earlier": earlier.index(model.catalogue)})
            for k, model in enumerate(models)
        ],
    }


@contextmanager
def _open_manifest(path: AnyPath, monitor: Monitor) -> Iterator[tuple[Manifest, Archive]]:
    """Open a file, and yield its manifest, migrated to the current format, and its archive.

    The manifest's `kind`, `current` and every model's settings and `earlier` have been validated.
    """
    with container.open_archive(Path(path), monitor) as archive:
        manifest = typed(archive.manifest(), dict, container.MANIFEST)
        version = typed(manifest.get("version"), int, "the version")
        if version > VERSION:
            raise DataError(
                f"{Path(path).name} was saved by a newer RecBoot, in format {version}; "
                f"this one reads up to format {VERSION}. Update RecBoot to open it."
            )
        require(version >= 1, "the version is out of range")
        for older in range(version, VERSION):
            manifest = MIGRATIONS[older](manifest, archive)

        kind, current = manifest.get("kind"), manifest.setdefault("current", None)
        require(kind in ("project", "model"), "it is neither a project nor a model")
        models = typed(manifest.get("models"), list, "the list of models")
        if current is not None or kind == "model":
            in_range = 0 <= typed(current, int, "the current model") < len(models)
            require(in_range, "the current model is not there")
        for index, stored in enumerate(models):
            read_settings(stored, f"models/{index}", archive)
            if (earlier := stored.get("earlier")) is not None:
                listed = typed(manifest.get("earlier"), list, "the list of earlier catalogues")
                number = typed(earlier, int, f"models/{index}/earlier")
                require(0 <= number < len(listed), "a model's catalogue is not there")
        yield manifest, archive


def _read_catalogue(manifest: Manifest, archive: Archive, earlier: int | None) -> Catalogue:
    """Read the present catalogue, or the one with this number among the earlier ones."""
    name, stored = "catalogue", manifest.get("catalogue")
    if earlier is not None:
        name, stored = f"earlier/{earlier}", manifest["earlier"][earlier]
    catalogue: Catalogue = CATALOGUE.read(stored, name, archive, {})
    require(len(catalogue), "the catalogue is empty")
    return catalogue


def _read_kiosk(manifest: Manifest, archive: Archive) -> KioskSettings:
    kiosk: KioskSettings = _KIOSK.read(manifest.get("kiosk", {}), "kiosk", archive, {})
    return kiosk


def _read_current(manifest: Manifest, archive: Archive) -> ModelFile:
    index = manifest["current"]
    stored = manifest["models"][index]
    catalogue = _read_catalogue(manifest, archive, stored.get("earlier"))
    model = read_model(stored, f"models/{index}", archive, catalogue)
    return ModelFile(model, _read_kiosk(manifest, archive))


def _read_project(manifest: Manifest, archive: Archive) -> Project:
    catalogue_of = cache(partial(_read_catalogue, manifest, archive))
    catalogue, kiosk = catalogue_of(None), _read_kiosk(manifest, archive)
    sizes = {"items": len(catalogue)}
    split = SPLIT.read(manifest.get("split"), "split", archive, sizes)
    ratings = RATINGS.read(manifest.get("ratings"), "ratings", archive, sizes, catalogue=catalogue)
    models = tuple(
        read_model(stored, f"models/{index}", archive, catalogue_of(stored.get("earlier")))
        for index, stored in enumerate(manifest["models"])
    )
    if not ratings.graded:
        outdated = (each.get(OLD_LOG_SCORES) for each in manifest["models"])
        models = tuple(
            measured(model, SplitRatings(ratings, model.split), [0], Workers()) if old else model
            for model, old in zip(models, outdated, strict=True)
        )
    report, comparison = manifest.get("report"), manifest.get("comparison")
    if comparison is not None:
        comparison = _with_current_fingerprints(
            read_comparison(comparison, archive), manifest["models"], models
        )
    return Project(
        data=SplitRatings(
            ratings, split, roster=ROSTER.read(manifest.get("roster"), "roster", archive, sizes)
        ),
        models=models,
        current=manifest["current"],
        report=None if report is None else typed(report, dict, "the import report"),
        comparison=comparison,
        kiosk=kiosk,
    )


def _with_current_fingerprints(
    comparison: Comparison, stored: list[Any], models: tuple[Model, ...]
) -> Comparison:
    """Replace a saved comparison's model fingerprints with those that this release computes.

    Releases may compute fingerprints differently, which would make the comparison look stale.
    """
    renewed = {
        str(own.get("fingerprint")): m.fingerprint for own, m in zip(stored, models, strict=True)
    }
    return replace(
        comparison,
        models=tuple(
            (index, renewed.get(fingerprint, fingerprint))
            for index, fingerprint in comparison.models
        ),
        current=renewed.get(comparison.current, comparison.current),
    )
