"""The Workbench's Python, called as the page calls it."""

import base64
import io
import json
import shlex
import zipfile

import pytest

from tests.models.providers.provider_server import chat_reply, check_chat
from tutorial_lib.browser.in_page.workbench import running
from tutorial_lib.browser.in_page.workbench.actions import carry_out
from tutorial_lib.evaluation.errors import InputError
from tutorial_lib.evaluation.request_files import parse_requests
from tutorial_lib.samples import help_desk

COURSE, WORDS = {"kind": "course"}, {"kind": "words"}
SERVER = {"kind": "own", "own": {"api": "openai-chat", "address": "http://here", "model": "a'b"}}
TOOLS = json.dumps({"cart.add": "Adds to the cart.", "pay": "Pays."})
EMPTY = {"tools": None, "descriptions": {}, "requests": None, "system": ""}
NO_RUNS = {"latest": None, "baseline": None}


class FakePage:
    """Its server gives these replies in turn. A number is a refusal with that status."""

    def __init__(self, *replies):
        self.replies, self.bodies, self.news = list(replies), [], []

    async def call(self, service, data, on_piece):
        self.bodies.append(json.loads(data))
        check_chat(self.bodies[-1])
        reply = self.replies.pop(0)
        if isinstance(reply, int):
            return {"status": reply, "text": "This is over the maximum context length."}
        return on_piece(json.dumps(reply))


async def ask(action, *data, page=None):
    page = page or FakePage()
    told = await carry_out(action, json.dumps(data), page, page.news.append)
    return json.loads(told).get("answer", json.loads(told))


def project_on(requests="", tools=TOOLS):
    requests_file = {"name": "r.csv", "text": requests} if requests else None
    return EMPTY | NO_RUNS | {"tools": {"name": "t", "text": tools}, "requests": requests_file}


async def read(action, project, name, data, *options):
    return await ask(action, project, name, base64.b64encode(data).decode(), *options)


async def test_the_sample_and_its_suggested_fix_are_recorded_and_held_out_rows_stay_hidden():
    project, page = EMPTY | await ask("sample"), FakePage()
    before = await ask("run", project, COURSE, {}, page=page)
    after = await ask(
        "run", project | {"descriptions": help_desk.SUGGESTED_DESCRIPTIONS}, COURSE, {}
    )
    results = await ask("results", after, before)
    assert results["who"] == "Answered by Granite 4.0 350M: 24 from a recording."
    assert results["comparison"].startswith("4 fixed and 1 broken, of 24 compared.")
    assert [len(results["fixed"]), len(results["broken"]), results["heldOut"]] == [3, 0, 8]
    held_out = [
        each["cells"]["request"] for each in await ask("requests", project) if each["isHeldOut"]
    ]
    shown = json.dumps([results, page.news])
    assert len(held_out) == 8 and not any(request in shown for request in held_out)


async def test_a_stored_run_scores_the_same_after_a_reload_and_only_refusals_are_asked_again():
    project = project_on("request,tool\nAdd it,cart.add\nToo long,pay")
    page = FakePage(chat_reply(calls=[("1", "cart_add", {})]), 400)
    first = await ask("run", project, SERVER, {}, page=page)
    results = await ask("results", first, None)
    assert results["score"].startswith("1 of 1 right") and results["notScoredCount"] == 1
    running._reports.clear()
    assert await ask("results", first, None) == results

    second = await ask("run", project, SERVER, first["replies"], page=FakePage(chat_reply("No.")))
    results = await ask("results", second, None)
    assert results["who"] == "Answered by a'b: 1 live, 1 kept from an earlier run."
    assert [(pair["needed"], pair["chosen"]) for pair in results["misses"]] == [("pay", None)]


async def test_a_bad_file_gets_the_commands_own_error():
    data = "request;tool\nZahl für mich;pai\n".encode("windows-1252")
    with pytest.raises(InputError) as refusal:
        parse_requests(data, "r.csv", ["cart.add", "pay"])
    assert (await read("readRequests", project_on(), "r.csv", data))["problem"] == str(
        refusal.value
    )


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("my tools.py", b"TOOLS = []", "toolcourse tools 'my tools.py' > tools.json"),
        ("pasted", b"def pay(): ...", "toolcourse tools my_tools.py > tools.json"),
        ("pasted", b"npx -y a-server\n", "toolcourse tools 'npx -y a-server' > tools.json"),
        ("r.csv", b"request,tool", "Add it under Requests."),
    ],
)
async def test_what_a_page_cannot_read_as_tools_gets_advice(name, data, advice):
    assert (await read("readTools", EMPTY, name, data))["problem"].endswith(advice)


async def test_new_tools_drop_the_samples_requests_and_never_a_users():
    from_the_sample = await read("readTools", EMPTY | await ask("sample"), "t", TOOLS.encode())
    assert from_the_sample["changes"]["requests"] is None
    own = await read("readTools", project_on("request,tool\nPay,pay"), "t", b'{"other": "Else."}')
    assert "requests" not in own["changes"]


