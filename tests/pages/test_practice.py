"""Practice: which card comes when, and the progress that is kept."""

import json
import re
from datetime import datetime, timedelta

from playwright.sync_api import expect
from support import OWN_GAMES, PLAYER, Koga, type_move

START = datetime(2030, 1, 1)


def shown(page):
    return page.locator(".practice .card.trying").get_attribute("data-id")


def solve(page, *moves):
    card = page.locator(".practice .card")
    for move in moves:
        card.locator("input").fill(move)
        card.locator("input").press("Enter")
        if move != moves[-1]:
            expect(card.locator(".feedback")).to_contain_text("The reply is")


def test_the_costliest_come_first_with_nothing_given_away(address, phone):
    phone.goto(address("practice"))
    order = []
    for _ in range(4):
        order.append(shown(phone))
        text = phone.inner_text("main").lower()
        assert not [word for word in ["fork", "mate", "promotion"] if word in text]
        phone.get_by_role("button", name="Show the answer").tap()
        phone.get_by_role("button", name="Next card").tap()
    games = ["promotes", "missfork", "backrank", "pawnfork"]
    assert [card.split("-")[0] for card in order] == games
    expect(phone.locator(".rest")).to_contain_text("That is all for now")


def test_cards_of_one_motif_are_kept_apart(tmp_path, page):
    second_fork = OWN_GAMES[0].replace("missfork", "samefork")
    (tmp_path / "games.pgn").write_text(OWN_GAMES[0] + second_fork + OWN_GAMES[2])
    koga = Koga(tmp_path)
    koga.json("run", "games.pgn", "--no-engine")
    page.goto(f"{koga.export('--player', PLAYER)}#practice")
    for game in ["missfork", "backrank", "samefork"]:
        assert shown(page).startswith(game)
        page.get_by_role("button", name="Show the answer").click()
        page.get_by_role("button", name="Next card").click()


def test_a_card_comes_back_at_growing_intervals_until_it_is_solved(tmp_path, new_page):
    no_answer = OWN_GAMES[2].replace("Blunder. h3 was best.", "")
    (tmp_path / "games.pgn").write_text(OWN_GAMES[0] + no_answer)
    koga = Koga(tmp_path)
    assert koga.json("run", "games.pgn", "--no-engine")["coverage"]["blunders_cards"] == 2
    address, page, now = f"{koga.export('--player', PLAYER)}#practice", new_page(), START
    page.clock.set_fixed_time(now)
    page.goto(address)
    expect(page.locator(".standing span")).to_have_text("0 due again · 1 new · 0 later · 0 solved")
    solve(page, "h3")
    for wait in [timedelta(minutes=10), *(timedelta(days) for days in [1, 3, 7])]:
        page.clock.set_fixed_time(now + wait - timedelta(seconds=1))
        page.reload()
        expect(page.locator(".rest")).to_be_visible()
        now += wait
        page.clock.set_fixed_time(now)
        page.reload()
        solve(page, "Nc7+", "Nxa8")
    expect(page.locator(".standing span")).to_contain_text("0 later · 1 solved")

    with page.expect_download() as saving:
        page.get_by_role("button", name="Save it to a file").click()
    saved = saving.value.path()
    assert list(json.loads(saved.read_text())["cards"]) == ["missfork-2-tactics"]
    other = new_page()
    other.goto(address)
    other.get_by_label("Load a file").set_input_files(tmp_path / "games.pgn")
    expect(other.get_by_role("alert")).to_contain_text("not a file that Practice saved")
    other.get_by_label("Load a file").set_input_files(saved)
    expect(other.locator(".rest")).to_have_text("Every card is solved.")


def test_a_card_says_its_grade_and_is_back_after_game_review_and_when_due(address, page):
    page.clock.install(time=START)
    page.goto(address("practice"))
    card, grade = page.locator(".practice .card"), page.locator(".grade")
    first = shown(page)
    for move, verdict, said in [
        ("", "", "Missed: you looked at the answer.* in 10 minutes"),
        ("Nb4", "Nb4 was not checked", "Not graded.* in 10 minutes"),
        ("Rd6", "✗", "Missed: a move was wrong.* in 10 minutes"),
    ]:
        if move:
            type_move(card, move, verdict)
        page.get_by_role("button", name="Show the answer").click()
        expect(grade).to_have_text(re.compile(said))
        if not move:
            card.get_by_role("link", name="Game Review").click()
            expect(page.locator(".review")).to_be_visible()
            page.go_back()
            expect(card).to_have_attribute("data-id", first)
            expect(grade).to_have_text(re.compile(said))
        page.get_by_role("button", name="Next card").press("Enter")
        expect(card.locator("input")).to_be_focused()
    solve(page, "Qa4+", "Qxe4")
    expect(grade).to_have_text("Found, with no wrong move. It comes back in 1 day.")
    page.keyboard.press("Enter")
    expect(page.locator(".rest")).to_be_focused()
    page.clock.fast_forward("10:00")
    expect(card.locator("input")).to_be_focused()
    expect(page.locator(".rest")).to_be_hidden()


def test_a_move_that_is_not_checked_keeps_the_streak(players_file, page):
    page.goto(f"{players_file}#practice")
    cards = {shown(page): {"streak": 2, "tried": 1, "due": 2}}
    progress = json.dumps({"format": "koga-practice", "cards": cards})
    page.evaluate("text => localStorage.setItem('koga-practice', text)", progress)
    type_move(page.locator(".card"), "e8=Q", "not checked")
    page.get_by_role("button", name="Show the answer").click()
    (kept,) = json.loads(page.evaluate("localStorage['koga-practice']"))["cards"].values()
    assert (kept["streak"], kept["due"] - kept["tried"]) == (2, 600_000)
