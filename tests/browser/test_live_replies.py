"""The course's model in a lesson: the offer, the download, and a reply as it is written."""

from playwright.sync_api import expect

from tests.browser.actions import code_cell, press, run_code, type_into, visit, wait_until_idle
from tests.browser.fake_model import DOWNLOAD, LESSON_1, steer, visit_with_fake_model

SCRIPTS_OF_THE_CHAT_BOX = {"chat-box.js", "chat-state.js", "chat-turn.js", "tab-memory.js"}

ASK = """\
from tutorial_lib import Agent
from tutorial_lib.course import course_model
agent = Agent(transport=course_model())
print(await agent.run("Something that nobody recorded"))"""

STREAM = """\
async for event in agent.run_stream("Something else", deltas=True):
    print(type(event).__name__, repr(event.text))"""


def test_a_new_request_offers_the_model_and_runs_again_once_it_is_here(visitor):
    page = visit_with_fake_model(visitor())
    cell = code_cell(page)
    output = run_code(cell, ASK)
    expect(output.get_by_role("button", name=DOWNLOAD)).to_be_visible()
    expect(output).not_to_contain_text("Traceback")
    expect(page.get_by_role("status")).to_have_text("Cell 1 needs a live model.")
    assert page.evaluate("fake.downloads") == 0

    steer(page, hold="download")
    press(cell, DOWNLOAD)
    expect(output).to_contain_text("92 MB of 368 MB")
    press(page, "Stop")
    expect(page.get_by_role("status")).to_contain_text("was not downloaded")

    steer(page, hold=None, fail={"step": "download", "kind": "network", "message": "No network."})
    press(cell, DOWNLOAD)
    expect(output).to_contain_text("No network.")

    steer(page, hold="reading", fail=None)
    press(cell, DOWNLOAD)
    expect(output).to_contain_text("reading the prompt: 64 of 200 tokens")
    steer(page, hold="writing")
    expect(output.locator(".activity pre")).to_have_text("A live")
    steer(page, hold=None)
    wait_until_idle(page)
    expect(output).to_have_text("Answered by Granite 4.0 350M, live.A live reply.")


def test_deltas_arrive_while_the_model_writes_and_stop_ends_it(visitor):
    page = visit_with_fake_model(visitor(), downloaded=True)
    run_code(code_cell(page), ASK)
    cell = code_cell(page, 1)
    steer(page, hold="writing")
    type_into(cell, STREAM)
    press(cell, "Run")
    expect(cell.locator(".stdout")).to_have_text("TextDelta 'A live'")
    press(page, "Stop")
    expect(page.get_by_role("status")).to_contain_text("Stopped")
    page.wait_for_function("fake.aborted.includes('writing')")
    expect(cell.locator(".activity")).to_have_count(0)


def test_a_device_that_cannot_hold_the_model_is_told_so(visitor):
    page = visit_with_fake_model(visitor(), downloaded=True)
    steer(page, fail={"step": "reading", "kind": "memory", "message": "Too little memory."})
    output = run_code(code_cell(page), ASK)
    expect(output).to_contain_text("Too little memory. Recorded replies still work")
    expect(output).not_to_contain_text("Traceback")

    steer(page, obstacle="This device is too small.")
    run_code(code_cell(page), ASK + "\n")
    expect(output).to_contain_text("This device is too small.")
    expect(output.get_by_role("button")).to_have_count(0)


def test_recorded_replies_load_nothing_of_the_model_and_a_site_without_it_says_so(visitor, server):
    page = visit(visitor(), LESSON_1)
    press(code_cell(page, 1), "Run")
    expect(page.get_by_role("status")).to_have_text("Ran cell 2.")
    expect(code_cell(page, 1)).to_contain_text("from a recording")
    assert [path for path in server.requested if "/model/" in path] == []
    loaded = {path.partition("/live/")[2] for path in server.requested if "/live/" in path}
    assert loaded <= SCRIPTS_OF_THE_CHAT_BOX

    output = run_code(code_cell(page), ASK)
    expect(output).to_contain_text("built without the model. Recorded replies still work")
    expect(output).not_to_contain_text("Traceback")

    press(page, "Model")
    notices = page.get_by_role("dialog").get_by_text("built without the model")
    expect(notices).to_have_count(2)
    expect(notices.filter(visible=True)).to_have_count(1)


def test_a_downloaded_model_reads_the_lessons_prompts_ahead(visitor):
    page = visit_with_fake_model(visitor(), downloaded=True)
    page.wait_for_function("fake.readAhead.some(prompt => prompt.includes('read_document'))")
    assert page.evaluate("fake.jobs") == []
    expect(page.get_by_role("status")).to_have_text("Python is ready.")
