"""Finding a player's games."""

from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect
from support import Koga


def game(date, white, black, result, moves):
    tags = {
        "Date": date,
        "White": white,
        "Black": black,
        "Result": result,
        "Annotator": "lichess.org",
    }
    return (
        "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves} {result}\n\n"
    )


GAMES = [
    game("2024.01.01", "Ann", "Bo", "1-0", "1. e4 {[%eval 0.2]} c5 {[%eval 0.2]}"),
    game("2024.02.01", "Cy", "Ann", "1-0", "1. d4 {[%eval 0.2]} h5 {[%eval 5.0]}"),
    game("2024.03.01", "Böb", "Ann", "1/2-1/2", "1. e4 {[%eval 0.2]} e6 {[%eval 0.9]}"),
]


@pytest.fixture(scope="module", params=["served", "file"])
def games(request, tmp_path_factory):
    koga = Koga(tmp_path_factory.mktemp("games"))
    (koga.folder / "games.pgn").write_text("".join(GAMES))
    koga.json("run", "games.pgn", "--no-engine")
    if request.param == "file":
        yield f"{koga.export('--player', 'Ann')}#games?"
    else:
        with koga.serve("--no-review") as server:
            yield f"{server.url}/games?player=Ann&"


def test_a_best_move_beside_a_falling_bar_is_explained(tmp_path, page):
    moves = (
        "1. a3 {[%eval 0.0]} h5?? {Blunder. e5 was best.} {[%eval 2.0]} (1... e5) "
        "2. Ra2 {[%eval 0.7]} Rh7 {[%eval 0.7]}"
    )
    (tmp_path / "game.pgn").write_text(game("2024.01.01", "Ann", "Bo", "1-0", moves))
    koga = Koga(tmp_path)
    koga.json("run", "game.pgn", "--no-engine")
    page.goto(koga.export())
    page.get_by_role("link", name="Ra2").click()
    expect(page.locator(".caption")).to_contain_text("2.Ra2 is best. The bar falls because")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".caption")).to_have_text("2...Rh7 is best.")


def test_games_are_found_and_sorted(games, phone):
    for options, opponents in [
        ({}, ["Böb", "Cy", "Bo"]),
        ({"opponent": "BÖ"}, ["Böb"]),
        ({"opening": "sicilian"}, ["Bo"]),
        ({"opening": "C00"}, ["Böb"]),
        ({"opening": "defence"}, ["Böb", "Bo"]),
        ({"opening": "queens  PAWN"}, ["Cy"]),
        ({"opening": "Défense, French-"}, ["Böb"]),
        ({"result": "lost"}, ["Cy"]),
        ({"color": "black", "until": "2024-02-15"}, ["Cy"]),
        ({"order": "best"}, ["Bo", "Böb", "Cy"]),
        ({"order": "worst", "since": "2024-02-01"}, ["Cy", "Böb"]),
    ]:
        phone.goto(games + urlencode(options))
        expect(phone.locator(".games bdi")).to_have_text(opponents)
    expect(phone.get_by_text("2024-03-01")).to_be_in_viewport()
    expect(phone.locator(".games tbody tr").first.locator("td").nth(2)).to_have_text("1")
    expect(phone.locator("main")).to_contain_text("so the two counts differ")

    phone.get_by_text("Filters").tap()
    phone.get_by_label("Result").select_option("won")
    phone.get_by_role("button", name="Apply").tap()
    expect(phone.locator(".empty")).to_contain_text("“Result: Won” hides the 2 games")
