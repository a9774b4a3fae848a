"""Reading Markdown with a parser: its sections, its links and its words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import unquote

from markdown.extensions.toc import slugify
from markdown_it import MarkdownIt
from markdown_it.token import Token

DEEPEST_SECTION = 3
_parser = MarkdownIt("commonmark").enable("table")


@dataclass(frozen=True)
class Section:
    """A heading, and the Markdown between it and the next heading."""

    level: int
    heading: str
    body: str


@lru_cache(maxsize=4096)
def parse(markdown: str) -> tuple[Token, ...]:
    """The block tokens. A build asks several questions of each text, so they are kept."""
    return tuple(_parser.parse(markdown))


def plain(markdown: str) -> str:
    """The words of one heading, sentence or paragraph, without markup."""
    (inline,) = _parser.parseInline(markdown)
    return words_of(inline)


def words_of(inline: Token) -> str:
    """The words of a parsed line or paragraph, without markup."""
    words = ""
    for token in inline.children or ():
        if token.type in ("text", "code_inline"):
            words += token.content
        elif token.type in ("softbreak", "hardbreak"):
            words += " "
    return words


def anchor(heading: str) -> str:
    """A heading's id on the site. JupyterLab's spelling of it, `Done-when`, gives the same."""
    return anchor_of_words(plain(heading))


def anchor_of_words(words: str) -> str:
    """The id of a heading whose markup has been removed already."""
    return str(slugify(words, "-"))


def sections(markdown: str, deepest: int = DEEPEST_SECTION) -> list[Section]:
    """The text, cut at each heading. A heading below level `deepest` stays in its section."""
    tokens, lines = parse(markdown), markdown.split("\n")
    found: list[Section] = []
    end = len(lines)
    for index, token in reversed(list(enumerate(tokens))):
        if token.type == "heading_open" and token.map and int(token.tag[1]) <= deepest:
            heading_line, body_line = token.map
            body = "\n".join(lines[body_line:end]).strip()
            found.append(Section(int(token.tag[1]), tokens[index + 1].content, body))
            end = heading_line
    return found[::-1]


def paragraphs(markdown: str) -> list[str]:
    """The Markdown of each paragraph, list item and table cell. Blocks of code are left out."""
    return [token.content for token in parse(markdown) if token.type == "inline"]


def links(markdown: str) -> list[str]:
    """Where each link leads."""
    return [
        unquote(str(token.attrs["href"]))
        for token in _inline_tokens(markdown)
        if token.type == "link_open"
    ]


def with_links_changed(markdown: str, change: Callable[[str], str]) -> str:
    """The text, with each link leading to `change(target)`."""
    for target in set(links(markdown)):
        markdown = markdown.replace(f"]({target})", f"]({change(target)})")
    return markdown


def comments(markdown: str) -> list[str]:
    """Each HTML comment as it is written. One that is shown as code is not a comment."""
    markup = [
        token.content
        for token in (*parse(markdown), *_inline_tokens(markdown))
        if token.type in ("html_block", "html_inline")
    ]
    pieces = [piece for html in markup for piece in html.split("<!--")[1:]]
    return [f"<!--{piece.partition('-->')[0]}-->" for piece in pieces]


def without_comments(markdown: str) -> str:
    """The text as a reader sees it."""
    for comment in comments(markdown):
        markdown = markdown.replace(f"{comment}\n\n", "").replace(comment, "")
    return markdown.strip()


def _inline_tokens(markdown: str) -> Iterator[Token]:
    for block in parse(markdown):
        yield from block.children or ()
