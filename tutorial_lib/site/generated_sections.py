"""Sections of the manual that are gathered from the lessons, or made by running the library.

A page asks for one with a comment, such as `<!-- course:glossary -->`.
"""

import asyncio
import inspect
import json
import pkgutil
import re
import textwrap
from collections.abc import Callable, Coroutine, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ..core.agent import Agent
from ..core.context import MemoryContextStore
from ..core.messages import Request
from ..course import home_demo, trace
from ..lessons.errors import LessonError
from ..lessons.guessing import RULES, guessing_score
from ..lessons.markdown_text import anchor, comments
from ..lessons.outline import LessonEntry
from ..models import AnthropicTransport, OpenAIChatTransport, OpenAIResponsesTransport
from ..models.local.about import NAME
from ..models.recording import RecordingError
from ..models.stand_ins.rules import choose_tool
from ..models.stand_ins.transport import StandInTransport
from ..samples.shop import Shop, recorded_server_replies
from .rendering import render

REQUEST = re.compile(r"<!-- course:(\w+) ?(\S*) -->")


def fill_in(markdown: str, entries: Sequence[LessonEntry]) -> str:
    """The page, with each `course:` comment replaced by the section that it asks for."""
    for comment in comments(markdown):
        if request := REQUEST.fullmatch(comment):
            name, argument = request.groups()
            section = _source_code(argument) if name == "source" else SECTIONS[name](entries)
            markdown = markdown.replace(comment, section)
    return markdown


def _source_code(name: str) -> str:
    """The library's own source for a name such as `core.agent:Agent.run`."""
    source = inspect.getsource(pkgutil.resolve_name(f"tutorial_lib.{name}"))
    path = "tutorial_lib/" + name.partition(":")[0].replace(".", "/") + ".py"
    return f'```python title="{path}"\n{textwrap.dedent(source)}```'


def _counts(entries: Sequence[LessonEntry]) -> str:
    lessons = [entry.lesson for entry in entries]
    checks = sum(len(lesson.having("check")) for lesson in lessons)
    exercises = sum(len(lesson.having("exercise")) for lesson in lessons)
    questions = sum(len(lesson.questions) for lesson in lessons)
    return (
        f"{len(lessons)} lessons, {exercises} exercises, {checks} checks and {questions} questions"
    )


def _guessing_scores(entries: Sequence[LessonEntry]) -> str:
    questions = [question for entry in entries for question in entry.lesson.questions]
    head = [f"| Always picking the option that is | Right, of {len(questions)} |", "|---|---|"]
    rows = [f"| {rule} | {guessing_score(rule, questions):.0%} |" for rule in RULES]
    return "\n".join(head + rows)


def _course_map(entries: Sequence[LessonEntry]) -> str:
    parts = {entry.part: [each for each in entries if each.part == entry.part] for entry in entries}
    return render("map.html", parts=parts)


def _cheat_sheet(entries: Sequence[LessonEntry]) -> str:
    return "\n\n".join(
        f"## {entry.number}. {entry.title}\n\n{entry.lesson.section('Rules of thumb')}\n\n"
        f"[Go to lesson {entry.number}](../{entry.source}){{ .screen-only }}"
        for entry in entries
    )


def _glossary(entries: Sequence[LessonEntry]) -> str:
    terms = []
    for entry in entries:
        for each in entry.lesson.definitions():
            link = f"[Lesson {entry.number}](../{entry.source}#{anchor(each.heading)})"
            terms.append(f"**{each.term}**\n:   {each.sentence} {link}")
    return "\n\n".join(sorted(terms, key=str.lower))


def _finish[Result](work: Coroutine[Any, Any, Result]) -> Result:
    # In a thread, because a build may be started from inside an event loop.
    with ThreadPoolExecutor() as pool:
        return pool.submit(asyncio.run, work).result()


def _shop_run() -> tuple[Agent, MemoryContextStore]:
    agent = Agent(transport=StandInTransport(choose_tool), tools=Shop().tools()[:1])
    context = MemoryContextStore()
    _finish(agent.run("Where is order B42?", context))
    return agent, context


def _home_demo(_: Sequence[LessonEntry]) -> str:
    try:
        run = _finish(home_demo.recorded_run())
    except RecordingError:
        advice = f"Record it again: python -m {home_demo.__name__}"
        raise LessonError(f"The home page's recording is out of date. {advice}") from None
    source = f"Answered by {NAME}, from a recording."
    return render("home_demo.html", request=home_demo.REQUEST, trace=trace(run).html, source=source)


def _formats(_: Sequence[LessonEntry]) -> str:
    agent, context = _shop_run()
    request = Request("", context.messages[:3], agent.tools)
    forms = {
        "OpenAI Chat Completions": OpenAIChatTransport.to_wire(request),
        "OpenAI Responses": OpenAIResponsesTransport.to_wire(request),
        "Anthropic Messages": AnthropicTransport.to_wire(request),
        "MCP": {
            "tools/list": {"tools": recorded_server_replies()["tools/list"]["tools"][:1]},
            "tools/call": recorded_server_replies()["lookup_order B42"],
        },
    }
    return "\n\n".join(
        f"### {name}\n\n```json\n{json.dumps(form, indent=2)}\n```" for name, form in forms.items()
    )


SECTIONS: dict[str, Callable[[Sequence[LessonEntry]], str]] = {
    "map": _course_map,
    "counts": _counts,
    "guessing": _guessing_scores,
    "demo": _home_demo,
    "cheatsheet": _cheat_sheet,
    "glossary": _glossary,
    "formats": _formats,
}
