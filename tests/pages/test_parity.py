"""The terminal, the two tabs and Game Review hold the same cards, on real games."""

from urllib.parse import urlencode

from support import cards_on

TABS = ("blunders", "tactics")


def test_every_view_holds_the_same_cards(koga, server, page):
    terminal = sorted(card for tab in TABS for card in koga.cards(tab))
    assert len(terminal) > 40

    tabs = []
    for player in koga.json("players")["players"]:
        for tab in TABS:
            page.goto(f"{server.url}/{tab}?{urlencode({'player': player['name']})}")
            tabs += cards_on(page)
    assert sorted(tabs) == terminal

    file, served, exported = koga.export(), [], []
    for game in {card.split("#")[0] for _, card, _ in terminal}:
        page.goto(f"{server.url}/game/{game}")
        served += cards_on(page)
        page.goto(f"{file}#game/{game}")
        exported += cards_on(page)
    assert sorted(served) == terminal
    assert sorted(exported) == terminal
