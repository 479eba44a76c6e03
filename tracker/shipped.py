"""Finds the folders that ship as data: the reference engine, the migrations, and the pinned versions."""

from pathlib import Path
from typing import Literal


def shipped(name: Literal["kernels", "migrations", "requirements"]) -> Path:
    """Return the folder, in an installed wheel or in a source tree."""
    root = Path(__file__).resolve().parents[1]
    # Beside an installed package, a folder named kernels is Hugging Face's, not ours.
    installed = root / "laptime_data"
    return (installed if installed.is_dir() else root) / name
