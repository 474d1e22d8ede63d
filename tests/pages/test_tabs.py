"""The two tabs and the X-ray report, on the server and in a file."""

from playwright.sync_api import expect
from support import OWN_GAMES, PLAYER, Koga, card_of, cards_on, men_on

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
    ({"cause": "fork"}, ["--cause", "fork"]),
    ({"motif": "fork", "clock": "calm"}, ["--motif", "fork", "--no-time-trouble"]),
]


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
    groups = ["Fork 3", "Checkmate 1", "Under promotion 1"]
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
    assert board.inner_html() == drawn

    card.get_by_text("Why is this here?").click()
    expect(card.locator(".why li:visible")).to_contain_text(["31.Nc7+ Kd7 32.Nxa8"])
    expect(card.locator(".why table")).to_be_hidden()
    card.get_by_text("Scores and rules").click()
    expect(card.locator(".why table")).to_be_visible()
    steps = koga.json("explain", "missfork#2")["steps"]
    questions = [step["question"].replace("_", " ") for step in steps]
    expect(card.locator(".why td:nth-child(2)")).to_have_text(questions)
    expect(card.locator(".why > :first-child")).to_have_text(
        "31.h3 took White's chance to win from 75% to 19%. It is on the Blunders tab because it "
        "misses a win of material, and on the Tactics tab because it misses a tactic (fork)."
    )


def test_the_engines_moves_are_not_given_as_played_and_a_mate_goes_to_its_end(address, phone):
    phone.goto(address("blunders"))
    card = card_of(phone, "backrank")
    rows = ["Played31.Rd7", "Engine's reply31...Rb1+32.Rd1Rxd1#"]
    expect(card.locator(".line.answer").first.locator("p")).to_have_text(rows)
    card.get_by_role("button", name="Rxd1#").tap()
    assert men_on(card.locator(".board"))["d1"] == "br"
    card.get_by_text("Why is this here?").tap()
    found = "31...Rb1+ 32.Rd1 Rxd1# The opponent found it."
    expect(card.locator(".why li").first).to_have_text(found)


def test_costliest_first_goes_across_the_motifs(koga, address, page):
    page.goto(address("tactics", sort="cost"))
    cards = koga.json("cards", "tactics", "--player", PLAYER, "--sort", "cost")["cards"]
    expect(page.locator(".card .sentence")).to_have_text([card["sentence"] for card in cards])
    assert [card["motif"] for card in cards][::3] == ["under_promotion", "fork"]


def test_an_empty_view_names_its_filter_and_folded_filters_show(address, phone):
    phone.goto(address("tactics", speed="rapid", clock="trouble", since="2024-02-01"))
    expect(phone.locator(".filters")).to_be_hidden()
    expect(phone.locator(".filter-box summary")).to_have_text("Filters: 3 on")
    expect(phone.locator(".empty")).to_have_text(
        "The filter “Clock: Only time trouble” hides the 1 card that would be here. Switch it off."
    )
    phone.get_by_role("link", name="Only time trouble").tap()
    expect(phone.locator(".card:visible")).to_have_count(1)
    expect(phone.locator(".active a")).to_have_text(["Speed: Rapid ✕", "From: 2024-02-01 ✕"])


def test_a_file_says_which_games_it_holds(koga, page):
    page.goto(koga.export("--player", PLAYER, "--since", "2024-03-01"))
    expect(page.locator(".top")).to_contain_text(f"holds 3 games of {PLAYER}, since 2024-03-01.")
    assert "cover" not in page.inner_text("body")


def test_each_count_of_the_xray_leads_to_as_many_cards_or_moves(address, page):
    totals = []
    for options in ({}, {"time_pressure": "included"}):
        page.goto(address("xray", **options))
        expect(page.locator(".example .board .arrow.played").first).to_be_attached()
        links = page.locator("a.count")
        counts = links.evaluate_all("links => links.map(a => [a.href, parseInt(a.textContent)])")
        totals.extend(count for link, count in counts if "slice=all" in link)
        assert all(
            any(part in link for link, _ in counts) for part in ["cause=", "list=", "motif="]
        )
        for link, count in dict(counts).items():
            page.goto(link)
            expect(
                page.locator(".move-list a" if "list=" in link else ".card:visible")
            ).to_have_count(count)
    assert totals[1] == totals[0] + 1


def test_a_phone_opens_on_the_habits_and_one_tap_practises_the_first(address, phone):
    page = phone
    page.goto(address("xray"))
    buttons = page.locator(".habits .button")
    expect(buttons.last).to_be_in_viewport(ratio=1)
    cards = int(page.locator(".habits .count").first.inner_text().split()[0])
    buttons.first.click()
    expect(page.locator(".practice .card.trying")).to_be_visible()
    assert 0 < int(page.locator(".total strong").inner_text().split()[0]) <= cards


def test_a_row_of_the_xray_can_be_tapped_and_its_list_keeps_the_switch(address, page):
    page.goto(address("xray", time_pressure="included"))
    page.get_by_text("All your habits").click()
    page.locator(".fold[open] tbody th").first.click(force=True)
    expect(page.locator(".card").first).to_be_visible()
    page.locator(".tabs a", has_text="X-ray").click()
    expect(page.locator(".switch [aria-current]")).to_have_text("Included")


def test_a_group_has_a_row_for_each_student(server, page):
    page.goto(f"{server.url}/group")
    page.fill("textarea", f'"{PLAYER}"\n# a comment\n<b>nobody</b>\n')
    page.click("button.main")
    expect(page.locator(".roster tbody th")).to_have_text([PLAYER, "<b>nobody</b>"])
    expect(page.locator(".roster")).to_contain_text("no game has this name")
    habit = page.locator(".habits-cell a").first
    cards = int(habit.locator("b").inner_text())
    habit.click()
    expect(page.locator(".card")).to_have_count(cards)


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
