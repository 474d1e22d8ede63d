"""What the server refuses, and what it does without."""

import html

from support import FOOLS_MATE, Koga


def test_other_hosts_and_origins_are_refused(tmp_path):
    with Koga(tmp_path).serve("--allow-host", "club.example") as server:
        assert server.url.startswith("http://127.0.0.1:")
        from_elsewhere = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}
        for headers, reading, writing in [
            ({"Host": "other.example"}, 403, 403),
            ({"Origin": "https://other.example"}, 403, 403),
            ({"Origin": "http://127.0.0.1:1"}, 403, 403),
            ({"Origin": "null"}, 403, 403),
            ({**from_elsewhere, "Sec-Fetch-Dest": "script"}, 403, 403),
            (from_elsewhere, 200, 403),
        ]:
            assert server.ask("/table/a", None, headers)[0] == reading, headers
            assert server.ask("/table/a", FOOLS_MATE, headers)[0] == writing, headers
        assert server.state("a")["state"] == "empty"
        named = {"Host": "club.example", "Origin": "https://club.example"}
        assert server.ask("/table/a", FOOLS_MATE, named)[0] == 303


def test_without_an_engine_or_reviews_the_rest_still_works(koga, server):
    with koga.serve("--engine", "no-such-engine") as without_engine:
        for own, why in [(without_engine, "no chess engine"), (server, "switched off")]:
            assert own.ask("/game/90ZyorAW")[0] == 200
            status, text = own.ask("/table/a", FOOLS_MATE)
            assert status == 503 and why in text


def test_a_wrong_address_says_what_is_wrong(server):
    for path, status, cause in [
        ("/game/nosuchid", 404, "no game “nosuchid”"),
        ("/game/90ZyorAW/why/0", 404, "has no ply 0"),
        ("/blunders?player=RodrigodeLim", 404, "did you mean “RodrigodeLima”"),
        ("/tactics?player=RodrigodeLima&since=%3Csoon%3E", 400, "“since=<soon>”"),
        ("/xray?player=RodrigodeLima&time_pressure=half", 400, "“time_pressure=half”"),
        ("/koga-data/dataset.json", 404, "no such page"),
    ]:
        answer = server.ask(path)
        assert answer[0] == status and cause in html.unescape(answer[1]), path
        assert "<soon>" not in answer[1]


def test_an_overlong_name_is_refused_before_the_dataset_is_opened(tmp_path):
    with Koga(tmp_path).serve() as server:
        for address, without_dataset in [("/?q=", 200), ("/games?player=", 404)]:
            assert server.ask(address + "a" * 1024)[0] == without_dataset
            status, text = server.ask(address + "a" * 1025)
            assert status == 400 and "1 KiB at most" in text


def test_the_players_page_follows_imports_aliases_and_removals(tmp_path):
    koga = Koga.with_games(tmp_path)
    (tmp_path / "new.pgn").write_text('[White "newcomer"]\n[Black "visitor"]\n\n1. e4 *\n')
    with koga.serve("--no-review") as server:

        def finds(search, name):
            return f"<bdi>{name}</bdi>" in server.ask(f"/?q={search}")[1]

        assert not finds("newc", "newcomer")
        koga.json("import", "new.pgn")
        assert finds("newc", "newcomer")
        koga.json("players", "--alias", "Known", "newcomer")
        assert finds("newc", "Known")
        koga.json("remove", "player", "visitor")
        assert not finds("newc", "Known")
