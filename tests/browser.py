"""Fixtures for tests in a real browser: `serve(app)` gives an address, and `page` opens it."""

import os
import shutil
from contextlib import ExitStack
from threading import Thread

import pytest

QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="session")
def serve():
    """Runs an app in a thread, on a free port of loopback, until the tests end."""
    from polarized_vae.web import hosting

    def start(app):
        listener, server = hosting.listen(), hosting.server(app)
        thread = Thread(target=server.run, args=([listener],), daemon=True)
        running.callback(thread.join)
        running.callback(setattr, server, "should_exit", True)
        address = hosting.address(listener)
        thread.start()
        return address

    with ExitStack() as running:
        yield start


@pytest.fixture(scope="session")
def browser():
    """The system's Chromium, or else the one from `playwright install chromium`. Or PVAE_TEST_FIREFOX."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    found = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    with sync_playwright() as playwright:
        if firefox := os.environ.get("PVAE_TEST_FIREFOX"):  # a stock one, driven by WebDriver BiDi
            yield playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=firefox,
                firefox_user_prefs={"ui.prefersReducedMotion": 1},
            )
        else:
            yield playwright.chromium.launch(executable_path=found, args=QUIET)


@pytest.fixture
def page(browser):
    """Fails the test if a script throws, a dialog opens or the page breaks its Content-Security-Policy."""
    faults = []

    def on_console(message):
        if "Content Security Policy" in message.text:
            faults.append(message.text)

    with browser.new_context(reduced_motion="reduce") as context:  # a spinner drawn in software is costly
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", on_console)
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        yield page
    assert not faults