async def test_an_edit_of_the_samples_tools_keeps_its_requests_and_runs():
    is_an_edit = True
    edit = await read("readTools", EMPTY | await ask("sample"), "t", TOOLS.encode(), is_an_edit)
    assert list(edit["changes"]) == ["tools", "descriptions"]


async def test_an_edited_description_has_no_schema_checked_again(monkeypatch):
    project = project_on(tools='{"pay": "Pays."}')
    before = await ask("tools", project)
    monkeypatch.delattr("tutorial_lib.mcp.schema_validator.SchemaValidator")
    after = await ask("tools", project | {"descriptions": {"pay": ""}})
    assert before["faults"] == []
    assert [fault["kind"] for fault in after["faults"]] == ["missing description"]


async def test_an_unexpected_failure_is_not_blamed_on_the_files():
    assert (await ask("tools", {}))["isPythonsFault"]
    assert "isPythonsFault" not in await ask("tools", EMPTY)


async def test_a_request_is_added_changed_and_removed():
    project = project_on("request,tool\nPay,pay")
    project["requests"] = await ask("changeRequest", project, None, {"request": "Hi", "tool": ""})
    pay, hello = await ask("requests", project)
    row = {"request": "Pay now", "tool": "pay or none", "split": "Held out"}
    project["requests"] = await ask("changeRequest", project, pay["id"], row)
    project["requests"] = await ask("changeRequest", project, hello["id"], None)
    (left,) = await ask("requests", project)
    assert left["cells"] == row | {"split": "held-out"}
    assert "another tab" in (await ask("changeRequest", project, pay["id"], None))["problem"]
    mistyped = await ask("changeRequest", project, None, {"request": "Pay", "tool": "pai"})
    assert mistyped["problem"] == "It was not saved: no tool is named 'pai'. Did you mean 'pay'?"


async def test_a_chat_carries_on_with_typed_results_and_its_history_can_label_a_request():
    project = project_on() | {"system": "Be brief."}
    two_calls = chat_reply(calls=[("", "cart_add", {}), ("", "pay", {})])
    page = FakePage(two_calls, chat_reply("Done."), chat_reply("Bye."))
    turn = {"history": "[]"}
    for said in [{"message": "Buy it"}, {"results": ["Added", "Paid"]}, {"message": "Thanks"}]:
        turn = await ask("chat", project, SERVER, turn["history"], said, page=page)
    sent = [message["content"] for message in page.bodies[-1]["messages"] if message["content"]]
    assert sent == ["Be brief.", "Buy it", "Added", "Paid", "Done.", "Thanks"]

    row = {"request": "Thanks", "tool": "", "earlier_messages": turn["earlier"]}
    saved = json.loads((await ask("changeRequest", project, None, row))["text"])
    assert saved["earlier_messages"][1] == {"tool": "cart.add", "arguments": {}, "result": "Added"}


async def test_the_command_is_quoted_and_requests_that_csv_would_garble_are_exported_as_json():
    project = project_on(json.dumps({"request": "a,pay\nb,pay\nc", "tool": "pay"})) | {
        "system": "$(date)"
    }
    exports = await ask("exports", project, SERVER)
    assert exports["names"] == ["tools.json", "requests.jsonl", "system.txt"]
    assert exports["forCi"] == (
        "toolcourse eval tools.json requests.jsonl "
        """--model 'openai-chat:a'"'"'b@http://here' --system @system.txt"""
    )


async def test_a_run_with_no_request_in_common_is_no_baseline():
    before = await ask("run", project_on("request,tool\nPay,pay"), WORDS, {})
    after = await ask("run", project_on("request,tool\nAdd,cart.add"), WORDS, {})
    assert (await ask("results", after, before))["comparison"] is None


@pytest.mark.needs_weights
async def test_the_command_scores_the_pages_own_replies_from_the_courses_model(
    toolcourse, tmp_path
):
    project = EMPTY | await ask("sample")
    project["baseline"] = await ask("run", project, COURSE, {})
    # Replies that the model would not give, so that only their export can explain the figures.
    silence = json.dumps({"text": "No.", "calls": [], "cut_off": False, "native": None})
    project["latest"] = await ask(
        "run", project, COURSE, dict.fromkeys(project["baseline"]["replies"], silence)
    )
    archive = base64.b64decode(await ask("export", project, COURSE, "workbench.zip"))
    zipfile.ZipFile(io.BytesIO(archive)).extractall(tmp_path)

    _, *arguments = shlex.split((await ask("exports", project, COURSE))["toCompare"])
    result = json.loads(toolcourse(*arguments, "--json").stdout)
    assert result == json.loads((tmp_path / "report.json").read_bytes())
    assert (result["right"], len(result["baseline"]["broken"])) == (2, 16)
