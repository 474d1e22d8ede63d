"""A filter on dates chooses the same games on the pages as in the terminal."""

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
