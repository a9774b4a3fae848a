"""One way to show things, whether the lesson runs in JupyterLab, in the page or as a script."""

import html
import re
import sys
from collections.abc import Callable, Iterable
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from pprint import pformat
from typing import Any

FACTS = "application/vnd.toolcourse+json"
"""The part of an output that programs read: which check passed, which questions were asked."""

STYLES = Path(__file__).parent / "styles"
Bundle = dict[str, Any]
sink: ContextVar[Callable[[Bundle], None] | None] = ContextVar("sink", default=None)


class Html(str):
    """Markup. Any other string is escaped on its way into an element."""

    __slots__ = ()


def element(name: str, /, *children: object, **attributes: object) -> Html:
    """An HTML or SVG element. `class_` becomes `class`, and `aria_label` becomes `aria-label`."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{html.escape(str(value))}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Html(f"<{name}{written}>{_markup(children)}</{name}>")


def _markup(children: Iterable[object]) -> str:
    return "".join(
        child
        if isinstance(child, Html)
        else _markup(child)
        if isinstance(child, (list, tuple))
        else html.escape(str(child), quote=False)
        for child in children
        if child is not None
    )


def prose(text: str) -> list[str]:
    """Text in which `backticks` mark code."""
    parts = re.split(r"`([^`]+)`", text)
    return [element("code", part) if index % 2 else part for index, part in enumerate(parts)]


@cache
def style_of(kind: str) -> str:
    """The CSS that one kind of view needs, on one line."""
    rules = "".join((STYLES / f"{name}.css").read_text("utf-8") for name in ("base", kind))
    return re.sub(r"/\*.*?\*/|\s*\n\s*", "", rules, flags=re.DOTALL)


@dataclass(frozen=True)
class View:
    """Something to look at, with a plain-text form. End a cell with it, or pass it to `show`."""

    kind: str
    text: str
    body: object
    facts: dict[str, Any] | None = None

    @property
    def html(self) -> Html:
        # Without mathjax_ignore, JupyterLab would set the text between two prices as a formula.
        return element("div", self.body, class_=f"tc tc-{self.kind} mathjax_ignore")

    def bundle(self) -> Bundle:
        return {"text/plain": self.text, "text/html": self.html} | (
            {FACTS: self.facts} if self.facts else {}
        )

    def _repr_mimebundle_(self, **_: object) -> Bundle:
        # A notebook has no stylesheet of its own, so each output carries what it needs.
        return self.bundle() | {"text/html": f"<style>{style_of(self.kind)}</style>{self.html}"}

    def __repr__(self) -> str:
        return self.text


def show(value: object) -> None:
    """Show a value now, as if it were the last line of a cell."""
    if value is None:
        return
    if send := sink.get():
        send(value.bundle() if isinstance(value, View) else {"text/plain": _plain(value)})
    elif (ipython := sys.modules.get("IPython")) and ipython.get_ipython():
        ipython.display.display(value)
    else:
        # A Windows console or pipe may not have every character that a lesson prints.
        encoding = sys.stdout.encoding or "utf-8"
        print(_plain(value).encode(encoding, "replace").decode(encoding))


def _plain(value: object) -> str:
    return repr(value) if isinstance(value, str) else pformat(value, width=88, sort_dicts=False)
