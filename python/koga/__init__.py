"""Batch chess analysis: a dataset's tables as Arrow, one game's verdicts, and a line's motifs."""

from importlib.metadata import version

from ._classify import Card, Classification, Eval, Verdict, classify
from ._dataset import Dataset
from ._koga import KogaError
from ._motifs import Motif, motifs

__version__: str = version("koga")
__all__ = [
    "Card",
    "Classification",
    "Dataset",
    "Eval",
    "KogaError",
    "Motif",
    "Verdict",
    "classify",
    "motifs",
]
