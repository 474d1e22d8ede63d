"""Reviews at tables, with the real Stockfish."""

import pytest
from playwright.sync_api import expect
from support import FOOLS_MATE, LONG_GAME, Koga, cards_on, wait_until


@pytest.fixture
def slow_server(tmp_path):
    """It has no dataset, and needs about a minute for the long game."""
    with Koga(tmp_path).serve("--review-slice", "20", "--review-queue", "2") as server:
        yield server


def hand_in(page, pgn):
    page.get_by_label("Paste its PGN").fill(pgn)
    page.get_by_role("button", name="Review the game").click()


def test_two_viewers_see_a_review_replaced_and_then_its_successor(slow_server, new_page, tmp_path):
    player, spectator = new_page(), new_page()
    player.goto(f"{slow_server.url}/table")
    player.get_by_label("Name of the table").fill("Board-1")
    player.keyboard.press("Enter")
    spectator.goto(f"{slow_server.url}/table/board-1")

    hand_in(player, LONG_GAME)
    for page in (player, spectator):
        expect(page.get_by_role("status")).to_contain_text("Reviewing")
        expect(page.locator("progress")).not_to_have_attribute("value", "0")
    (engine,) = slow_server.engines()

    (tmp_path / "game.pgn").write_text(FOOLS_MATE)
    spectator.get_by_label("Or choose a file").set_input_files(tmp_path / "game.pgn")
    spectator.get_by_role("button", name="Review the game").click()
    for page in (player, spectator):
        expect(page.locator("h1")).to_have_text("Fool \u2013 Wise")
    assert slow_server.engines().get(engine, "Z") == "Z"

    koga = Koga(tmp_path)
    koga.json("run", "game.pgn", "--pipeline", "review")
    expected = koga.cards("blunders") + koga.cards("tactics")
    assert expected and cards_on(player) == cards_on(spectator) == expected
    player.keyboard.press("End")
    expect(player.locator(".bar")).to_have_text("0-1")
    player.get_by_text("Why is this here?").first.click()
    expect(player.locator(".why")).to_contain_text("walked_into_mate")


def test_games_wait_their_turn_in_a_queue_of_limited_length(slow_server, page):
    server = slow_server
    assert server.hand_in("a", LONG_GAME) == 303
    wait_until(lambda: server.state("a")["state"] == "running")
    assert [server.hand_in(table, FOOLS_MATE) for table in "bcd"] == [303, 303, 429]
    page.goto(f"{server.url}/table/c")
    expect(page.get_by_role("status")).to_contain_text("Number 2 in the queue")
    # The engine is stopped for part of each tick.
    wait_until(lambda: "T" in server.engines().values())

    assert server.hand_in("a", '[Event "Casual blitz game"]\n\n1. e4 e5') == 303
    expect(page.locator(".board")).to_be_visible()
    assert [server.state(table)["state"] for table in "bd"] == ["done", "empty"]
    wait_until(lambda: server.state("a")["state"] == "done")


def test_a_refused_game_stays_in_the_form_with_the_place_and_the_cause(slow_server, page):
    page.goto(f"{slow_server.url}/table/a")
    hand_in(page, "1. e4 e5\n2. Ke3 <b>")
    expect(page.get_by_role("alert")).to_contain_text("PGN:2")
    expect(page.get_by_label("Paste its PGN")).to_have_value("1. e4 e5\n2. Ke3 <b>")


def test_a_game_in_utf16_needs_no_result(slow_server):
    assert slow_server.ask("/table/a", "1. e4 e5 2. Nf3".encode("utf-16"))[0] < 400
    assert slow_server.state("a")["state"] != "empty"


def test_uploads_have_limits(slow_server):
    endless = " ".join(f"{n}. Nf3 Nf6 {n + 1}. Ng1 Ng8" for n in range(1, 303, 2))
    for body, status, cause in [
        ("", 400, "holds no game"),
        (FOOLS_MATE + "\n" + FOOLS_MATE, 400, "a second game starts here"),
        ("\x1f\x8b\x08\x00", 400, "no text"),
        (endless, 400, "604 plies"),
    ]:
        answer = slow_server.ask("/table/a", body.encode("latin-1"))
        assert answer[0] == status and cause in answer[1], cause
    assert slow_server.ask("/table/a", b"", {"Content-Length": str(10**9)})[0] == 413
    assert slow_server.ask("/table/a", iter([b" " * 300_000]))[0] == 413
    assert slow_server.hand_in("a.b", FOOLS_MATE) == 400
    assert slow_server.state("a")["state"] == "empty"
