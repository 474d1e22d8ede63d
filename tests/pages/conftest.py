"""A dataset, its server and a headless Chromium, shared by all the tests."""

import os
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect, sync_playwright
from support import PLAYER, Koga

expect.set_options(timeout=60_000)


@pytest.fixture(scope="session")
def koga(tmp_path_factory):
    return Koga.with_games(tmp_path_factory.mktemp("koga"))


@pytest.fixture(scope="session")
def server(koga):
    with koga.serve("--no-review") as running:
        yield running


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ["KOGA_CHROMIUM"])


@pytest.fixture
def new_page(browser):
    """Opens pages on which any error, dialog or request to elsewhere fails the test."""
    faults, pages = [], []

    def requested(request):
        if not request.url.startswith(("http://127.0.0.1:", "file:", "data:", "blob:")):
            faults.append(request.url)

    def logged(message):
        if message.type == "error" and "Failed to load resource" not in message.text:
            faults.append(message.text)

    def open_page(**options):
        page = browser.new_page(**options)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        page.on("request", requested)
        page.on("console", logged)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        page.context.close()
    assert not faults


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def phone(new_page):
    return new_page(viewport={"width": 390, "height": 660}, has_touch=True, is_mobile=True)


@pytest.fixture(scope="session")
def players_file(koga):
    return koga.export("--player", PLAYER, name="player.html")


@pytest.fixture(params=["served", "file"])
def address(request, players_file, server):
    """The address of one of the player's pages, on the server or in an exported file."""
    if request.param == "served":
        return lambda name, **options: (
            f"{server.url}/{name}?{urlencode({'player': PLAYER, **options})}"
        )
    return lambda name, **options: f"{players_file}#{name}?{urlencode(options)}"
