"""The files that pages load: scripts, styles, the library's source and the course's data."""

import json
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..ask.reading import read_passages
from ..course.notebook_styles import STYLES
from ..course.quizzes import answer_key, question_html
from ..lessons.exports import export_parts
from ..lessons.markdown_text import anchor, plain
from ..lessons.outline import LessonEntry
from ..lessons.paths import BROWSER, LIBRARY, source_files
from .page_cells import check_id, editable_cells

NOT_IN_THE_PAGE = ("lessons/", "ask/", "browser/", "site/", "cli/")
"""The library's folders that Python in the page does not get, but for the files below."""
ALSO_IN_THE_PAGE = (
    "browser/__init__.py",
    "browser/in_page/",
    "lessons/__init__.py",
    "lessons/clean_slate.py",
    "lessons/script.py",
    "lessons/session.py",
    "ask/__init__.py",
    "ask/by_meaning.py",
    "ask/by_words.py",
    "ask/hints.py",
    "ask/passage.py",
    "ask/search.py",
    "ask/spelling.py",
    "ask/terms.py",
    "ask/tutor.py",
)
FETCHED_WHEN_OPENED = re.compile(
    r"tutorial_lib/samples/recordings/([^/]+\.jsonl?|.+\.vectors\.json)|.+\.py"
)
"""Large recordings that few lessons read, and source code, since the page runs its bytecode."""
SCRIPT_FOLDERS = ["page", "worker", "live", "model", "ask", "workbench"]
SCRIPTS_OF_EVERY_PAGE = [
    "ask.js",
    "course.js",
    "dom.js",
    "entries.js",
    "progress.js",
    "store.js",
    "theme.js",
]
SCRIPTS_NOT_IN_LESSONS = [
    "backup.js",
    "bank.js",
    "exam.js",
    "exam-results.js",
    "exam-sheet.js",
    "home.js",
    "importing.js",
    "main.js",
    "merge.js",
    "papers.js",
    "review.js",
    "workbench.js",
]


def course_assets(
    course: Path, entries: Sequence[LessonEntry], runtime: Path | None
) -> dict[str, str]:
    """The text of each file, by name."""
    styles = [*source_files(STYLES).values(), *source_files(BROWSER / "styles").values()]
    lessons = [_lesson_facts(entry) for entry in entries]
    questions = [question for entry in entries for question in entry.lesson.questions]
    question_bank = [question for entry in entries for question in _questions_to_practise(entry)]
    scripts = {
        f"{folder}/{name}": path
        for folder in SCRIPT_FOLDERS
        for name, path in source_files(BROWSER / folder).items()
        if name.endswith(".js")
    }
    exports = {
        f"exports/{entry.lesson.slug}.json": json.dumps(export_parts(entry.lesson))
        for entry in entries
    }
    generated = {
        "course.css": "".join(path.read_text("utf-8") for path in styles),
        "page/course.js": f"export const runtime = {json.dumps(runtime and runtime.name)};\n"
        f"export const lessons = {json.dumps(lessons)};\n"
        f"export const answerKey = {json.dumps(answer_key(questions))};\n",
        "passages.json": json.dumps(read_passages(course, [entry.lesson for entry in entries])),
        "questions.json": json.dumps(question_bank),
    }
    return _read(scripts) | _library_assets() | exports | generated


def modules_to_preload(assets: dict[str, str], is_lesson: bool) -> list[str]:
    """The scripts that a page will import. Listed in its head, they all download at once."""
    if not is_lesson:
        return [f"page/{name}" for name in SCRIPTS_OF_EVERY_PAGE]
    left_out = {f"page/{name}" for name in SCRIPTS_NOT_IN_LESSONS}
    return [name for name in assets if name.startswith("page/") and name not in left_out]


def library_files() -> dict[str, Path]:
    """The part of the library that runs in the page."""
    return {
        f"tutorial_lib/{name}": path
        for name, path in source_files(LIBRARY).items()
        if name.startswith(ALSO_IN_THE_PAGE) or not name.startswith(NOT_IN_THE_PAGE)
    }


def _library_assets() -> dict[str, str]:
    """The library as one file, in which `null` stands for a file that is served by itself."""
    texts = _read(library_files() | {"bridge.py": BROWSER / "worker" / "bridge.py"})
    apart = [name for name in texts if FETCHED_WHEN_OPENED.fullmatch(name)]
    # Hosts compress by extension, and few know `.jsonl`.
    files = {f"library/{name}.txt": texts[name] for name in apart}
    return files | {"library.json": json.dumps(texts | dict.fromkeys(apart))}


def _read(files: dict[str, Path]) -> dict[str, str]:
    return {name: path.read_text("utf-8") for name, path in files.items()}


def _lesson_facts(entry: LessonEntry) -> dict[str, Any]:
    """One `Lesson` of browser/types/course.d.ts."""
    lesson, cells = entry.lesson, editable_cells(entry.lesson)
    return {
        "id": lesson.id,
        "slug": lesson.slug,
        "number": entry.number,
        "url": entry.url,
        "cells": [cell.id for cell in cells],
        "checks": [check_id(lesson, cell) for cell in cells if cell.role == "check"],
        "exercises": [cell.name for cell in cells if cell.role == "exercise"],
        "questions": [question["id"] for question in lesson.questions],
    }


def _questions_to_practise(entry: LessonEntry) -> list[dict[str, str]]:
    """A lesson's questions for the exam and Review, each with a link to its section."""
    return [
        {
            "id": question["id"],
            "html": question_html(question),
            "lesson": entry.title,
            "section": plain(question["section"]).lstrip("0123456789. "),
            "url": f"{entry.url}#{anchor(question['section'])}",
        }
        for question in entry.lesson.questions
    ]
