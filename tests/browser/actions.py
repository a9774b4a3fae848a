"""What a learner does on a page."""

import re

from playwright.sync_api import expect

ROUTE = "notebooks/02-tools-that-route/"


def visit(context, path=ROUTE):
    page = context.new_page()
    page.goto(path)
    return page


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def code_cell(page, index=0):
    return page.locator(".cell.is-code").nth(index)


def editor(cell):
    return cell.locator(".cm-content")


def type_into(cell, code):
    editor(cell).click()
    cell.page.keyboard.press("ControlOrMeta+a")
    cell.page.keyboard.insert_text(code)


def run_code(cell, code):
    type_into(cell, code)
    cell.page.keyboard.press("Shift+Enter")
    expect(cell.page.get_by_role("button", name="Stop")).to_be_disabled()
    return cell.locator(".output")


def run_all(page):
    press(page, "Run all")
    status = page.get_by_role("status")
    expect(status).to_have_text(re.compile("checks passed|did not load"))
    return status.text_content()


def pick(question, right):
    option = question.locator(f"details:has(.{'good' if right else 'bad'})").first
    option.locator("summary").click()
    return option
