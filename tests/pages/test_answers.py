"""The engine's verdicts on tried moves: on cards, in Practice and in Game Review."""

import json
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from support import (
    FOOLS_MATE,
    OWN_GAMES,
    PLAYER,
    Finger,
    Koga,
    click_square,
    game,
    men_on,
    place_on,
    type_move,
)

SLOW_MATE = game(
    "slowmate",
    "2024.07.05",
    "300+0",
    "6k1/8/8/8/8/4p3/1R6/R6K b - - 0 30",
    "30... Kf8 { [%eval #2] } 31. Rd2?? { Blunder. Rb7 was best. } { [%eval 0.0] } "
    "(31. Rb7 Ke8 32. Ra8#)",
)


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    koga = Koga(tmp_path_factory.mktemp("answers"))
    (koga.folder / "games.pgn").write_text(OWN_GAMES[0] + OWN_GAMES[2] + OWN_GAMES[3] + SLOW_MATE)
    koga.json("run", "games.pgn", "--no-engine")
    with koga.serve("--guess-nodes", "5000", "--review-nodes", "500") as running:
        yield running


def puzzle(page, server, card_id):
    page.goto(f"{server.url}/card/{card_id}?try=on")
    card = page.locator(".card")
    return card, card.locator(".board"), card.locator(".feedback")


def test_a_wrong_move_is_refuted_on_the_board_and_a_sound_one_is_right(engine, phone):
    card, board, feedback = puzzle(phone, engine, "missfork-2-tactics")
    before = men_on(board)
    Finger(phone).drag(board, "d5", "b4")
    expect(feedback).to_contain_text("✗ 31.Nb4 misses the win of a rook")
    assert "Nc7" not in card.inner_text()
    card.get_by_role("button", name="Try again").tap()
    assert men_on(board) == before

    card, board, feedback = puzzle(phone, engine, "backrank-2-blunders")
    before = men_on(board)
    for square in ["d1", "d6"]:
        board.tap(position=place_on(board, square))
    expect(feedback).to_contain_text("✗ Rd6 allows mate in 2")
    expect(card.locator(".steps span")).to_have_text("After Rxd1#")
    assert men_on(board)["d1"] == "br"
    card.get_by_role("button", name="Previous move").tap()
    assert men_on(board)["d1"] == "wr"
    board.tap(position=place_on(board, "e4"))
    assert men_on(board) == before
    Finger(phone).drag(board, "g2", "g3")
    expect(feedback).to_have_text("✓ g3 is as good as the engine's move.")
    expect(card.locator(".sentence")).to_be_visible()


def test_a_late_answer_is_dropped_and_a_failed_one_is_not_checked(engine, page):
    card, _, feedback = puzzle(page, engine, "backrank-2-blunders")
    held = []
    page.route("**/guess", lambda route: held.append(route))
    for move in ["g3", "f3"]:
        with page.expect_request("**/guess"):
            type_move(card, move, f"Checking {move}…")
    with page.expect_request_finished():
        held[0].continue_()
    held[1].fulfill(status=429, json={"error": "The engine is busy."})
    expect(feedback).to_contain_text("f3 was not checked. The engine is busy.")
    expect(feedback).to_have_class("feedback unchecked")
    expect(card.locator(".sentence")).to_be_hidden()


def test_a_close_move_breaks_no_streak(engine, page):
    later = {"streak": 1, "tried": 1, "due": 2**50}
    cards = dict.fromkeys(["missfork-2-tactics", "backrank-2-blunders"], later)
    cards["slowmate-2-tactics"] = later | {"due": 2}
    progress = json.dumps({"format": "koga-practice", "cards": cards})
    page.add_init_script(f"localStorage.setItem('koga-practice', {json.dumps(progress)})")
    page.goto(f"{engine.url}/practice?{urlencode({'player': PLAYER})}")
    card = page.locator(".card")
    type_move(card, "Kg1", "≈ Kg1 is better than the game's move, but not the best.")
    expect(card.locator(".feedback")).to_have_class("feedback close")
    type_move(card, "Ra7", "✓ Ra7 mates as quickly")
    expect(card.locator(".grade")).to_have_text(re.compile("Found.* comes back in 3 days"))


def test_game_review_plays_both_sides_and_returns_to_the_game(engine, phone):
    phone.goto(f"{engine.url}/game/backrank#1")
    board, feedback, bar = (phone.locator(own) for own in (".board", ".feedback", ".bar"))
    before, finger = men_on(board), Finger(phone)
    with phone.expect_request("**/guess") as asked:
        finger.drag(board, "d1", "d6")
    question = asked.value.post_data_json
    assert (question["moves"], question["best"]) == (["Kg8", "Rd6"], "h3")
    assert question["fen"] == "1r5k/5ppp/8/8/8/8/5PPP/3R2K1 b - - 0 30"
    expect(feedback).to_contain_text("✗ 31.Rd6 stops guarding b1")
    expect(bar).to_have_text("-M2")
    expect(board.locator(".arrow.best")).to_have_attribute("transform", re.compile(r"\(75 25\)"))
    expect(phone.locator(".variation button")).to_have_text(["31.Rd6", "Rb1+", "32.Rd1", "Rxd1#"])
    for square in ["b8", "b1"]:
        board.tap(position=place_on(board, square))
    expect(feedback).to_contain_text("✓ Rb1+ is the engine's move")
    expect(bar).to_have_text("-M1")
    phone.get_by_role("button", name="Previous move").tap()
    expect(bar).to_have_text("-M2")
    finger.drag(board, "h7", "h6")
    expect(feedback).to_contain_text("✗ 31...h6")
    phone.get_by_role("button", name="Back to the game").tap()
    assert (men_on(board), bar.inner_text(), feedback.inner_text()) == (before, "0.0", "")
    board.evaluate("board => board.scrollIntoView()")
    for squares, ply in [(("d1", "d7"), 2), (("b8", "b1"), 3)]:
        finger.drag(board, *squares)
        expect(phone).to_have_url(f"{engine.url}/game/backrank#{ply}")


def test_a_table_answers_and_a_pawn_is_promoted_by_choice(engine, page):
    engine.hand_in("a", FOOLS_MATE)
    page.goto(f"{engine.url}/table/a")
    board, feedback = page.locator(".board"), page.locator(".feedback")
    page.locator(".moves a").nth(3).click()
    click_square(board, "d8")
    click_square(board, "e7")
    expect(feedback).to_contain_text("Qh4#")
    page.goto(f"{engine.url}/game/promotes#1")
    click_square(board, "e7")
    click_square(board, "e8")
    page.locator(".choices").get_by_role("button", name="e8=N").click()
    expect(feedback).to_contain_text("✓ e8=N+")
