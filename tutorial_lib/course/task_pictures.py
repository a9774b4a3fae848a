"""The report of `run_tasks` as a picture."""

from typing import TYPE_CHECKING

from .display import View
from .tables import table
from .traces import trace

if TYPE_CHECKING:
    from ..evaluation import TaskReport


def task_results(report: TaskReport) -> View:
    """Draw how often each task passed, and then each failed run with its reasons."""
    rows = [(result.name, f"{result.passes} of {len(result.runs)}") for result in report.results]
    passes = len(report.runs) - len(report.failures)
    parts = [table(["task", "runs passed"], rows, f"{passes} of {len(report.runs)} runs passed")]
    for run in report.failures:
        parts.append(trace(run.messages, f"Failed in run {run.number}. {' '.join(run.reasons)}"))
    text = "\n\n".join(part.text for part in parts)
    return View("tasks", text, [part.html for part in parts])
