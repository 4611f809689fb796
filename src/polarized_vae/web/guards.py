"""What every served app refuses, and how it says so: a 4xx with `{"detail": "the cause"}`."""

import json
import mimetypes
from collections.abc import Collection, Mapping
from ipaddress import ip_address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.staticfiles import StaticFiles
from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from polarized_vae.support.errors import InputError

STATIC = Path(__file__).parent / "static"
MAX_BODY = 2**20  # bytes

_FAULTS_NAMED = 3
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; media-src 'self' data:; object-src 'none'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-cache",  # the next server on this port may hold another model
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",  # under no-referrer, a form's own Origin would be "null"
    "X-Content-Type-Options": "nosniff",
}


def guarded_app(
    *,
    hosts: Collection[str] = (),
    host_flag: str = "--allow-host NAME",
    max_body: int = MAX_BODY,
    **settings: Any,
) -> FastAPI:
    """An app with /static, which answers to loopback, its own IP address and the names in `hosts`.

    `host_flag` is how the user of the app's command adds a name.
    """
    app = FastAPI(docs_url=None, redoc_url=None, **settings)  # those two pages load from the network
    app.add_middleware(Guard, hosts=hosts, host_flag=host_flag, max_body=max_body)
    app.exception_handler(InputError)(lambda _, error: refusal(422, str(error)))
    app.exception_handler(RequestValidationError)(lambda _, error: refusal(422, _faults(error)))
    mimetypes.add_type("text/javascript", ".js")  # Windows may say text/plain, which browsers refuse to run
    app.mount("/static", StaticFiles(directory=STATIC))
    return app


def refusal(status: int, detail: str) -> Response:
    """In ASCII, since the message may quote half a surrogate pair, which UTF-8 cannot hold."""
    return Response(json.dumps({"detail": detail}), status, media_type="application/json")


class Guard:
    """Refuses other sites' requests and large bodies, and adds the safe headers to every answer."""

    def __init__(self, app: ASGIApp, hosts: Collection[str], host_flag: str, max_body: int) -> None:
        self._app, self._host_flag, self._max_body = app, host_flag, max_body
        self._hosts = {"localhost", *(host.lower() for host in hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            self._check_sender(scope)
            unread = [{"type": "http.request", "body": await self._body(Request(scope, receive))}]
        except HTTPException as error:
            return await refusal(error.status_code, error.detail)(scope, receive, send_safely)
        except ClientDisconnect:
            return None

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        return await self._app(scope, replay, send_safely)

    def _check_sender(self, scope: Scope) -> None:
        headers = Headers(scope=scope)
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        if not self._is_ours(host, scope["server"][0]):
            mend = f"Use the address that it printed, or start it with {self._host_flag}."
            raise HTTPException(403, f"This server does not answer to the Host '{host:.100}'. {mend}")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            raise HTTPException(403, f"Pages from the Origin '{origin:.100}' may not use this server.")

    def _is_ours(self, host: str, reached_at: str) -> bool:
        """A stranger can point a name of theirs at this machine, so names have to be listed."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._hosts or ip_address(name).is_loopback or name == reached_at
        except ValueError:
            return False

    async def _body(self, request: Request) -> bytes:
        """Counted as it comes, since a chunked body declares no length."""
        body = bytearray()
        async for chunk in request.stream():
            body += chunk
            if len(body) > self._max_body:
                raise HTTPException(
                    413, f"The body is over the limit of {self._max_body:,} bytes. Send less."
                )
        return bytes(body)


def _faults(error: RequestValidationError) -> str:
    faults = error.errors()
    more = f" There are {len(faults)} faults in all." if len(faults) > _FAULTS_NAMED else ""
    return " ".join(map(_fault, faults[:_FAULTS_NAMED])) + more


def _fault(fault: Mapping[str, Any]) -> str:
    if fault["type"] == "json_invalid":
        return f"The body is not JSON: {fault['ctx']['error']} at character {fault['loc'][1] + 1}."
    if isinstance(fault.get("input"), bytes):
        return "The body is not marked as JSON. Send the header Content-Type: application/json."
    place = ".".join(f"{part!s:.40}" for part in fault["loc"][1:] or fault["loc"])
    return f"{place}: {fault['msg'].removeprefix('Value error, ').rstrip('.')}."
