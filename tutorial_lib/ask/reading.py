"""Cut the course into passages for Ask. No exercise or answer to a quiz is in them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from ..lessons.lesson import Lesson, read_lessons
from ..lessons.links import read_link
from ..lessons.markdown_text import (
    Section,
    anchor,
    links,
    paragraphs,
    parse,
    plain,
    sections,
    words_of,
)
from ..lessons.outline import lesson_url
from ..models.stand_ins.bm25 import WORD
from .passage import Passage

CHAPTERS_LEFT_OUT = (
    "Outcome",
    "Try it yourself",
    "Done when",
    "Check yourself",
    "Next failure",
    "Read more",
)
PAGES_LEFT_OUT = (
    "index",
    "licences",
    "measurements",
    "reference/api",
    "reference/cheat-sheet",
    "reference/glossary",
)
"""These hold lists and figures, or are generated from text that Ask searches already."""
FENCE = "~" * 8
ByAnchor = Mapping[str, list[str]]


def read_passages(course: Path, lessons: Sequence[Lesson] = ()) -> list[Passage]:
    """The passages of the lessons and of the manual, from the folder that holds both.

    A caller that has read the lessons already passes them in.
    """
    passages: list[Passage] = []
    for lesson in lessons or read_lessons(course / "notebooks"):
        url, markdown = lesson_url(lesson), _prose_and_code(lesson)
        passages += _passages_of(url, markdown, _pointers(lesson), _quiz_options(lesson))
    manual = course / "docs"
    for path in sorted(manual.rglob("*.md")):
        name = path.relative_to(manual).with_suffix("").as_posix()
        if name not in PAGES_LEFT_OUT:
            passages += _passages_of(f"{name}/", path.read_text("utf-8"), {}, {})
    return passages


def _prose_and_code(lesson: Lesson) -> str:
    """The lesson as Markdown, with none of its graders, exercises, checks or quizzes."""
    return "\n\n".join(
        cell.shown_source
        if cell.role == "prose"
        else f"{FENCE}\n{cell.source}\n{cell.printed}\n{FENCE}"
        for cell in lesson.having("prose", "code")
    )


def _pointers(lesson: Lesson) -> dict[str, list[str]]:
    """What says in other words what a section is about, by the section's anchor.

    That is the fast track's steps, the quiz's questions and the glossary's terms.
    """
    pointers = defaultdict(list)
    outcome = [section.body for section in sections(lesson.prose) if section.heading == "Outcome"]
    for step in paragraphs("".join(outcome)):
        for target in links(step):
            pointers[read_link(target).anchor].append(plain(step))
    for question in lesson.questions:
        pointers[anchor(question["section"])].append(plain(question["prompt"]))
    for definition in lesson.definitions():
        pointers[anchor(definition.heading)].append(f"What is {plain(definition.term)}?")
    return pointers


def _quiz_options(lesson: Lesson) -> dict[str, list[str]]:
    """Every option, right or wrong, and its explanation, by the anchor of the section it tests."""
    texts: dict[str, list[str]] = defaultdict(list)
    for question in lesson.questions:
        for option in question["options"]:
            texts[anchor(question["section"])] += [option["text"], option["why"]]
    return texts


def _passages_of(
    url: str, markdown: str, pointers: ByAnchor, quiz_options: ByAnchor
) -> Iterator[Passage]:
    page_title = chapter = ""
    for section in sections(markdown):
        if section.level == 1:
            page_title = plain(section.heading)
        if section.level <= 2:
            chapter = section.heading
        if chapter in CHAPTERS_LEFT_OUT:
            continue
        for heading, body in _folded_answers(section) or [(section.heading, section.body)]:
            if texts := _plain_paragraphs(body):
                yield Passage(
                    page=page_title,
                    heading=plain(heading),
                    url=f"{url}#{anchor(heading)}",
                    paragraphs=texts,
                    pointers=pointers.get(anchor(heading), []),
                    other_words=_other_words(body, quiz_options.get(anchor(heading), [])),
                )


def _folded_answers(section: Section) -> list[tuple[str, str]]:
    """The question and the Markdown answer of each `<details>` block in a section."""
    lines = section.body.split("\n")
    answers = []
    question, start = "", 0
    for token in parse(section.body):
        if token.type != "html_block" or not token.map:
            continue
        if "</details>" in token.content:
            answers.append((question, "\n".join(lines[start : token.map[0]])))
        if "<summary>" in token.content:
            question, start = token.content.strip(), token.map[1]
    return answers


def _other_words(markdown: str, quiz_options: list[str]) -> str:
    """In alphabetical order, so that no sentence of a quiz can be read from them."""
    tokens = parse(markdown)
    code = [token.content for token in tokens if token.type == "fence"]
    heads = [cell.content for opening, cell in pairwise(tokens) if opening.type == "th_open"]
    return " ".join(sorted(set(WORD.findall(" ".join(code + heads + quiz_options)))))


def _plain_paragraphs(markdown: str) -> list[str]:
    """The words of each paragraph, list item and table row. A table's head is left out."""
    texts: list[str] = []
    row: list[str] = []
    previous_type = ""
    for token in parse(markdown):
        if token.type == "inline" and previous_type == "td_open":
            row.append(words_of(token).removesuffix("."))
        elif token.type == "inline" and previous_type != "th_open":
            texts.append(words_of(token))
        elif token.type == "tr_close" and row:
            texts.append(": ".join(filter(None, row)) + ".")
            row = []
        previous_type = token.type
    return [" ".join(text.split()) for text in texts if text.strip()]
