"""Running an app: on loopback, unless the user has asked for more."""

import errno
import socket
from contextlib import suppress
from ipaddress import ip_address

import uvicorn
from starlette.types import ASGIApp

from polarized_vae.support.errors import InputError

LOOPBACK = "127.0.0.1"


def listen(host: str = LOOPBACK, port: int = 0, *, public: bool = False) -> socket.socket:
    """Takes the port at once, before any slow loading. Port 0 is any free one.

    Refuses a port that is taken, and a host beyond loopback unless `public` is set.
    """
    if not 0 <= port < 2**16:
        raise InputError(f"--port is {port}. Give 1 to 65535, or 0 for any free port.")
    try:
        bound = ip_address(LOOPBACK if host == "localhost" else host)
    except ValueError:
        raise InputError(
            f"--host is '{host}'. Give an IP address of this machine, or 0.0.0.0 for all."
        ) from None
    if not (bound.is_loopback or public):
        raise InputError(
            f"--host {host} lets other machines reach this server. Add --public if you mean that."
        )
    family = socket.AF_INET6 if bound.version == 6 else socket.AF_INET
    try:
        listener = socket.create_server((str(bound), port), family=family)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Give another --port, or 0 for any free one.") from None
        raise InputError(
            f"Cannot listen on {host}: {error.strerror}. Give another --host or --port."
        ) from None
    listener.setsockopt(
        socket.IPPROTO_TCP, socket.TCP_NODELAY, True
    )  # asyncio sets it only on its own sockets
    return listener


def address(listener: socket.socket) -> str:
    """Where a browser on this machine finds the server, with no slash at the end."""
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server(app: ASGIApp) -> uvicorn.Server:
    """Logs no requests: their addresses may be private."""
    return uvicorn.Server(
        uvicorn.Config(app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=5)
    )


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Serves until Ctrl-C or SIGTERM."""
    with suppress(KeyboardInterrupt):
        server(app).run([listener])
