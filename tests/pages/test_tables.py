"""Reviews at tables, with the real Stockfish."""

import os

import pytest
from playwright.sync_api import expect
from support import FOOLS_MATE, LONG_GAME, ROOT, Koga, cards_on, wait_until


@pytest.fixture
def slow_server(tmp_path):
    """It has no dataset, and needs about a minute for the long game."""
    with Koga(tmp_path).serve("--review-slice", "20", "--review-queue", "2") as server:
        yield server


def hand_in(page, pgn):
    if page.locator(".upload").is_hidden():
        page.get_by_text("Hand in a game").click()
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
    expect(player.locator(".why")).to_contain_text("it allows a short mate")
    expect(player.locator(".why")).to_contain_text("What could White have played?")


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
    expect(page.get_by_role("alert")).to_contain_text("Line 2")
    expect(page.get_by_label("Paste its PGN")).to_have_value("1. e4 e5\n2. Ke3 <b>")


def test_a_game_in_utf16_needs_no_result(slow_server):
    assert slow_server.ask("/table/a", "1. e4 e5 2. Nf3".encode("utf-16"))[0] < 400
    assert slow_server.state("a")["state"] != "empty"


def test_uploads_have_limits(slow_server):
    endless = " ".join(f"{n}. Nf3 Nf6 {n + 1}. Ng1 Ng8" for n in range(1, 303, 2))
    for body, status, cause in [
        ("", 400, "holds no game"),
        (FOOLS_MATE + "\n" + FOOLS_MATE, 400, "a second game starts here"),
        ('[FEN "k7/8/8/8/8/8/8/KR6 w - -"]', 400, "a FEN but no moves"),
        ("1. e4 {best e5", 400, "is never closed"),
        ("\x1f\x8b\x08\x00", 400, "no text"),
        (endless, 400, "604 plies"),
    ]:
        answer = slow_server.ask("/table/a", body.encode("latin-1"))
        assert answer[0] == status and cause in answer[1], cause
    assert slow_server.ask("/table/a", b"", {"Content-Length": str(10**9)})[0] == 413
    assert slow_server.ask("/table/a", iter([b" " * 300_000]))[0] == 413
    assert slow_server.hand_in("a.b", FOOLS_MATE) == 400
    assert slow_server.state("a")["state"] == "empty"


def test_an_illegal_last_move_is_called_illegal(slow_server, phone):
    phone.goto(f"{slow_server.url}/table/a")
    for text, said in [
        ("1. e4 e5 2. Ke3", "Line 1: move 2. Ke3 is illegal here."),
        ('[White "a"]\n1. e4 e5 2. O-O', "Line 2: move 2. O-O is illegal here."),
        ("1. e4 {" + "x" * 300_000 + "}", "An upload may have 256 KiB at most."),
    ]:
        hand_in(phone, text)
        expect(phone.get_by_role("alert")).to_have_text(said)


def test_a_double_click_gives_one_review_and_no_error(slow_server, page):
    page.goto(f"{slow_server.url}/table/a")
    page.get_by_label("Paste its PGN").fill(FOOLS_MATE)
    page.get_by_role("button", name="Review the game").dblclick(delay=100)
    expect(page.locator(".board")).to_be_visible()
    expect(page.get_by_label("Paste its PGN")).to_have_value("")
    ticket = slow_server.state("a")["ticket"]
    assert slow_server.hand_in("a", FOOLS_MATE) == 303
    assert slow_server.state("a")["ticket"] == ticket
    expect(page.locator(".complaint")).to_have_text("")
    hand_in(page, "")
    expect(page.get_by_role("alert")).to_have_text("The text holds no game.")


def test_a_link_to_a_move_of_a_replaced_game_gives_a_notice(slow_server, phone):
    slow_server.hand_in("a", FOOLS_MATE)
    phone.goto(f"{slow_server.url}/table/a")
    phone.get_by_role("button", name="Next move").tap()
    link, why = phone.url, phone.locator(".why-box a").first.get_attribute("href")
    shown, notice = phone.locator(".moves [aria-current]"), phone.locator(".replaced")
    phone.reload()
    expect(shown).to_contain_text("f3")
    expect(notice).to_be_hidden()
    expect(phone.get_by_text("Table a", exact=True)).to_be_in_viewport()

    hand_in(phone, "1. e4 e5")
    expect(phone.locator(".review h1")).to_have_text("White \u2013 Black")
    expect(notice).to_be_hidden()
    for follow in [lambda: phone.goto(link), phone.reload]:
        follow()
        expect(notice).to_be_in_viewport()
        expect(shown).to_have_text("Start")
    status, text = slow_server.ask(why)
    assert status == 404 and "no longer at this table" in text


def test_a_viewer_is_told_of_a_server_that_is_down_and_follows_a_restart(tmp_path, page):
    with Koga(tmp_path).serve() as server:
        server.hand_in("a", FOOLS_MATE)
        page.goto(f"{server.url}/table/a")
        expect(page.locator("h1")).to_contain_text("Fool")
    hand_in(page, "1. d4")
    expect(page.get_by_role("alert")).to_contain_text("The server does not answer")
    # The page hears nothing until the new server has finished its own first review.
    page.route("**/state", lambda route: route.abort())
    with Koga(tmp_path).serve(port=server.url.rpartition(":")[2]) as server:
        server.hand_in("a", FOOLS_MATE.replace("Fool", "Other"))
        wait_until(lambda: server.state("a")["state"] == "done")
        expect(page.locator(".offline")).to_be_visible()
        page.unroute("**/state")
        expect(page.locator("h1")).to_contain_text("Other")
        expect(page.locator(".offline")).to_be_hidden()


@pytest.mark.parametrize("recovers", [True, False])
def test_an_engine_that_hangs_is_replaced_or_the_game_is_kept(tmp_path, phone, recovers):
    fault = {"FAULT": "hang", "FAULT_AT": "f2f3", "FAULT_ONCE": "yes" if recovers else ""}
    koga = Koga(tmp_path, REAL_ENGINE=os.environ["KOGA_ENGINE"], FAULT_STATE=str(tmp_path), **fault)
    engine = ROOT / "tests/cli/support/engine.sh"
    with koga.serve("--engine", engine, "--engine-timeout", "3s") as server:
        phone.goto(f"{server.url}/table/a")
        hand_in(phone, FOOLS_MATE)
        if recovers:
            expect(phone.locator(".game-cards")).to_contain_text("Qh4#")
            assert (tmp_path / "fired").exists()
            return
        said = phone.get_by_role("status")
        expect(said).to_contain_text("The review failed: the chess engine stopped working.")
        assert "/" not in said.inner_text()
        for _ in range(2):
            expect(phone.get_by_label("Paste its PGN")).to_have_value(FOOLS_MATE)
            phone.reload()
