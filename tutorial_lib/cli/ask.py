"""`toolcourse ask`."""

import asyncio
import textwrap
from functools import partial
from typing import Annotated

from typer import Argument, Option

from ..ask.search import LONGEST_QUESTION, NOT_COVERED, CourseSearch, Found
from ..lessons.paths import COURSE
from ..models import configured_model, download_embedder
from ..models.embedding.about import DOWNLOAD_MEGABYTES
from ..models.setting import WordMatcher
from ..site.serving import DEFAULT_PORT, HOST
from .terminal import fail, printable, progress_bar, tell

DOWNLOAD_HELP = f"First fetch the embedding model ({DOWNLOAD_MEGABYTES} MB), to search by meaning."
WORDS_ONLY = (
    "Searching by words alone. To search by meaning too from now on, "
    f"add --download once ({DOWNLOAD_MEGABYTES} MB)."
)


def ask(
    words: Annotated[list[str], Argument(metavar="QUESTION")],
    download: Annotated[bool, Option("--download", help=DOWNLOAD_HELP)] = False,
) -> None:
    """Find the passages that answer a question. With TOOLCOURSE_MODEL set, a tutor answers."""
    question = " ".join(words)
    if not question.strip():
        fail("The question is empty.")
    if len(question) > LONGEST_QUESTION:
        fail(f"A question can be at most {LONGEST_QUESTION} characters long.")
    if download:
        download_embedder()
    asyncio.run(_answer(question))


async def _answer(question: str) -> None:
    from ..ask.tutor import Tutor

    model = configured_model()
    search = await _best_search()
    if model and not isinstance(model, WordMatcher):
        answer = await Tutor(model, search).answer(question)
        found = answer["sources"]
        advice = " Check it against:" if found else ""
        print(f"{printable(answer['text'])}\n\nThat was written by {model.model}.{advice}")
        for passage in found:
            _print_passage(f"[{passage['number']}]", passage, excerpt="")
    else:
        found = await search.ask(question)
        print("This is a search of the course, not a model." if found else NOT_COVERED)
        searched_for = search.corrected(question)
        if found and searched_for != question:
            print(f"Searched for: {printable(searched_for)}")
        for place, passage in enumerate(found, 1):
            _print_passage(f"{place}.", passage, passage["excerpt"])
    if found:
        print("\nThe links open while `toolcourse serve` runs.")


async def _best_search() -> CourseSearch:
    """By meaning too if the embedding model is on this machine."""
    from ..ask.passage_cache import cached_passages
    from ..ask.vectors import meaning_index
    from ..models.embedding.files import has_embedder_files

    passages = cached_passages(COURSE)
    if not has_embedder_files():
        tell(WORDS_ONLY)
        return CourseSearch(passages)
    progress = partial(progress_bar, title="Embedding the course, once")
    return CourseSearch(passages, await meaning_index(passages, progress))


def _print_passage(mark: str, passage: Found, excerpt: str) -> None:
    print(f"\n{mark} {passage['page']}: {passage['heading']}")
    link = f"http://{HOST}:{DEFAULT_PORT}/{passage['url']}"
    print(textwrap.indent("\n".join([*textwrap.wrap(excerpt, 88), link]), "   "))
