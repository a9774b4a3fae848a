import json
from pathlib import Path

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.actions import ROUTE, code_cell, editor, pick, press, run_all, type_into, visit
from tests.browser.practice import answer, start_exam
from tests.notebooks.proof import LESSONS

RELEASED = Path(__file__).parents[1] / "released"
VERSION_1 = Path(__file__).with_name("progress_v1.json")


def downloaded(page, button):
    with page.expect_download() as download:
        press(page, button)
    return download.value.path().read_bytes()


def import_file(page, content):
    file = {"name": "progress.json", "mimeType": "application/json", "buffer": content}
    page.locator("[type=file]").set_input_files(file)
    return page.locator(".lead")


def test_edits_checks_and_answers_survive_a_reload_and_show_as_progress(visitor):
    page = visit(visitor())
    run_all(page)
    type_into(code_cell(page), "mine = 1")
    pick(page.locator(".question").first, right=True)
    page.reload()
    expect(editor(code_cell(page))).to_have_text("mine = 1")
    expect(page.get_by_text("It passed on earlier code")).to_have_count(6)
    expect(page.locator(".question").first).to_contain_text("You got this one")
    notebook = nbformat.reads(downloaded(page, "Notebook with my edits").decode(), 4)
    nbformat.validate(notebook)
    assert notebook.cells[1].source == "mine = 1"
    press(code_cell(page), "Reset")
    expect(editor(code_cell(page))).to_contain_text("hurried")
    expect(page.locator("[data-check=passed]")).to_have_count(6)
    press(code_cell(page), "Undo reset")
    expect(editor(code_cell(page))).to_have_text("mine = 1")
    page.goto("./")
    expect(page.locator(".start")).to_have_text("Continue with lesson 2")
    expect(page.locator(".course-map")).to_contain_text("7 of 14 done")


def test_two_tabs_keep_each_others_edits(visitor):
    context = visitor(python=False)
    one, two = visit(context), visit(context)
    type_into(code_cell(one, 0), "first = 1")
    type_into(code_cell(two, 1), "second = 2")
    for page in (one, two):
        expect(editor(code_cell(page, 0))).to_have_text("first = 1")
        expect(editor(code_cell(page, 1))).to_have_text("second = 2")


def test_a_cell_that_the_course_has_changed_offers_the_old_text(visitor):
    page = visit(visitor(python=False))
    type_into(code_cell(page), "mine = 1")
    page.evaluate("""() => {
        const key = Object.keys(localStorage).find((key) => key.includes(":edit:"));
        localStorage[key] = JSON.stringify({ ...JSON.parse(localStorage[key]), base: "older" });
    }""")
    for _ in range(2):
        page.reload()
        expect(editor(code_cell(page))).to_contain_text("hurried")
    press(code_cell(page), "Use my text")
    expect(editor(code_cell(page))).to_have_text("mine = 1")
    expect(page.locator(".offer")).to_have_count(0)


def test_an_export_imports_elsewhere_without_losing_what_is_there(visitor):
    home, away = visit(visitor(python=False)), visit(visitor(python=False))
    type_into(code_cell(away), "older = 1")
    type_into(code_cell(home), "newer = 2")
    for page in (home, away):
        page.goto("progress/")
    expect(import_file(away, downloaded(home, "Export"))).to_contain_text("Imported")
    away.goto(ROUTE)
    expect(editor(code_cell(away))).to_have_text("newer = 2")
    expect(code_cell(away).locator(".offer")).to_contain_text("older = 1")


