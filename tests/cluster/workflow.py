"""The workflow in a folder of its own, and the comparison of two datasets."""

import json
import os
import re
import subprocess
from pathlib import Path

import duckdb

ROOT = Path(__file__).resolve().parents[2]
CLUSTER = ROOT / "pipelines/cluster"
SAMPLE = ROOT / "data/sample.pgn"
BUILT = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug" / "koga"
KOGA = Path(os.environ.get("KOGA", BUILT)).resolve()
NODES = "--nodes=300"
DEADLINE = 600

# A name that a shell would split or expand, and in which Snakemake would see a wildcard.
AWKWARD = """it's "a" $name; {shard}"""


def koga(dataset: Path, *arguments: str | Path) -> str:
    command = [KOGA, "--dataset", dataset, *arguments]
    return subprocess.check_output(command, text=True, timeout=DEADLINE)


class Workflow:
    def __init__(self, folder: Path, profile: str, **settings: object) -> None:
        self.folder = folder
        self.profile = CLUSTER / "profiles" / profile
        self.dataset = folder / AWKWARD
        self.settings = {"koga": str(KOGA), "dataset": AWKWARD, "workers": 1, **settings}

    def start(self, *flags: str, **changes: object) -> subprocess.Popen[bytes]:
        (self.folder / "settings.json").write_text(json.dumps(self.settings | changes))
        command = [ROOT / "scripts/snakemake", "--profile", self.profile]
        command += ["--configfile", "settings.json", *flags]
        with (self.folder / "output").open("w") as output:
            return subprocess.Popen(command, cwd=self.folder, stdout=output, stderr=output)

    def run(self, *flags: str, **changes: object) -> int:
        return self.start(*flags, **changes).wait(DEADLINE)

    def output(self) -> str:
        return (self.folder / "output").read_text()

    def plan(self, **changes: object) -> set[str]:
        """The rules that would run."""
        assert self.run("--dry-run", **changes) == 0, self.output()
        return set(re.findall(r"^(?:local)?rule (\w+):", self.output(), re.MULTILINE))


def tables(dataset: Path) -> set[Path]:
    return {schema.parent.relative_to(dataset) for schema in dataset.rglob("schema.parquet")}


def rows(table: Path) -> list[tuple[object, ...]]:
    query = "SELECT * FROM read_parquet(?) ORDER BY ALL"
    return duckdb.execute(query, [f"{table}/**/*.parquet"]).fetchall()


def assert_same_tables(dataset: Path, single: Path) -> None:
    assert rows(single / "runs/default/cards"), "the single run has no cards to compare"
    assert tables(dataset) == tables(single)
    for table in tables(single):
        assert rows(dataset / table) == rows(single / table), f"{table} differs"
    assert not list(dataset.glob("work/logs/**/*.log")), "the dataset was not compacted"
