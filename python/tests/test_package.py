"""The installed wheel: its command, and its module against what that command stores."""

import shutil
import signal
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import koga
import pytest

ROOT = Path(__file__).parents[2]
COMMAND = Path(sys.executable).with_name("koga")
FORK = "r3k3/pp3ppp/8/3N4/8/8/PP3PPP/6K1 w - - 0 25"


def run(*arguments):
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a folder") / "data"
    done = run("run", ROOT / "data/sample.pgn", "--limit=4", "--nodes=500", "-d", folder)
    assert done.returncode == 0, done.stderr
    assert run("classify", "--name=strict", "--set=enough_points=4", "-d", folder).returncode == 0
    return koga.Dataset(folder)


def test_the_command_has_its_version_and_its_exit_codes(tmp_path):
    assert run("--version").stdout == f"koga {koga.__version__}\n"
    missing = run("status", "-d", tmp_path)
    assert missing.returncode == 2
    assert missing.stderr.startswith("koga: ")


def test_ctrl_c_stops_the_command_in_order(dataset, tmp_path):
    copy = shutil.copytree(dataset.path, tmp_path / "data")
    words = [COMMAND, "analyze", "--nodes=20000", "--workers=1", "-d", copy]
    with subprocess.Popen(words, stderr=subprocess.PIPE, text=True) as process:
        assert any("waiting for" in line for line in process.stderr)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130


def test_every_table_is_arrow(dataset):
    games, moves = dataset.table("games"), dataset.table("moves")
    assert games.num_rows == 4
    assert moves.num_rows == sum(games["plies"].to_pylist())
    positions = dataset.table("positions", columns=["fen", "mark"])
    assert positions["mark"].to_pylist() == moves["mark"].to_pylist()
    for name in ["evals", "cards", "chances", "sides"]:
        assert dataset.table(name).num_rows == dataset.scan(name).count_rows() > 0
    assert dataset.table("rejects").num_rows == 0
    assert [own["rules"] for own in dataset.runs()] == [
        {"tabs.enough_points": 2},
        {"tabs.enough_points": 4},
    ]


def test_a_dataset_of_format_1_opens():
    old = koga.Dataset(ROOT / "tests/fixtures/format-1")
    assert old.table("cards", "released").num_rows == 41
    assert old.table("positions", "released").num_rows == 634
    with pytest.raises(koga.KogaError, match="an older koga"):
        old.table("chances", "released")


@pytest.mark.parametrize(("name", "rules"), [("default", None), ("strict", {"enough_points": 4})])
def test_a_game_gets_the_cards_that_its_run_has(dataset, name, rules):
    made = []
    for game in dataset.table("games")["game_id"].to_pylist():
        moves = koga.classify(dataset.pgn(game), dataset.evals(game), rules).moves
        made += [asdict(card) for move in moves for card in move.cards]
    stored = dataset.table("cards", name, list(made[0])).to_pylist()
    for card in stored:
        for column in ["best_line", "reply_line", "other_moves", "motif_targets"]:
            card[column] = (card[column] or "").split()
    assert made == stored


def test_a_game_is_classified_from_the_evals_in_its_pgn(dataset):
    pgn = "1. f3 { [%eval -0.6] } e5 { [%eval -0.6] } 2. g4 { [%eval #-1] } Qh4# 0-1"
    verdict = koga.classify(pgn, rules=dataset.path / "runs/strict/rules.toml").moves[2]
    assert (verdict.mark, verdict.cards[0].reply_line) == ("blunder", ["d8h4"])


def test_a_line_has_its_motifs_and_their_squares():
    fork = koga.motifs(FORK, "25. Nc7+ Kd7 26. Nxa8")[0]
    assert (fork.motif, fork.actor, sorted(fork.targets)) == ("fork", "c7", ["a8", "e8"])
    assert koga.motifs(FORK, ["d5c7", "e8d7", "c7a8"])[0] == fork
    assert koga.motifs("6k1/5ppp/8/8/8/8/8/R3K3 w - -", "Ra8#")[0].pattern == "back_rank"


def test_the_manuals_example_runs(dataset, capsys):
    code = (ROOT / "docs/library.md").read_text().split("```python")[1].split("```")[0]
    exec(code.replace('"koga-data"', repr(str(dataset.path))), {})
    assert capsys.readouterr().out.startswith("[")


def test_an_error_names_its_cause(dataset, tmp_path):
    two = [koga.Eval(cp=20), koga.Eval(cp=20, line="e2e4")]
    for call, cause in [
        (lambda: koga.Dataset(tmp_path), "no dataset"),
        (lambda: dataset.table("card"), "no table `card`"),
        (lambda: dataset.table("cards", "../x"), "it has: default, strict"),
        (lambda: dataset.table("cards", columns=["Fen"]), "no column `Fen`"),
        (lambda: dataset.evals("nosuchid"), "no game `nosuchid`"),
        (lambda: koga.classify("1. e4 *"), "no evals"),
        (lambda: koga.classify("1. e4 *", two), "after 1.e4: move 1 of its line"),
        (lambda: koga.classify("1. e4 *", two, {"big_dorp": 1}), "big_drop"),
        (lambda: koga.motifs(FORK, "Nc7+ Ke9"), "Ke9"),
        (lambda: koga.motifs("8/8/8/8/8/8/8/8 w - -", ""), "cannot be played"),
    ]:
        with pytest.raises(koga.KogaError, match=cause):
            call()
