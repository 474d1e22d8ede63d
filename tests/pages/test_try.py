"""Trying a card, with a mouse and a keyboard, and with a finger on a phone."""

import pytest
from playwright.sync_api import expect
from support import (
    PLAYER,
    Finger,
    Koga,
    card_of,
    click_square,
    game,
    men_on,
    place_in_view,
    place_on,
    type_move,
)

GAMES = [
    # Castling wins the rook on b2.
    game(
        "castling",
        "2024.06.05",
        "300+0",
        "4k3/7p/8/8/8/8/1r5P/R3K3 b Q - 0 30",
        "30... Kd8 31. Kf1",
    ),
    # Either rook mates in two, and nothing else wins as quickly.
    game(
        "twomates",
        "2024.07.05",
        "300+0",
        "6k1/8/8/8/8/4p3/1R6/R6K b - - 0 30",
        "30... Kf8 31. Rd2",
    ),
    # Either knight takes the queen.
    game(
        "twotakes",
        "2024.08.05",
        "300+0",
        "r2qk2r/ppp2ppp/8/8/8/2N1N3/PPP2PPP/R4RK1 b - - 0 30",
        "30... Qd5 31. h3",
    ),
]


@pytest.fixture(scope="module")
def searched(tmp_path_factory):
    """A file of the puzzles above, as the engine has searched them."""
    koga = Koga(tmp_path_factory.mktemp("puzzles"))
    (koga.folder / "games.pgn").write_text("".join(GAMES))
    koga.json("run", "games.pgn", "--nodes", "20000")
    return koga.export("--player", PLAYER)


def tried(page, name):
    card = card_of(page, name)
    card.get_by_role("button", name="Try it").click()
    return card, card.locator(".board"), card.locator(".feedback")


def test_a_combination_is_played_to_its_point_with_the_answer_hidden(address, page):
    page.goto(address("blunders"))
    card, board, feedback = tried(page, "missfork")
    assert not [word for word in ["Nc7", "Fork"] if word in card.inner_text()]
    expect(board.locator(".arrow, [href='#ring']")).to_have_count(0)
    for squares, said in [
        (["d5", "b4"], "Nb4 was not checked"),
        (["h2", "h3"], "✗ That is the move of the game"),
        (["d5", "d6"], "d5 to d6 is no legal move"),
        (["e8"], "Start with one of the white pieces"),
        (["d5", "c7"], "✓ Nc7+ is the engine's move. The reply is Kd7."),
    ]:
        for square in squares:
            click_square(board, square)
        expect(feedback).to_contain_text(said)
    assert men_on(board)["d7"] == "bk"
    expect(card.locator("label")).to_contain_text("Black replied Kd7. Find", use_inner_text=True)
    expect(card.get_by_text("Find a better move")).to_be_hidden()
    expect(card.locator(".sentence")).to_be_hidden()
    page.mouse.move(*place_in_view(board, "c7"))
    page.mouse.down()
    page.mouse.move(*place_in_view(board, "a8"), steps=3)
    page.mouse.up()
    expect(feedback).to_contain_text("✓ Nxa8 is the engine's move")
    expect(card.locator(".sentence")).to_be_visible()


def test_a_move_can_be_typed_and_a_promotion_is_chosen(address, page):
    page.goto(address("blunders", **{"try": "on"}))
    card = card_of(page, "missfork")
    expect(card.locator("input")).to_be_visible()
    expect(page.locator(".sentence:visible")).to_have_count(0)
    for typed, said in [
        ("Nc8", "no legal move"),
        ("d5-b4", "Nb4 was not"),
        ("31. Nd5-e3!", "Ne3 was not"),
        ("♘f4", "Nf4 was not"),
        ("B3", "b3 was not"),
        ("Bb4", "no legal move"),
        ("nc7", "The reply is"),
        ("Nc7:a8", "✓ Nxa8"),
    ]:
        type_move(card, typed, said)

    card = card_of(page, "promotes")
    type_move(card, "e8", "Which piece")
    type_move(card, "e7e8r", "e8=R ")
    for piece, said in [("e8=Q", "e8=Q "), ("e8=N", "✓")]:
        click_square(card.locator(".board"), "e7")
        click_square(card.locator(".board"), "e8")
        card.locator(".choices").get_by_role("button", name=piece).click()
        expect(card.locator(".feedback")).to_contain_text(said)


