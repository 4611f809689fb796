"""The server of a blind study: a page and a ballot behind each private link."""

import logging
from collections.abc import Collection
from typing import Annotated, Any

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

from polarized_vae.study import Study
from polarized_vae.study.ballots import Ballot, TieBallot, ballot_for
from polarized_vae.study.database import StorageError
from polarized_vae.web.guards import STATIC, guarded_app, refusal

logger = logging.getLogger(__name__)

_PAGES = STATIC / "study"


class Choice(BaseModel, strict=True, extra="forbid"):
    example: int
    question: str = Field(max_length=20)
    output: str


def study_app(study: Study, hosts: Collection[str] = ()) -> FastAPI:
    app = guarded_app(hosts=hosts, openapi_url=None)

    def own_ballot(token: str) -> Ballot | TieBallot:
        if ballot := ballot_for(study, token):
            return ballot
        raise HTTPException(404, "This link is not part of the study. Copy all of it, or ask the organiser.")

    OwnBallot = Annotated[Ballot | TieBallot, Depends(own_ballot)]

    @app.get("/")
    def entrance() -> FileResponse:
        return FileResponse(_PAGES / "entrance.html")

    @app.get("/rate/{token}")
    def page() -> FileResponse:
        return FileResponse(_PAGES / "ballot.html")

    @app.get("/api/ballots/{token}")
    def contents(ballot: OwnBallot, response: Response) -> dict[str, Any]:
        response.headers["Cache-Control"] = "no-store"
        return ballot.contents()

    @app.put("/api/ballots/{token}/vote", status_code=204)
    def vote(ballot: OwnBallot, choice: Choice) -> None:
        ballot.vote(choice.example, choice.question, choice.output)

    @app.exception_handler(StorageError)
    def unusable_file(_: Request, error: StorageError) -> Response:
        logger.warning("%s", error)  # for the organiser alone: the file's path may name a system
        return refusal(503, "The server cannot use the study's file. Tell the organiser.")

    return app
