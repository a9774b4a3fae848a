import json
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.actions import ROUTE, editor, pick, press, run_all, visit
from tutorial_lib.browser.node import ensure_node
from tutorial_lib.lessons.paths import COURSE
from tutorial_lib.models.cache import cache_folder

AXE = "axe-core@4.14.2"
PHONE, DESKTOP = {"width": 390, "height": 844}, {"width": 1440, "height": 900}
# Between them, these hold every kind of picture and control.
KINDS_OF_PAGE = [
    "./",
    "notebooks/07-check-what-it-chose/",
    "notebooks/09-too-many-tools/",
    "notebooks/05-from-mcp-tools-to-model-tools/",
    "reference/api/",
    "reference/tool-system/",
    "progress/",
]
TABLES_THAT_SCROLL = """
    [...document.querySelectorAll(".md-typeset__scrollwrap, .scroll:has(> .values)")]
        .filter((frame) => frame.scrollWidth > frame.clientWidth)
        .map((frame) => frame.querySelector("tr").textContent)
"""


@pytest.fixture(scope="module")
def axe():
    folder = cache_folder() / AXE
    script = folder / "node_modules/axe-core/axe.min.js"
    if not script.exists():
        node = ensure_node()
        command = [node.npm, "install", "--prefix", folder, "--ignore-scripts", AXE]
        subprocess.run(command, env=node.environment, check=True, capture_output=True)
    return script.read_text("utf-8")


def serious_faults(page, axe):
    page.evaluate(axe)
    found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    serious = [each for each in found if each["impact"] in ("serious", "critical")]
    return [(page.url, each["id"], each["nodes"][0]["html"][:150]) for each in serious]


def test_a_visitor_starts_moves_on_and_searches(visitor):
    page = visit(visitor(python=False), "./")
    page.get_by_role("link", name="Start lesson 1").click()
    expect(page.locator(".eyebrow")).to_contain_text("lesson 1 of 4")
    page.locator("article").get_by_role("link", name="Tools That Route").click()
    page.get_by_role("textbox", name="Search", exact=True).press_sequentially("idempotency")
    page.locator(".md-search-result__link[href*='notebooks/10-']").first.click()
    expect(page.locator("h1")).to_contain_text("Parallel Calls")


def test_the_colours_follow_the_system_until_the_learner_chooses(visitor):
    page = visit(visitor(python=False, color_scheme="dark"), "reference/glossary/")
    root = page.locator("html")
    expect(root).to_have_css("color-scheme", "dark")
    page.emulate_media(color_scheme="light")
    page.get_by_role("button", name="Switch to dark").press("Enter")
    expect(page.get_by_role("button", name="Switch to light")).to_be_focused()
    page.reload()
    expect(root).to_have_css("color-scheme", "dark")
    expect(page.locator("meta[name=theme-color]")).to_have_attribute("content", "#14171f")


def test_the_colours_that_version_1_stored_still_hold(visitor):
    page = visit(visitor(python=False, color_scheme="dark"), "reference/glossary/")
    stored = json.loads((COURSE / "tests/released/local_storage.json").read_bytes())
    page.evaluate("stored => Object.assign(localStorage, stored)", stored)
    page.reload()
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "default")


def test_a_quiz_explains_the_chosen_option_and_a_miss_can_be_retried(visitor):
    question = visit(visitor(python=False)).locator(".question").first
    explanations = question.locator("details p:visible")
    expect(explanations).to_have_count(0)
    pick(question, right=False)
    expect(explanations).to_contain_text(["Not this one."])
    pick(question, right=True)
    expect(question).to_have_attribute("data-answer", "missed")
    press(question, "Try again")
    expect(explanations).to_have_count(0)
    pick(question, right=True)
    expect(explanations).to_contain_text(["Right."])
    expect(question).to_have_attribute("data-answer", "right")


def test_without_javascript_a_lesson_reads_and_its_quiz_answers(visitor):
    page = visit(visitor(java_script_enabled=False))
    expect(page.locator(".output").first).to_contain_text("read_document(path=")
    expect(pick(page.locator(".question").first, right=True).locator("p")).to_be_visible()
    assert page.locator("article button:visible").count() == 0


def test_a_lesson_copies_as_markdown(visitor):
    page = visit(visitor(python=False, permissions=["clipboard-read", "clipboard-write"]))
    press(page, "Copy lesson as Markdown")
    expect(page.locator(".downloads")).to_contain_text("Copied")
    assert page.evaluate("navigator.clipboard.readText()").startswith("# Tools That Route")


@pytest.mark.parametrize("viewport", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_nothing_moves_when_the_editors_arrive(visitor, server, viewport):
    heights = "[...document.querySelectorAll('.cell')].map((cell) => cell.offsetHeight)"
    server.refused.append("codemirror.js")
    page = visit(visitor(python=False, faults_expected=True, viewport=viewport))
    before = page.evaluate(heights)
    server.refused.clear()
    page.reload()
    expect(editor(page.locator(".cell.is-check").last)).to_be_attached()
    assert page.evaluate(heights) == before


def test_no_page_or_table_scrolls_sideways_on_a_phone(visitor, site):
    page = visitor(python=False, viewport=PHONE).new_page()
    for path in site.rglob("index.html"):
        page.goto(f"{path.parent.relative_to(site).as_posix()}/")
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"], page.url
        assert page.evaluate(TABLES_THAT_SCROLL) == [], page.url


def test_the_keyboard_opens_the_menu_and_leaves_an_editor(visitor):
    page = visit(visitor(python=False, viewport=PHONE))
    page.get_by_title("Menu").press("Enter")
    expect(page.locator("#__drawer")).to_be_checked()
    page.reload()
    first = editor(page.locator(".cell").first)
    first.press("Escape")
    page.keyboard.press("Tab")
    expect(first).not_to_be_focused()


@pytest.mark.parametrize(("scheme", "viewport"), [("light", DESKTOP), ("dark", PHONE)])
def test_axe_finds_nothing_serious(visitor, axe, scheme, viewport):
    page = visit(visitor(python=False, color_scheme=scheme, viewport=viewport), ROUTE)
    run_all(page)
    check = page.locator(".cell.is-check").first
    press(check, "Break it")
    expect(check).to_have_attribute("data-check", "failed")
    for index, right in enumerate([True, False]):
        pick(page.locator(".question").nth(index), right)
    page.get_by_text("Hint 1 of 2").first.click()
    faults = serious_faults(page, axe)
    page.goto("exam/")
    page.get_by_role("button", name="Start").click()
    press(page, "Mark my exam")
    faults += serious_faults(page, axe)
    press(page, "Mark it anyway")
    faults += serious_faults(page, axe)
    for path in KINDS_OF_PAGE:
        page.goto(path)
        faults += serious_faults(page, axe)
    assert faults == []
