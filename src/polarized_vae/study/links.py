"""The addresses that the organiser hands out."""

from urllib.parse import urlsplit

from polarized_vae.support.errors import InputError


def link(address: str, token: str) -> str:
    return f"{address.rstrip('/')}/rate/{token}"


def host_of(address: str) -> str:
    """Refuses an address that a link cannot start with."""
    try:
        parts = urlsplit(address)
        plain = address.isascii() and address.isprintable() and not set(address) & set("?#@ ")
        if plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    except ValueError:
        pass
    raise InputError(f"--public-url is {address!r}. Give an address such as http://lab.example.org:8001.")
