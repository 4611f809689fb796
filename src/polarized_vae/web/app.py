"""The explorer as an app: the page, the API, and the API's own page."""

import asyncio
from collections.abc import Collection
from importlib.metadata import version

from fastapi import FastAPI
from fastapi.responses import FileResponse

from polarized_vae.web import api
from polarized_vae.web.explorer import Explorer
from polarized_vae.web.guards import STATIC, guarded_app


def explorer_app(explorer: Explorer, hosts: Collection[str] = (), token: str | None = None) -> FastAPI:
    """With a `token`, the API answers only requests that bear it. The pages themselves hold no data."""
    app = guarded_app(hosts=hosts, title="polarized-vae", version=version("polarized-vae"))
    app.state.explorer, app.state.turn = explorer, asyncio.Lock()
    app.state.token = token
    app.include_router(api.router)
    app.get("/", include_in_schema=False)(lambda: FileResponse(STATIC / "explorer.html"))
    app.get("/docs", include_in_schema=False)(lambda: FileResponse(STATIC / "docs.html"))
    return app
