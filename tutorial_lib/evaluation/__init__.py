"""Scoring tool choices on labelled requests."""

from .faults import Fault, design_faults
from .scoring import Example, Outcome, Report, evaluate, wilson_interval

__all__ = ["Example", "Fault", "Outcome", "Report", "design_faults", "evaluate", "wilson_interval"]
