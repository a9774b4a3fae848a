"""Puts a seeded typing mistake into questions, for `ask_accuracy --typos`."""

import random
import re

from tutorial_lib.ask.spelling import KEYS_BESIDE
from tutorial_lib.models.stand_ins.bm25 import STOP_WORDS


def with_typos(cases):
    chance = random.Random(0)
    return [case | {"question": with_a_typo(case["question"], chance)} for case in cases]


def with_a_typo(question, chance):
    """In one word that matters, drop a letter, double it, swap it or hit the key beside it."""
    words = [word for word in re.finditer(r"\b[a-z]{4,}\b", question) if word[0] not in STOP_WORDS]
    if not words:
        return question
    word = chance.choice(words)
    place = chance.randrange(word.start(), word.end() - 1)
    letter, following = question[place : place + 2]
    beside = chance.choice(KEYS_BESIDE[letter].replace(letter, ""))
    slips = [following, letter * 2 + following, following + letter, beside + following]
    return question[:place] + chance.choice(slips) + question[place + 2 :]
