"""Game Review."""

import chess
import pytest
from playwright.sync_api import expect
from support import men_on

GAME = "90ZyorAW"
BLUNDER = 37


@pytest.fixture(params=["served", "file"])
def at(request, koga, server):
    """The address of a move of the game."""
    if request.param == "served":
        return lambda ply: f"{server.url}/game/{GAME}#{ply}"
    file = koga.export("--game", GAME)
    return lambda ply: f"{file}#game/{GAME}/{ply}"


def men_after(moves):
    board = chess.Board()
    for move in moves:
        board.push_san(move["san"])
    return {
        chess.square_name(square): "bw"[man.color] + man.symbol().lower()
        for square, man in board.piece_map().items()
    }


def test_keys_clicks_and_the_graph_step_through_the_game(koga, at, page):
    moves = koga.json("review", GAME)["moves"]
    page.goto(at(0))
    board, graph = page.locator(".board"), page.locator(".graph")

    def shows(ply):
        expect(page).to_have_url(at(ply))
        assert men_on(board) == men_after(moves[:ply])

    for key, ply in [("ArrowLeft", 0), ("ArrowRight", 1), ("End", len(moves)), ("Home", 0)]:
        page.keyboard.press(key)
        shows(ply)
    page.locator(".moves a").nth(12).click()
    shows(12)
    page.get_by_role("button", name="Previous move").click()
    shows(11)
    graph.click(position={"x": graph.bounding_box()["width"] * 20 / len(moves), "y": 20})
    shows(20)
    page.keyboard.press("f")
    assert board.get_attribute("data-bottom") == "black"
    shows(20)
    page.keyboard.press("n")
    shows(next(m["ply"] for m in moves[20:] if m["mark"] in ("inaccuracy", "mistake", "blunder")))


def test_an_address_opens_on_its_move_with_mark_arrow_and_bar(koga, at, page):
    review = koga.json("review", GAME)
    move = review["moves"][BLUNDER - 1]
    page.goto(at(BLUNDER))
    # 19.cxb4, where 19.Rac1 was better.
    badge, arrow = page.locator(f".board .badge.{move['mark']}"), page.locator(".board .arrow.best")
    expect(badge).to_have_attribute("transform", "translate(94 206)")
    expect(arrow).to_have_attribute("transform", "translate(25 375) rotate(0)")
    expect(page.locator(".bar")).to_have_text(f"{move['cp_after'] / 100:+.1f}")
    expect(page.locator(".caption")).to_contain_text("a skewer of queen and rook")

    marks = page.locator(".moves .mark").evaluate_all("marks => marks.map(m => m.ariaLabel)")
    assert marks == [move["mark"] for move in review["moves"]]
    sides = review["sides"]
    expect(page.locator(".accuracy td")).to_have_text([f"{s['accuracy']:.0f}" for s in sides])
    blunders = page.locator(".tally tr", has_text="Blunder").locator("td")
    expect(blunders).to_have_text([str(side["blunder"]) for side in sides])
    expect(page.locator(".game-cards")).to_contain_text(f"koga's own evals ({review['analysis']})")


def test_a_mate_shows_as_one_and_a_best_move_has_no_arrow(server, page):
    page.goto(f"{server.url}/game/backrank#3")
    expect(page.locator(".bar")).to_have_text("-M1")
    expect(page.locator(".board .arrow")).to_have_count(0)
    expect(page.locator(".game-cards")).to_contain_text("Lichess's evals")


def test_a_file_opens_on_a_board_even_without_scripts(koga, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(koga.export("--game", GAME))
    assert men_on(page.locator(".board")) == men_after([])


def test_nothing_is_wider_than_a_phone(server, new_page):
    page = new_page(viewport={"width": 360, "height": 700})
    player = "player=RodrigodeLima"
    for path in ["", f"game/{GAME}", f"tactics?{player}", f"xray?{player}", f"games?{player}"]:
        page.goto(f"{server.url}/{path}")
        assert page.evaluate("document.documentElement.scrollWidth") == 360, path
