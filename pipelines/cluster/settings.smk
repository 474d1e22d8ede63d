"""Checks the settings, and turns them into the rules' commands and requests.

Snakemake runs a job again when its params change. They are functions here, because it would read
the braces in a plain string as wildcards.
"""

import functools
import hashlib
import json
import os
import shlex
import subprocess
from pathlib import Path

from snakemake.exceptions import WorkflowError

TEXTS = ["dataset", "koga", "pipeline", "run"]
COUNTS = ["shards", "workers", "classify_shards", "games"]
LISTS = ["inputs", "import_flags", "analyze_flags", "classify_flags", "mix_flags"]
ENGINE_FLAGS = ["--engine", "--engine-option", "--syzygy", "--pipeline"]
IMPORTED = "koga-flow/receipts/imported"
# A Slurm job also holds the two Snakemake processes that start its command.
SNAKEMAKE_MB = 300


def require(condition, message):
    if not condition:
        raise WorkflowError(f"{message}; see {Path(workflow.basedir) / 'config.yaml'}")


def check_settings():
    for key, value in config.items():
        require(key in [*TEXTS, *COUNTS, *LISTS, "engine_mb"], f"there is no setting `{key}`")
        if key == "engine_mb":
            is_number = type(value) is int and value > 0
            require(is_number or value == "auto", "`engine_mb` must be auto or a whole number")
        elif key in TEXTS:
            require(isinstance(value, str) and value, f"`{key}` must be text")
        elif key in COUNTS:
            require(type(value) is int and value > 0, f"`{key}` must be a whole number from 1")
        else:
            # YAML would make 7 of a bare 007, and false of a bare no.
            texts = isinstance(value, list) and all(isinstance(item, str) for item in value)
            require(texts, f"`{key}` must be a list of texts, with any number in quotes")
    require(config["inputs"], "`inputs` names no games")
    for flag in config["analyze_flags"]:
        name = flag.partition("=")[0]
        require(
            name not in ("--max-time", "--dry-run"),
            f"with {name}, an unfinished shard would count as done",
        )


def forget_deleted_dataset():
    """Drops the receipt on which all others depend, if the dataset that it names is gone."""
    receipt = Path(IMPORTED)
    gone = not Path(config["dataset"], "koga.json").exists()
    if gone and receipt.exists() and receipt.read_text() == config["dataset"]:
        receipt.unlink()


def command(name, *arguments):
    line = shlex.join([config["koga"], name, f"--dataset={config['dataset']}", *arguments])
    return lambda wildcards: line


def stamp(flags, inputs=()):
    """A param that changes with the inputs, at any depth, and with any file that a flag names."""

    @functools.cache
    def digest():
        paths = [flag.partition("=")[2] if flag.startswith("--") else flag for flag in flags]
        for name in inputs:
            require(os.path.exists(name), f"the input {name} does not exist")
            paths += [name, *sorted(map(str, Path(name).rglob("*")))]
        files = {path: os.stat(path) for path in paths if os.path.isfile(path)}
        facts = [(path, file.st_size, file.st_mtime_ns) for path, file in files.items()]
        return hashlib.sha256(ascii(facts).encode()).hexdigest()

    return lambda wildcards: digest()


@functools.cache
def engine_mb():
    """Megabytes for each engine: the setting, or a tenth more than `koga engine` measures."""
    if config["engine_mb"] != "auto":
        return config["engine_mb"]
    # A flag's value follows `=`, or is the next item.
    pairs = zip(["", *ANALYZE_FLAGS], ANALYZE_FLAGS)
    flags = [
        item
        for before, item in pairs
        if before in ENGINE_FLAGS or item.partition("=")[0] in ENGINE_FLAGS
    ]
    shown = subprocess.run([config["koga"], "engine", "--json", *flags], capture_output=True, text=True)
    require(shown.returncode == 0, f"{shown.stderr.strip()}. If only the nodes have it, set `engine_mb`")
    return json.loads(shown.stdout)["memory_mb"] * 11 // 10


def memory(base, per_thread=lambda: 0):
    """Megabytes to ask for. Each retry asks for more, in case the job ran out."""
    return lambda wildcards, threads, attempt: (
        SNAKEMAKE_MB + (base + per_thread() * threads) * (attempt + 1) // 2
    )


def receipts(stage, shards):
    return [f"koga-flow/receipts/{stage}/{shard}-of-{shards}" for shard in range(1, shards + 1)]


check_settings()
if workflow.is_main_process:
    forget_deleted_dataset()

ANALYZE_FLAGS = [f"--pipeline={config['pipeline']}", *config["analyze_flags"]]
DATASET_MB = 200 + 24 * config["games"] // 1_000_000
