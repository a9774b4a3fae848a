"""The `toolcourse` command. Each command imports what it needs, so that all of them start fast."""

import asyncio
import errno
import io
import subprocess
import sys
import textwrap
import webbrowser
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from ..course.lesson import LessonError
from ..errors import RunError
from ..evaluation.errors import InputError
from ..models import configured_model
from .building import BuildError, built_site, write_site
from .places import COURSE
from .serving import DEFAULT_PORT, HOST, SiteServer
from .terminal import fail, printable

app = typer.Typer(
    help="Tool Calling, Hands On: how language models choose and call tools.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)


@app.command()
def serve(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free port.")] = DEFAULT_PORT,
    open_browser: Annotated[bool, Option("--open/--no-open", help="Open a browser.")] = True,
) -> None:
    """Build the course and serve it on this machine."""
    try:
        server = SiteServer(port)
    except OSError as error:
        why = "is in use" if error.errno == errno.EADDRINUSE else f"failed ({error.strerror})"
        fail(f"Port {port} {why}. Choose another with --port.")
    with server:
        server.folder = built_site()
        print(f"The course is at {server.url} (Ctrl+C stops it)", flush=True)
        if open_browser:
            webbrowser.open(server.url)
        server.serve_forever()


@app.command()
def build(folder: Annotated[Path, Argument(metavar="DIR")]) -> None:
    """Write the static site, for any host and any sub-path."""
    write_site(folder)
    print(f"The site is in {folder}")


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(
    context: typer.Context,
    folder: Annotated[Path, Argument(metavar="[DIR]")] = Path("toolcourse-lessons"),
) -> None:
    """Open your own copy of the lessons in JupyterLab. Options after DIR go to JupyterLab."""
    from .lab import copy_lessons

    if folder.name.startswith("-"):
        folder, context.args = Path("toolcourse-lessons"), [str(folder), *context.args]
    added = copy_lessons(folder)
    print(f"Your lessons are in {folder}: {len(added)} added, none overwritten.", flush=True)
    jupyter = [sys.executable, "-m", "jupyterlab", f"--ServerApp.root_dir={folder}"]
    raise typer.Exit(subprocess.call([*jupyter, *context.args]))


@app.command()
def ask(question: Annotated[list[str], Argument(metavar="QUESTION")]) -> None:
    """Find the passages that answer a question. With TOOLCOURSE_MODEL set, a tutor answers."""
    from ..course.search import LONGEST_QUESTION, CourseSearch
    from .passages import read_passages
    from .tutor import Tutor

    asked, search = " ".join(question), CourseSearch(read_passages(COURSE))
    if len(asked) > LONGEST_QUESTION:
        fail(f"A question can be at most {LONGEST_QUESTION} characters long.")
    if model := configured_model():
        text, cited = asyncio.run(Tutor(model, search).answer(asked))
        print(f"{printable(text)}\n\nThat was written by {model.model}. Check it against:")
        found = [(f"[{number}]", passage, "") for number, passage in cited.items()]
    else:
        print("This is a search of the course, not a model.")
        found = [(f"{n}.", each, each["excerpt"]) for n, each in enumerate(search.ask(asked), 1)]
    for mark, passage, excerpt in found:
        print(f"\n{mark} {passage['page']}: {passage['heading']}")
        link = f"http://{HOST}:{DEFAULT_PORT}/{passage['url']}"
        print(textwrap.indent("\n".join([*textwrap.wrap(excerpt, 88), link]), "   "))
    print("\nThe links open while `toolcourse serve` runs." if found else "No passage matches.")


@app.command("eval")
def evaluate(
    tools: Annotated[
        str, Argument(help="A JSON file, a Python module, or an MCP server's command in quotes.")
    ],
    requests: Annotated[Path, Argument(help="Labelled requests, as CSV or JSON Lines.")],
    as_json: Annotated[bool, Option("--json", help="Print the result as JSON.")] = False,
    html: Annotated[Path | None, Option(help="Also write a report to this file.")] = None,
    min_accuracy: Annotated[
        float, Option(min=0, max=1, help="Exit with 1 below this share, such as 0.8.")
    ] = 0,
    recording: Annotated[
        Path | None, Option(help="Where a model's replies are kept. Default: the cache.")
    ] = None,
) -> None:
    """Measure how well your own tools route. No handler runs."""
    from .eval_command import run_eval

    raise typer.Exit(run_eval(tools, requests, as_json, html, min_accuracy, recording))


@app.command()
def record(
    file: Path,
    note: Annotated[str, Option(help="The model's revision and the server's command.")] = "",
) -> None:
    """Put the course's experiments to the model in TOOLCOURSE_MODEL, and record its replies."""
    from ..samples.recorder import configured_recorder, record_into

    if not (recorder := configured_recorder(file, note)):
        fail("Set TOOLCOURSE_MODEL to the model to record.")

    async def report() -> None:
        async for line in record_into(recorder):
            print(line, flush=True)

    print(f"Recording to {file}. If it is interrupted, the same command goes on.", flush=True)
    asyncio.run(report())


@app.command()
def refresh(notebooks: Annotated[list[Path], Argument(exists=True, dir_okay=False)]) -> None:
    """For authors: run lessons from the top, store their outputs and fold their answers."""
    from .refresh import refresh

    for path in notebooks:
        refresh(path)
        print(f"Refreshed {path}")


def main() -> None:
    """Run a command. A failure that the user can mend gets one line, not a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # A Windows pipe is not UTF-8.
    try:
        app()
    except OSError as error:
        fail(f"Cannot use {error.filename}: {error.strerror}." if error.filename else str(error))
    except (BuildError, InputError, LessonError, RunError) as error:
        fail(str(error))
