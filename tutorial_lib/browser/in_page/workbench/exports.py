"""The files that the Workbench exports, and the commands that take them."""

import base64
import io
import json
import shlex
import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from ....course.eval_html import findings_html
from ....evaluation.errors import InputError
from ....evaluation.model_run import evaluate_calls, recording_notes
from ....evaluation.request_files import parse_requests
from ....evaluation.writing import requests_as_csv, requests_as_json_lines, tools_as_json
from ....models.local.transport import local_model
from ....models.recording import RecordingTransport
from ..calls import Json
from .answering import FinishedRunModel
from .inputs import Inputs
from .running import findings_of

ARCHIVE = "workbench.zip"
REPLIES = "replies.jsonl"
"""The course's model rounds differently in a terminal, so only these give the very same figures."""


async def list_exports(project: Json, answerer: Json) -> Json:
    """The names of the files that can be exported, and the commands to run on them."""
    names = list(_input_files(project))
    commands = {}
    command = _command(names, answerer)
    if latest := project["latest"]:
        names += ["report.html", "report.json"]
        if (await findings_of(latest, project["baseline"])).comparison:
            names.append("baseline.json")
        if latest["answerer"]["kind"] == "course":
            names.append(REPLIES)
    if command:
        gate = ["--baseline", "report.json", "--max-broken", "0"] if latest else []
        commands["forCi"] = shlex.join([*command, *gate])
        if "baseline.json" in names:
            replay = ["--recording", REPLIES] if REPLIES in names else []
            commands["toCompare"] = shlex.join([*command, *replay, "--baseline", "baseline.json"])
        if REPLIES in names:
            commands["forABaseline"] = f"{shlex.join(command)} --json > report.json"
    return {"names": names, **commands}


async def export_file(project: Json, answerer: Json, name: str) -> str:
    """One file's bytes in base64. The archive holds them all, and the command for CI."""
    if name != ARCHIVE:
        return base64.b64encode(await _content_of(name, project)).decode()
    listed = await list_exports(project, answerer)
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        for each in listed["names"]:
            files.writestr(each, await _content_of(each, project))
        if "forCi" in listed:
            files.writestr("evaluate.sh", listed["forCi"] + "\n")
    return base64.b64encode(archive.getvalue()).decode()


async def _content_of(name: str, project: Json) -> bytes:
    if name == REPLIES:
        return await _recording_of(project["latest"])
    if name == "report.html":
        findings = await findings_of(project["latest"], project["baseline"])
        return findings_html(findings).encode(errors="backslashreplace")
    if name == "report.json":
        findings = await findings_of(project["latest"], project["baseline"])
    elif name == "baseline.json":
        findings = await findings_of(project["baseline"])
    else:
        return _input_files(project)[name]
    return (json.dumps(findings.as_data(), indent=2) + "\n").encode()


async def _recording_of(run: Json) -> bytes:
    """A run of the course's model, as a file for `--recording`."""
    inputs = Inputs(run)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, REPLIES)
        model = RecordingTransport(
            FinishedRunModel(run["replies"]), path, recording_notes(local_model())
        )
        await evaluate_calls(model, inputs.tools, inputs.examples, system=inputs.system)
        return path.read_bytes()


def _input_files(project: Json) -> dict[str, bytes]:
    inputs = Inputs(project)
    files = {"tools.json": tools_as_json(inputs.tools).encode()}
    # Requests that do not fit the tools are left out. The page says what is wrong with them.
    with suppress(InputError):
        files |= _requests_file(inputs)
    if inputs.system:
        files["system.txt"] = f"{inputs.system}\n".encode()
    return files


def _requests_file(inputs: Inputs) -> dict[str, bytes]:
    """CSV, unless it would not read back the same, as when a request itself looks like rows."""
    examples = inputs.require_examples()
    with suppress(InputError, UnicodeEncodeError):
        data = requests_as_csv(examples).encode("utf-8-sig")  # Excel needs the mark to see UTF-8.
        read_back = parse_requests(data, "requests.csv", inputs.tool_names)
        if requests_as_json_lines(read_back) == requests_as_json_lines(examples):
            return {"requests.csv": data}
    return {"requests.jsonl": requests_as_json_lines(examples).encode()}


def _command(file_names: list[str], answerer: Json) -> list[str] | None:
    requests = [name for name in file_names if name.startswith("requests.")]
    if not requests:
        return None
    system = ["--system", "@system.txt"] if "system.txt" in file_names else []
    return ["toolcourse", "eval", "tools.json", *requests, "--model", _setting(answerer), *system]


def _setting(answerer: Json) -> str:
    if answerer["kind"] == "own":
        return "{api}:{model}@{address}".format_map(answerer["own"])
    return "local" if answerer["kind"] == "course" else "words"
