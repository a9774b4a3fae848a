"""The Workbench, used as a learner would."""

import json
import shlex
import zipfile

from playwright.sync_api import expect

from tests.browser.actions import open_ask, press, visit
from tests.browser.fake_model import DOWNLOAD, call, steer, visit_with_fake_model
from tests.browser.test_own_model import provider_for_browsers
from tests.browser.test_reading import PHONE, axe, serious_faults  # noqa: F401
from tests.models.providers.provider_server import chat_reply

WORKBENCH = "workbench/"
TABS = {
    "Tools": "Fault: undescribed parameter",
    "Requests": "Held-out requests: 8",
    "Chat": "Your message",
    "Export": "--recording replies.jsonl --baseline baseline.json",
    "Results": "21 of 24 right",
}
MARKUP = "<img src=x onerror=alert(1)>"
TOOLS = json.dumps({"pay": f"Zahlt für {MARKUP}", "cart.add": "Adds to the cart."})
REQUESTS = f"Query;Label\n=1+1 bezahlen;pay\nGrüße {MARKUP};none\nAdd it;cart.add\n"


def score(page):
    return page.locator(".score")


def description_of(page, tool):
    return page.get_by_role("textbox", name=f"Description of {tool}").first


def open_tab(page, name):
    page.get_by_role("tab", name=name).click()


def card(page, name):
    return page.get_by_role("group", name=name, exact=True)


def pick_file(page, card_name, name, data):
    file = {"name": name, "mimeType": "text/plain", "buffer": data}
    card(page, card_name).locator("[type=file]").set_input_files(file)


def download(page, button):
    with page.expect_download() as arriving:
        press(page, button)
    return arriving.value.path()


def test_the_sample_is_fixed_on_a_phone_and_the_work_is_never_lost(visitor, axe):  # noqa: F811
    context = visitor(viewport=PHONE, color_scheme="dark")
    page = visit(context, WORKBENCH)
    press(page, "Try the sample")
    expect(score(page)).to_contain_text("18 of 24 right")
    expect(score(page)).to_contain_text("Granite 4.0 350M: 24 from a recording")
    expect(page.locator(".results")).to_contain_text("check_status(name='ticket 5120')")
    page.get_by_role("button", name="Use a suggested fix").first.click()
    expect(page.get_by_role("tabpanel")).to_contain_text("Out of date: you have changed the tools")
    press(page, "Run")
    expect(page.locator(".lead")).to_contain_text("4 fixed and 1 broken")

    page.get_by_role("tab", name="Results").focus()
    for name, text in TABS.items():
        page.keyboard.press("ArrowRight")
        expect(page.get_by_role("tabpanel", name=name)).to_contain_text(text)
        assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
        assert serious_faults(page, axe) == []

    # Leaving the page saves what has only just been typed.
    description_of(page, "check_status").fill("Checks a service.")
    page.reload()
    expect(description_of(page, "check_status")).to_have_value("Checks a service.")
    expect(page.locator(".lead")).to_contain_text("4 fixed and 1 broken")

    progress = visit(context, "progress/")
    exported = download(progress, "Export")
    assert json.loads(exported.read_bytes())["version"] == 3
    progress.on("dialog", lambda dialog: dialog.accept())
    press(progress, "Reset everything")
    expect(score(page)).to_be_hidden()
    progress.locator("[type=file]").set_input_files(exported)
    expect(description_of(page, "check_status")).to_have_value("Checks a service.")

    # A baseline that shares no request with the run can still be let go.
    page.get_by_label("Keep this baseline").check()
    pick_file(page, "Requests", "r.csv", b"request,tool\nIs the VPN up?,check_status")
    expect(card(page, "Requests")).to_contain_text("r.csv: 1 request")
    page.get_by_label("Who answers").select_option("Word matching")
    press(page, "Run")
    expect(page.locator(".lead")).to_contain_text("The two runs share no request")
    page.get_by_label("Keep this baseline").uncheck()

    # A file that one project refused is not tried on the next.
    pick_file(page, "Requests", "refused.csv", REQUESTS.encode())
    expect(card(page, "Requests")).to_contain_text("Nothing was changed.")
    press(page, "Start over")
    pick_file(page, "Tools", "t.json", TOOLS.encode())
    expect(card(page, "Tools")).to_contain_text("t.json: 2 tools")
    expect(card(page, "Requests")).not_to_contain_text("refused.csv")
    page.get_by_text("Other projects: 2").click()
    page.get_by_role("button", name="Open: sample-tools.json and sample-").click()
    expect(score(page)).to_contain_text("21 of 24 right")


