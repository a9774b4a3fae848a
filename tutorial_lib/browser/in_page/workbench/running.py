"""Run an evaluation, and score a finished one again from the replies that the page has kept."""

import json
from collections.abc import Callable
from itertools import batched

from ....evaluation.comparing import Row
from ....evaluation.findings import Findings
from ....evaluation.model_run import evaluate_by_words, evaluate_calls, require_a_score
from ....evaluation.pacing import DEFAULT_CONCURRENCY
from ....evaluation.scoring import Outcome, Report
from ..calls import Json, Page
from .answering import FinishedRunModel, Replies, ReusingModel, model_name
from .inputs import Inputs
from .results import row_view

ROWS_AT_A_TIME = 200
"""Word matching is so fast that telling the page of each row would slow it down."""
REPORTS_REMEMBERED = 4

Tell = Callable[[Json], None]
"""Sends the page some `News` of workbench/types.d.ts."""

_reports: dict[str, Report] = {}


async def run(inputs: Json, answerer: Json, earlier: Replies, page: Page, tell: Tell) -> Json:
    """Score every request, and return the `Run` for the page to store."""
    given = Inputs(inputs)
    tell({"total": len(given.require_examples())})

    def show(rows: list[Row]) -> None:
        tell({"rows": [row_view(row) for row in rows]})

    model = ReusingModel(answerer, page, earlier, lambda replies: tell({"replies": replies}))
    if answerer["kind"] == "words":
        report = await _score_by_words(given, show)
    else:
        report = await evaluate_calls(
            model,
            given.tools,
            given.examples,
            system=given.system,
            concurrency=1 if answerer["kind"] == "course" else DEFAULT_CONCURRENCY,
            on_row=lambda row: show([row]),
            on_pause=lambda seconds: tell({"pause": seconds}),
        )
    require_a_score(report)
    finished = {**inputs, "answerer": answerer, "replies": model.replies, "sources": model.sources}
    _remember(finished, report)
    return finished


async def findings_of(latest: Json, baseline: Json | None = None) -> Findings:
    """What the command finds for the same replies. A baseline must share a request to count."""
    report = await _report_of(latest)
    before = None
    if baseline:
        before = {row.example.key: row.is_right for row in (await _report_of(baseline)).rows}
        if not any(row.example.key in before for row in report.rows):
            before = None
    reused = latest["sources"].get("reused", 0)
    return Findings(model_name(latest["answerer"]), Inputs(latest).tools, report, reused, before)


async def _report_of(finished: Json) -> Report:
    report = _reports.get(_key_of(finished))
    if report is None:
        given = Inputs(finished)
        if finished["answerer"]["kind"] == "words":
            report = await evaluate_by_words(given.tools, given.examples)
        else:
            model = FinishedRunModel(finished["replies"])
            report = await evaluate_calls(model, given.tools, given.examples, system=given.system)
        require_a_score(report)
    _remember(finished, report)
    return report


async def _score_by_words(given: Inputs, show: Callable[[list[Row]], None]) -> Report:
    outcomes: list[Outcome] = []
    for examples in batched(given.examples, ROWS_AT_A_TIME, strict=False):
        part = await evaluate_by_words(given.tools, examples)
        outcomes += part.outcomes
        show(part.rows)
    return Report(outcomes)


def _remember(finished: Json, report: Report) -> None:
    key = _key_of(finished)
    _reports.pop(key, None)  # So that it goes to the end, as the one that was used last.
    _reports[key] = report
    if len(_reports) > REPORTS_REMEMBERED:
        del _reports[next(iter(_reports))]


def _key_of(finished: Json) -> str:
    return json.dumps(finished, sort_keys=True)
