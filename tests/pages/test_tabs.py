"""The two tabs and the X-ray report, on the server and in a file."""

from playwright.sync_api import expect
from support import OWN_GAMES, PLAYER, Koga, cards_on, click_square, men_on

FILTERS = [
    ({"clock": "calm"}, ["--no-time-trouble"]),
    ({"clock": "trouble"}, ["--max-clock", "19"]),
    ({"clock": "60"}, ["--min-clock", "60"]),
    ({"pawns": "off"}, ["--no-pawn-targets"]),
    ({"deeper": "on"}, ["--depth", "99"]),
    ({"kind": "missed"}, ["--missed"]),
    ({"kind": "punished"}, ["--punished"]),
    ({"confirmed": "on"}, ["--confirmed"]),
    ({"speed": "rapid"}, ["--speed", "rapid"]),
    ({"since": "2024-02-05"}, ["--since", "2024-02-05"]),
    ({"until": "2024-02-05"}, ["--until", "2024-02-05"]),
    ({"motif": "fork", "clock": "calm"}, ["--motif", "fork", "--no-time-trouble"]),
]


def card_of(page, game):
    return page.locator(f"[data-card^={game}]")


def test_each_filter_keeps_the_cards_that_the_terminal_does(koga, address, page):
    every = koga.cards("tactics", "--player", PLAYER)
    for options, flags in FILTERS:
        expected = koga.cards("tactics", "--player", PLAYER, *flags)
        assert expected and expected != every, flags
        page.goto(address("tactics"))
        expect(page.locator(".card:visible")).to_have_count(len(every))
        for name, value in options.items():
            control = page.locator(f".filters [name={name}]")
            kind = control.get_attribute("type")
            if kind == "checkbox":
                control.check()
            else:
                (control.fill if kind == "date" else control.select_option)(value)
        page.get_by_role("button", name="Apply").click()
        expect(page.locator(".total")).to_contain_text(f"{len(expected)} card")
        assert cards_on(page) == expected, flags


def test_tactics_are_grouped_by_motif_and_names_stay_text(address, page):
    page.goto(address("tactics"))
    expect(page.locator("h1")).to_have_text(PLAYER)
    groups = ["Fork 2", "Checkmate 1", "Under promotion 1"]
    expect(page.locator(".group:visible h2")).to_have_text(groups)
    expect(card_of(page, "missfork")).to_contain_text("against <b>b</b>")
    page.locator(".chips a", has_text="Checkmate").click()
    expect(page.locator(".group:visible h2")).to_have_text(["Checkmate 1"])
    page.get_by_role("link", name="Game Review").click()
    expect(page.locator(".moves [aria-current]")).to_contain_text("Rd7")


def test_a_card_plays_its_lines_and_says_why(koga, address, page):
    page.goto(address("blunders"))
    card = card_of(page, "missfork")
    board = card.locator(".board")
    drawn = board.inner_html()
    expect(board.locator(".arrow")).to_have_class(["arrow played", "arrow best"])
    expect(board.locator("[href='#ring']")).to_have_count(3)
    expect(card_of(page, "backrank").locator(".arrow.reply")).to_have_count(1)
    expect(card).to_contain_text("turned a won game into a lost one")

    card.get_by_role("button", name="31.Nc7+").click()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowRight")
    assert men_on(board)["a8"] == "wn"
    card.get_by_role("button", name="Back to the position").click()
    # The script draws just what the server did.
    assert board.inner_html() == drawn

    card.get_by_text("Why is this here?").click()
    steps = koga.json("explain", "missfork#2")["steps"]
    expect(card.locator(".why td:nth-child(2)")).to_have_text([step["question"] for step in steps])


def test_try_it_hides_the_answer_until_the_move_is_found(address, page):
    page.goto(address("blunders"))
    card = card_of(page, "missfork")
    board, feedback = card.locator(".board"), card.locator(".feedback")
    card.get_by_role("button", name="Try it").click()
    assert "Nc7" not in card.inner_text()
    expect(board.locator(".arrow, [href='#ring']")).to_have_count(0)
    for squares, answer in [
        (["d5", "b4"], "Nb4 is not the engine's choice"),
        (["h2", "h3"], "h3 is the move of the game"),
        (["d5", "d6", "d5", "c7"], "Yes, Nc7+"),
    ]:
        for square in squares:
            click_square(board, square)
        expect(feedback).to_contain_text(answer)
    expect(card.locator(".sentence")).to_be_visible()


def test_a_move_can_be_typed_and_a_promotion_is_chosen(address, page):
    page.goto(address("blunders", **{"try": "on"}))
    expect(page.locator(".sentence:visible")).to_have_count(0)
    card = card_of(page, "missfork")
    for typed, answer in [("Nc8", "no legal move"), ("d5-b4", "Nb4 is not"), ("nc7", "Yes")]:
        card.locator("input").fill(typed)
        page.keyboard.press("Enter")
        expect(card.locator(".feedback")).to_contain_text(answer)

    card = card_of(page, "promotes")
    for piece, answer in [("e8=Q", "is not"), ("e8=N+", "Yes")]:
        click_square(card.locator(".board"), "e7")
        click_square(card.locator(".board"), "e8")
        card.locator(".promotions").get_by_role("button", name=piece).click()
        expect(card.locator(".feedback")).to_contain_text(answer)


def test_each_count_of_the_xray_leads_to_as_many_cards(address, page):
    totals = []
    for options in ({}, {"time_pressure": "included"}):
        page.goto(address("xray", **options))
        expect(page.locator(".trend")).to_have_count(2)
        links = page.locator("main a[href*='slice='], main a[href*='motif=']")
        counts = links.evaluate_all("links => links.map(a => [a.href, parseInt(a.textContent)])")
        totals.append(counts[0][1])
        for link, count in counts:
            page.goto(link)
            expect(page.locator(".card:visible")).to_have_count(count)
    assert totals[1] == totals[0] + 1


def test_back_returns_to_the_same_place_in_a_long_tab(tmp_path, page):
    copies = (OWN_GAMES[0].replace("missfork", f"{number:08}") for number in range(45))
    (tmp_path / "many.pgn").write_text("".join(copies))
    koga = Koga(tmp_path)
    koga.json("run", "many.pgn", "--no-engine")
    page.goto(koga.export("--player", PLAYER))
    expect(page.locator(".card:visible")).to_have_count(20)
    page.get_by_role("button", name="Show more").click()
    link = card_of(page, '"00000030"').get_by_role("link", name="Game Review")
    link.click()
    expect(page.locator(".review")).to_be_visible()
    page.go_back()
    expect(link).to_be_in_viewport()

    with koga.serve("--no-review") as server:
        page.goto(server.url)
        page.get_by_role("link", name=PLAYER).click()
        for _ in range(2):
            page.get_by_role("link", name="Next").click()
        expect(page.locator(".card")).to_have_count(5)
