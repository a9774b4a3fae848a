"""Ask in the page: the search, the search by meaning, and the tutor."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    code_cell,
    exercise_cell,
    open_ask,
    press,
    run_code,
    source_of,
    type_into,
    visit,
)
from tests.browser.chromium import serving
from tests.browser.test_own_model import KEY, choose, provider_for_browsers
from tests.models.providers.provider_server import chat_reply
from tutorial_lib.models.embedding.files import has_embedder_files
from tutorial_lib.site.served_model import ServedModel, files_of_the_embedder
from tutorial_lib.site.serving import SiteHandler

FOLDED_QUESTION = "How is any different from forcing a named tool?"
PIZZA = "What is the best pizza in Rome?"


def ask(dialog, question):
    dialog.get_by_label("Ask the course").fill(question)
    dialog.page.keyboard.press("Enter")


def test_a_manual_page_asks_by_keyboard_unfolds_the_answer_and_keeps_results_on_back(
    visitor, server
):
    phone = {"viewport": {"width": 360, "height": 700}}
    page = visit(visitor(python=False, **phone), "reference/glossary/")
    button = page.get_by_role("button", name="Ask", exact=True)
    button.focus()
    assert not [path for path in server.requested if re.search("/ask/|pyodide|passage", path)]
    # A quick typist starts before the dialog's script has arrived.
    with page.expect_request("**/ask/dialog.js"):
        held = []
        page.route("**/ask/dialog.js", lambda route: held.append(route))
        page.keyboard.press("Enter")
    page.keyboard.type("is tools/list paged?!")
    page.keyboard.press("Backspace")
    held[0].continue_()
    page.unroute("**/ask/dialog.js")
    dialog = page.get_by_role("dialog", name="Ask")
    expect(dialog.get_by_label("Ask the course")).to_be_focused()
    expect(dialog.get_by_label("Ask the course")).to_have_value("is tools/list paged?")
    ask(dialog, PIZZA)
    expect(dialog).to_contain_text("The course does not cover this.")
    ask(dialog, FOLDED_QUESTION.replace("forcing", "frocing"))
    expect(dialog.locator("li")).to_have_count(3)
    expect(dialog).to_contain_text(f"Searched for: {FOLDED_QUESTION}")
    assert dialog.evaluate("node => node.scrollWidth <= node.clientWidth")

    link = dialog.get_by_role("link", name=FOLDED_QUESTION)
    link.press("Enter")
    answer = page.locator("details[open] > summary", has_text=FOLDED_QUESTION)
    expect(answer).to_be_in_viewport()
    page.go_back()
    expect(dialog.locator("li")).to_have_count(3)
    page.keyboard.press("Escape")
    expect(dialog).to_be_hidden()

    # The same holds for a link within the page that is open.
    page.goto("notebooks/08-tool-choice/")
    button.click()
    link.click()
    expect(answer).to_be_in_viewport()
    expect(dialog).to_be_hidden()
    page.go_back()
    expect(dialog.locator("li")).to_have_count(3)


def test_the_search_and_the_tutor_work_while_a_cell_runs_and_the_tutor_only_hints(visitor):
    with provider_for_browsers() as provider:
        page = visit(visitor(may_reach=(provider.url,)))
        exercise = exercise_cell(page)
        run_code(exercise, f"# my attempt\n{source_of(exercise)}")
        solution = exercise.locator(".tc pre").last.text_content()
        choose(page, "Ollama", f"{provider.url}/v1", KEY)
        dialog = open_ask(page)
        expect(dialog.get_by_text("For a tutor")).to_be_hidden()
        expect(dialog).to_contain_text(f"to mine at {provider.url.removeprefix('http://')}")
        preview = dialog.locator("pre").text_content()
        assert re.match(r"The exercise:\n.+Their code:\n# my attempt.+Its error:\n.", preview, re.S)

        markup = "<img src=x onerror=alert(1)>"
        block = f"```python\n{solution}\n```"
        provider.replies += [chat_reply(block), chat_reply(f"{markup} {KEY}\n{block}")]
        dialog.get_by_label("Ask the course").fill("Why does my code fail?")
        press(dialog, "Ask the tutor")
        expect(dialog.locator(".tutor-answer")).to_have_text(f"{markup} [key] [code left out]")
        first_request = provider.bodies[0]["messages"][-1]["content"]
        assert preview in first_request and solution not in first_request
        assert KEY not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")
        press(dialog, "Close")

        type_into(code_cell(page), "print('looping')\nwhile True: pass")
        page.keyboard.press("Shift+Enter")
        expect(code_cell(page).locator(".output")).to_contain_text("looping")
        ask(open_ask(page), "idempotency key")
        expect(dialog.locator("li")).to_have_count(3)
        assert len(provider.bodies) == 2

        provider.replies.append(chat_reply("What ends your loop?"))
        press(dialog, "Ask the tutor")
        expect(dialog.locator(".tutor-answer")).to_have_text("What ends your loop?")
        assert "while True: pass" in json.dumps(provider.bodies[-1])
        press(dialog, "Close")
        press(page, "Stop")
        expect(page.get_by_role("status")).to_contain_text("Stopped")


@pytest.mark.parametrize("path", ["setup/", "workbench/"])
def test_the_tutors_model_can_be_chosen_in_ask_outside_a_lesson(visitor, path):
    with provider_for_browsers() as provider:
        page = visit(visitor(may_reach=(provider.url,)), path)
        if path == "workbench/":
            expect(page.locator(".bench-bar")).to_be_attached()
        dialog = open_ask(page)
        press(dialog, "Choose a model")
        picker = page.get_by_role("dialog", name="Model")
        picker.get_by_label("Who answers").select_option("Ollama")
        picker.get_by_label("Address").fill(f"{provider.url}/v1")
        picker.get_by_label("Model name").fill("mine")
        press(picker, "Use this model")
        expect(dialog.get_by_role("button", name="Ask the tutor")).to_be_focused()
        expect(dialog).to_contain_text("This sends your question and sections of the course")
        if path == "workbench/":
            expect(page.locator(".bench-bar select")).to_have_value("own")
            return

        provider.replies.append(chat_reply("A guard is a check."))
        dialog.get_by_label("Ask the course").fill("What is a guard?")
        press(dialog, "Ask the tutor")
        expect(dialog.locator(".tutor-answer")).to_have_text("A guard is a check.")


class TestByMeaning:
    @pytest.fixture
    def server(self, site):
        if not has_embedder_files():
            pytest.skip("It needs the embedding model. Fetch that with: python3 run.py download")
        with serving(site, SiteHandler) as running:
            running.base, running.embedder = running.url, ServedModel(files_of_the_embedder())
            yield running

    def test_the_download_states_its_size_and_is_used_from_then_on(self, visitor):
        context = visitor()
        page = visit(context, "setup/")
        dialog = open_ask(page)
        ask(dialog, "Can two tools run at the same time?")
        expect(dialog).to_contain_text("Lesson 10")
        with context.expect_event("response", lambda sent: "passage-vectors" in sent.url):
            dialog.get_by_role("button", name=re.compile(r"Download .* \(2\d MB\)")).click()
        expect(dialog).to_contain_text("Lesson 10")
        expect(dialog).to_contain_text("Ask searches by meaning as well as by words.")
        expect(dialog.locator(".answers .problem")).to_have_count(0)
        ask(dialog, PIZZA)
        expect(dialog).to_contain_text("The course does not cover this.")

        context.route("**/passage-vectors.bin", lambda route: route.fulfill(body=b"damaged"))
        page.reload()
        ask(dialog, "idempotency key")
        expect(dialog).to_contain_text("this search used words alone")
        expect(dialog).to_contain_text("Lesson 10")
