"""Ask on the real course. A model wrote and labelled the questions in questions/."""

import asyncio
import json
from pathlib import Path

import pytest

from tests.ask.scoring import score
from tutorial_lib.ask.by_words import WordIndex
from tutorial_lib.ask.reading import read_passages
from tutorial_lib.ask.search import CourseSearch
from tutorial_lib.ask.terms import OTHER_NAMES
from tutorial_lib.ask.vectors import meaning_index
from tutorial_lib.lessons.paths import COURSE
from tutorial_lib.models.embedding.files import has_embedder_files

HELD_OUT = Path(__file__).parent / "questions" / "held_out.json"
# The lowest share of covered questions with a right section in the top three, and of other
# questions that are refused. Each is a few questions under the measured score, since prose changes.
LOWEST_SHARES = {"words": (0.82, 0.85), "meaning": (0.89, 0.85)}


@pytest.fixture(scope="module", params=["words", "meaning"])
def search(request):
    passages = read_passages(COURSE)
    if request.param == "words":
        return CourseSearch(passages)
    if not has_embedder_files():
        pytest.skip("It needs the embedding model. Fetch that with: python3 run.py download")
    return CourseSearch(passages, asyncio.run(meaning_index(passages)))


async def test_it_finds_right_sections_and_refuses_other_subjects(search):
    total = await score(search, json.loads(HELD_OUT.read_bytes()))
    lowest_right, lowest_refused = LOWEST_SHARES["meaning" if search.meaning else "words"]
    assert len(total.unusable) <= total.covered / 10, "Headings have changed: correct the labels."
    assert total.right / total.covered >= lowest_right, total.misses
    assert total.refused / total.not_covered >= lowest_refused, total.misses


@pytest.mark.parametrize("question", ["What is the best pizza in Rome?", "zzyzx qwfp?", "?", ""])
async def test_a_question_on_another_subject_finds_nothing(search, question):
    assert await search.ask(question) == []


async def test_a_question_about_two_tools_at_once_finds_the_lesson_on_parallel_calls(search):
    found = await search.ask("Can two tools run at the same time?")
    assert any("10-parallel-calls" in passage["url"] for passage in found)


@pytest.mark.parametrize(
    "term", ["idempotency key", "What is MCP?", "What is an agent?", "max_turns", "What is Monty?"]
)
async def test_a_term_of_the_course_is_enough(search, term):
    assert len(await search.ask(term)) == 3


@pytest.mark.parametrize(
    ("question", "lesson"),
    [("mcnemar", "07-"), ("whitelist", "03-"), ("summarize history", "12-"), ("langgraph", "21-")],
)
async def test_another_spelling_or_name_finds_the_lesson(search, question, lesson):
    assert any(f"notebooks/{lesson}" in passage["url"] for passage in await search.ask(question))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("what is a gaurd?", "what is a guard?"),
        ("a good descraption", "a good description"),
        ("Paralel calls", "parallel calls"),
        ("the toool hangs", "the tool hangs"),
        ("the mosel loops", "the model loops"),
        ("mpc server", "mcp server"),
    ],
)
async def test_a_typing_mistake_finds_what_was_meant(search, typed, meant):
    assert search.corrected(typed) == meant
    assert await search.ask(typed) == await search.ask(meant) != []


@pytest.mark.parametrize("question", ["Why mock an LLM?", "read_documnet in İzmir", "pizza recipe"])
def test_other_names_code_and_other_subjects_are_not_corrected(search, question):
    assert search.corrected(question) == question


def test_each_other_name_leads_to_words_that_the_course_uses():
    words = WordIndex(read_passages(COURSE))
    assert [name for name in OTHER_NAMES if words.known_share(name) < 1] == []


async def test_a_question_about_the_workbench_finds_its_page(search):
    found = await search.ask("What is the Workbench?")
    assert any(passage["url"].startswith("workbench/#") for passage in found)


async def test_the_excerpt_is_the_paragraph_that_matches():
    paragraphs = ["Guards run first.", "Timeouts end a slow call."]
    passage = {"page": "Page", "heading": "Heading", "url": "", "pointers": [], "other_words": ""}
    (found,) = await CourseSearch([passage | {"paragraphs": paragraphs}]).ask("slow timeout")
    assert found["excerpt"] == "Timeouts end a slow call."


async def test_a_question_that_is_too_long_is_refused_with_the_limit(search):
    with pytest.raises(ValueError, match="500 characters"):
        await search.ask("guard " * 100)
