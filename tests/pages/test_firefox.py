"""Stepping and trying a card in the system's Firefox, driven by its own Marionette protocol."""

import os

import pytest
from marionette_driver.keys import Keys
from marionette_driver.marionette import Marionette
from support import SHAPES, men_after, men_among, wait_until

GAME, BLUNDER = "90ZyorAW", 37


class Firefox:
    def __init__(self, driver):
        self.driver = driver

    def open(self, address):
        self.driver.navigate("about:blank")
        self.driver.navigate(address)

    def find(self, selector):
        return self.driver.find_element("css selector", selector)

    def men(self, selector):
        script = f"return ({SHAPES})([...arguments[0].querySelectorAll('use')])"
        board = self.find(selector)
        shapes = self.driver.execute_script(script, [board])
        return men_among(shapes, board.get_attribute("data-bottom"))

    def press(self, key):
        self.driver.actions.sequence("key", "keyboard").key_down(key).key_up(key).perform()

    def drag(self, selector, *squares):
        """From the first square to the last, on a board with White at the bottom."""
        board = self.find(selector)
        self.driver.execute_script("arguments[0].scrollIntoView({block: 'center'})", [board])
        size = board.rect["width"] / 8
        mouse = self.driver.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        for index, square in enumerate(squares):
            x, y = "abcdefgh".index(square[0]) - 3.5, 4.5 - int(square[1])
            mouse.pointer_move(round(x * size), round(y * size), origin=board)
            if index == 0:
                mouse.pointer_down()
        mouse.pointer_up().perform()

    def sees(self, selector, text):
        wait_until(lambda: text in self.find(selector).text)


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not os.environ.get("KOGA_FIREFOX"):
        pytest.skip("there is no Firefox; name one in KOGA_FIREFOX")
    folder = tmp_path_factory.mktemp("firefox")
    log = str(folder / "firefox.log")
    driver = Marionette(
        bin=os.environ["KOGA_FIREFOX"], headless=True, gecko_log=log, workspace=str(folder)
    )
    driver.start_session()
    yield Firefox(driver)
    driver.cleanup()


@pytest.mark.parametrize("place", ["served", "file"])
def test_the_game_and_its_lines_are_stepped_through(koga, server, firefox, place):
    moves, why = koga.json("review", GAME)["moves"], koga.json("explain", f"{GAME}#{BLUNDER}")
    best, reply = (
        [{"san": word.split(".")[-1]} for word in why[line].split()]
        for line in ["best_line", "reply_line"]
    )
    is_served = place == "served"
    start = (
        f"{server.url}/game/{GAME}#" if is_served else f"{koga.export('--game', GAME)}#game/{GAME}/"
    )
    firefox.open(f"{start}{BLUNDER - 1}")
    for key, played in [
        (Keys.ARROW_RIGHT, moves[:BLUNDER]),
        ("b", moves[: BLUNDER - 1]),
        (Keys.ARROW_RIGHT, moves[: BLUNDER - 1] + best[:1]),
        (Keys.ARROW_RIGHT, moves[: BLUNDER - 1] + best[:2]),
        ("r", moves[:BLUNDER] + reply[:1]),
    ]:
        firefox.press(key)
        assert firefox.men(".board") == men_after(played)
    firefox.find("[data-variation='']").click()
    firefox.find("[data-key=ArrowLeft]").click()
    assert firefox.men(".board") == men_after(moves[: BLUNDER - 1])


def test_a_card_is_tried_by_dragging_clicking_and_typing(address, firefox):
    firefox.open(address("blunders"))
    card = "[data-card^=missfork]"
    board, feedback = f"{card} .board", f"{card} .feedback"
    firefox.find(f"{card} .best-line button:nth-of-type(3)").click()
    assert firefox.men(board)["a8"] == "wn"
    firefox.find(f"{card} .try-it").click()
    firefox.drag(board, "d5", "d6")
    firefox.sees(feedback, "d5 to d6 is no legal move")
    firefox.drag(board, "d5", "c7")
    firefox.sees(feedback, "The reply is Kd7")
    firefox.find(f"{card} input").send_keys("Nc7-b5" + Keys.RETURN)
    firefox.sees(feedback, "Nb5 was not checked")
    firefox.drag(board, "c7")
    firefox.drag(board, "a8")
    firefox.sees(feedback, "✓ Nxa8 is the engine's move")

    card = "[data-card^=promotes]"
    firefox.find(f"{card} .try-it").click()
    firefox.drag(f"{card} .board", "e7", "e8")
    firefox.sees(f"{card} .choices", "e8=N")
