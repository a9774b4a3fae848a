import asyncio

import pytest

from tests.models.providers.provider_server import chat_reply
from tutorial_lib.ask.reading import read_passages
from tutorial_lib.ask.search import CourseSearch
from tutorial_lib.lessons.paths import COURSE
from tutorial_lib.models.embedding.files import has_embedder_files


@pytest.fixture
def ask_by_words(toolcourse, tmp_path):
    """Asks with an empty cache, which has no embedding model."""
    return lambda question, **environment: toolcourse(
        "ask", question, TOOLCOURSE_CACHE=str(tmp_path), **environment
    )


def test_ask_says_that_it_is_a_search_and_links_three_passages(ask_by_words):
    asked = ask_by_words("how is any different from frocing a tool?")
    assert "not a model" in asked.stdout
    assert "Searched for: how is any different from forcing a tool?" in asked.stdout
    assert asked.stdout.count("http://127.0.0.1:8000/") == 3
    assert "08-tool-choice/#" in asked.stdout
    assert "--download once (24 MB)" in asked.stderr


@pytest.mark.skipif(
    not has_embedder_files(),
    reason="It needs the embedding model. Fetch that with: python3 run.py download",
)
def test_with_the_embedding_model_ask_offers_no_download_and_refuses_another_subject(toolcourse):
    asked = toolcourse("ask", "What is the best pizza in Rome?")
    assert (asked.stdout, asked.stderr) == ("The course does not cover this.\n", "")


def test_with_a_model_ask_is_a_tutor_that_cites_what_it_read(ask_by_words, provider):
    search = CourseSearch(read_passages(COURSE))
    best = asyncio.run(search.ask("idempotency key"))[0]
    number = best["number"]
    provider.replies += [
        chat_reply(calls=[("a", "search_course", {"query": "idempotency key"})]),
        chat_reply(calls=[("b", "read_section", {"number": number})]),
        chat_reply(f"Use a key [{number}], not [9999].\x1b[2J"),
    ]
    model = f"openai-chat:m@{provider.url}/v1"
    printed = ask_by_words("paid twice?", TOOLCOURSE_MODEL=model).stdout
    section = "\n\n".join(search.passages[number]["paragraphs"])
    assert provider.bodies[2]["messages"][-1]["content"] == section
    assert (printed.count("http://"), best["url"] in printed, "\x1b" in printed) == (1, True, False)
