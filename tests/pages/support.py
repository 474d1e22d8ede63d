"""koga on a dataset of its own, as a command and as a server on loopback."""

import http.client
import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import chess
from playwright.sync_api import expect

ROOT = Path(__file__).resolve().parents[2]
KOGA = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "debug" / "koga"
SAMPLE = ["[Event" + game for game in (ROOT / "data/sample.pgn").read_text().split("[Event")[1:]]
LONG_GAME = max(SAMPLE, key=lambda game: game.count("[%clk"))
FOOLS_MATE = '[White "Fool"]\n[Black "Wise"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n'

# A name that would be markup, a script's end or an address's query, were it not kept as text.
PLAYER = "</template></script><img src=x onerror=alert(1)> & 'a' ?b=#/.."


def game(game_id, date, control, fen, moves):
    tags = {
        "Event": "Rated game",
        "Site": f"https://lichess.org/{game_id}",
        "Date": date,
        "White": PLAYER,
        "Black": "<b>b</b>",
        "TimeControl": control,
        "FEN": fen,
    }
    return "".join(f'[{name} "{value}"]\n' for name, value in tags.items()) + f"\n{moves} *\n\n"


# One player's games, with Lichess's evals and a card for each filter to hide.
OWN_GAMES = [
    game(
        "missfork",
        "2024.01.05",
        "300+0",
        "r4k2/pp3ppp/8/3N4/8/8/PP3PPP/6K1 b - - 0 30",
        "30... Ke8 { [%eval 3.0] [%clk 0:01:00] } 31. h3?? { Blunder. Nc7+ was best. } "
        "{ [%eval -4.0] [%clk 0:00:05] } (31. Nc7+ Kd7 32. Nxa8 Kc6 33. Kf1)",
    ),
    game(
        "pawnfork",
        "2024.02.05",
        "900+0",
        "5k2/8/8/8/4p3/8/8/3Q2K1 b - - 0 30",
        "30... Ke8 { [%eval 0.8] [%clk 0:01:00] } 31. Kh1?! { Inaccuracy. Qa4+ was best. } "
        "{ [%eval 0.0] [%clk 0:00:50] } (31. Qa4+ Kd8 32. Qxe4 Kd7)",
    ),
    game(
        "backrank",
        "2024.03.05",
        "300+0",
        "1r5k/5ppp/8/8/8/8/5PPP/3R2K1 b - - 0 30",
        "30... Kg8 { [%eval 0.0] [%clk 0:04:00] } 31. Rd7?? { Blunder. h3 was best. } "
        "{ [%eval #-2] [%clk 0:04:00] } (31. h3 h6 32. Kh2 Kh7) 31... Rb1+ { [%eval #-1] }",
    ),
    game(
        "promotes",
        "2024.04.05",
        "300+0",
        "7k/2q1P3/8/8/8/8/7P/7K b - - 0 30",
        "30... Kg7 { [%eval 3.0] [%clk 0:04:00] } 31. h3?? { Blunder. e8=N+ was best. } "
        "{ [%eval -9.0] [%clk 0:04:00] } (31. e8=N+ Kg6 32. Nxc7 Kf5)",
    ),
    game(
        "longmate",
        "2024.05.05",
        "300+0",
        "8/8/8/3k4/R7/8/8/1R5K b - - 0 30",
        "30... Ke5 { [%eval #4] [%clk 0:04:00] } 31. Ra5+?? { Blunder. Rb5+ was best. } "
        "{ [%eval 0.0] [%clk 0:04:00] } (31. Rb5+ Kd6 32. Ra6+ Kc7 33. Rh5 Kb7 34. Rg6)",
    ),
    game(
        "costless",
        "2024.02.20",
        "300+0",
        "5k2/8/8/8/4p3/8/7P/3Q2K1 b - - 0 30",
        "30... Ke8 { [%eval 3.0] [%clk 0:04:00] } 31. h3?! { Inaccuracy. Qa4+ was best. } "
        "{ [%eval 2.4] [%clk 0:04:00] } (31. Qa4+ Kd8 32. Qxe4 Kd7)",
    ),
]


class Koga:
    def __init__(self, folder, **env):
        self.folder, self.env = folder, env

    @staticmethod
    def with_games(folder):
        """The sample games as `standard` analysed them, and the player's own."""
        shutil.copytree(ROOT / "tests/fixtures/format-1", folder / "koga-data")
        (folder / "own.pgn").write_text("".join(OWN_GAMES))
        koga = Koga(folder)
        koga.json("run", "own.pgn", "--no-engine")
        return koga

    def start(self, *args):
        env = {name: value for name, value in os.environ.items() if not name.startswith("KOGA_")}
        env["KOGA_ENGINE"] = os.environ.get("KOGA_ENGINE") or "stockfish"
        command = [KOGA, *args]
        return subprocess.Popen(
            command, cwd=self.folder, env=env | self.env, stdout=subprocess.PIPE, text=True
        )

    def json(self, *args):
        process = self.start(*args, "--json")
        output = process.communicate()[0]
        assert process.returncode == 0
        return json.loads(output)

    def cards(self, tab, *flags):
        cards = self.json("cards", tab, *flags)["cards"]
        return sorted((tab, f"{c['game_id']}#{c['ply']}", c["sentence"]) for c in cards)

    def changes(self):
        return [json.loads(line) for line in self.start("changes").communicate()[0].splitlines()]

    def export(self, *flags, name="page.html"):
        self.json("export", "html", "--output", name, *flags)
        return (self.folder / name).as_uri()

    @contextmanager
    def serve(self, *flags, port=0):
        process = self.start("serve", "--port", str(port), *flags)
        try:
            yield Server(process.stdout.readline().split()[2].rstrip("/"), process.pid)
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate()
        assert process.returncode == 0


