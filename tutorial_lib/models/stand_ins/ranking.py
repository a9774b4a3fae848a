"""A stand-in that reads descriptions, so that editing one changes the choice."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from operator import itemgetter

from .bm25 import Bm25, stem, stems, words
from .guessing import guess_call
from .rules import Choice, ModelTools

CLAUSE_END = re.compile(r"[.!?]\s|[;()\n]|\s[-\u2013\u2014]+\s|\b(?:otherwise|but)\b", re.I)
NEGATION = re.compile(r"\b(?:not|never|cannot|\w+n['\u2019]t|instead of|rather than)\b.*", re.I)
IDENTIFIER = re.compile(r"\w+(?:[.-]\w+)*")


def rank_tools(message: str, model_tools: ModelTools) -> list[tuple[str, float]]:
    """`(name, score)` for every tool, best first: stemmed BM25 over names and descriptions.

    Ties keep the order offered. The parts of a description that say what the tool is *not* for,
    or that point to another tool, are skipped: they help a real model, and would mislead this one.
    """
    names, index = _index(model_tools)
    scores = index.scores(stems(message))
    return sorted(zip(names, scores, strict=True), key=itemgetter(1), reverse=True)


def choose_by_description(message: str, model_tools: ModelTools) -> Choice | None:
    """The best-ranked tool with guessed arguments, or `None` if no tool shares a word with it."""
    return chooser_among(model_tools)(message)


def chooser_among(model_tools: ModelTools) -> Callable[[str], Choice | None]:
    """`choose_by_description` for many messages. It reads the tools only once."""
    _, index = _index(model_tools)

    def choose(message: str) -> Choice | None:
        scores = index.scores(stems(message))
        best = max(scores, default=0.0)
        if best == 0:
            return None
        return guess_call(message, model_tools[scores.index(best)])

    return choose


def deciding_words(message: str, model_tools: ModelTools) -> dict[str, dict[str, float]]:
    """For each tool, best first, what each word of the message added to its score."""
    names, index = _index(model_tools)
    shares: dict[str, dict[str, float]] = {name: {} for name, _ in rank_tools(message, model_tools)}
    word_by_stem = {stem(word): word for word in words(message)}
    for term, word in word_by_stem.items():
        for position, weight in index.weights(term).items():
            shares[names[position]][word] = weight
    return shares


def _index(model_tools: ModelTools) -> tuple[tuple[str, ...], Bm25]:
    """The tools' names, and an index with one document for each of them."""
    functions = [tool["function"] for tool in model_tools]
    names = tuple([function["name"] for function in functions])
    descriptions = tuple([function.get("description") for function in functions])
    return names, _build_index(names, descriptions)


@lru_cache(maxsize=32)
def _build_index(names: tuple[str, ...], descriptions: tuple[str | None, ...]) -> Bm25:
    claims = claimed_stems(names, descriptions)
    return Bm25([(*stems(name), *claim) for name, claim in zip(names, claims, strict=True)])


def claimed_stems(
    names: Sequence[str], descriptions: Sequence[str | None]
) -> list[tuple[str, ...]]:
    """The stems of what each description says that its tool does.

    Negations are left out, and so are clauses that mention another tool.
    """
    # A one-word name such as "search" is also plain English, so it does not count as a mention.
    distinctive_names = {name for name in names if "_" in name or len(words(name)) > 1}
    claims = []
    for name, description in zip(names, descriptions, strict=True):
        text = description or ""
        other_tools = (_identifiers(text) & distinctive_names) - {name}
        claims.append(_claim(text, other_tools))
    return claims


@lru_cache(maxsize=4096)
def _identifiers(text: str) -> frozenset[str]:
    return frozenset(IDENTIFIER.findall(text))


@lru_cache(maxsize=4096)
def _claim(description: str, other_tools: frozenset[str]) -> tuple[str, ...]:
    def without_mentions(parts: list[str]) -> list[str]:
        return [part for part in parts if other_tools.isdisjoint(_identifiers(part))]

    first_clause, *later_clauses = CLAUSE_END.split(description)
    # The first clause says what the tool does, so it loses only the phrase with the mention.
    opening = ",".join(without_mentions(first_clause.split(",")))
    clauses = [opening, *without_mentions(later_clauses)]
    return tuple(stems(" ".join(NEGATION.sub("", clause) for clause in clauses)))
