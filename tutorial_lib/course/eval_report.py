"""What `toolcourse eval` found, as text and as views for a page."""

from collections.abc import Mapping, Sequence

from ..evaluation.comparing import Row
from ..evaluation.findings import Findings, is_held_out
from ..evaluation.scoring import NotScored, Report
from ..models.local.about import NAME
from .charts import bars
from .display import View
from .tables import NO_TOOL, confusion_matrix, table
from .traces import call_text

STAND_IN = "the word-matching stand-in, not a language model. Use --model local for one"
ONLY_NAMES = "It chooses only a tool, so no arguments were checked."
SMALL_MODEL = (
    "That is a small model, on this machine. To score the one that you will ship, add "
    "--model API:MODEL."
)
NO_SPLIT = "(no split)"
ADVICE = ("why", "problem", "what to do")
LONGEST_ADVICE = 1_000
ROWS_IN_TEXT = 10
ROWS_IN_A_PAGE = 1_000
MOST_TOOLS_IN_A_MATRIX = 25

Table = tuple[str, Sequence[str], Sequence[Sequence[object]]]
"""A title, the headers and the rows."""


def findings_text(findings: Findings) -> str:
    tables = _views(_tables(findings, in_a_page=False), ROWS_IN_TEXT, longest_cell=70)
    return "\n\n".join([summary(findings), *(view.text for view in tables)])


def findings_views(findings: Findings) -> list[View]:
    report = findings.report
    views = [bars({"Accuracy, with its 95% interval": report}, repr(report))]
    shown = _without_held_out(report)
    if shown.total and len(findings.tools) <= MOST_TOOLS_IN_A_MATRIX:
        views.append(confusion_matrix(shown, "Confusion matrix"))
    return views + _views(_tables(findings, in_a_page=True), ROWS_IN_A_PAGE, longest_cell=1_000)


def summary(findings: Findings) -> str:
    """Who was asked, about what, and the score."""
    report = findings.report
    lines = [f"Scored with {findings.model or STAND_IN}."]
    if findings.model is None:
        lines.append(ONLY_NAMES)
    if findings.model == NAME:
        lines.append(SMALL_MODEL)
    need_no_tool = sum(row.example.tool is None for row in report.rows)
    lines += [
        f"Tools: {len(findings.tools)}. Requests: {len(report.rows)}; {need_no_tool} need no tool.",
        f"The tools add about {findings.offer_tokens:,} tokens to every request.",
    ]
    if findings.model:
        lines.append(f"Replies reused from an earlier run: {findings.reused}.")
    if report.not_scored:
        lines.append(f"The figures leave out {len(report.not_scored)} that could not be scored.")
    if held_out := sum(map(is_held_out, report.rows)):
        lines.append(f"Held-out requests are counted, and are kept out of the lists: {held_out}.")
    lines.append(repr(report))
    if findings.comparison:
        lines.append(f"Against the baseline: {findings.comparison}")
    return "\n".join(lines)


def _without_held_out(report: Report) -> Report:
    return Report([each for each in report.outcomes if not is_held_out(each)])


def _views(tables: Sequence[Table], most_rows: int, longest_cell: int) -> list[View]:
    views = []
    for title, headers, rows in tables:
        # Advice is shown whole.
        lengths = [LONGEST_ADVICE if name in ADVICE else longest_cell for name in headers]
        clipped = [
            list(map(_clip, map(str, row), lengths, strict=True)) for row in rows[:most_rows]
        ]
        caption = f"{title}: {len(rows) or 'none'}"
        if len(rows) > most_rows:
            caption += f" (the first {most_rows:,}; --json has all)"
        views.append(table(headers, clipped, caption) if rows else View("table", caption, caption))
    return views


def _tables(findings: Findings, in_a_page: bool) -> list[Table]:
    report, shown = findings.report, _without_held_out(findings.report)
    tables: list[Table] = []
    if any(report.splits):
        tables.append(_splits(findings))
    if findings.comparison:
        tables.append(_requests("Broken", findings.comparison.broken))
        tables.append(_requests("Fixed", findings.comparison.fixed))
    if report.not_scored:
        rows = [(row.request, row.reason) for row in report.not_scored]
        tables.append(("Not scored", ["request", "why"], rows))
    described = {t.name: f"{t.name}: {t.description}" for t in findings.tools if t.description}
    tables.append(_confused_pairs(shown, described))
    # A terminal is too narrow to repeat the descriptions, which stand in the table above.
    tables.append(_misses(shown, described if in_a_page else None))
    faults = [(fault.tool, fault.kind, fault.detail) for fault in findings.faults]
    tables.append(("Design faults", ["tool", "fault", "what to do"], faults))
    if findings.untested_tools:
        untested = [[name] for name in findings.untested_tools]
        tables.append(("Tools that no request tests", ["tool"], untested))
    return tables


def _splits(findings: Findings) -> Table:
    headers = ["split", "score"]
    rows = [[name or NO_SPLIT, repr(each)] for name, each in findings.report.splits.items()]
    if findings.comparison:
        headers += ["fixed", "broken", "p"]
        for row, each in zip(rows, findings.comparisons_by_split.values(), strict=True):
            row += [str(len(each.fixed)), str(len(each.broken)), f"{each.p_value:.2g}"]
    return "Splits", headers, rows


def _confused_pairs(report: Report, described: Mapping[str, str]) -> Table:
    rows = [(count, *_side_by_side(pair, described)) for pair, count in report.confused_pairs]
    return "Confused pairs", ["times", "needed", "chosen"], rows


def _misses(report: Report, described: Mapping[str, str] | None) -> Table:
    """In the order of the confused pairs, so that a short list shows only pairs that it has."""
    place_of = {pair: place for place, (pair, _) in enumerate(report.confused_pairs)}
    misses = sorted(
        report.misses, key=lambda miss: place_of.get((miss.expected, miss.chosen), len(place_of))
    )
    title, headers, rows = _requests("Misses", misses)
    if described is None:
        return title, headers, rows
    with_descriptions = [
        [*_side_by_side((miss.expected, miss.chosen), described), *rest]
        for miss, (_, *rest) in zip(misses, rows, strict=True)
    ]
    return title, ["needed", "chosen", *headers[1:]], with_descriptions


def _side_by_side(names: Sequence[str | None], described: Mapping[str, str]) -> list[str]:
    return [described.get(name, name) if name else NO_TOOL for name in names]


def _requests(title: str, rows: Sequence[Row]) -> Table:
    shown = [row for row in rows if not is_held_out(row)]
    cells = [
        [row.expected or NO_TOOL, called_text(row), row.request, _problem(row)] for row in shown
    ]
    headers = ["needed", "called", "request", "problem"]
    if not any(problem for *_, problem in cells):
        return title, headers[:-1], [row[:-1] for row in cells]
    return title, headers, cells


def called_text(row: Row) -> str:
    if isinstance(row, NotScored):
        return "(not scored)"
    if row.reply and row.reply.calls and not row.reply.cut_off:
        return "; ".join(map(call_text, row.reply.calls))
    return row.chosen or NO_TOOL


def _problem(row: Row) -> str:
    return "" if isinstance(row, NotScored) else row.problem


def _clip(text: str, longest: int) -> str:
    """The text on one line, cut to a length."""
    line = " ".join(text.split())
    return line if len(line) <= longest else f"{line[: longest - 3]}..."