def test_every_move_as_good_as_the_engines_is_right(searched, page):
    page.goto(f"{searched}#blunders")
    for name, moves in [("twotakes", ["Ncxd5", "Nexd5"]), ("twomates", ["Ra7", "Rb7"])]:
        for move in moves:
            page.reload()
            type_move(tried(page, name)[0], move, f"✓ {move}")
    page.reload()
    card, _, feedback = tried(page, "twotakes")
    type_move(card, "Nd5", "more than one move")
    card.get_by_role("button", name="Nexd5").click()
    expect(feedback).to_contain_text("✓ Nexd5")


def test_a_finger_drags_a_piece_and_does_not_scroll(address, phone):
    phone.goto(address("blunders"))
    _, board, feedback = tried(phone, "missfork")
    finger, top = Finger(phone), phone.evaluate("scrollY")
    finger.press(place_in_view(board, "d5"))
    finger.slide(place_in_view(board, "h1"))
    knight = board.locator("[href='#wn']")
    assert [round(float(knight.get_attribute(name))) for name in "xy"] == [350, 350]
    finger.slide(place_in_view(board, "d3"))
    finger.lift()
    expect(feedback).to_have_text("d5 to d3 is no legal move here.")
    expect(feedback).to_be_in_viewport(ratio=1)
    assert (phone.evaluate("scrollY"), men_on(board)["d5"]) == (top, "wn")
    finger.drag(board, "d5", "c7")
    expect(feedback).to_contain_text("The reply is Kd7")
    for square in ["c7", "a8"]:
        board.tap(position=place_on(board, square))
    expect(feedback).to_contain_text("✓ Nxa8")


def test_a_scroll_that_starts_on_a_dot_plays_nothing(address, phone):
    phone.goto(address("blunders"))
    _, board, feedback = tried(phone, "missfork")
    board.tap(position=place_on(board, "d5"))
    top = phone.evaluate("scrollY")
    Finger(phone).drag(board, "c7", "c2")
    phone.wait_for_function("top => scrollY < top", arg=top)
    expect(feedback).to_have_text("")
    expect(board.locator("[href='#dot']")).to_have_count(8)


def test_a_king_onto_its_rook_castles(searched, phone):
    phone.goto(f"{searched}#blunders")
    _, board, feedback = tried(phone, "castling")
    Finger(phone).drag(board, "e1", "a1")
    expect(feedback).to_contain_text("O-O-O+")
    for typed in ["0-0-0", "e1c1", "Ke1-a1"]:
        phone.reload()
        type_move(tried(phone, "castling")[0], typed, "O-O-O+")


def test_a_link_leads_to_one_card_as_a_puzzle(address, page):
    page.goto(address("blunders"))
    card_of(page, "backrank").get_by_role("link", name="Game Review").click()
    page.get_by_role("link", name="Try it as a puzzle").first.click()
    card = page.locator(".card.trying")
    expect(card.locator(".board use").first).to_be_attached()
    expect(page.locator(".sentence:visible, .arrow")).to_have_count(0)
    type_move(card, "Rd6", "✗ Rd6 allows mate in 2.")


def test_a_phone_keeps_the_board_and_its_buttons_in_view_through_a_line(players_file, phone):
    for width, height in [(390, 560), (720, 390)]:
        phone.set_viewport_size({"width": width, "height": height})
        phone.goto(f"{players_file}#blunders")
        phone.reload()
        card = card_of(phone, "missfork")
        board, forward = card.locator(".board"), card.get_by_role("button", name="Next move")
        card.locator(".best-line button").nth(1).tap()
        for part in (board, forward, card.locator("[aria-current]")):
            expect(part).to_be_in_viewport(ratio=0.99)
        forward.tap()
        assert men_on(board)["a8"] == "wn"