def test_live_replies_are_offered_kept_after_stop_and_labelled_from_the_chat(visitor):
    page = visit_with_fake_model(visitor(), WORKBENCH)
    pick_file(page, "Requests", "r.csv", REQUESTS.encode("windows-1252"))
    expect(card(page, "Requests")).to_contain_text("Add your tools first.")
    press(card(page, "Tools"), "Paste")
    pasted = page.get_by_role("dialog").get_by_label("Text")
    pasted.fill('{"mcpServers": {"shop": {"command": "shop", "env": {"KEY": "sk-secret"}}}}')
    press(page, "Use these tools")
    expect(page.get_by_role("dialog").locator(".problem")).not_to_be_empty()
    assert "sk-secret" not in page.evaluate("JSON.stringify([sessionStorage, localStorage])")
    pasted.fill(TOOLS)
    press(page, "Use these tools")
    expect(card(page, "Requests")).to_contain_text("r.csv: 3 requests")

    steer(page, replies=[call("pay"), call("pay")], holdAtJob=3)
    press(page, "Run")
    press(page, DOWNLOAD)
    expect(page.locator(".bench-bar")).to_contain_text("2 of 3 answered, 1 right. About")
    expect(page.locator(".row").first).to_contain_text(f"Grüße {MARKUP}")
    expect(page.locator(".bench-dialog :disabled")).to_have_count(0)
    choose_a_model = open_ask(page).get_by_role("button", name="Choose a model")
    expect(choose_a_model).to_be_disabled()
    page.get_by_role("button", name="Stop", exact=True).dispatch_event("click")
    expect(choose_a_model).to_be_enabled()
    page.keyboard.press("Escape")
    expect(page.locator(".bench-bar")).to_contain_text("Stopped at 2 of 3")
    steer(page, replies=[call("cart_add"), call("pay"), "Paid."], holdAtJob=None)
    press(page, "Run")
    expect(score(page)).to_contain_text("1 live, 2 kept from an earlier run")
    expect(description_of(page, "pay")).to_have_value(f"Zahlt für {MARKUP}")

    open_tab(page, "Chat")
    page.get_by_label("Your message").fill("Settle up")
    page.keyboard.press("Enter")
    page.get_by_label("Result of pay").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator(".said")).to_have_text(["Settle up", "pay()", MARKUP, "Paid."])
    press(page, "Label this message")
    press(page, "Save")
    expect(card(page, "Requests")).to_contain_text("4 requests")
    open_tab(page, "Requests")
    press(page, "Edit: Add it")
    page.get_by_label("Tool that it needs").select_option("No tool")
    press(page, "Save")
    expect(page.get_by_role("tabpanel")).to_contain_text("Add itNeeds none")
    expect(page.get_by_role("button", name="Edit: Add it")).to_be_focused()
    press(page, "Remove: Settle up")
    expect(card(page, "Requests")).to_contain_text("3 requests")
    press(page, "Undo")
    expect(page.get_by_role("tabpanel")).to_contain_text("Settle upNeeds pay")
    assert page.locator(".bench img").count() == 0

    page.context.route("**/worker/worker.js", lambda route: route.abort())
    page.reload()
    expect(card(page, "Tools").get_by_role("button", name="Try again")).to_be_visible()
    expect(card(page, "Tools")).not_to_contain_text("cannot be used")
    open_tab(page, "Chat")
    expect(page.get_by_role("button", name="Label this message")).to_be_disabled()


def test_the_exported_command_gives_the_same_figures_for_the_same_replies(
    visitor, toolcourse, tmp_path
):
    def answer(body):
        is_told = "greetings" in body["tools"][0]["function"]["description"]
        request = body["messages"][-1]["content"]
        assert body["messages"][0]["content"] == "It's $HOME."
        if is_told and request.startswith("Grüße"):
            return chat_reply("Hallo.")
        return chat_reply(calls=[("1", "pay", {})])

    with provider_for_browsers() as provider:
        provider.replies = [answer] * 9
        page = visit(visitor(may_reach=(provider.url,)), WORKBENCH)
        pick_file(page, "Tools", "t.json", TOOLS.encode("utf-16"))
        expect(card(page, "Tools")).to_contain_text("2 tools")
        pick_file(page, "Requests", "r.csv", REQUESTS.encode("utf-16"))
        expect(card(page, "Requests")).to_contain_text("3 requests")
        open_tab(page, "Tools")
        page.get_by_label("System prompt").fill("It's $HOME.")
        page.get_by_label("Who answers").select_option("Your own server")
        press(page, "Run")
        page.get_by_label("Address").fill(f"{provider.url}/v1")
        page.get_by_label("Model name").fill("mine")
        press(page, "Use this model")
        press(page, "Run")
        expect(score(page)).to_contain_text("1 of 3 right")
        description_of(page, "pay").fill("Pays. Not for greetings.")
        press(page, "Run")
        expect(page.locator(".lead")).to_contain_text("1 fixed and 0 broken")

        open_tab(page, "Export")
        zipfile.ZipFile(download(page, "Download all")).extractall(tmp_path)
        _, *arguments = shlex.split(page.locator(".command").first.text_content())
        ran = toolcourse(*arguments, "--json", "--html", "again.html")
    assert json.loads(ran.stdout) == json.loads((tmp_path / "report.json").read_bytes())
    assert (tmp_path / "again.html").read_text("utf-8") == (tmp_path / "report.html").read_text(
        "utf-8"
    )
    assert '"\'=1+1 bezahlen"' in (tmp_path / "requests.csv").read_text("utf-8")
