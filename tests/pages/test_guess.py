"""`/guess` and `/moves` over HTTP, with the real Stockfish."""

import http.client
import json
import select
from urllib.parse import urlsplit

import chess
from support import LONG_GAME, Koga, wait_until

JSON = {"Content-Type": "application/json"}
FOOLS_MATE = ["f3", "e5", "g4", "Qh4#"]


def question(moves, **more):
    return json.dumps({"fen": chess.STARTING_FEN, "moves": moves, **more})


def post(server, path, body):
    status, text = server.ask(path, body, JSON)
    return status, json.loads(text)


def test_bad_questions_are_refused_with_a_reason(server):
    for body, reason in [
        (question([]), "no move to judge"),
        (question(["e4", "e4"]), "Move 2 of `moves` is not legal"),
        (question(["e4\ngo infinite"]), "Move 1 of `moves` is not legal"),
        (question(["e4"], fen="8/8/8/8/8/8/8/8 w - - 0 1"), "no legal position"),
        (question(["e4"], best="e5"), "`best` is not a legal move"),
        (question(["Nf3", "Nf6", "Ng1", "Ng8"] * 301), "1200 plies at most"),
        (question(["Kd1"], fen="4k3/8/8/8/8/8/8/4K3 w - - 0 1"), "drawn before that move"),
    ]:
        status, answer = post(server, "/guess", body)
        assert status == 400 and reason in answer["error"]
    for body, headers, status in [
        ("{", JSON, 400),
        (question(["e4"], nodes=1), JSON, 422),
        (question(["e4"], variant="atomic"), JSON, 422),
        (question(["e4"]), {"Content-Type": "text/plain"}, 415),
        (question(["e4"]), JSON | {"Origin": "http://elsewhere.example"}, 403),
    ]:
        assert [server.ask(path, body, headers)[0] for path in ("/guess", "/moves")] == [status] * 2


def test_without_an_engine_the_board_gives_the_moves_and_knows_a_mate(server):
    legal = [post(server, "/moves", question(moves))[1] for moves in ([], FOOLS_MATE)]
    assert [len(moves) for moves in legal] == [20, 0]
    answers = [post(server, "/guess", question(moves))[1] for moves in (["e4"], FOOLS_MATE)]
    assert [answer["grade"] for answer in answers] == ["unchecked", "right"]


def test_without_an_engine_a_stored_score_lets_the_board_judge(server):
    for moves, stored, grade in [
        (FOOLS_MATE[:3], {}, "unchecked"),
        (FOOLS_MATE[:3], {"best": "Nc3", "win": 44}, "wrong"),
        (["f3", "e5", "Nc3"], {"best": "Nc3", "win": 44}, "right"),
    ]:
        assert post(server, "/guess", question(moves, **stored))[1]["grade"] == grade


def test_a_game_goes_on_after_a_repetition(server):
    repeated = ["Nf3", "Nf6", "Ng1", "Ng8"] * 2
    assert len(post(server, "/moves", question(repeated))[1]) == 20
    assert post(server, "/guess", question([*repeated, "e4"]))[0] == 200


def test_a_move_is_answered_while_a_review_runs(tmp_path):
    with Koga(tmp_path).serve("--review-nodes", "100000000", "--guess-nodes", "2000") as server:
        assert server.hand_in("a", LONG_GAME) == 303
        wait_until(lambda: server.state("a")["state"] == "running")
        status, answer = post(server, "/guess", question(FOOLS_MATE[:3]))
        assert (status, answer["grade"], answer["standing"]["eval"]) == (200, "wrong", "-M1")
        assert [move["text"] for move in answer["refutation"]] == ["2...Qh4#"]
        assert server.state("a")["state"] == "running"


def test_eight_moves_may_wait_and_the_pages_are_served_meanwhile(tmp_path):
    with Koga(tmp_path).serve("--guess-nodes", "10000000000") as server:
        clients = [http.client.HTTPConnection(urlsplit(server.url).netloc) for _ in range(9)]
        for client in clients:
            client.request("POST", "/guess", question(["e4"]), JSON)

        def answered(patience):
            ready = select.select([client.sock for client in clients], [], [], patience)[0]
            return [client for client in clients if client.sock in ready]

        (refused,) = answered(60)
        assert server.ask("/table")[0] == post(server, "/moves", question([]))[0] == 200
        assert answered(0) == [refused]
        answer = refused.getresponse()
        assert answer.status == 429 and "busy" in json.load(answer)["error"]
        for client in clients:
            client.close()
