"""A dataset's tables as Arrow."""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._classify import Eval
from ._koga import KogaError

if TYPE_CHECKING:
    import pyarrow
    import pyarrow.dataset

DATASET_TABLES = ("games", "evals", "probes", "rejects", "confirmations", "dismissals", "history")
RUN_TABLES = ("moves", "cards", "chances", "sides")


class Dataset:
    """A folder that `koga` has written. Nothing here changes it."""

    def __init__(self, path: str | os.PathLike[str] = "koga-data") -> None:
        self.path: Path = Path(path).expanduser().absolute()
        # This refuses a folder that is no dataset, or one of a newer format.
        self.runs()

    def __repr__(self) -> str:
        return f"Dataset({str(self.path)!r})"

    def runs(self) -> list[dict[str, Any]]:
        """What `koga runs --json` lists."""
        runs: list[dict[str, Any]] = json.loads(self._koga("runs", "--json"))["runs"]
        return runs

    def table(
        self, name: str, run: str = "default", columns: Sequence[str] | None = None
    ) -> pyarrow.Table:
        """A whole table in memory. `positions` is the flat export, which is made for the call."""
        if name != "positions":
            return _read(self.scan(name, run), name, columns)
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "positions.parquet"
            self._koga("export", "parquet", f"--run={run}", f"--output={file}")
            return _read(_open([file]), name, columns)

    def scan(self, name: str, run: str = "default") -> pyarrow.dataset.Dataset:
        """A stored table that is read only as far as a query needs it."""
        if name in DATASET_TABLES:
            folder = self.path / name
        elif name in RUN_TABLES:
            known = {own["name"]: own for own in self.runs()}
            if run not in known:
                raise KogaError(f"there is no run `{run}`; it has: {', '.join(known) or 'none'}")
            if name == "chances" and not known[run]["has_chances"]:
                raise KogaError(f"an older koga made the run `{run}`; `koga classify` adds chances")
            folder = self.path / "runs" / run / name
        else:
            tables = ", ".join(DATASET_TABLES + RUN_TABLES)
            raise KogaError(f"no table `{name}` is stored; there are: {tables}")
        files = sorted(folder.glob("**/*.parquet"))
        if not files:
            raise KogaError(f"{folder} has no files; `koga migrate` adds a table that is new")
        return _open(files)

    def pgn(self, game_id: str) -> str:
        """One game, as `koga export pgn` writes it."""
        return self._koga("export", "pgn", f"--game={game_id}")

    def evals(self, game_id: str, run: str = "default") -> list[Eval]:
        """The evals that a run uses for a game, in the form that `classify` takes."""
        from pyarrow.dataset import field

        of_game = field("game_id") == game_id
        sides = self.scan("sides", run).to_table(filter=of_game).to_pylist()
        if not sides:
            raise KogaError(f"the run `{run}` has no game `{game_id}`")
        chosen = of_game & (field("analysis") == sides[0]["analysis"])
        evals = [Eval()] * (1 + sum(side["moves"] for side in sides))
        for row in self.scan("evals").to_table(filter=chosen).to_pylist():
            evals[row["ply"]] = _eval(row)
        # A dataset of an older format has no such table.
        has_probes = (self.path / "probes").exists()
        for row in self.scan("probes").to_table(filter=chosen).to_pylist() if has_probes else []:
            own = evals[row["ply"]]
            evals[row["ply"]] = replace(own, probes=(*own.probes, (row["path"], _eval(row))))
        return evals

    def _koga(self, *arguments: str) -> str:
        # A folder named `koga` in the working folder must not be taken for this package.
        start = "import sys; del sys.path[0]; from koga.__main__ import main; main()"
        command = [sys.executable, "-c", start, *arguments, f"--dataset={self.path}"]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        if done.returncode != 0:
            raise KogaError(done.stderr.strip().removeprefix("koga: "))
        return done.stdout


def _eval(row: dict[str, Any]) -> Eval:
    return Eval(**{own.name: row[own.name] for own in fields(Eval) if own.name in row})


def _open(files: list[Path]) -> pyarrow.dataset.Dataset:
    # Arrow takes a while to load, and the command does not need it.
    import pyarrow.dataset

    try:
        return pyarrow.dataset.dataset([str(file) for file in files], format="parquet")
    except pyarrow.ArrowInvalid as error:
        raise KogaError(f"{error}; see `koga verify`") from error


def _read(
    table: pyarrow.dataset.Dataset, name: str, columns: Sequence[str] | None
) -> pyarrow.Table:
    import pyarrow

    for column in columns or ():
        if column not in table.schema.names:
            known = ", ".join(table.schema.names)
            raise KogaError(f"`{name}` has no column `{column}`; it has: {known}")
    try:
        return table.to_table(columns=None if columns is None else list(columns))
    except pyarrow.ArrowInvalid as error:
        raise KogaError(f"{error}; see `koga verify`") from error
