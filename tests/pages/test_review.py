"""Game Review."""

import pytest
from playwright.sync_api import expect
from support import Koga, click_square, men_after, men_on

GAME = "90ZyorAW"
BLUNDER = 37


@pytest.fixture(params=["served", "file"])
def at(request, koga, server):
    """The address of a move of the game."""
    if request.param == "served":
        return lambda ply: f"{server.url}/game/{GAME}#{ply}"
    file = koga.export("--game", GAME)
    return lambda ply: f"{file}#game/{GAME}/{ply}"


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
    page.get_by_role("radio", name="White").check()
    for key, ply in [("ArrowLeft", 19), ("ArrowRight", 20)]:
        page.keyboard.press(key)
        shows(ply)
    expect(page.get_by_role("radio", name="White")).to_be_checked()
    page.reload()
    expect(board).to_have_attribute("data-bottom", "black")
    shows(20)
    page.keyboard.press("n")
    shows(next(m["ply"] for m in moves[20:] if m["mark"] in ("inaccuracy", "mistake", "blunder")))


def test_an_address_opens_on_its_move_with_mark_arrow_and_bar(koga, at, page):
    review = koga.json("review", GAME)
    move = review["moves"][BLUNDER - 1]
    page.goto(at(BLUNDER))
    # 19.cxb4, where 19.Rac1 was better.
    badge, arrow = page.locator(f".board .badge.{move['mark']}"), page.locator(".inset .arrow.best")
    expect(badge).to_have_attribute("transform", "translate(94 206)")
    expect(arrow).to_have_attribute("transform", "translate(25 375) rotate(0)")
    assert men_on(page.locator(".inset svg")) == men_after(review["moves"][: BLUNDER - 1])
    expect(page.locator(".board .arrow")).to_have_count(0)
    expect(page.locator(".bar")).to_have_text(f"{move['cp_after'] / 100:+.1f}")
    expect(page.locator(".caption")).to_contain_text("skewers the queen and the rook on e1")

    marks = page.locator(".moves .mark").evaluate_all("marks => marks.map(m => m.ariaLabel)")
    assert marks == [move["mark"] for move in review["moves"]]
    sides = review["sides"]
    expect(page.locator(".accuracy td")).to_have_text([f"{s['accuracy']:.0f}" for s in sides])
    blunders = page.locator(".tally tr", has_text="Blunder").locator("td")
    expect(blunders).to_have_text([str(side["blunder"]) for side in sides])
    expect(page.locator(".game-cards")).to_contain_text("koga's own evals")


def test_the_better_line_and_the_refutation_are_stepped_through(koga, at, page):
    moves, why = koga.json("review", GAME)["moves"], koga.json("explain", f"{GAME}#{BLUNDER}")
    page.goto(at(BLUNDER))
    board = page.locator(".board")

    def played(line, plies):
        return [{"san": word.split(".")[-1]} for word in why[line].split()[:plies]]

    page.get_by_role("button", name="Better line").click()
    expect(board.locator(".arrow")).to_have_class(["arrow played", "arrow best"])
    expect(page.locator(".caption")).to_contain_text("instead of 19.cxb4. This is not the game.")
    for plies in range(4):
        assert men_on(board) == men_after(moves[: BLUNDER - 1] + played("best_line", plies))
        page.keyboard.press("ArrowRight")
    page.get_by_role("button", name="Refutation").click()
    assert men_on(board) == men_after(moves[:BLUNDER] + played("reply_line", 1))
    page.locator(".variation button").nth(2).click()
    assert men_on(board) == men_after(moves[:BLUNDER] + played("reply_line", 3))
    page.get_by_role("button", name="Back to the game").click()
    assert men_on(board) == men_after(moves[:BLUNDER])
    for key in ["b", "End", "Escape", "ArrowRight"]:
        page.keyboard.press(key)
    expect(page).to_have_url(at(BLUNDER + 1))


def test_without_an_engine_line_a_sound_reply_from_the_game_is_the_refutation(tmp_path, page):
    moves = "1. e4 {[%eval 0.2]} Nf6 {[%eval 0.4]} 2. Qg4 {[%eval -9.0]} Nxg4 {[%eval -9.0]} *"
    (tmp_path / "game.pgn").write_text(f'[Site "https://lichess.org/hangsone"]\n\n{moves}\n')
    koga = Koga(tmp_path)
    koga.json("run", "game.pgn", "--no-engine")
    page.goto(f"{koga.export()}#game/hangsone/3")
    page.get_by_role("button", name="Refutation").click()
    expect(page.locator(".caption")).to_contain_text("answered well in the game")
    assert men_on(page.locator(".board"))["g4"] == "bn"


def test_turning_points_are_listed_by_cost_and_lead_to_their_lines(koga, at, phone):
    errors = [m for m in koga.json("review", GAME)["moves"] if m["mark"] in ("mistake", "blunder")]
    errors.sort(key=lambda move: move["win_after"] - move["win_before"])
    errors = [move for move in errors if move["win_before"] - move["win_after"] >= 5]
    phone.goto(at(0))
    points = phone.locator(".turning li:visible b")
    expect(points).to_contain_text([move["san"] for move in errors])
    phone.get_by_role("radio", name="Black").tap()
    errors = [move for move in errors if move["color"] == "black"]
    expect(points).to_have_count(len(errors))
    points.last.tap()
    expect(phone).to_have_url(at(errors[-1]["ply"]))
    phone.locator(".inset").tap()
    phone.get_by_role("button", name="Next move").tap()
    expect(phone.locator(".variation button").first).to_have_attribute("aria-current", "true")
    expect(phone.locator(".board")).to_be_in_viewport(ratio=0.9)


def test_a_mate_shows_as_one_and_a_best_move_has_no_arrow(server, page):
    page.goto(f"{server.url}/game/backrank#3")
    expect(page.locator(".bar")).to_have_text("-M1")
    expect(page.locator(".arrow")).to_have_count(0)
    expect(page.locator(".game-cards")).to_contain_text("Lichess's evals")


def test_without_scripts_a_card_has_a_diagram_in_text(koga, new_page):
    page = new_page(java_script_enabled=False)
    page.goto(koga.export("--player", "RodrigodeLima"))
    expect(page.locator(".card pre").first).to_contain_text("a b c d e f g h")
    expect(page.locator(".notice").first).to_be_visible()


def test_with_no_engine_a_move_of_ones_own_says_so_on_a_phone_on_its_side(at, phone):
    phone.set_viewport_size({"width": 720, "height": 390})
    phone.goto(at(0))
    board = phone.locator(".board")
    for part in (board, phone.locator(".controls")):
        expect(part).to_be_in_viewport(ratio=1)
    click_square(board, "h2")
    if at(0).startswith("file:"):
        expect(phone.locator(".feedback")).to_contain_text("needs the server")
    else:
        click_square(board, "h4")
        expect(phone.locator(".feedback")).to_contain_text("h4 was not checked")
        assert men_on(board)["h4"] == "wp"
