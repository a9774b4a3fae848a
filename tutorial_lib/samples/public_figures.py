"""Figures measured on public data by tests/benchmarks/public_accuracy.py. The data is not here."""

import json
from pathlib import Path

from ..evaluation import Outcome, Report

TOOLE_CURVE = Path(__file__).with_name("toole_curve.json")


def toole_curve() -> dict[int, Report]:
    """The stand-in's score on ToolE by the number of tools offered. Only the counts were kept."""
    hit, miss = Outcome("", "right", "right"), Outcome("", "right", "wrong")
    return {
        int(tools): Report([hit] * right + [miss] * (total - right))
        for tools, (right, total) in json.loads(TOOLE_CURVE.read_text("utf-8")).items()
    }
