"""The MkDocs plugin that turns a folder of notebooks into the course."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import PluginError
from mkdocs.plugins import BasePlugin, event_priority, get_plugin_logger
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page
from mkdocs.structure.toc import get_toc
from mkdocs.utils import get_relative_url, write_file
from mkdocs_jupyter.config import settings

from ..browser.embedder_files import EMBEDDER_FOLDER
from ..browser.model_files.manifest import MANIFEST, MODEL_FOLDER, manifest_text
from ..browser.runtime import ensure_runtime, runtime_folder
from ..browser.steps import RuntimeUnavailableError
from ..lessons.errors import LessonError
from ..lessons.exports import as_markdown, as_script, llms_txt
from ..lessons.outline import LessonEntry, read_outline
from ..lessons.paths import digest
from .assets import course_assets, modules_to_preload
from .generated_sections import fill_in
from .lesson_page import finish_page
from .notices import NOTICES_FILE, notices_text
from .rendering import TEMPLATES, render
from .runtime_files import add_runtime
from .search_index import improve_index
from .wide_tables import mark_wide_tables

log = get_plugin_logger("toolcourse")
CHARSET = '<meta charset="utf-8">'
"""The first tag in the head of the theme's pages."""


@contextmanager
def _lesson_errors_as_messages() -> Iterator[None]:
    """MkDocs prints a PluginError as one line, and anything else as a traceback."""
    try:
        yield
    except LessonError as error:
        raise PluginError(str(error)) from None


def _require_readable_cells(outline: list[LessonEntry]) -> None:
    """A draft with other faults still builds, so that its author can look at it."""
    cells = [cell for entry in outline for cell in entry.lesson.cells]
    if problems := [f"{cell.place}: {cell.problem}" for cell in cells if cell.problem]:
        raise LessonError("\n".join(problems))


def _expected_runtime(config: MkDocsConfig) -> Path | None:
    """Where the runtime is or will be, or None if cells will not run.

    `toolcourse` sets `extra.cells_run`, and makes and adds the runtime itself.
    Under a plain `mkdocs` command, the plugin does both.
    """
    if "cells_run" in config.extra:
        return runtime_folder() if config.extra["cells_run"] else None
    try:
        return ensure_runtime()
    except RuntimeUnavailableError as error:
        log.info("Cells will not run in the page. %s", error)
        return None


class _Notebook(File):
    """A lesson is a page in the menu, even in a build that leaves out mkdocs-jupyter."""

    def is_documentation_page(self) -> bool:
        return True


class CoursePlugin(BasePlugin):  # type: ignore[no-untyped-call, type-arg]
    """Works with mkdocs-jupyter, which makes a page of each notebook and renders its prose."""

    def on_config(self, config: MkDocsConfig) -> None:
        config.theme.dirs.insert(0, str(TEMPLATES / "theme"))

    @event_priority(100)
    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        course = Path(config.config_file_path).parent
        settings.templates_dir = str(TEMPLATES)
        self.runtime = _expected_runtime(config)
        with _lesson_errors_as_messages():
            outline = read_outline(course / "notebooks", config.nav or [])
            _require_readable_cells(outline)
            self.assets = course_assets(course, outline, self.runtime)
        self.entries = {entry.source: entry for entry in outline}
        # Named for its contents, so that a browser never mixes old scripts with a new page.
        self.assets_folder = f"assets/course-{digest(self.assets.values())}"
        for name, text in self.assets.items():
            path = f"{self.assets_folder}/{name}"
            files.append(File.generated(config, path, content=text.encode()))
        for source in self.entries:
            files.append(_Notebook(source, str(course), config.site_dir, config.use_directory_urls))
        return files

    def on_nav(self, nav: Any, /, **_: Any) -> None:
        for page in nav.pages:
            if entry := self.entries.get(page.file.src_uri):
                page.title = f"{entry.number}. {entry.title}"

    def on_page_markdown(self, markdown: str, /, *, page: Page, **_: Any) -> str:
        if page.file.src_uri in self.entries:
            return markdown
        with _lesson_errors_as_messages():
            return fill_in(markdown, list(self.entries.values()))

    @event_priority(100)
    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        html = mark_wide_tables(html)
        if not (entry := self.entries.get(page.file.src_uri)):
            return html
        lessons = [each.lesson for each in self.entries.values()]
        with _lesson_errors_as_messages():
            html, contents = finish_page(html, entry, lessons, self.runtime is not None)
        page.toc = get_toc(contents)  # type: ignore[arg-type]
        page.meta["description"] = entry.lesson.summary.replace("`", "").replace('"', "'")
        return html

    def on_post_page(self, output: str, /, *, page: Page, **_: Any) -> str:
        assets = get_relative_url(self.assets_folder, page.url)
        is_lesson = page.file.src_uri in self.entries
        start = render("head_start.html", assets=assets, starts_python=is_lesson and self.runtime)
        end = render("head.html", assets=assets, modules=modules_to_preload(self.assets, is_lesson))
        output = output.replace(CHARSET, f"{CHARSET}{start}", 1)
        return output.replace("</head>", f"{end}</head>", 1)

    def on_post_template(self, output: str, /, *, template_name: str, config: MkDocsConfig) -> str:
        if template_name != "404.html":
            return output
        # This page is shown at any address, so its links cannot be relative.
        root = urlsplit(config.site_url or "/").path
        end = render("head.html", assets=f"{root}{self.assets_folder}", modules=[])
        return output.replace("</head>", f"{end}</head>", 1)

    @event_priority(-100)  # After the search plugin has written its index.
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        site, entries = Path(config.site_dir), list(self.entries.values())
        texts = {"llms.txt": llms_txt(config.site_name, config.site_description or "", entries)}
        # `toolcourse build` and `toolcourse serve` replace these when they add the models.
        for folder in (MODEL_FOLDER, EMBEDDER_FOLDER):
            texts[f"{folder}/{MANIFEST}"] = manifest_text("not-included")
        for entry in entries:
            texts[f"{entry.url}{entry.lesson.slug}.py"] = as_script(entry.lesson)
            texts[f"{entry.url}{entry.lesson.slug}.md"] = as_markdown(entry.lesson)
        for name, text in texts.items():
            write_file(text.encode(), str(site / name))
        improve_index(site / "search" / "search_index.json", entries)
        if not self.runtime:
            write_file(notices_text(None).encode(), str(site / NOTICES_FILE))
        elif "cells_run" not in config.extra:
            add_runtime(site, self.runtime)
