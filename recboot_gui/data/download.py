"""Downloading the MovieLens sets from GroupLens into a cache."""

import re
import tempfile
import zipfile
import zlib
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass
from pathlib import Path
from threading import Thread

import platformdirs

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor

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
_LONGEST_CHECKSUM_FILE = 1 << 16
_LARGEST_ZIP = 1 << 30


@dataclass(frozen=True)
class Dataset:
    name: str  # The zip's name on the server, without its suffix.
    label: str
    description: str
    megabytes: int  # Roughly.
    sharing: str

    @property
    def terms(self) -> str:
        return f"{TERMS} {self.sharing}"


DATASETS = (
    Dataset(
        "ml-latest-small", "MovieLens Latest Small", "100,000 ratings by 600 users", 1, _SAME_TERMS
    ),
    Dataset("ml-100k", "MovieLens 100K", "100,000 ratings by 1,000 users", 5, _NO_SHARING),
    Dataset("ml-1m", "MovieLens 1M", "1 million ratings by 6,000 users", 6, _NO_SHARING),
    Dataset("ml-10m", "MovieLens 10M", "10 million ratings by 70,000 users", 63, _NO_SHARING),
    Dataset("ml-32m", "MovieLens 32M", "32 million ratings by 200,000 users", 239, _SAME_TERMS),
)


def cached_path(dataset: Dataset, cache: Path | None = None) -> Path:
    """Return where the zip is kept. It exists only after a download that passed its checks."""
    folder = cache or platformdirs.user_cache_path("recboot", appauthor=False) / "downloads"
    return folder / f"{dataset.name}.zip"


def download(
    dataset: Dataset, monitor: Monitor = SILENT, base_url: str = BASE_URL, cache: Path | None = None
) -> Path:
    """Return the path of the zip, from the cache if it is there and intact."""
    path = cached_path(dataset, cache)
    if not (path.exists() and _is_intact(path, monitor)):
        url = f"{base_url.rstrip('/')}/{path.name}"
        monitor.report("Connecting")
        _run_cancellably(lambda: _fetch(dataset, url, path, monitor), monitor)
    return path


def _run_cancellably(work: Callable[[], None], monitor: Monitor) -> None:
    """A silent connection cannot be interrupted, so Cancel leaves it to time out by itself."""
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

    def get(url: str, to: Path, progress: _Progress) -> None:
        pooch.HTTPDownloader(progress, _CHUNK_BYTES, timeout=_TIMEOUT_SECONDS)(url, to, None)

    failed = f"{dataset.label} could not be downloaded"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
            checksum, archive = Path(folder, "md5"), Path(folder, "zip")
            get(
                f"{url}.md5",
                checksum,
                _Progress("Connecting", monitor.part(0, 0), _LONGEST_CHECKSUM_FILE),
            )
            # Both "MD5 (name) = digest" and "digest  name" are in use.
            digest = re.search(rb"\b[0-9a-f]{32}\b", checksum.read_bytes().lower())
            if digest is None:
                raise DataError(
                    f"{failed}: the server sent no checksum. Does the network need a sign-in?"
                )
            get(url, archive, _Progress(f"Downloading {dataset.label}", monitor, _LARGEST_ZIP))
            matches = pooch.file_hash(str(archive), "md5") == digest[0].decode()
            if not (matches and _is_intact(archive, monitor)):
                raise DataError(f"{failed}: the file arrived damaged. Try again.")
            archive.replace(path)
    except requests.HTTPError as error:
        status = "an error" if error.response is None else error.response.status_code
        raise DataError(f"{failed}: the server answered with {status}.") from error
    except requests.RequestException as error:
        raise DataError(
            f"{failed}: the connection failed. Check that you are online, or fetch {url} "
            "some other way and open the zip."
        ) from error
    except OSError as error:
        raise DataError(f"{failed} to {path.parent}: {error.strerror}.") from error


def _is_intact(path: Path, monitor: Monitor) -> bool:
    """Unpack everything once, which checks each member's CRC."""
    try:
        with zipfile.ZipFile(path) as archive:
            for entry in archive.infolist():
                with archive.open(entry) as member:
                    while member.read(1 << 22):
                        monitor.report("Checking the download")
    except (EOFError, OSError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error):
        return False
    return True


@dataclass
class _Progress:
    """The part of a tqdm bar that pooch calls."""

    stage: str
    monitor: Monitor
    most: int
    total: int = 0
    done: int = 0

    def update(self, count: int) -> None:
        self.done += count
        if self.done > self.most:
            raise DataError("The server is sending far more than a MovieLens download holds.")
        self.monitor.report(self.stage, min(self.done / self.total, 1.0) if self.total else None)

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        self.monitor.check()
