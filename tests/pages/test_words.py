"""No page shows a player koga's own names, ids or commands, or is wider than a phone."""

import re

from playwright.sync_api import expect

JARGON = re.compile(
    r"`|\b[a-z0-9]+_[a-z0-9_]+|\bR1 leaves|-[0-9a-f]{8}\b|#\d\d|90ZyorAW| --[a-z]|/tmp/"
)
PLAYER = "RodrigodeLima"


def check(page):
    for why in page.locator(".why-box > summary:visible").all():
        why.click()
    expect(page.locator(".why-box[open] a")).to_have_count(0)
    page.evaluate("document.querySelectorAll('details').forEach(own => own.open = true)")
    assert not JARGON.findall(page.inner_text("body") + page.title()), page.url
    assert page.evaluate("document.documentElement.scrollWidth") == 320, page.url


def test_every_page_is_in_plain_words_and_fits_a_small_phone(address, new_page):
    page = new_page(viewport={"width": 320, "height": 568})
    for name in ["blunders", "tactics", "practice", "xray", "games"]:
        page.goto(address(name))
        check(page)
    page.goto(address("xray"))
    check(page)
    assert not re.findall(r"(?i)\b(?:evals?|lines|floor)\b|\d\u2013\d", page.inner_text("main"))
    for row, label in [("1m_to_3m", "X-ray row"), ("walked_into_mate", "Walked into mate")]:
        page.goto(address("blunders", slice=row))
        expect(page.locator(".active")).to_contain_text(label)
        check(page)


def test_so_are_the_other_pages_of_a_server(server, new_page):
    page = new_page(viewport={"width": 320, "height": 568})
    own = [f"{name}?player={PLAYER}" for name in ["blunders", "tactics", "xray", "games"]]
    group = f"group?players={PLAYER}%0Anobody"
    for path in ["", "?q=nobody", "game/90ZyorAW#37", "game/nosuchid", "table", group, *own]:
        page.goto(f"{server.url}/{path}")
        check(page)
