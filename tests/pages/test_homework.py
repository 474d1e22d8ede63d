"""Homework, as the pages offer it and as it prints."""

import re
from urllib.parse import urlencode

import chess
from playwright.sync_api import expect
from support import PLAYER


def test_a_page_offers_the_homework_that_the_command_writes(koga, server, page):
    for name, options, flags in [
        ("tactics", {"kind": "missed"}, ["--tab", "tactics", "--missed"]),
        ("practice", {"cause": "fork"}, ["--tab", "blunders", "--cause", "fork"]),
        ("practice", {}, []),
    ]:
        page.goto(f"{server.url}/{name}?{urlencode({'player': PLAYER, **options})}")
        page.locator(".homework summary").click()
        for link, file in [
            ("A sheet to print", "homework.html"),
            ("Lichess study", "homework.pgn"),
        ]:
            with page.expect_download() as download:
                page.get_by_role("link", name=link).click()
            written = koga.json("export", "homework", "--player", PLAYER, "-o", file, *flags)
            assert download.value.suggested_filename == file
            assert download.value.path().read_text() == (koga.folder / file).read_text()
            expect(page.locator(".homework")).to_contain_text(f"{written['exercises']} exercise")
    assert server.ask(f"/homework.pgn?{urlencode({'player': PLAYER, 'part': 2})}")[0] == 404


def test_a_sheet_has_the_mover_at_the_bottom_and_the_answers_on_a_page_of_their_own(koga, page):
    koga.json("export", "homework", "--limit", "9", "-o", "sheet.html")
    page.goto((koga.folder / "sheet.html").as_uri())
    sides = set()
    for exercise in page.locator("article").all():
        board = chess.Board(exercise.locator("svg").get_attribute("aria-label"))
        expect(exercise.locator("h2")).to_contain_text("White" if board.turn else "Black")
        drawn = exercise.locator("use[x]").evaluate_all(
            "all => all.map(u => [u.href.baseVal, u.x.baseVal.value / 50, u.y.baseVal.value / 50])"
        )
        found = {
            chess.square(x, 7 - y) if board.turn else chess.square(7 - x, y): (
                piece[2].upper() if piece[1] == "w" else piece[2]
            )
            for piece, x, y in drawn
        }
        assert found == {square: piece.symbol() for square, piece in board.piece_map().items()}
        sides.add(board.turn)
    assert len(sides) == 2
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 2
