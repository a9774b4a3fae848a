"""Ask: finds the passages of the course that best match a question. It runs in the page too."""

import re
from collections.abc import Sequence
from typing import TypedDict

from ..models.bm25 import Bm25, stems

LONGEST_QUESTION = 500
EXCERPT_WORDS = 55


class Passage(TypedDict):
    """One section of the course."""

    page: str
    heading: str
    url: str
    text: str


class Found(Passage):
    """A passage, with the sentences of it that match best."""

    excerpt: str


class CourseSearch:
    """BM25 over passages, with a heading counting for more than the text under it."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self.passages = passages
        self._index = Bm25(
            [stems(f"{p['page']} {p['heading']} {p['heading']} {p['text']}") for p in passages]
        )

    def ask(self, question: str, limit: int = 3) -> list[Found]:
        """The best passages, best first. None if the question shares no word with the course."""
        if len(question) > LONGEST_QUESTION:
            raise ValueError(f"A question can be at most {LONGEST_QUESTION} characters long.")
        terms = stems(question)
        scores = self._index.scores(terms)
        best = sorted(range(len(scores)), key=scores.__getitem__, reverse=True)[:limit]
        return [self._with_excerpt(index, set(terms)) for index in best if scores[index]]

    def _with_excerpt(self, index: int, terms: set[str]) -> Found:
        passage = self.passages[index]
        sentences = re.split(r"(?<=[.?:])\s+(?=[A-Z])", passage["text"])

        def window(start: int) -> str:
            taken = sentences[start]
            for sentence in sentences[start + 1 :]:
                if len(taken.split()) >= EXCERPT_WORDS:
                    break
                taken += f" {sentence}"
            return taken

        def match(text: str) -> float:
            return sum(self._index.weights(t).get(index, 0) for t in sorted(terms & {*stems(text)}))

        return {**passage, "excerpt": max(map(window, range(len(sentences))), key=match)}
