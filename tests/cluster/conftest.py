"""The dataset that every way of sharing out the work must equal."""

from pathlib import Path

import pytest

pytest.register_assert_rewrite("workflow")

from workflow import NODES, SAMPLE, koga  # noqa: E402


@pytest.fixture(scope="session")
def single(tmp_path_factory: pytest.TempPathFactory) -> Path:
    dataset = tmp_path_factory.mktemp("single") / "data"
    koga(dataset, "run", SAMPLE, NODES, "--workers=1")
    return dataset
