"""The workflow and the job array on a real Slurm, which scripts/check-slurm provides."""

import os
import subprocess
import time
from pathlib import Path

from workflow import (
    AWKWARD,
    CLUSTER,
    DEADLINE,
    KOGA,
    NODES,
    SAMPLE,
    Workflow,
    assert_same_tables,
    koga,
    rows,
)

ENGINE = Path(__file__).with_name("stalling-engine")


def state(job: str) -> str:
    command = ["squeue", "--noheader", "--states=all", "--format=%T", f"--jobs={job}"]
    return subprocess.check_output(command, text=True).strip()


def test_workflow_resumes_a_cancelled_job(tmp_path: Path, single: Path) -> None:
    folder = tmp_path / "a folder"
    folder.mkdir()
    flags = [NODES, f"--engine={ENGINE}", "--engine-timeout=10m"]
    flow = Workflow(folder, "slurm", inputs=[str(SAMPLE)], shards=3, analyze_flags=flags)
    snakemake = flow.start(
        "--slurm-status-command=squeue",
        "--slurm-init-seconds-before-status-checks=3",
        "--seconds-between-status-checks=2",
    )

    stalled = folder / "stalled/job"
    deadline = time.monotonic() + DEADLINE
    while not stalled.exists():
        waiting = snakemake.poll() is None and time.monotonic() < deadline
        assert waiting, f"no job got midway, so none was cancelled:\n{flow.output()}"
        time.sleep(0.2)
    job = stalled.read_text().strip()
    assert state(job) == "RUNNING"
    subprocess.run(["scancel", job], check=True)

    assert snakemake.wait(DEADLINE) == 0, flow.output()
    assert state(job) == "CANCELLED"
    started = (folder / "started").read_text().split()
    assert started.count(job) == 3
    games = len(rows(single / "games"))
    assert len(started) == games + 1, "only the game that was cut off may be searched twice"
    assert_same_tables(flow.dataset, single)
    assert (folder / "koga-flow/mix.txt").read_text() == koga(single, "mix")


def submit_array(dataset: Path, tasks: str, *arguments: str) -> tuple[int, str]:
    """Waits for the array. Returns the highest exit code of its tasks, and what they wrote."""
    command = ["sbatch", "--wait", "--cpus-per-task=1", f"--array={tasks}", CLUSTER / "koga-array"]
    environment = os.environ | {"KOGA": str(KOGA), "KOGA_DATASET": str(dataset)}
    folder = dataset.parent
    array = subprocess.run([*command, *arguments], cwd=folder, env=environment, timeout=DEADLINE)
    return array.returncode, "".join(log.read_text() for log in folder.glob("slurm-*.out"))


def test_array_takes_more_shards_than_tasks(tmp_path: Path, single: Path) -> None:
    dataset = tmp_path / AWKWARD
    koga(dataset, "import", SAMPLE)
    for arguments in (["analyze", "5", NODES], ["classify", "2"]):
        code, output = submit_array(dataset, "1-2", *arguments)
        assert code == 0, output
    koga(dataset, "compact")
    koga(dataset, "verify")
    assert_same_tables(dataset, single)


def test_array_takes_a_list_of_missing_shards(tmp_path: Path) -> None:
    dataset = tmp_path / "data"
    koga(dataset, "import", SAMPLE)
    code, output = submit_array(dataset, "2", "analyze", "6", NODES)
    assert code == 0, output
    assert "5 of 6: 1,3-6." in koga(dataset, "status")
