"""The API gives what the commands give, and what its description says."""

import json
from urllib.parse import urlencode

import pytest
from support import PLAYER, Koga

TYPES = {
    "object": dict,
    "array": list,
    "string": str,
    "boolean": bool,
    "integer": int,
    "number": (int, float),
    "null": type(None),
}

# For each filter, a value that changes the cards of at least one tab.
FILTERS = {
    "player": PLAYER,
    "game": "https://lichess.org/ENPo6ReH/black",
    "sort": "cost",
    "min_clock": "30",
    "max_clock": "0:30",
    "no_time_trouble": "true",
    "phase": "opening,endgame",
    "cause": "hung-piece,fork",
    "opening": "B00-B99",
    "motif": "fork,pin",
    "depth": "9",
    "punished": "true",
    "reply_played": "true",
    "missed": "true",
    "confirmed": "true",
    "no_pawn_targets": "true",
    "speed": "rapid,bullet",
    "since": "2024-03-01",
    "until": "2024.03.01",
}


@pytest.fixture(scope="module")
def description(server):
    return server.api("/api/openapi.json")


def resolved(description, part):
    if "$ref" not in part:
        return part
    _, components, kind, name = part["$ref"].split("/")
    return description[components][kind][name]


def described_keys(description, schema):
    schema = resolved(description, schema)
    inherited = (described_keys(description, own) for own in schema.get("allOf", []))
    return set(schema["properties"]).union(*inherited)


def fits(description, schema, value):
    """Whether the value is as the schema says, for the keywords that the description uses."""
    schema = resolved(description, schema)
    kinds = schema.get("type", list(TYPES))
    kinds = [kinds] if isinstance(kinds, str) else kinds
    fields = value if isinstance(value, dict) else {}
    parts = [(own, value) for own in schema.get("allOf", [])]
    parts += [(own, fields[k]) for k, own in schema.get("properties", {}).items() if k in fields]
    parts += [(schema["items"], item) for item in value] if "items" in schema else []
    choices = [fits(description, own, value) for own in schema.get("oneOf", [])]
    return (
        any(isinstance(value, TYPES[kind]) for kind in kinds)
        and value in schema.get("enum", [value])
        and all(key in fields for key in schema.get("required", []))
        and all(fits(description, *part) for part in parts)
        and (not choices or choices.count(True) == 1)
    )


def test_each_route_answers_as_its_command_and_its_description(koga, server, description):
    routes = {
        "/api/cards": ("/api/cards?tab=blunders", ["cards", "blunders"]),
        "/api/game/{id}": ("/api/game/ENPo6ReH", ["review", "ENPo6ReH"]),
        "/api/game/{id}/why/{ply}": ("/api/game/ENPo6ReH/why/39", ["explain", "ENPo6ReH#39"]),
        "/api/xray": (
            "/api/xray?" + urlencode({"player": PLAYER, "time_pressure": "included"}),
            ["xray", PLAYER, "--time-pressure", "included"],
        ),
        "/api/changes": ("/api/changes?since=", None),
    }
    assert {*routes, "/api/members", "/api/members/{account}"} == description["paths"].keys()
    for route, (path, command) in routes.items():
        answer = server.api(path)
        content = description["paths"][route]["get"]["responses"]["200"]["content"]
        schema = content["application/json"]["schema"]
        assert fits(description, schema, answer), route
        assert not fits(description, schema, {**answer, "coverage": 1, "cursor": 1}), route
        if route != "/api/xray":
            assert answer.keys() == described_keys(description, schema), route
        assert answer.pop("next", None) is None
        if command:
            assert answer == koga.json(*command), route
        else:
            assert answer["changes"] == koga.changes() == server.pages(f"{path}&limit=7", "changes")


