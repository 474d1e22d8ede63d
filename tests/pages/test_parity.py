"""The terminal, the two tabs, Game Review, the API and the feed hold the same cards."""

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


def test_the_api_and_the_feed_hold_the_same_cards(koga, server):
    def listed(cards):
        shown = [card for card in cards if card["default_view"]]
        return sorted((c["tab"], f"{c['game_id']}#{c['ply']}", c["sentence"]) for c in shown)

    terminal = sorted(card for tab in TABS for card in koga.cards(tab))
    games = {card.split("#")[0] for _, card, _ in terminal}
    tabs = [card for tab in TABS for card in server.pages(f"/api/cards?tab={tab}&limit=9", "cards")]
    reviews = [card for game in games for card in server.api(f"/api/game/{game}")["cards"]]
    feeds = [koga.changes(), server.pages("/api/changes?limit=9", "changes")]
    for cards in [tabs, reviews, *([change["card"] for change in feed] for feed in feeds)]:
        assert listed(cards) == terminal
