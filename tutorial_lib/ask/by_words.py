"""Score passages by the words that they share with a question."""

from collections.abc import Sequence
from itertools import pairwise

from ..models.stand_ins.bm25 import STOP_WORDS, WORD, Bm25, stem
from .passage import Passage, under_headings
from .spelling import Speller
from .terms import in_course_words, terms

PAIR_WEIGHT = 0.3
"""The words of a pair have counted already, so the pair adds only a little."""
SHORT_QUESTION = 3
"""A question with fewer words is scored as if it had this many, or its meaning would drown them."""


class WordIndex:
    """Scores a passage with BM25: by its words, and by its pairs of neighbouring words."""

    def __init__(self, passages: Sequence[Passage]) -> None:
        self._passages = passages
        self._words = Bm25([_all_terms(each) for each in passages])
        self._pairs = Bm25([_word_pairs(_all_prose(each)) for each in passages])
        self._speller = Speller(map(_all_prose, passages), self._is_known)

    def corrected(self, question: str) -> str:
        """The question without its typing mistakes."""
        return self._speller.corrected(question)

    def _is_known(self, word: str) -> bool:
        return all(self._words.weights(term) for term in terms(in_course_words(word)))

    def scores(self, question: str) -> list[float]:
        """One score for each passage, in order."""
        reworded = in_course_words(question)
        by_words = self._words.scores(terms(question) + terms(reworded))
        by_pairs = self._pairs.scores(_word_pairs(question) + _word_pairs(reworded))
        weight = max(1, SHORT_QUESTION / max(1, len(set(terms(question)))))
        return [
            weight * (words + PAIR_WEIGHT * pairs)
            for words, pairs in zip(by_words, by_pairs, strict=True)
        ]

    def paragraph_scores(self, question: str, number: int) -> list[float]:
        """One score for each paragraph of the passage with that number."""
        asked = set(terms(question) + terms(in_course_words(question)))
        return [
            sum(self._words.weights(term)[number] for term in asked.intersection(terms(paragraph)))
            for paragraph in self._passages[number]["paragraphs"]
        ]

    def known_share(self, question: str) -> float:
        """The share of the question's words that the course uses anywhere."""
        asked = set(terms(in_course_words(question)))
        known = [term for term in asked if self._words.weights(term)]
        return len(known) / len(asked) if asked else 0

    def has_every_word(self, question: str, number: int) -> bool:
        """Whether the passage with that number uses all the words of the question."""
        asked = terms(in_course_words(question))
        return bool(asked) and all(number in self._words.weights(term) for term in asked)


def _all_prose(passage: Passage) -> str:
    return under_headings(passage, " ".join(passage["paragraphs"] + passage["pointers"]))


def _all_terms(passage: Passage) -> list[str]:
    return terms(_all_prose(passage)) + list(set(terms(passage["other_words"])))


def _word_pairs(text: str) -> list[str]:
    """Neighbouring words. One may be a stop word, which alone says nothing: "too many"."""
    return [
        f"{stem(first)} {stem(second)}"
        for first, second in pairwise(WORD.findall(text.lower()))
        if first not in STOP_WORDS or second not in STOP_WORDS
    ]
