"""Score passages by how near their meaning is to a question's, with the embedding model."""

import math
import re
from array import array
from collections.abc import Sequence
from typing import NamedTuple

from ..models.embedding.about import DIMENSIONS
from ..models.embedding.embedder import Embedder
from .passage import Passage, topic, under_headings

SENTENCE_END = re.compile(r"(?<=[.?])\s+(?=[A-Z])")


class Pieces(NamedTuple):
    """A passage cut in three ways. One vector for a long text would blur its details."""

    opening: str
    paragraphs: list[str]
    sentences: list[str]


class Match(NamedTuple):
    """How near a passage is to a question: as a whole, and by each paragraph, then each pointer."""

    score: float
    paragraph_scores: list[float]


def pieces_of(passage: Passage) -> Pieces:
    paragraphs = passage["paragraphs"] + passage["pointers"]
    return Pieces(
        # The model reads only the start of this.
        opening=under_headings(passage, " ".join(passage["paragraphs"])),
        paragraphs=[under_headings(passage, text) for text in paragraphs],
        sentences=[
            topic(passage),
            *(each for text in paragraphs for each in SENTENCE_END.split(text)),
        ],
    )


def texts_to_embed(passages: Sequence[Passage]) -> list[str]:
    """Every text that a search by meaning needs a vector for, once each."""
    texts = []
    for opening, paragraphs, sentences in map(pieces_of, passages):
        texts += [opening, *paragraphs, *sentences]
    return list(dict.fromkeys(texts))


class MeaningIndex:
    """Scores a passage by its opening, its nearest paragraph and its nearest sentence.

    Args:
        packed: The packed vectors of `texts_to_embed(passages)`, one after another.
        embedder: Embeds each question.
    """

    def __init__(self, passages: Sequence[Passage], packed: bytes, embedder: Embedder) -> None:
        starts = range(0, len(packed), DIMENSIONS)
        # They stay packed. As lists of floats, they would take thirty times the memory.
        vectors = [array("b", packed[start : start + DIMENSIONS]) for start in starts]
        self._vectors = dict(zip(texts_to_embed(passages), vectors, strict=True))
        self._lengths = {text: math.hypot(*vector) for text, vector in self._vectors.items()}
        self._pieces = [pieces_of(passage) for passage in passages]
        self._embedder = embedder

    async def matches(self, question: str) -> list[Match]:
        """One match for each passage, in order."""
        (asked,) = await self._embedder.embed([question])
        asked_vector = tuple(asked)  # Otherwise math.dist would convert it for every text.
        nearness = {
            text: _cosine(asked_vector, vector, self._lengths[text])
            for text, vector in self._vectors.items()
        }
        matches = []
        for opening, paragraphs, sentences in self._pieces:
            paragraph_scores = [nearness[text] for text in paragraphs]
            best_sentence = max(nearness[text] for text in sentences)
            score = (nearness[opening] + max(paragraph_scores) + best_sentence) / 3
            matches.append(Match(score, paragraph_scores))
        return matches


def _cosine(unit_vector: Sequence[float], other: Sequence[int], others_length: float) -> float:
    """By the law of cosines, since `math.dist` is twice as fast here as `math.sumprod`."""
    distance = math.dist(unit_vector, other)
    return (1 + others_length**2 - distance**2) / (2 * others_length)