def test_each_filter_is_that_of_the_command_on_every_page(koga, server, description):
    parameters = description["paths"]["/api/cards"]["get"]["parameters"]
    names = {resolved(description, own)["name"] for own in parameters}
    assert names == {"tab", "limit", "after", *FILTERS}
    tabs = ("blunders", "tactics")
    unfiltered = [koga.json("cards", tab)["cards"] for tab in tabs]
    for name, value in FILTERS.items():
        flags = ["--" + name.replace("_", "-")] + ([] if value == "true" else [value])
        paths = ["/api/cards?" + urlencode({"tab": tab, "limit": 7, name: value}) for tab in tabs]
        served = [server.pages(path, "cards") for path in paths]
        assert served == [koga.json("cards", tab, *flags)["cards"] for tab in tabs], name
        assert served != unfiltered, name


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/api/cards", 400, "`tab` is missing"),
        ("/api/cards?tab=mistakes", 400, "`mistakes` is not a valid `tab`"),
        ("/api/cards?tab=tactics&tab=blunders", 400, "more than once"),
        ("/api/cards?tab=tactics&playr=a", 400, "no parameter `playr`"),
        ("/api/cards?tab=tactics&limit=0", 400, "valid `limit`"),
        ("/api/cards?tab=tactics&min_clock=nan", 400, "valid `min_clock`"),
        ("/api/cards?tab=tactics&after=3", 400, "valid `after`"),
        ("/api/cards?tab=tactics&player=Meridian", 404, "did you mean `Meridyan`"),
        ("/api/cards?tab=blunders&player=", 400, "`player` is empty"),
        ("/api/cards?tab=blunders&game=", 400, "`game` is empty"),
        ("/api/xray?player=Meridyan&speed=", 400, "`speed` is empty"),
        ("/api/cards?tab=tactics&game=nogame00", 404, "no game `nogame00`"),
        ("/api/xray?player=" + "a" * 2000, 400, "1 KiB"),
        ("/api/game/nogame00", 404, "no game `nogame00`"),
        ("/api/game/ENPo6ReH/why/0", 404, "no ply 0"),
        ("/api/game/ENPo6ReH/why/x", 400, "valid `ply`"),
        ("/api/changes?since=yesterday", 400, "valid `since`"),
        ("/api/changes?since=0123456789abcdef", 410, "Start again"),
        ("/api/players", 404, "no such route"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_failure_is_json_that_says_why(server, path, status, words):
    answered, text = server.ask(path)
    assert answered == status
    assert words in json.loads(text)["error"]


def test_a_dismissal_reaches_the_api_and_the_pages_and_shifts_no_card(tmp_path, page):
    koga = Koga.with_games(tmp_path)
    with koga.serve("--no-review") as server:
        cursor = server.api("/api/changes")["cursor"]
        cards = server.api("/api/cards?tab=blunders")["cards"]
        first = server.api("/api/cards?tab=blunders&limit=5")
        gone = first["cards"][-1]
        koga.json("dismiss", gone["card_id"], "--why", PLAYER)
        assert server.pages(first["next"], "cards") == cards[5:]

        changes = server.api(f"/api/changes?since={cursor}")
        assert {change["change"] for change in changes["changes"]} == {"removed"}
        assert gone["card_id"] in [change["card_id"] for change in changes["changes"]]
        assert server.api(f"/api/changes?since={changes['cursor']}") == {**changes, "changes": []}

        page.goto(f"{server.url}/game/{gone['game_id']}")
        assert page.locator(f"[data-card='{gone['game_id']}#{gone['ply']}']").count() == 0
        page.goto(f"{server.url}/game/{gone['game_id']}/why/{gone['ply']}")
        assert PLAYER in page.locator("main").inner_text()


def test_one_name_on_two_sites_is_two_players(tmp_path):
    game = '[Site "{}"]\n[White "ann"]\n[Black "bob"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n'
    sites = {"lichess": "https://lichess.org/game0001", "chesscom": "https://www.chess.com/game/7"}
    games = tmp_path / "games.pgn"
    games.write_text("".join(game.format(link) for link in sites.values()))
    koga = Koga(tmp_path)
    koga.json("run", str(games), "--nodes", "300")
    with koga.serve() as server:
        for path in [
            "/api/cards?tab=blunders&player=ann",
            "/api/xray?player=ann",
            "/games?player=ann",
        ]:
            status, text = server.ask(path)
            assert status == 400 and "lichess:ann" in text and "chesscom:ann" in text, path
        for site, own, other in [
            ("lichess", "game0001", "chesscom-7"),
            ("chesscom", "chesscom-7", "game0001"),
        ]:
            cards = server.api(f"/api/cards?tab=blunders&player={site}:ann")["cards"]
            assert [card["game_id"] for card in cards] == [own]
            page = server.ask(f"/blunders?player={site}:ann")[1]
            assert own in page and other not in page
            for path in ["/", f"/game/{own}"]:
                assert f"player={site}%3Aann" in server.ask(path)[1]
        assert server.ask("/blunders?player=")[0] == 400
