"""A section of the course, as Ask searches it."""

from typing import TypedDict


class Passage(TypedDict):
    """One section of a lesson or of the manual, or one folded answer."""

    page: str
    heading: str
    url: str
    paragraphs: list[str]
    pointers: list[str]
    """What points here from elsewhere in the lesson. It is searched, and never shown."""
    other_words: str
    """The words of its code, outputs, table heads and quiz. They too are only searched."""


def topic(passage: Passage) -> str:
    """The heading, without the number of its step."""
    number, dot, rest = passage["heading"].partition(". ")
    return rest if dot and number.isdigit() else passage["heading"]


def under_headings(passage: Passage, text: str) -> str:
    """A paragraph often does not name its subject, so it is searched with its headings."""
    return f"{passage['page']}: {topic(passage)}. {text}"
