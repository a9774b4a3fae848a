"""A lesson, read from its notebook."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from ..course.display import FACTS, Bundle
from .cells import Cell, Role, read_cells
from .errors import LessonError
from .markdown_text import paragraphs, plain, sections

WORDS_PER_MINUTE = 180
MINUTES_PER_CELL = 0.5
MINUTES_PER_EXERCISE = 4
MINUTES_PER_QUESTION = 0.5
SENTENCE_END = re.compile(r'(?:(?<=[.?])|(?<=\."))\s+(?=[A-Z<`*])')
DEFINED_TERM = re.compile(r"<dfn>(.+?)</dfn>")
LESSON_ID = re.compile(r"[a-z0-9-]+")


@dataclass(frozen=True)
class Definition:
    """A term that a lesson marks with `<dfn>`, its sentence, and the heading above it."""

    term: str
    sentence: str
    heading: str


class Lesson:
    """The notebook at `path`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.slug = path.stem
        try:
            self.notebook: dict[str, Any] = json.loads(path.read_text("utf-8"))
            self.cells = read_cells(self.slug, self.notebook["cells"])
        except (ValueError, KeyError, TypeError) as error:
            raise LessonError(f"{path.name} is not a notebook with cell ids: {error!r}") from None

    @property
    def has_id(self) -> bool:
        """False for a notebook that `toolcourse refresh` has not stored yet."""
        stored = self.notebook.get("metadata", {}).get("toolcourse", {}).get("id")
        return isinstance(stored, str) and LESSON_ID.fullmatch(stored) is not None

    @property
    def id(self) -> str:
        """What a learner's progress is stored under. It stays the same when the file is renamed."""
        if not self.has_id:
            raise LessonError(f"{self.slug} has no id. Run: toolcourse refresh")
        return str(self.notebook["metadata"]["toolcourse"]["id"])

    def having(self, *roles: Role) -> list[Cell]:
        """The cells in any of these roles."""
        return [cell for cell in self.cells if cell.role in roles]

    @cached_property
    def prose(self) -> str:
        """All the Markdown that a reader sees."""
        return "\n\n".join(cell.shown_source for cell in self.having("prose"))

    @cached_property
    def title(self) -> str:
        """The top heading, as Markdown."""
        if not self.prose.startswith("# "):
            raise LessonError(f"{self.slug}: the first cell must start with '# Title'.")
        return sections(self.prose)[0].heading

    def section(self, heading: str) -> str:
        """The Markdown under a second-level heading."""
        for section in sections(self.prose, deepest=2):
            if section.heading == heading:
                return section.body
        raise LessonError(f"{self.slug} has no '## {heading}' section.")

    @property
    def summary(self) -> str:
        """The first sentence of the outcome."""
        return re.split(r"(?<=\.)\s", self.section("Outcome"))[0]

    @property
    def questions(self) -> list[Bundle]:
        """The quiz, as its stored output holds it."""
        outputs = [output for cell in self.having("quiz") for output in cell.outputs]
        return [each for output in outputs for each in output.get(FACTS, {}).get("questions", ())]

    @property
    def minutes(self) -> int:
        """An estimate of the time that the lesson takes, to the nearest five minutes."""
        minutes = (
            len(self.prose.split()) / WORDS_PER_MINUTE
            + len(self.having("code")) * MINUTES_PER_CELL
            + len(self.having("exercise")) * MINUTES_PER_EXERCISE
            + len(self.questions) * MINUTES_PER_QUESTION
        )
        return 5 * round(minutes / 5)

    def definitions(self) -> Iterator[Definition]:
        """The lesson's entries in the glossary."""
        for section in sections(self.prose):
            for paragraph in paragraphs(section.body):
                for sentence in SENTENCE_END.split(paragraph):
                    for term in DEFINED_TERM.findall(sentence):
                        one_line = " ".join(sentence.split())
                        yield Definition(_as_headword(term), one_line, section.heading)

    def broken_by(self, check: Cell) -> Cell:
        """The cell that a check's break edits."""
        if not check.break_it:
            raise LessonError(f"{check.place}: done_when needs break_it=(old, new).")
        old = check.break_it[0]
        earlier = self.cells[: self.cells.index(check)]
        holders = [cell for cell in earlier if cell.role == "code" and old in cell.source]
        times = sum(cell.source.count(old) for cell in holders)
        if times != 1:
            raise LessonError(
                f"{check.place}: the break's old text must occur once in the code cells above, "
                f"not {times} times."
            )
        return holders[0]


def _as_headword(term: str) -> str:
    """A term starts with a capital, unless it is code."""
    return plain(term) if "`" in term else term[0].upper() + term[1:]


def read_lessons(folder: Path) -> list[Lesson]:
    """The lessons in a folder, in order."""
    return [Lesson(path) for path in sorted(folder.glob("*.ipynb"))]
