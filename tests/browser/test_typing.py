"""The keyboard, the caret and fingers, and code that prints or fetches in awkward ways."""

from playwright.sync_api import expect

from tests.browser.actions import (
    ROUTE,
    code_cell,
    editor,
    open_ask,
    press,
    run_code,
    type_into,
    visit,
)

PHONE = {"width": 390, "height": 844}
COUNT_MESSAGES = """
    window.messages = 0;
    window.Worker = class extends Worker {
        constructor(...given) {
            super(...given);
            this.addEventListener("message", () => window.messages++);
        }
    };
"""


def test_a_key_that_misses_the_editor_stays_on_the_page(visitor, server):
    server.refused.append("codemirror.js")
    page = visit(visitor(python=False, faults_expected=True))
    cell = code_cell(page)
    for target in (cell.locator(".code pre"), cell.get_by_role("button", name="Reset")):
        target.click()
        page.keyboard.type("np,.sf")
        expect(page.locator("#__search")).not_to_be_checked()
    assert page.url.endswith(ROUTE)

    server.refused.clear()
    cell.locator(".code pre").click()
    expect(editor(cell)).to_be_focused()
    page.locator("h1").click()
    height = cell.locator(".code").bounding_box()["height"]
    cell.locator(".code").click(position={"x": 300, "y": height - 3})
    page.keyboard.type("n")
    expect(cell).to_contain_class("edited")
    assert page.url.endswith(ROUTE)


def test_on_a_phone_controls_are_large_and_the_caret_stays_below_the_bars(visitor):
    page = visit(visitor(python=False, viewport=PHONE, has_touch=True))
    cell = code_cell(page)
    type_into(cell, "\n".join(f"x = {number}" for number in range(50)))
    for _ in range(45):
        page.keyboard.press("ArrowUp")
    page.wait_for_function(
        """getSelection().getRangeAt(0).getBoundingClientRect().top
           >= document.querySelector('.run-bar').getBoundingClientRect().bottom"""
    )
    buttons = page.locator("article .action:visible")
    assert min(buttons.evaluate_all("(all) => all.map((each) => each.offsetHeight)")) >= 44
    expect(editor(cell)).to_have_css("font-size", "16px")


def test_endless_printing_does_not_flood_the_page_and_two_keys_stop_it(visitor):
    context = visitor()
    context.add_init_script(COUNT_MESSAGES)
    page = visit(context)
    cell = code_cell(page, 4)
    type_into(cell, "while True: print('.', end='')")
    page.keyboard.press("Shift+Enter")
    expect(cell.locator(".output")).to_contain_text("the rest is not shown")
    assert page.evaluate("messages") < 5_000
    page.keyboard.press("Escape")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Stopped")
    expect(editor(cell)).to_be_focused()


def test_a_cells_own_requests_go_out_as_written(visitor, server):
    page = visit(visitor(faults_expected=True))
    cell = code_cell(page)
    fetch = "from pyodide.http import pyfetch\n(await pyfetch({!r}, {})).status"
    expect(run_code(cell, fetch.format(f"{server.base}absent", ""))).to_have_text("404")
    # The course's server answers a GET with 200, and does not implement PUT.
    expect(run_code(cell, fetch.format(server.base, "method='PUT'"))).to_have_text("501")

    server.refused.append("passages.json")
    dialog = open_ask(page)
    dialog.get_by_label("Ask the course").fill("guards")
    press(dialog, "Ask")
    expect(dialog).to_contain_text("Ask again")
    server.refused.clear()
    press(dialog, "Ask")
    expect(page.locator(".answers li")).to_have_count(3)
