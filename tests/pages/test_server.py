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
        ("/game/nosuchid", 404, "no game `nosuchid`"),
        ("/game/90ZyorAW/why/0", 404, "has no ply 0"),
        ("/blunders?player=RodrigodeLim", 404, "did you mean `RodrigodeLima`"),
        ("/tactics?player=RodrigodeLima&since=%3Csoon%3E", 400, "`since=<soon>`"),
        ("/xray?player=RodrigodeLima&time_pressure=half", 400, "`time_pressure=half`"),
        ("/koga-data/dataset.json", 404, "no such page"),
    ]:
        answer = server.ask(path)
        assert answer[0] == status and cause in html.unescape(answer[1]), path
        assert "<soon>" not in answer[1]
