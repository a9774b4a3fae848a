"""Tools and findings as data for the page to draw. Held-out requests are only counted."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

from ....course.eval_report import NO_SPLIT, called_text
from ....course.tables import NO_TOOL
from ....evaluation.comparing import Row
from ....evaluation.findings import Findings, is_held_out
from ....evaluation.scoring import NotScored, Report
from ..calls import Json
from .answering import SOURCES
from .files import suggested_descriptions
from .inputs import Inputs


def tools_view(project: Json) -> Json:
    inputs = Inputs(project)
    before_any_run = Findings(None, inputs.tools, Report([]))
    suggestions = suggested_descriptions(project)
    tools = [
        {
            "name": tool.name,
            "description": tool.description,
            "parameters": list(tool.input_schema.get("properties", {})),
            "suggestion": suggestions.get(tool.name),
        }
        for tool in inputs.tools_in_the_file
    ]
    faults = [asdict(fault) for fault in before_any_run.faults]
    return {"tools": tools, "faults": faults, "tokens": before_any_run.offer_tokens}


def row_view(row: Row) -> Json:
    if is_held_out(row):
        return {"isHeldOut": True, "isRight": row.is_right}
    return {
        "isRight": row.is_right,
        "request": row.request,
        "needed": row.expected or NO_TOOL,
        "called": called_text(row),
        "problem": row.reason if isinstance(row, NotScored) else row.problem,
    }


def results_view(findings: Findings, latest: Json) -> Json:
    report, comparison = findings.report, findings.comparison
    return {
        "who": who_answered(findings.model, latest["sources"]),
        "score": repr(report),
        "accuracy": report.accuracy,
        "interval": report.interval,
        "heldOut": sum(map(is_held_out, report.rows)),
        "splits": _splits(findings) if any(report.splits) else [],
        "comparison": comparison and str(comparison),
        "fixed": _shown(comparison.fixed) if comparison else [],
        "broken": _shown(comparison.broken) if comparison else [],
        "notScoredCount": len(report.not_scored),
        "notScored": _shown(report.not_scored),
        "misses": _misses_by_pair(findings),
        "faults": [asdict(fault) for fault in findings.faults],
        "untested": findings.untested_tools,
    }


def who_answered(model: str | None, sources: dict[str, int]) -> str:
    if model is None:
        return "Answered by word matching, which is not a language model."
    counts = [f"{sources[name]} {words}" for name, words in SOURCES.items() if sources.get(name)]
    return f"Answered by {model}: {', '.join(counts)}."


def _shown(rows: Sequence[Row]) -> list[Json]:
    return [row_view(row) for row in rows if not is_held_out(row)]


def _splits(findings: Findings) -> list[Json]:
    comparisons = findings.comparisons_by_split
    return [
        {"name": name or NO_SPLIT, "score": repr(report), "change": str(comparisons.get(name, ""))}
        for name, report in findings.report.splits.items()
    ]


def _misses_by_pair(findings: Findings) -> list[Json]:
    """The misses, grouped by the tool that was needed and the one chosen. Commonest first."""
    groups = defaultdict(list)
    for miss in findings.report.misses:
        if not is_held_out(miss):
            groups[miss.expected, miss.chosen].append(row_view(miss))
    commonest_first = sorted(groups.items(), key=lambda group: len(group[1]), reverse=True)
    return [
        {"needed": needed, "chosen": chosen, "rows": rows}
        for (needed, chosen), rows in commonest_first
    ]
