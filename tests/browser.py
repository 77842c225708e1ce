"""Headless Chromium for tests of HTML pages. All tests share one browser, and each page has its own context."""

import shutil
from contextlib import contextmanager

import pytest

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


@pytest.fixture(scope="session")
def chromium():
    """`with chromium(path) as page:` opens an HTML file as a Playwright page.

    The test fails if the page logs an error, opens a dialog or requests anything outside its own file.
    """
    executable = shutil.which("chromium") or shutil.which("chromium-browser")
    if executable is None:
        pytest.skip("Chromium is not on the PATH")
    from playwright.sync_api import sync_playwright

    @contextmanager
    def open_page(path, *, width=1280, height=800):
        url, errors = path.resolve().as_uri(), []

        def filter_request(route):
            if route.request.url == url:
                route.continue_()
            else:
                errors.append(f"request for {route.request.url}")
                route.abort()

        with browser.new_context(viewport={"width": width, "height": height}, offline=True) as context:
            page = context.new_page()
            page.route("**/*", filter_request)
            page.on("pageerror", lambda error: errors.append(f"script error: {error}"))
            page.on("console", lambda log: errors.append(log.text) if log.type == "error" else None)
            page.on("dialog", lambda dialog: (errors.append(f"dialog: {dialog.message}"), dialog.dismiss()))
            page.goto(url)
            yield page
        assert not errors, errors

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=executable, args=FLAGS)
        yield open_page
        browser.close()
