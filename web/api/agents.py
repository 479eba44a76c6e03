"""What agents call. The token names the project."""

from fastapi import APIRouter, Response

from tracker.schema.jobs import Answer, Heartbeat, Lease, Registration
from tracker.workflows import answers, leasing
from web.api.access import AgentToken
from web.context import Configured, Db, Id

router = APIRouter(tags=["agents"])


@router.post("/agents")
def register(registration: Registration, token: AgentToken, database: Db) -> dict[str, int]:
    return {"id": leasing.register(database, token, registration)}


@router.post("/agents/{id}/lease", response_model=Lease, responses={204: {"description": "No job waits."}})
def lease(id: Id, token: AgentToken, database: Db, settings: Configured) -> Lease | Response:
    return leasing.lease(database, token, id, settings.lease_seconds) or Response(status_code=204)


@router.post("/jobs/{id}/heartbeat", status_code=204)
def heartbeat(id: Id, beat: Heartbeat, token: AgentToken, database: Db, settings: Configured) -> None:
    leasing.heartbeat(database, token, id, beat, settings.lease_seconds)


@router.post("/jobs/{id}/release", status_code=204)
def release(id: Id, beat: Heartbeat, token: AgentToken, database: Db) -> None:
    """An agent that is told to stop hands its job back, and the try does not count."""
    leasing.release(database, token, id, beat.key)


@router.put("/jobs/{id}/answer", status_code=204)
def answer(id: Id, answer: Answer, token: AgentToken, database: Db) -> None:
    answers.receive(database, token, id, answer)
