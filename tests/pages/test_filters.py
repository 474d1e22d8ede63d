"""A filter chooses the same cards on the pages as in the terminal."""

import json
import re
from urllib.parse import urlencode

from playwright.sync_api import expect
from support import OWN_GAMES, PLAYER, Koga, cards_on

DATES = ["1985.09.03", "1985.09.??", "1985.??.??", "????.??.??"]


def test_a_partial_date_counts_when_all_of_its_days_do(tmp_path, page):
    games = [
        OWN_GAMES[0].replace("2024.01.05", date).replace("missfork", f"dategam{number}")
        for number, date in enumerate(DATES)
    ]
    (tmp_path / "dated.pgn").write_text("".join(games))
    koga = Koga(tmp_path)
    koga.json("run", "dated.pgn", "--no-engine")
    file = koga.export("--player", PLAYER)
    with koga.serve("--no-review") as server:
        for name, day, count in [
            ("since", "1985-01-01", 3),
            ("since", "1985-09-01", 2),
            ("until", "1985-09-29", 1),
        ]:
            expected = koga.cards("tactics", "--player", PLAYER, f"--{name}", day)
            assert len(expected) == count
            query = urlencode({"player": PLAYER, name: day})
            for address in [f"{server.url}/tactics?{query}", f"{file}#tactics?{name}={day}"]:
                page.goto(address)
                expect(page.locator(".card:visible")).to_have_count(count)
                assert cards_on(page) == expected
            listed = server.ask(f"/games?{query}")[1]
            found = [number for number in range(len(DATES)) if f"dategam{number}" in listed]
            assert found == list(range(count))


def test_the_form_says_what_the_list_shows_after_back_and_refuses_a_long_year(address, page):
    page.goto(address("tactics"))
    deeper, apply = page.get_by_label("Deeper tactics"), page.get_by_role("button", name="Apply")
    deeper.check()
    apply.click()
    expect(page.locator(".active a")).to_have_count(1)
    page.go_back()
    expect(page.locator(".active a")).to_have_count(0)
    expect(deeper).not_to_be_checked()

    page.get_by_label("From").fill("20245-01-01")
    apply.click()
    expect(page.get_by_role("alert")).to_contain_text("“From” needs a whole date")
    page.get_by_label("From").fill("2024-03-01")
    apply.click()
    expect(page.locator(".active")).to_contain_text("From: 2024-03-01")


def test_a_cause_a_phase_and_an_opening_choose_the_same_cards_everywhere(koga, server, page):
    player = "Majedd1414"
    file, every = koga.export("--player", player), koga.cards("blunders", "--player", player)
    lists = []
    for name, value in [
        ("cause", "hung_piece"),
        ("phase", "middlegame"),
        ("phase", "endgame"),
        ("opening", "A00-B99"),
        ("opening", "c00-E99"),
        ("opening", "no such defence"),
        ("opening", "vant kruijs"),
    ]:
        cards = koga.json("cards", "blunders", "--player", player, f"--{name}", value)["cards"]
        lists.append(len(cards))
        puzzles = {card["card_id"] for card in cards if not card["minor"] and card["best_move"]}
        query = urlencode({"player": player, name: value})
        answer = json.loads(server.ask(f"/api/cards?tab=blunders&{query}")[1])
        assert answer["cards"] == cards
        for start in (f"{server.url}/", f"{file}#"):
            page.goto(f"{start}blunders?{query}")
            expect(page.locator(".active a")).to_contain_text([name.title()])
            expect(page.locator(".card:visible")).to_have_count(len(cards))
            if cards:
                page.get_by_role("link", name="Practise these").click()
                expect(page.locator(".standing")).to_contain_text(f"{len(puzzles)} new")
                deck = page.locator(".practice").get_attribute("data-deck")
                assert {word.split(":")[0] for word in deck.split()} == puzzles
    assert any(0 < count < len(every) for count in lists)


def test_a_habit_keeps_its_switch_and_an_empty_list_leads_on(address, page):
    page.goto(address("blunders", cause="fork", clock="calm", speed="blitz"))
    switch = page.get_by_role("navigation", name="Time pressure")
    expect(switch.locator("[aria-current]")).to_have_text("Excluded")
    calm = page.locator(".card:visible").count()
    switch.get_by_text("Included").click()
    expect(page.locator(".card:visible")).to_have_count(calm + 1)
    expect(page.locator(".active a")).to_have_text(["Cause: Fork ✕", "Speed: Blitz ✕"])
    tabs = page.get_by_role("navigation", name="Player")
    expect(tabs.get_by_text("X-ray")).to_have_attribute("href", re.compile("pressure=included"))
    expect(tabs.get_by_text("Tactics")).to_have_attribute("href", re.compile("speed=blitz"))

    page.goto(address("practice", cause="fork"))
    expect(page.locator(".standing")).to_contain_text(f"{calm + 1} new")
    page.goto(address("practice", cause="windmill"))
    expect(page.locator(".empty")).to_contain_text(re.compile("“Cause: windmill” hides", re.I))
    expect(page.locator(".standing")).to_be_hidden()
    page.get_by_role("link", name="Switch it off").click()
    expect(page.locator(".practice .card")).to_be_visible()
