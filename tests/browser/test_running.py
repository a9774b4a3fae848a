import pytest
from playwright.sync_api import expect

from tests.browser.actions import (
    check_cell,
    code_cell,
    editor,
    press,
    run_all,
    run_code,
    type_into,
    visit,
)
from tutorial_lib.samples.experiments import RECORDING


def test_a_cell_in_the_middle_runs_what_it_needs_and_sees_earlier_edits(visitor):
    page = visit(visitor())
    first, later = code_cell(page, 0), code_cell(page, 4)
    expect(run_code(later, "search_tool.name")).to_have_text("'search_documents'")
    type_into(first, editor(first).inner_text() + "\nmine = [1]")
    expect(run_code(later, "mine.append(2)\nmine")).to_have_text("[1, 2]")
    expect(run_code(code_cell(page, 1), "mine")).to_have_text("[1]")


def test_whatever_a_learner_types_gets_a_result_or_help(visitor):
    page = visit(visitor())
    cell = code_cell(page)
    for code, expected in {
        "async def f(): return 1\nanswer = f()": "Put `await`",
        "import asyncio\nasyncio.run(asyncio.sleep(0))": "await main()",
        "input()": "Put the value in a variable",
        "def broken(:": "SyntaxError",
        "x = 0\n1 / x": 'File "<cell 1>", line 2, in <module> 1 / x',
        "for n in range(1_000_000): print(n)": "the rest is not shown",
        "import statistics, csv\nstatistics.mean([1, 3])": "2",
        "def f(): f()\nf()": "RecursionError",
        "print('<img src=x onerror=alert(1)>')": "<img src=x onerror=alert(1)>",
    }.items():
        expect(run_code(cell, code)).to_contain_text(expected)
    forged = "from tutorial_lib.course.display import *\n"
    forged += "View('x', '', Html('<img src=x><p onclick=f()>Hi'))"
    expect(run_code(cell, forged)).to_have_text("Hi")
    assert cell.locator("img, [onclick]").count() == 0


def test_stop_ends_an_endless_loop_whose_output_has_streamed_in(visitor):
    page = visit(visitor())
    cell = code_cell(page, 3)
    type_into(cell, "print('looping')\nwhile True: pass")
    press(cell, "Run")
    expect(cell.locator(".output")).to_contain_text("looping")
    press(page, "Stop")
    expect(page.get_by_role("status")).to_contain_text("Stopped")
    expect(editor(cell)).to_contain_text("while True")
    expect(run_code(code_cell(page, 4), "read_tool.name")).to_have_text("'read_document'")


def test_break_it_fails_the_check_and_restores_the_learners_own_code(visitor):
    page = visit(visitor())
    cell, check = code_cell(page, 1), page.locator(".cell.is-check").nth(1)
    editor(cell).click()
    page.keyboard.press("ControlOrMeta+End")
    page.keyboard.insert_text("  # mine")
    press(check, "Break it")
    expect(check).to_have_attribute("data-check", "failed")
    expect(check.locator("del")).to_contain_text("le=10")
    expect(check.locator("ins")).not_to_contain_text("le=10")
    assert "check:" not in page.evaluate("Object.keys(localStorage).join()")
    press(check, "Restore my code")
    expect(check).to_have_attribute("data-check", "passed")
    cell.scroll_into_view_if_needed()
    for text in ("le=10", "# mine"):
        expect(editor(cell)).to_contain_text(text)


def test_an_editor_that_arrives_during_a_break_is_locked(visitor, server):
    server.refused.append("codemirror.js")
    page = visit(visitor(faults_expected=True))
    press(check_cell(page), "Break it")
    expect(check_cell(page)).to_have_attribute("data-check", "failed")
    server.refused.clear()
    page.locator(".cell.broken").hover()
    expect(editor(page.locator(".cell.broken"))).to_have_attribute("aria-readonly", "true")


def test_an_exercise_gives_hints_one_at_a_time_and_can_be_solved(visitor):
    page = visit(visitor())
    cell = page.locator(".cell.is-exercise").first
    for step in ("Hint 1 of 2", "Hint 2 of 2", "Show the solution"):
        expect(cell.locator(".tc pre")).to_be_hidden()
        cell.get_by_text(step).click()
    solution = cell.locator(".tc pre").text_content()
    expect(run_code(cell, f"{solution}\nawait check_history(HISTORY)")).to_contain_text("Solved")
    page.reload()
    expect(cell).to_contain_class("solved")


@pytest.mark.parametrize(
    "part", ["pyodide.asm.wasm", "start.zip", "packages.compiled", "dompurify.js", "worker.js"]
)
def test_a_runtime_that_fails_to_load_says_so_and_can_be_retried(visitor, server, part):
    server.refused.append(part)
    page = visit(visitor(faults_expected=True))
    assert "did not load" in run_all(page)
    expect(page.get_by_text("Sort requests by their shape").last).to_be_visible()
    server.refused.clear()
    press(page, "Retry")
    expect(page.get_by_role("status")).to_have_text("6 of 6 checks passed")


def test_a_crash_says_so_and_the_next_run_works(visitor):
    page = visit(visitor(faults_expected=True))
    expect(run_code(code_cell(page), "import os\nos.abort()")).to_contain_text("crashed")
    expect(page.get_by_role("button", name="Retry")).to_be_visible()
    expect(run_code(code_cell(page), "6 * 7")).to_have_text("42")


def test_python_starts_unasked_and_a_later_lesson_downloads_none_of_it_again(visitor, server):
    page = visit(visitor())
    expect(page.get_by_role("status")).to_have_text("Python is ready.")
    run_all(page)
    assert not [path for path in server.requested if "rest.zip" in path]
    server.requested.clear()
    page.goto("notebooks/03-guard-tool-calls/")
    run_all(page)
    assert not [path for path in server.requested if "assets/runtime-" in path]


def test_a_large_recording_is_fetched_when_opened_and_a_failure_can_be_retried(visitor, server):
    page = visit(visitor(faults_expected=True))
    run_all(page)
    assert not [path for path in server.requested if "/library/" in path]
    read = "from tutorial_lib.samples.experiments import RECORDING\nlen(RECORDING.read_bytes())"
    server.refused.append(RECORDING.name)
    expect(run_code(code_cell(page), read)).to_contain_text("Network unreachable")
    server.refused.clear()
    expect(run_code(code_cell(page), read)).to_have_text(str(RECORDING.stat().st_size))


def test_python_waits_for_a_click_when_the_browser_saves_data(visitor, server):
    page = visit(visitor(python=False))
    expect(editor(page.locator(".cell.is-exercise").last)).to_be_visible()
    assert not [path for path in server.requested if "pyodide" in path]
    assert run_all(page) == "6 of 6 checks passed"
