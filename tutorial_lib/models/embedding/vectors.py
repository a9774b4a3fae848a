"""Compare embeddings, and store them in one byte for each number. None of this needs NumPy."""

import math
from array import array
from collections.abc import Sequence

Vector = list[float]
"""An embedding. Its length, as an arrow, is 1."""

LARGEST_BYTE = 127


def similarity(first: Vector, second: Vector) -> float:
    """The cosine of the angle between two embeddings: 1 for the same text, near 0 if unrelated."""
    if len(first) != len(second):
        raise ValueError(f"One vector has {len(first)} numbers, and the other has {len(second)}.")
    return math.sumprod(first, second)


def unit_vector(numbers: Sequence[float]) -> Vector:
    """The vector of length 1 that points the same way."""
    length = math.hypot(*numbers)
    return [number / length for number in numbers]


def pack(vector: Vector) -> bytes:
    """Round to 8 bits. Only the direction matters, so the scale is not stored."""
    scale = LARGEST_BYTE / max(map(abs, vector))
    return array("b", [round(number * scale) for number in vector]).tobytes()


def unpack(packed: bytes) -> Vector:
    return unit_vector(array("b", packed))
