"""Downloading the MovieLens sets from GroupLens into a cache."""

import ssl
import time
import zipfile
import zlib
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.system import folders

BASE_URL = "https://files.grouplens.org/datasets/movielens/"
TERMS = (
    "The MovieLens data comes from GroupLens Research at the University of Minnesota. You may use "
    "it for research. Commercial or revenue-bearing use needs their permission, you may not state "
    "or imply that they endorse your work, and publications must credit F. Maxwell Harper and "
    "Joseph A. Konstan, “The MovieLens Datasets: History and Context”, 2015. It comes with no "
    "guarantee. The README inside the download has the full terms."
)
_SAME_TERMS = "You may pass it on only under these same conditions."
_NO_SHARING = "You may not pass it on without separate permission."
_CHUNK_BYTES = 1 << 16
_TIMEOUT_SECONDS = 20
_RETRIES = 2
_REFUSALS = (401, 403, 404, 410)
_ABANDONED_SECONDS = 3600
_LARGEST_ZIP = 1 << 30


@dataclass(frozen=True)
class Dataset:
    name: str  # The zip's name on the server, without its suffix.
    label: str
    description: str
    megabytes: int  # Roughly.
    sharing: str
    md5: str | None = None  # None for a set that GroupLens updates under the same name.

    @property
    def terms(self) -> str:
        return f"{TERMS} {self.sharing}"


DATASETS = (
    Dataset(
        "ml-latest-small", "MovieLens Latest Small", "100,000 ratings by 600 users", 1, _SAME_TERMS
    ),
    Dataset(
        "ml-100k",
        "MovieLens 100K",
        "100,000 ratings by 1,000 users",
        5,
        _NO_SHARING,
        "0e33842e24a9c977be4e0107933c0723",
    ),
    Dataset(
        "ml-1m",
        "MovieLens 1M",
        "1 million ratings by 6,000 users",
        6,
        _NO_SHARING,
        "c4d9eecfca2ab87c1945afe126590906",
    ),
    Dataset(
        "ml-10m",
        "MovieLens 10M",
        "10 million ratings by 70,000 users",
        63,
        _NO_SHARING,
        "ce571fd55effeba0271552578f2648bd",
    ),
    Dataset(
        "ml-32m",
        "MovieLens 32M",
        "32 million ratings by 200,000 users",
        239,
        _SAME_TERMS,
        "d472be332d4daa821edc399621853b57",
    ),
)


def cached_path(dataset: Dataset, cache: Path | None = None) -> Path:
    """Return where the zip is kept. It exists only after a download that passed its checks."""
    return (cache or folders.cache() / "downloads") / f"{dataset.name}.zip"


def download(
    dataset: Dataset, monitor: Monitor = SILENT, base_url: str = BASE_URL, cache: Path | None = None
) -> Path:
    """Return the path of the zip, from the cache if it is there and intact."""
    path = cached_path(dataset, cache)
    url = f"{base_url.rstrip('/')}/{path.name}"
    try:
        _run_cancellably(lambda: _fetch(dataset, url, path, monitor), monitor)
    except (OSError, ValueError, _Permanent) as error:
        cause = _cause(error.__cause__ if isinstance(error, _Permanent) else error, url, path)
        raise DataError(f"{dataset.label} could not be downloaded: {cause}") from error
    return path


class _Permanent(Exception):
    """A failure that another try would only repeat. pooch does not retry an unknown exception."""


def _run_cancellably(work: Callable[[], None], monitor: Monitor) -> None:
    """Work on another thread, so that Cancel need not wait for a silent connection's timeout."""
    outcome: Future[None] = Future()

    def run() -> None:
        try:
            work()
            outcome.set_result(None)
        except BaseException as error:
            outcome.set_exception(error)

    Thread(target=run, name="recboot-download", daemon=True).start()
    while not wait([outcome], timeout=0.1).done:
        monitor.check()
    outcome.result()


def _fetch(dataset: Dataset, url: str, path: Path, monitor: Monitor) -> None:
    import pooch
    import requests

    def get(url: str, to: str, store: object) -> None:
        monitor.report("Connecting")
        progress = _Progress(f"Downloading {dataset.label}", monitor)
        try:
            pooch.HTTPDownloader(progress, _CHUNK_BYTES, timeout=_TIMEOUT_SECONDS)(url, to, store)
        except requests.RequestException as error:
            if _certificate_fault(error) or getattr(error.response, "status_code", 0) in _REFUSALS:
                raise _Permanent from error
            raise
        if not (dataset.md5 or _is_intact(Path(to))):
            raise ValueError("not a whole zip")

    if path.exists() and not (dataset.md5 or _is_intact(path)):
        path.unlink()
    _remove_leftovers(path.parent)
    folders.bound_tempfile()
    pooch.get_logger().setLevel("WARNING")
    registry = {path.name: dataset.md5 and f"md5:{dataset.md5}"}
    store = pooch.Pooch(path.parent, "", registry, {path.name: url}, retry_if_failed=_RETRIES)
    store.fetch(path.name, downloader=get)


def _cause(error: BaseException | None, url: str, path: Path) -> str:
    import requests

    by_hand = f"fetch {url} some other way and open the zip."
    if fault := _certificate_fault(error):
        return (
            f"the server's certificate was not accepted ({fault}). If this computer's date is "
            f"right, the fault is the server's or the network's. Try later, or {by_hand}"
        )
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return f"the server answered with {error.response.status_code}."
    if isinstance(error, requests.exceptions.SSLError):
        return f"no secure connection could be agreed with the server. Try later, or {by_hand}"
    if isinstance(error, requests.exceptions.ChunkedEncodingError):
        return f"the connection broke off. Try again, or {by_hand}"
    if isinstance(error, requests.RequestException):
        return f"the server could not be reached. Check that you are online, or {by_hand}"
    if isinstance(error, OSError):
        return f"{path.parent} cannot be written to ({error.strerror or 'no permission'})."
    return (
        "what arrived is damaged, or is another file. Does the network need a sign-in? "
        f"If not, {by_hand}"
    )


def _certificate_fault(error: BaseException | None) -> str | None:
    """Return OpenSSL's reason, such as "certificate has expired", from under requests' wrappers."""
    while error:
        if isinstance(error, ssl.SSLCertVerificationError):
            return error.verify_message.rstrip(".")
        error = error.__cause__ or error.__context__
    return None


def _remove_leftovers(folder: Path) -> None:
    """Delete the temporary files of downloads that ended with their process."""
    for each in folder.glob("tmp????????"):
        with suppress(OSError):
            if time.time() - each.stat().st_mtime > _ABANDONED_SECONDS:
                each.unlink()


def _is_intact(path: Path) -> bool:
    """Unpack everything once, which checks each member's CRC."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except (EOFError, OSError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error):
        return False


@dataclass
class _Progress:
    """The part of a tqdm bar that pooch calls."""

    stage: str
    monitor: Monitor
    total: int = 0
    done: int = 0

    def update(self, count: int) -> None:
        self.done += count
        if self.done > _LARGEST_ZIP:
            raise _Permanent("far more than any MovieLens set holds")
        self.monitor.report(self.stage, min(self.done / self.total, 1.0) if self.total else None)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        self.monitor.check()
