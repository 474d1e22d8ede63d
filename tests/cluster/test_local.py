"""The workflow under its local profile."""

import re
import shutil
from pathlib import Path

import pytest
from workflow import AWKWARD, NODES, ROOT, SAMPLE, Workflow, assert_same_tables, koga

FROM_CLASSIFY = {"classify", "compact", "verify", "mix", "all"}
FROM_ANALYZE = FROM_CLASSIFY | {"analyze", "analyzed"}


def test_makes_the_dataset_of_one_process_and_follows_changes(tmp_path: Path, single: Path) -> None:
    games = ["[Event" + game for game in SAMPLE.read_text().split("[Event")[1:]]
    inputs = tmp_path / f"-games {AWKWARD}"
    inputs.mkdir()
    pipeline = tmp_path / f"{AWKWARD}.toml"
    shutil.copy(ROOT / "pipelines/standard.toml", pipeline)
    flow = Workflow(
        tmp_path, "local", inputs=[inputs.name], pipeline=pipeline.name, analyze_flags=[NODES]
    )

    (inputs / "1.pgn").write_text("".join(games[:5]))
    assert flow.run("--cores=2", "--retries=0", shards=2, classify_shards=1) == 0, flow.output()
    (inputs / "2.pgn").write_text("".join(games[5:]))
    flow.settings |= {"shards": 3, "classify_shards": 2}
    assert flow.run("--cores=2", "--retries=0") == 0, flow.output()

    assert_same_tables(flow.dataset, single)
    assert (tmp_path / "koga-flow/mix.txt").read_text() == koga(single, "mix")

    assert flow.plan(workers=2) == set()
    assert flow.plan(run="strict", classify_flags=["--set=big_drop=40"]) == FROM_CLASSIFY
    assert flow.plan(shards=4) == FROM_ANALYZE
    assert flow.plan(pipeline="fast") == FROM_ANALYZE
    pipeline.write_text(pipeline.read_text().replace("hash_mb = 16", "hash_mb = 32"))
    assert flow.plan() == FROM_ANALYZE
    shutil.rmtree(flow.dataset)
    assert flow.plan() == FROM_ANALYZE | {"import_games"}


@pytest.mark.parametrize(
    ("setting", "complaint"),
    [
        ({"shard": 3}, "there is no setting `shard`"),
        ({"analyze_flags": "--judged"}, "`analyze_flags` must be a list"),
        ({"analyze_flags": ["--max-time=1h"]}, "an unfinished shard would count as done"),
    ],
)
def test_refuses_bad_settings(tmp_path: Path, setting: dict[str, object], complaint: str) -> None:
    flow = Workflow(tmp_path, "local", inputs=[str(SAMPLE)], **setting)
    assert flow.run("--dry-run") != 0
    assert complaint in flow.output()


def test_asks_for_the_memory_that_the_engine_takes(tmp_path: Path) -> None:
    flow = Workflow(tmp_path, "local", inputs=[str(SAMPLE)], shards=1)

    def requested(**changes: object) -> int:
        assert flow.run("--dry-run", **changes) == 0, flow.output()
        found = re.search(r"^rule analyze:.*?mem_mb=(\d+)", flow.output(), re.M | re.S)
        return int(found[1])

    assert requested(engine_mb=1000) == 1450
    assert requested(analyze_flags=["--engine-option", "Hash=516"]) > requested() + 300 > 850
