"""Correct a question's typing mistakes, with the course's own words as the dictionary."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from string import ascii_lowercase

PLAIN_WORD = re.compile(r"\b[A-Za-z]{3,30}\b")
KEYBOARD_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
KEYS_BESIDE = {
    key: row[max(place - 1, 0) : place + 2]
    for row in KEYBOARD_ROWS
    for place, key in enumerate(row)
}
# The shorter a word, the more real words are one slip away, so fewer kinds of slip are tried.
MEDIUM_WORD, LONG_WORD = 4, 7


class Speller:
    """Replaces each unknown word with the commonest word of the texts that is one slip away."""

    def __init__(self, texts: Iterable[str], is_known: Callable[[str], bool]) -> None:
        self._uses = Counter(PLAIN_WORD.findall(" ".join(texts).lower()))
        self._is_known = is_known

    def corrected(self, question: str) -> str:
        return PLAIN_WORD.sub(lambda word: self._meant_by(word[0]), question)

    def _meant_by(self, word: str) -> str:
        if self._is_known(word):
            return word
        candidates = [each for each in _with_one_slip_undone(word.lower()) if each in self._uses]
        return max(candidates, key=self._uses.__getitem__, default=word)


def _with_one_slip_undone(word: str) -> Iterator[str]:
    is_long = len(word) >= LONG_WORD
    for place, letter in enumerate(word):
        before, after = word[:place], word[place + 1 :]
        yield before + after[:1] + letter + after[1:]  # Two letters were swapped.
        if is_long or after.startswith(letter):
            yield before + after  # A letter was added, or doubled.
        if len(word) >= MEDIUM_WORD:
            for other in ascii_lowercase if is_long else KEYS_BESIDE[letter]:
                yield before + other + after  # A wrong key was pressed.
            for missing in ascii_lowercase:  # A letter was left out.
                yield before + missing + letter + after
                yield before + letter + missing + after
