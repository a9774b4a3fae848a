"""Show a reply while the course's model writes it, without the markers of its template."""

import json
import re
from dataclasses import replace

from ...core.messages import ArgumentsDelta, Reply, TextDelta
from ...core.streaming import pieces_of
from ..pieces import OnPiece
from .prompt import CALL_END, CALL_START, parse_reply

UP_TO_THE_ARGUMENTS = re.compile(r'\s*\{\s*"name"\s*:\s*"([^"\\]*)"\s*,\s*"arguments"\s*:\s*')
# The inside of a JSON string, up to its closing quote or an escape that is not finished yet.
INSIDE_A_STRING = re.compile(r'(?:[^"\\]|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*')
HALF_A_CHARACTER = re.compile(r"[\ud800-\udbff]\Z")


class PieceReader:
    """Takes the raw text as it is written, and reports what is new in the words and the calls.

    Args:
        first_number: The number in the first call's id.
        reads_calls: If false, all of the text is words.
    """

    def __init__(self, on_piece: OnPiece, first_number: int, reads_calls: bool) -> None:
        self._on_piece = on_piece
        self._first_number = first_number
        self._reads_calls = reads_calls
        self._raw = ""
        self._words_shown = ""
        self._arguments_shown: dict[int, str] = {}

    def feed(self, text: str) -> None:
        self._raw += text
        if not self._reads_calls:
            self._show_words(self._raw.strip())
            return
        settled = _without_half_a_marker(self._raw)
        self._show_words(parse_reply(settled).text)
        for position, block in enumerate(settled.split(CALL_START)[1:]):
            written = block.partition(CALL_END)[0]
            if opening := UP_TO_THE_ARGUMENTS.match(written):
                self._show_call(position, opening[1], _arguments_so_far(written[opening.end() :]))

    def finish(self, reply: Reply) -> None:
        """Report what was held back, and any call that could not be read until it was whole."""
        self._show_words(reply.text)
        for position, piece in enumerate(pieces_of(replace(reply, text=""))):
            if not self._arguments_shown.get(position):
                self._on_piece(piece)

    def _show_words(self, words: str) -> None:
        if new := words[len(self._words_shown) :]:
            self._words_shown = words
            self._on_piece(TextDelta(new))

    def _show_call(self, position: int, name: str, arguments: str) -> None:
        new = arguments[len(self._arguments_shown.get(position, "")) :]
        if new or position not in self._arguments_shown:
            self._arguments_shown[position] = arguments
            call_id = f"call_{self._first_number + position}"
            self._on_piece(ArgumentsDelta(call_id, name, new, position=position))


def _without_half_a_marker(text: str) -> str:
    before, bracket, after = text.rpartition("<")
    ending = bracket + after
    may_become_a_marker = any(
        marker.startswith(ending) and marker != ending for marker in (CALL_START, CALL_END)
    )
    return before if may_become_a_marker else text


def _arguments_so_far(written: str) -> str:
    """The arguments as JSON text, without the brace that closes the call around them."""
    if written.startswith('"') and (inside := INSIDE_A_STRING.match(written, 1)):
        # This model often writes the arguments as a string that holds JSON.
        return HALF_A_CHARACTER.sub("", json.loads(f'"{inside[0]}"', strict=False))
    try:
        _, end = json.JSONDecoder().raw_decode(written)
    except ValueError, RecursionError:
        return written
    return written[:end]
