"""`/health` and `/metrics`, as a monitor and as Prometheus read them."""

import json
import subprocess

from support import OWN_GAMES, ROOT, Koga

NIGHT = '[import]\ninbox = "inbox"\n[analyze]\nnodes = 300\n[classify]\n'


def scrape(server):
    """Each sample's value, by its name and the values of its labels."""
    status, text = server.ask("/metrics")
    assert status == 200
    parsed = subprocess.check_output([ROOT / "scripts/parse-metrics"], input=text, text=True)
    samples = {}
    for kind, description, name, labels, value in map(json.loads, parsed.splitlines()):
        assert description and kind == ("counter" if name.endswith("_total") else "gauge"), name
        assert name in (ROOT / "docs/reports.md").read_text()
        key = " ".join([name, *labels.values()])
        assert key not in samples
        samples[key] = value
    return samples


def health(server):
    status, text = server.ask("/health")
    answer = json.loads(text)
    assert status == (200 if answer["healthy"] else 503)
    return [problem["kind"] for problem in answer["problems"]]


def test_health_and_metrics_follow_the_nights(tmp_path):
    koga = Koga(tmp_path)
    (tmp_path / "inbox").mkdir()
    (tmp_path / "inbox/first.pgn").write_text("".join(OWN_GAMES[:3]))
    (tmp_path / "night.toml").write_text(NIGHT)
    with koga.serve() as server:
        assert health(server) == ["unreadable"]
        assert server.ask("/metrics")[0] == 503

        night = koga.json("night", "night.toml")
        assert health(server) == []
        assert json.loads(server.ask("/health")[1])["last_night"] == night
        samples = scrape(server)
        assert samples["koga_games_analysed_total"] == 3
        for source in ["koga", "lichess"]:
            assert samples[f"koga_run_games {source}"] == night[f"games_on_{source}"]
        assert night["games_on_koga"] + night["games_on_lichess"] == 3
        assert samples["koga_cards blunders"] == len(koga.cards("blunders")) > 0
        assert samples["koga_night_problem failed"] == samples["koga_backlog_games"] == 0

        (tmp_path / "inbox/second.pgn").write_text("".join(OWN_GAMES[3:5]))
        (tmp_path / "night.toml").write_text(NIGHT + '[engine]\npath = "./gone"\n')
        failing = koga.start("night", "night.toml")
        failing.communicate()
        assert failing.returncode == 1
        assert health(server) == ["failed", "backlog_growing"]
        after = scrape(server)
        assert after["koga_night_problem failed"] == after["koga_nights_total failed"] == 1
        assert (after["koga_games"], after["koga_backlog_games"]) == (5, 2)
        success = "koga_last_success_timestamp_seconds"
        assert after[success] == samples[success] <= after["koga_last_night_timestamp_seconds"]


def test_a_dataset_without_nights_is_healthy(server):
    assert health(server) == []
    samples = scrape(server)
    assert samples["koga_games"] > 0 and "koga_backlog_games" not in samples
