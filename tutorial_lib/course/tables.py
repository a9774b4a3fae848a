"""Tables, and the confusion matrix."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from .display import Html, View, element, prose
from .table_width import fits_a_phone, longest_word

if TYPE_CHECKING:
    # Not imported for real, because most lessons score nothing and would wait for it to load.
    from ..evaluation import Report

NO_TOOL = "no tool"
LONGEST_WHOLE_WORD = 40
"""A longer word may be split between lines, so that it does not push other columns out of view."""
MARK_CLASSES = {"✓": "good", "✗": "bad"}


def table(headers: Sequence[str], rows: Iterable[Iterable[object]], caption: str = "") -> View:
    """A table of plain values."""
    cells = [[str(value) for value in row] for row in rows]
    is_wide = not fits_a_phone(headers, cells)
    labels = [header if is_wide else None for header in headers]
    head = element("tr", [element("th", header) for header in headers])
    body = [element("tr", list(map(_cell, row, labels, strict=True))) for row in cells]
    drawn = element("table", head, body, class_="values", data_wide="" if is_wide else None)
    return _table_view(caption, [list(headers), *cells], drawn)


def confusion_matrix(report: Report, caption: str = "") -> View:
    """Count requests by the tool they needed (rows) and the tool that was chosen (columns)."""
    counts = report.confusion
    needed = list(dict.fromkeys(expected for expected, _ in counts))
    columns = list(dict.fromkeys([*needed, *(chosen for _, chosen in counts)]))
    # "No tool" goes last. The sort is stable, so the others keep their order.
    for labels in (needed, columns):
        labels.sort(key=lambda label: label is None)
    largest = max(counts.values())

    def shaded(expected: str | None, chosen: str | None) -> Html:
        count, colour = counts[expected, chosen], "good" if expected == chosen else "bad"
        shade = f"color-mix(in srgb,var(--{colour}) {10 + 30 * count // largest}%,transparent)"
        return element("td", count or "", style=f"background:{shade}" if count else None)

    names = [label or NO_TOOL for label in columns]
    head = [element("th", "chosen →\nneeded ↓"), [element("th", element("span", n)) for n in names]]
    rows = [
        element("tr", element("th", row or NO_TOOL, scope="row"), [shaded(row, c) for c in columns])
        for row in needed
    ]
    text = [[row or NO_TOOL, *(str(counts[row, column]) for column in columns)] for row in needed]
    drawn = element("table", element("tr", head), rows, class_="matrix")
    return _table_view(caption or repr(report), [["needed \\ chosen", *names], *text], drawn)


def _cell(text: str, label: str | None) -> Html:
    words = text.split()
    if words and all(word in MARK_CLASSES for word in words):
        marks = [element("span", f"{mark} ", class_=MARK_CLASSES[mark]) for mark in words]
        return element("td", marks, class_="marks", data_label=label)
    has_long_word = longest_word(text) > LONGEST_WHOLE_WORD
    return element("td", text, class_="long-word" if has_long_word else None, data_label=label)


def _table_view(caption: str, cells: list[list[str]], drawn: Html) -> View:
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    lines = ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in cells]
    title = element("p", prose(caption), class_="caption") if caption else None
    # Focusable, so that a keyboard can scroll a table that is wider than a phone.
    body = [title, element("div", drawn, class_="scroll", tabindex=0)]
    return View("table", "\n".join([caption, *lines] if caption else lines), body)
