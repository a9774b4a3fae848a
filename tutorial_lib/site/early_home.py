"""Writes the home page before the rest of the site, so that a newcomer can start reading."""

from collections.abc import Callable
from typing import Any

from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import Files
from mkdocs.structure.nav import Navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import write_file


class EarlyHomePlugin(BasePlugin):  # type: ignore[no-untyped-call, type-arg]
    """MkDocs renders every page's Markdown before it writes any page. This does not wait."""

    def __init__(self, on_written: Callable[[], None]) -> None:
        self._on_written = on_written

    def on_nav(self, nav: Navigation, /, **_: Any) -> None:
        self._nav = nav

    @event_priority(-100)  # After the other plugins have finished the content.
    def on_page_content(
        self, html: str, /, *, page: Page, config: MkDocsConfig, files: Files
    ) -> None:
        if not page.is_homepage:
            return
        for other in self._nav.pages:
            if not other.title:  # The menu needs the title, which is in the page's first line.
                other.read_source(config)
        environment = config.plugins.on_env(config.theme.get_env(), config=config, files=files)
        files.copy_static_files()
        page.content, page.active = html, True
        context = get_context(self._nav, files, config, page)
        output = environment.get_template("main.html").render(context)
        page.active = False
        output = config.plugins.on_post_page(output, page=page, config=config)
        write_file(output.encode(), page.file.abs_dest_path)
        self._on_written()
