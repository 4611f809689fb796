"""The server of a blind study: a page and a ballot behind each private link."""

import logging
from collections.abc import Collection
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Depends, FastAPI, HTTPException, Request, Response
from fastapi.responses import FileResponse, HTMLResponse, RedirectResponse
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
    # Starlette's redirect is absolute, and would lose the prefix that a proxy has stripped.
    app = guarded_app(hosts=hosts, host_flag="--public-url URL", openapi_url=None, redirect_slashes=False)

    def own_ballot(token: str) -> Ballot | TieBallot:
        nonlocal study
        study = study.current()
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

    @app.get("/rate/{token}/", include_in_schema=False)
    def page_without_slash(token: str) -> RedirectResponse:
        return RedirectResponse(f"../{quote(token)}")

    @app.get("/api/ballots/{token}")
    def contents(ballot: OwnBallot, response: Response) -> dict[str, Any]:
        response.headers["Cache-Control"] = "no-store"
        return ballot.contents()

    @app.put("/api/ballots/{token}/vote", status_code=204)
    def vote(ballot: OwnBallot, choice: Choice) -> None:
        ballot.vote(choice.example, choice.question, choice.output)

    @app.exception_handler(404)
    def unknown_address(request: Request, error: HTTPException) -> Response:
        path = request.scope["path"].removeprefix(request.scope.get("root_path", ""))
        if path.startswith("/api/"):
            return refusal(404, error.detail)
        page = (_PAGES / "entrance.html").read_text(encoding="utf-8")
        return HTMLResponse(page.replace('"static/', f'"{"../" * (path.count("/") - 1)}static/'), 404)

    @app.exception_handler(StorageError)
    def unusable_file(_: Request, error: StorageError) -> Response:
        logger.warning("%s", error)  # for the organiser alone: the file's path may name a system
        return refusal(503, "The server cannot use the study's file. Tell the organiser.")

    return app
