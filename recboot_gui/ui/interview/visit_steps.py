"""Numbers and times the steps of one kiosk visit. web/browser/steps.js does so for the page."""

import time
from dataclasses import replace

from recboot_gui.data.visits.records import Screen, VisitStep
from recboot_gui.kiosk.recording import StepRecorder
from recboot_gui.kiosk.visit import Visit


class VisitSteps:
    def __init__(self, kept: bool) -> None:
        self.kept = kept  # Whether the welcome screen told this visitor that answers are saved.
        self._last: VisitStep | None = None
        self._last_at = time.monotonic()
        self._test_recorded = False

    def next(self, visit: Visit, screen: Screen, recorder: StepRecorder) -> VisitStep | None:
        """Return the visit as it stands, or None if nothing that is kept has changed."""
        now, last, on_page = time.monotonic(), self._last, screen is Screen.PAGE
        list_in_view = not visit.blind and screen not in (Screen.TOPICS, Screen.ATTRIBUTE)
        step = recorder.step(
            visit.name,
            last.number + 1 if last else 0,
            screen,
            now - self._last_at if last else 0.0,
            visit.evidence,
            asked=visit.shown,
            page=visit.page if on_page else (),
            listed=visit.step.top if list_in_view else (),
            hidden=visit.hidden,
            topics=visit.topics,
            page_number=len(visit.turned) + 1 if on_page else 0,
        )
        if last and last == replace(step, number=last.number, seconds=last.seconds):
            return None
        self._last, self._last_at = step, now
        if visit.blind_test and not self._test_recorded:
            self._test_recorded = True
            return replace(step, blind_test=visit.blind_test)
        return step
