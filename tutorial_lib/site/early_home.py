"""Writes the home page before the rest of the site, so that a newcomer can start reading."""

from mkdocs.commands.build import get_context
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files, get_files, set_exclusions
from mkdocs.structure.nav import get_navigation
from mkdocs.structure.pages import Page
from mkdocs.utils import write_file


def write_home_page(config: MkDocsConfig) -> None:
    """Take the steps of a MkDocs build, for this page and the files that it loads."""
    config = config.plugins.on_config(config)
    files = _files(config)
    nav = config.plugins.on_nav(get_navigation(files, config), config=config, files=files)
    for page in nav.pages:
        if not page.title:  # The menu needs the title, which is in the page's first line.
            page.read_source(config)
    home = nav.homepage
    assert home
    _render_markdown(home, config, files)
    home.active = True
    template = config.theme.get_env().get_template("main.html")
    html = template.render(get_context(nav, files, config, home))
    html = config.plugins.on_post_page(html, page=home, config=config)
    files.copy_static_files()
    write_file(html.encode(), home.file.abs_dest_path)


def _files(config: MkDocsConfig) -> Files:
    files = get_files(config)
    files.add_files_from_theme(config.theme.get_env(), config)
    files = config.plugins.on_files(files, config=config)
    set_exclusions(files, config)
    return files


def _render_markdown(page: Page, config: MkDocsConfig, files: Files) -> None:
    page.read_source(config)
    assert page.markdown
    page.markdown = config.plugins.on_page_markdown(
        page.markdown, page=page, config=config, files=files
    )
    page.render(config, files)
    assert page.content
    page.content = config.plugins.on_page_content(
        page.content, page=page, config=config, files=files
    )
