"""Score Ask on a file of labelled questions, by words alone and with meaning.

python -m tests.benchmarks.ask_accuracy QUESTIONS.json [--misses] [--typos]

docs/measurements.md describes the file. The first run downloads the embedding model.
"""

import argparse
import asyncio
import json
from pathlib import Path

from tests.ask.scoring import score
from tests.benchmarks.typing_mistakes import with_typos
from tutorial_lib.ask.reading import read_passages
from tutorial_lib.ask.search import NOT_COVERED, CourseSearch
from tutorial_lib.ask.vectors import meaning_index
from tutorial_lib.lessons.paths import COURSE


def share(count, total):
    return f"{count} of {total} ({count / total:.0%})" if total else "no such questions"


async def main(cases, lists_misses):
    passages = read_passages(COURSE)
    for title, meaning in [("By words", None), ("With meaning", await meaning_index(passages))]:
        total = await score(CourseSearch(passages, meaning), cases)
        print(title)
        print("  Covered, a right section in the top three:", share(total.right, total.covered))
        print("  Covered, a right page in the top three:", share(total.right_page, total.covered))
        print("  Covered, but refused:", share(total.wrongly_refused, total.covered))
        print("  Not covered, and refused:", share(total.refused, total.not_covered))
        for question, found in total.misses if lists_misses else []:
            print(f"    {question}\n      {' | '.join(found) or NOT_COVERED}")
    for question in total.unusable:
        print("Not scored, because its labels name no section that Ask searches:", question)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--misses", action="store_true", help="list each miss, with what was found")
    parser.add_argument("--typos", action="store_true", help="mistype one word of each question")
    arguments = parser.parse_args()
    cases = json.loads(arguments.questions.read_bytes())
    asyncio.run(main(with_typos(cases) if arguments.typos else cases, arguments.misses))
