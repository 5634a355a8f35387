"""One presentation: its server, its audience, and what the presenter has chosen to look at."""

import time
from collections import deque
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.visits.records import VisitStep
from recboot_gui.data.visits.verdict import Verdict
from recboot_gui.kiosk.blind_test import Rival
from recboot_gui.kiosk.rehearsal import Cue, rehearse
from recboot_gui.kiosk.room import Room, Visitor
from recboot_gui.trees.tree import ROOT
from recboot_gui.ui.interview import local_settings
from recboot_gui.ui.jobs import Jobs
from recboot_gui.ui.stage.staged_model import StagedModel
from recboot_gui.web.addresses import THIS_COMPUTER
from recboot_gui.web.stage_server import StageServer

_NEWS_SECONDS = 0.2  # Steps are taken in batches, since each batch redraws the tree.
_SERVER, _REHEARSAL = "stage server", "rehearsal"


@dataclass(frozen=True)
class Choices:
    host: str = THIS_COMPUTER
    rival: str | None = None  # A name in `StagedModel.rivals`. None turns the blind test off.
    visits: Path | None = None


@dataclass(frozen=True)
class _News:
    url: str
    problem: str
    rival: Rival | None
    steps: list[VisitStep]


class Session(QObject):
    """The board and the buttons read their state here, and call its methods.

    The real audience is counted all the time, even while a rehearsal is on show.
    """

    changed = Signal()
    rival_changed = Signal(object)  # The Rival, or None.

    def __init__(self, staged: StagedModel, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self.staged, self.jobs = staged, jobs
        self.audience = Room(staged.prepared.model)
        self.room = self.audience  # The one on show.
        self.choices = Choices(visits=local_settings.visits_file())
        self.rival: Rival | None = None
        self.url = ""  # Empty unless the server listens.
        self._problems: dict[str, str] = {}  # By the part that reports each; "" for none.
        self.followed: str | None = None  # A visit.
        self._node = ROOT
        self._cues, self._began = deque[Cue](), 0.0
        self._clock = QTimer(self, interval=round(_NEWS_SECONDS * 1000))
        self._clock.timeout.connect(lambda: self.play_until(time.monotonic() - self._began))
        local_settings.changed.connect(self._follow_visits_file)
        self._open = True
        self._start_server()

    @property
    def starting(self) -> bool:
        return not self.url and self.jobs.busy(_SERVER)

    @property
    def problem(self) -> str:
        """What the presenter must be told. The server and the kiosk may say the same."""
        return " ".join(dict.fromkeys(filter(None, self._problems.values())))

    @property
    def visitor(self) -> Visitor | None:
        """The one who is followed."""
        return self.room.visitors.get(self.followed or "")

    @property
    def node(self) -> int:
        """The node at the top of the stage. For a followed visitor, the last that they answered."""
        visitor = self.visitor
        return max(int(self.room.tree.parent[visitor.node]), ROOT) if visitor else self._node

    @property
    def verdict(self) -> Verdict | None:
        return self.room.verdict(self.rival.name) if self.rival else None

    def choose(self, choices: Choices) -> None:
        """Start the server again if the choices differ, or if it has a problem."""
        before, self.choices = self.choices, choices
        if choices.visits != local_settings.visits_file():
            local_settings.keep_visits_in(choices.visits)
        if choices != before or self._problems[_SERVER] or not self.jobs.busy(_SERVER):
            self._start_server()

    def look_at(self, node: int) -> None:
        """Put a node at the top and follow nobody. A leaf has nothing to show, and is ignored."""
        if node == ROOT or (node > ROOT and not self.room.tree.is_leaf(node)):
            self._node, self.followed = node, None
            self.changed.emit()

    def look_up(self) -> None:
        self.look_at(max(int(self.room.tree.parent[self.node]), ROOT))

    def look_down(self, branch: int) -> None:
        children = self.room.tree.children(self.node)
        if branch < len(children):
            self.look_at(children[branch])

    def follow(self, visit: str | None) -> None:
        self.followed = visit
        self.changed.emit()

    def follow_next(self) -> None:
        self.follow(self.room.visit_after(self.followed))

    def add_volunteer_step(self, step: VisitStep) -> None:
        self.audience.add(step)
        if not self.room.simulated:
            self.follow(step.visit)

    def toggle_rehearsal(self) -> None:
        if self.room.simulated:
            self.end_rehearsal()
        else:
            self._start_rehearsal()

    def end_rehearsal(self) -> None:
        self.jobs.cancel(_REHEARSAL)
        self._problems[_REHEARSAL] = ""
        self._clock.stop()
        self._cues.clear()
        self.room = self.audience
        self.look_at(ROOT)

    def play_until(self, seconds: float) -> None:
        """Take the rehearsal's steps that are due so long after its start."""
        while self._cues and self._cues[0][0] <= seconds:
            self.room.add(self._cues.popleft()[1])
        if not self._cues:
            self._clock.stop()
        self.changed.emit()

    def report(self, part: str, problem: str) -> None:
        self._problems[part] = problem
        self.changed.emit()

    def dismiss_problems(self) -> None:
        """A server that still has its problem reports it again."""
        self._problems = dict.fromkeys(self._problems, "")
        self.changed.emit()

    def close(self) -> None:
        """Return at once. The server's job stops it."""
        self._open = False
        self.end_rehearsal()
        self.jobs.cancel(_SERVER)

    def _follow_visits_file(self) -> None:
        visits = local_settings.visits_file()
        if self._open and visits != self.choices.visits:
            self.choose(Choices(self.choices.host, self.choices.rival, visits))

    def _start_server(self) -> None:
        staged, choices = self.staged, self.choices
        model, kiosk = staged.prepared.model, staged.kiosk

        def run(monitor: Monitor) -> None:
            """The job lasts as long as the server, so that cancelling the one stops the other."""
            rival = staged.rival(choices.rival) if choices.rival else None
            server = StageServer(model, kiosk, choices.host, choices.visits, rival, monitor)
            try:
                while True:
                    monitor.check()
                    monitor.publish(_News(server.url, server.problem, rival, server.take()))
                    time.sleep(_NEWS_SECONDS)
            finally:
                server.stop()

        self.url = ""
        failed = partial(self._fail, _SERVER)
        self.jobs.start("Serving", run, lambda _: None, self._hear, failed, key=_SERVER)
        self.report(_SERVER, "")

    def _hear(self, news: _News) -> None:
        for step in news.steps:
            self.audience.add(step)
        if news.rival is not self.rival:
            self.rival = news.rival
            self.rival_changed.emit(news.rival)
            if self.room.simulated:
                self._start_rehearsal()
        if news.steps or (news.url, news.problem) != (self.url, self._problems[_SERVER]):
            self.url = news.url
            self.report(_SERVER, news.problem)

    def _start_rehearsal(self) -> None:
        def play(cues: list[Cue]) -> None:
            self._cues, self._began = deque(cues), time.monotonic()
            self._clock.start()

        def failed(error: Exception) -> None:
            self.end_rehearsal()
            self._fail(_REHEARSAL, error)

        self.end_rehearsal()
        self.room = Room(self.audience.model, simulated=True)
        work = partial(rehearse, self.staged.prepared, self.staged.data, self.rival)
        self.jobs.start(
            "Rehearsing", lambda monitor: work(monitor=monitor), play, None, failed, key=_REHEARSAL
        )
        self.changed.emit()

    def _fail(self, part: str, error: Exception) -> None:
        if isinstance(error, DataError):
            self.report(part, str(error))
        else:
            self.jobs.failed.emit("Presenting", error)
