"""The routes by which a phone writes its own visit and takes the blind test. None reads one."""

from dataclasses import replace
from hashlib import sha256
from typing import Any

from fastapi import APIRouter, HTTPException, Response
from fastapi.concurrency import run_in_threadpool

from recboot_gui.core.errors import DataError
from recboot_gui.data.visits.records import BlindTest, Screen, Source, VisitStep
from recboot_gui.kiosk.blind_test import Rival, shelf_for
from recboot_gui.kiosk.recording import StepRecorder
from recboot_gui.kiosk.step import Step
from recboot_gui.web.messages import Item, Problem, ShelfWanted, StepTaken
from recboot_gui.web.service import Service
from recboot_gui.web.visit_log import TooFast, VisitLog

_REFUSALS: dict[int | str, dict[str, Any]] = {
    429: {"model": Problem, "description": "Too many visits a minute, or steps in this one."},
    507: {"model": Problem, "description": "The file cannot be written."},
}


def visit_routes(service: Service, log: VisitLog, rival: Rival | None) -> APIRouter:
    router, recorder = APIRouter(), StepRecorder(service.model, Source.PHONE)

    def shelf_of(wanted: ShelfWanted, step: Step) -> BlindTest:
        assert rival
        return shelf_for(step, service.chosen_topics(wanted.said), rival, wanted.visit)

    def recorded(taken: StepTaken) -> VisitStep:
        """Only what the model knows is kept, so no text of a visitor's own gets into the file."""
        said, step = taken.said, service.step(taken.said, [])
        test = None
        if rival and taken.picked is not None:
            test = shelf_of(taken, step)
            test = replace(test, picked=tuple(each for each in test.shelf if each in taken.picked))
        asked = (each.item for each in said.answers if each.asked is not False)
        return recorder.step(
            # Whoever reads the file learns no key with which to add to a visit.
            visit="v" + sha256(taken.visit.encode()).hexdigest()[:16],
            number=taken.number,
            screen=Screen(taken.screen),
            seconds=taken.seconds,
            evidence=step.conversation.evidence,
            asked=set(service.found(asked)),
            page=service.found((said.page or ()) if taken.screen == "page" else ()),
            listed=service.found(taken.listed, with_new=True),
            hidden=step.hidden,
            topics=tuple(service.chosen_topics(said)),
            page_number=taken.page_number,
            blind_test=test,
        )

    @router.post("/visit", status_code=204, responses=_REFUSALS)
    async def visit(taken: StepTaken) -> Response:
        """Keep one step of a visit. Sending it again changes nothing."""
        try:
            log.admit(taken.visit)
        except TooFast as error:
            raise HTTPException(429, str(error)) from error
        step = recorded(taken)
        try:
            await run_in_threadpool(log.add, step, recorder.facts)
        except TooFast as error:
            raise HTTPException(429, str(error)) from error
        except DataError as error:  # Its message names a path, which is for the presenter alone.
            raise HTTPException(507, "The step could not be kept.") from error
        return Response(status_code=204)

    if rival:

        @router.post("/shelf")
        async def shelf(wanted: ShelfWanted) -> list[Item]:
            """The blind test's titles. Nothing tells which list each is from."""
            test = shelf_of(wanted, service.step(wanted.said, []))
            return service.items(service.found(test.shelf, with_new=True))

    return router
