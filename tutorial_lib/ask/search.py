"""Find the passages that answer a question, or none. The page and the terminal both run this."""

import textwrap
from collections import defaultdict
from collections.abc import Sequence
from heapq import nlargest
from typing import NamedTuple, TypedDict

from .by_meaning import Match, MeaningIndex
from .by_words import WordIndex
from .passage import Passage

LONGEST_QUESTION = 500
NOT_COVERED = "The course does not cover this."
PASSAGES_SHOWN = 3
SHORTEST_EXCERPT = 120
LONGEST_EXCERPT = 300

# These were tuned on tests/ask/questions/tuning.json. docs/measurements.md has the method.
MEANING_WEIGHT = 50
"""Similarities are much smaller numbers than BM25 scores. This gives both a similar say."""
MANUAL_WEIGHT = 0.85
"""Where a lesson and the manual match equally well, the lesson explains more."""
PAGE_WEIGHT = 0.5
ENOUGH_BY_WORDS = 8.5
ENOUGH_WITH_MEANING = 25


class Found(TypedDict):
    """A passage that was found. `number` is its place among all the passages."""

    number: int
    page: str
    heading: str
    url: str
    excerpt: str


class Ranking(NamedTuple):
    """The best passages for a question, and the evidence that the course covers it at all."""

    best: list[Found]
    evidence: float


class CourseSearch:
    """Searches by words, and by meaning too if it is given an index for that."""

    def __init__(self, passages: Sequence[Passage], meaning: MeaningIndex | None = None) -> None:
        self.passages = passages
        self.meaning = meaning
        self._words = WordIndex(passages)

    async def ask(self, question: str) -> list[Found]:
        """The best passages, best first. There are none if the course does not cover it."""
        if len(question) > LONGEST_QUESTION:
            raise ValueError(f"A question can be at most {LONGEST_QUESTION} characters long.")
        question = self.corrected(question)
        best, evidence = await self._rank(question)
        enough = ENOUGH_WITH_MEANING if self.meaning else ENOUGH_BY_WORDS
        # A short question, such as "What is a span?", has too few words to score much.
        has_every_word = any(self._words.has_every_word(question, each["number"]) for each in best)
        return best if evidence >= enough or has_every_word else []

    def corrected(self, question: str) -> str:
        """The question as `ask` reads it, with typing mistakes corrected."""
        return self._words.corrected(question)

    async def _rank(self, question: str) -> Ranking:
        """The best passages, however poor they are."""
        by_meaning = await self._by_meaning(question)
        scores = [
            (by_words + MEANING_WEIGHT * match.score) * _weight_of(passage)
            for by_words, match, passage in zip(
                self._words.scores(question), by_meaning, self.passages, strict=True
            )
        ]
        scores = _with_page_scores(scores, self.passages)
        numbers = nlargest(PASSAGES_SHOWN, range(len(scores)), key=scores.__getitem__)
        best = [self._found(question, number, by_meaning[number]) for number in numbers]
        # Some passage always comes first. A question on another subject gives itself away by a
        # low score, and by words that the course never uses.
        return Ranking(best, evidence=max(scores) * self._words.known_share(question) ** 2)

    async def _by_meaning(self, question: str) -> list[Match]:
        if self.meaning:
            return await self.meaning.matches(question)
        return [Match(0, [0] * len(passage["paragraphs"])) for passage in self.passages]

    def _found(self, question: str, number: int, by_meaning: Match) -> Found:
        passage = self.passages[number]
        paragraph_scores = [
            by_words + MEANING_WEIGHT * by_meaning.paragraph_scores[index]
            for index, by_words in enumerate(self._words.paragraph_scores(question, number))
        ]
        return Found(
            number=number,
            page=passage["page"],
            heading=passage["heading"],
            url=passage["url"],
            excerpt=_excerpt(passage["paragraphs"], paragraph_scores),
        )


def _with_page_scores(scores: list[float], passages: Sequence[Passage]) -> list[float]:
    """Favour a page on which several sections match. A lone match is more often chance."""
    by_page = defaultdict(list)
    for score, passage in zip(scores, passages, strict=True):
        by_page[passage["page"]].append(score)
    page_scores = {page: sum(nlargest(3, found)) / 3 for page, found in by_page.items()}
    return [
        score + PAGE_WEIGHT * page_scores[passage["page"]]
        for score, passage in zip(scores, passages, strict=True)
    ]


def _weight_of(passage: Passage) -> float:
    return 1 if passage["url"].startswith("notebooks/") else MANUAL_WEIGHT


def _excerpt(paragraphs: list[str], scores: list[float]) -> str:
    """The best paragraph. If that is short, the ones after it follow."""
    best = max(range(len(paragraphs)), key=scores.__getitem__)
    excerpt = paragraphs[best]
    for paragraph in paragraphs[best + 1 :]:
        if len(excerpt) >= SHORTEST_EXCERPT:
            break
        excerpt += f" {paragraph}"
    return textwrap.shorten(excerpt, LONGEST_EXCERPT, placeholder=" …")
