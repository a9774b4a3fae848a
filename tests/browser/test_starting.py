"""What a lesson downloads before its first result, and what it leaves until it is needed."""

import gzip

from playwright.sync_api import expect

from tests.browser.actions import code_cell, run_all, run_code, visit
from tests.browser.chromium import SUB_PATH

MOST_BYTES = 7_200_000
STEPS = ["pyodide.asm.wasm", "packages.compiled.zst", "library.zst"]

LIBRARY_SOURCE = """import inspect
from tutorial_lib.core import tool
print(type(tool.__loader__).__name__, inspect.getsource(tool.Tool).startswith("class Tool"))"""

MODULES_FOR_LATER = """import csv, urllib.error
from pydantic import AnyUrl
print(AnyUrl("https://example.com/a").path, "é".encode("cp1252"))"""

RUN_WHEN_USED = """import sys, traceback, types
was_run = lambda: type(sys.modules["_colorize"]) is types.ModuleType
print(was_run(), traceback.format_exception(KeyError("k"))[-1].strip(), was_run())"""


def gzipped_size(site, request):
    path = site / request.removeprefix(f"/{SUB_PATH}")
    return len(gzip.compress((path / "index.html" if path.is_dir() else path).read_bytes(), 6))


def names_requested(server):
    return [path.rpartition("/")[2] for path in server.requested]


def test_a_first_result_downloads_only_what_it_needs_and_the_rest_comes_when_used(
    visitor, server, site
):
    page = visit(visitor())
    assert run_all(page) == "6 of 6 checks passed"
    names = names_requested(server)
    assert sum(gzipped_size(site, request) for request in set(server.requested)) <= MOST_BYTES
    assert sorted(STEPS, key=names.index) == STEPS
    assert not {"search_index.json", "rest.zip.zst"} & set(names)
    assert len(page.workers) == 2, "The theme has one worker, and Python has one."

    expect(run_code(code_cell(page), RUN_WHEN_USED)).to_have_text("False KeyError: 'k' True")
    expect(run_code(code_cell(page), LIBRARY_SOURCE)).to_have_text("CompiledLoader True")
    expect(run_code(code_cell(page), MODULES_FOR_LATER)).to_have_text(r"/a b'\xe9'")
    with page.expect_request("**/search_index.json"):
        page.get_by_role("textbox", name="Search", exact=True).focus()


def test_a_site_built_without_bytecode_compiles_the_library_in_the_page(visitor):
    context = visitor()
    context.route("**/library.zst", lambda route: route.fulfill(body=b""))
    page = visit(context)
    expect(run_code(code_cell(page), LIBRARY_SOURCE)).to_have_text("SourceFileLoader True")


def test_python_starts_before_the_pages_own_scripts(visitor, server):
    server.refused.append("main.js")
    page = visitor(faults_expected=True).new_page()
    with page.expect_request("**/pyodide.asm.wasm"):
        page.goto("notebooks/02-tools-that-route/")
