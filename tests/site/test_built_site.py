import gzip
import inspect
import json
import re
import subprocess
import sys
from html import unescape
from itertools import pairwise
from textwrap import dedent
from urllib.parse import unquote, urljoin, urlsplit

import pytest
from bs4 import BeautifulSoup

from tests.notebooks.proof import LESSONS, each_lesson, run
from tutorial_lib.core.run import Run
from tutorial_lib.lessons.markdown_text import parse as parse_markdown
from tutorial_lib.lessons.paths import COURSE
from tutorial_lib.lessons.session import Session


def parse(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def test_no_link_or_anchor_is_dead_and_nothing_loads_from_elsewhere(site):
    pages = {path: parse(path) for path in site.rglob("index.html")}
    ids = {path: [tag["id"] for tag in page.select("[id]")] for path, page in pages.items()}
    assert len(pages) > len(LESSONS)
    for path, page in pages.items():
        here = f"/base/{path.relative_to(site).as_posix()}"
        for tag in page.select("[href], [src]"):
            link = urlsplit(urljoin(here, tag.get("href", tag.get("src"))))
            if link.netloc:
                assert tag.name == "a" or tag.get("rel") == ["canonical"], f"{here} loads {link}"
                continue
            assert link.path.startswith("/base/"), f"{here}: {link.path} leaves a sub-path"
            target = site / unquote(link.path).removeprefix("/base/")
            target = target / "index.html" if target.is_dir() else target
            assert target.is_file(), f"{here}: dead link {link.path}"
            assert not link.fragment or link.fragment in ids[target], (
                f"{here}: dead {link.geturl()}"
            )
    for name in ("passages.json", "questions.json"):
        for entry in json.loads(next(site.glob(f"assets/course-*/{name}")).read_bytes()):
            folder, anchor = entry["url"].split("#")
            assert anchor in ids[site / folder / "index.html"], entry["url"]
    listed = re.findall(r"\]\((.+?)\)", (site / "llms.txt").read_text("utf-8"))
    assert [(site / name).is_file() for name in listed] == [True] * len(LESSONS)


def test_the_404_page_has_the_styles_and_the_scripts_of_the_course(site):
    link = parse(site / "404.html").select_one("link[href$='course.css']")
    styles = next(site.glob("assets/course-*/course.css"))
    assert link["href"].endswith(f"/{styles.relative_to(site).as_posix()}")
    script = parse(site / "404.html").select_one("script[type=module]")
    assert script["src"] == link["href"].replace("course.css", "page/main.js")


def test_a_glossary_entry_leaves_out_an_earlier_sentence_that_ends_in_a_quote(site):
    entries = parse(site / "reference/glossary/index.html").select("dd")
    assert [entry for entry in entries if entry.text.strip().startswith("The context window is")]


@pytest.mark.parametrize("name", ["glossary", "cheat-sheet"])
def test_the_reference_pages_draw_on_every_lesson(site, name):
    links = parse(site / "reference" / name / "index.html").article.select("a[href]")
    addresses = " ".join(link["href"] for link in links)
    assert [lesson.slug for lesson in LESSONS if lesson.slug not in addresses] == []


@each_lesson
def test_a_lesson_page_is_light_and_shows_no_machinery(site, lesson):
    path = site / "notebooks" / lesson.slug / "index.html"
    page = parse(path)
    assert path.stat().st_size <= 150_000
    loaded = page.select("script[src], link[rel=stylesheet], link[rel=modulepreload]")
    files = [path, *(path.parent / tag.get("src", tag.get("href")) for tag in loaded)]
    assert sum(len(gzip.compress(file.read_bytes())) for file in files) <= 250_000
    for machinery in ("In [", "Question(", "@exercise", "break_it", "<!--"):
        assert machinery not in page.article.get_text()
    assert not page.select("details[open]")


@each_lesson
def test_the_downloaded_script_runs_and_passes_every_check(site, lesson, tmp_path):
    script = site / "notebooks" / lesson.slug / f"{lesson.slug}.py"
    done = subprocess.run([sys.executable, script], cwd=tmp_path, capture_output=True, timeout=120)
    assert done.returncode == 0, done.stderr.decode()
    assert done.stdout.count(b"[passed]") == len(lesson.having("check"))
    assert script.with_suffix(".ipynb").read_bytes() == lesson.path.read_bytes()


def test_search_ask_and_markdown_give_away_no_solution_or_key(site):
    files = [site / "search/search_index.json", *site.glob("assets/course-*/passages.json")]
    index, passages = (json.loads(file.read_bytes()) for file in files)
    texts = [unescape(entry["text"]) for entry in index["docs"]]
    texts += [text for each in passages for text in each["paragraphs"] + each["pointers"]]
    texts += [file.read_text("utf-8") for file in site.glob("notebooks/*/*.md")]
    public = " ".join(" ".join(texts).split())
    pages = "".join(file.read_text("utf-8") for file in site.glob("notebooks/*/index.html"))
    for lesson in LESSONS:
        for question in lesson.questions:
            assert not [option for option in question["options"] if option["why"] in public]
    assert "Show the solution" not in public
    solutions = re.findall(r"Show the solution</summary><pre>(.*?)</pre>", pages, re.DOTALL)
    assert len(solutions) == sum(len(lesson.having("exercise")) for lesson in LESSONS)
    assert not [code for code in solutions if " ".join(unescape(code).split()) in public]


def examples_in(page):
    tokens = parse_markdown((COURSE / "docs" / f"{page}.md").read_text("utf-8"))
    return [token.content for token in tokens if token.info == "python"]


@pytest.mark.parametrize(
    "page", ["authoring", "reference/mcp", "reference/shipping", "reference/tool-system"]
)
async def test_the_manuals_examples_run(page):
    session = Session()
    await run(session, dedent(SET_UP))
    examples = examples_in(page)
    assert examples
    for example in examples:
        assert not (await run(session, example)).error, example


async def test_the_manuals_check_fails_after_its_own_break():
    (check,) = [code for code in examples_in("authoring") if "with done_when" in code]
    session = Session()
    await run(session, dedent(SET_UP).replace("ge=1, le=10", "ge=1"))
    assert (await run(session, check)).error["kind"] == "AssertionError"


def test_the_home_page_counts_the_course_and_each_lesson_links_to_its_neighbours(site):
    questions = sum(len(lesson.questions) for lesson in LESSONS)
    home = parse(site / "index.html").get_text()
    assert f"{len(LESSONS)} lessons" in home
    assert f"{questions} questions" in home
    for earlier, later in pairwise(LESSONS):
        for side, here, there in [("Next", earlier, later), ("Previous", later, earlier)]:
            page = (site / "notebooks" / here.slug / "index.html").read_text("utf-8")
            assert f'{side}: <a href="../{there.slug}/">' in page


SET_UP = """
    from tutorial_lib import Tool, done_when
    from tutorial_lib.course import Question, Quiz, exercise
    from typing import Annotated
    from tutorial_lib import Field
    def search(query: str, limit: Annotated[int, Field(ge=1, le=10)] = 5): return query
    search_tool = Tool(search, description="Search.")
"""


def test_read_the_library_shows_the_source_as_it_is(site):
    page = parse(site / "reference/read-the-library/index.html")
    shown = [code.get_text() for code in page.select("pre > code")]
    assert dedent(inspect.getsource(Run.events)) in shown