def test_a_version_1_file_opens_whole_and_a_bad_file_changes_nothing(visitor):
    page, good = visit(visitor(), "progress/"), json.loads(VERSION_1.read_bytes())
    expect(import_file(page, VERSION_1.read_bytes())).to_contain_text("Imported")
    expect(page.locator(".offer").first).to_contain_text("no longer has")
    damaged = {"solved:a:b": {"at": 1}, "edit:a:b": {"at": 1, "text": 7}}
    for bad, cause in [
        (VERSION_1.read_text("utf-8")[:200], "not a whole progress file"),
        (json.dumps(good | {"version": 4}), "newer version"),
        (json.dumps(good | {"entries": damaged}), "is damaged"),
    ]:
        expect(import_file(page, bad.encode())).to_contain_text(cause)
    assert json.loads(downloaded(page, "Export")) == good
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "Reset everything")
    assert json.loads(downloaded(page, "Export"))["entries"] == {}


@pytest.mark.parametrize(
    ("sabotage", "cause"),
    [
        (
            "Storage.prototype.setItem = () => { throw { name: 'QuotaExceededError' } }",
            "full",
        ),
        (
            "Object.defineProperty(window, 'localStorage', { get() { throw new Error() } })",
            "blocked",
        ),
    ],
)
def test_storage_that_is_full_or_blocked_is_said_and_the_work_can_be_saved(
    visitor, sabotage, cause
):
    context = visitor(python=False, faults_expected=True)
    context.add_init_script(sabotage)
    page = visit(context)
    type_into(code_cell(page), "mine = 1")
    expect(page.get_by_role("alert")).to_contain_text(cause)
    assert b"mine = 1" in downloaded(page, "Export it")


@pytest.mark.parametrize("arrival", ["as an import", "in the browser's storage"])
def test_progress_from_the_first_release_opens_whole(visitor, arrival):
    export = (RELEASED / "progress.json").read_bytes()
    page = visit(visitor(python=False), "progress/")
    if arrival == "as an import":
        expect(import_file(page, export)).to_contain_text("Imported 4 edited cells")
    else:
        storage = json.loads((RELEASED / "local_storage.json").read_bytes())
        page.evaluate("(storage) => Object.assign(localStorage, storage)", storage)
    assert json.loads(downloaded(page, "Export")) == json.loads(export)

    # The course may have changed a question or a cell since. What it has kept must be shown.
    entries = json.loads(export)["entries"]
    questions = {question["id"] for lesson in LESSONS for question in lesson.questions}
    picks = {tuple(pick.split(":")) for pick in entries["exam:current"]["picks"]}
    page.goto("exam/")
    expect(page.locator(".paper")).to_be_visible()
    shown = page.locator(".paper :checked").evaluate_all(
        "(all) => all.map((r) => [r.name, r.value])"
    )
    assert set(map(tuple, shown)) == {pick for pick in picks if pick[0] in questions} != set()
    page.clock.set_fixed_time("2100-01-01")
    page.goto("review/")
    reviews = {key.removeprefix("review:") for key in entries if key.startswith("review:")}
    expect(page.locator(".question")).to_have_count(len(reviews & questions))
    page.goto(ROUTE)
    expect(page.locator("article")).to_contain_text('mine = "second try, café ✓"')
    expect(page.locator("article")).to_contain_text('mine = "first try"')
    page.goto("./")
    expect(page.locator(".start")).to_have_text("Continue with lesson 2")


def test_an_import_of_newer_and_worse_work_takes_nothing_away_and_says_what_came_in(visitor):
    home, away = visit(visitor(python=False)), visit(visitor(python=False))
    for page, right, answered in [(home, True, 2), (away, False, 1)]:
        pick(page.locator(".question").first, right)
        for question in start_exam(page).all()[:answered]:
            answer(question, right)
        page.goto("progress/")
    export = downloaded(away, "Export")
    expect(import_file(home, export)).to_have_text("Imported 1 review question and 1 exam paper.")
    expect(import_file(home, export)).to_contain_text("Nothing new came in")
    home.goto("exam/")
    expect(home.get_by_role("status")).to_have_text("2 of 25 answered")
    press(home, "Continue")
    expect(home.get_by_role("status")).to_have_text("1 of 25 answered")
    home.goto(ROUTE)
    expect(home.locator(".question").first).to_contain_text("You got this one")