class Server:
    def __init__(self, url, pid):
        self.url, self.pid = url, pid

    def ask(self, path, body=None, headers=()):
        """The status and the text of the answer to a GET or, with a body, to a POST."""
        connection = http.client.HTTPConnection(urlsplit(self.url).netloc, timeout=60)
        connection.request("GET" if body is None else "POST", path, body, dict(headers))
        answer = connection.getresponse()
        return answer.status, answer.read().decode()

    def api(self, path):
        status, text = self.ask(path)
        assert status == 200, text
        return json.loads(text)

    def pages(self, path, key):
        """The items under `key` on a page of the API, and on all that follow it."""
        page = self.api(path)
        return page[key] + (self.pages(page["next"], key) if page["next"] else [])

    def hand_in(self, table, pgn):
        return self.ask(f"/table/{table}", pgn.encode())[0]

    def state(self, table):
        return json.loads(self.ask(f"/table/{table}/state")[1])

    def engines(self):
        """The process state of each engine, by its id."""
        listing = subprocess.check_output(["ps", "-axwwo", "ppid=,pid=,stat=,args="], text=True)
        rows = [line.split()[:3] for line in listing.splitlines() if "koga-watchdog" not in line]
        return {pid: stat[0] for parent, pid, stat in rows if int(parent) == self.pid}


def wait_until(is_so):
    """The limit is there only to end a test that would never finish."""
    limit = time.monotonic() + 120
    while not is_so():
        assert time.monotonic() < limit
        time.sleep(0.05)


def cards_on(page):
    one = "[c.dataset.tab, c.dataset.card, c.querySelector('.sentence').textContent]"
    script = f"cards => cards.map(c => {one})"
    return sorted(map(tuple, page.locator("main [data-card]:visible").evaluate_all(script)))


def card_of(page, game):
    return page.locator(f"[data-card^={game}]")


def place_on(board, square):
    """The middle of a square, from the board's corner."""
    x, y = "abcdefgh".index(square[0]), 8 - int(square[1])
    if board.get_attribute("data-bottom") == "black":
        x, y = 7 - x, 7 - y
    size = board.bounding_box()["width"] / 8
    return {"x": (x + 0.5) * size, "y": (y + 0.5) * size}


def place_in_view(board, square):
    box, place = board.bounding_box(), place_on(board, square)
    return box["x"] + place["x"], box["y"] + place["y"]


def click_square(board, square):
    board.click(position=place_on(board, square))


def type_move(card, typed, said):
    card.locator("input").fill(typed)
    card.locator("input").press("Enter")
    expect(card.locator(".feedback")).to_contain_text(said)


class Finger:
    """Touches that go through the browser's own handling of gestures, as on a phone."""

    def __init__(self, page):
        self.device, self.at = page.context.new_cdp_session(page), (0, 0)

    def _send(self, kind, *points):
        touches = [{"x": x, "y": y} for x, y in points]
        self.device.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})

    def press(self, point):
        self.at = point
        self._send("touchStart", point)

    def slide(self, to):
        for step in range(1, 7):
            self._send("touchMove", [a + (b - a) * step / 6 for a, b in zip(self.at, to)])
        self.at = to

    def lift(self):
        self._send("touchEnd")

    def drag(self, board, start, end):
        self.press(place_in_view(board, start))
        self.slide(place_in_view(board, end))
        self.lift()


def men_after(moves):
    board = chess.Board()
    for move in moves:
        board.push_san(move["san"])
    return {
        chess.square_name(square): "bw"[man.color] + man.symbol().lower()
        for square, man in board.piece_map().items()
    }


SHAPES = "uses => uses.map(u => [u.href.baseVal, u.x.baseVal.value, u.y.baseVal.value])"


def men_on(board):
    """Such as {"e1": "wk"}, as the board is drawn."""
    return men_among(board.locator("use").evaluate_all(SHAPES), board.get_attribute("data-bottom"))


def men_among(shapes, bottom):
    men = {}
    for name, x, y in shapes:
        if len(name) == 3:
            file, rank = (7 - x // 50, y // 50) if bottom == "black" else (x // 50, 7 - y // 50)
            men[f"{'abcdefgh'[int(file)]}{int(rank) + 1}"] = name[1:]
    return men
