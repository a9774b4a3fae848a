"""Bars, timelines and curves, as light HTML and SVG."""

import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, SupportsFloat

from ..models.stand_ins.ranking import deciding_words
from ..models.stand_ins.rules import ModelTools
from .display import Html, View, element, prose

if TYPE_CHECKING:
    # Not imported for real, because most lessons score nothing and would wait for it to load.
    from ..evaluation import Report

# Each series differs in its dashes too, for readers who cannot tell the colours apart.
LINE_STYLES = [("var(--blue)", "none"), ("var(--amber)", "7 4"), ("var(--good)", "2 4")]
# The edges of a curve's plotting area, in the SVG's units.
LEFT, RIGHT, TOP, BOTTOM = 46, 384, 10, 200


def bars(values: Mapping[str, float | Report], caption: str, full: float = 0) -> View:
    """One bar for each value. A `Report` is drawn as its accuracy, with its 95% interval.

    A bar of full width means `full`, or the largest value if that is larger.
    """
    longest = max([full, *(v for v in values.values() if isinstance(v, SupportsFloat))]) or 1
    rows = []
    for label, value in values.items():
        if not isinstance(value, SupportsFloat):
            low, high = value.interval
            figure = f"{value.accuracy:.0%} ({low:.0%} to {high:.0%})"
            rows.append((label, figure, [_bar(0, value.accuracy), _bar(low, high, "range")]))
        else:
            rows.append((label, f"{value:,.10g}", [_bar(0, value / longest)]))
    return _bar_chart(caption, rows)


def why_chosen(message: str, model_tools: ModelTools, top: int = 5) -> View:
    """The best-ranked tools for a message, and the words that earned each its score."""
    shares = dict(list(deciding_words(message, model_tools).items())[:top])
    best = max((sum(words.values()) for words in shares.values()), default=0) or 1
    rows = [
        (
            name,
            " + ".join(f"{word} {score:.2f}" for word, score in words.items()) or "no shared word",
            [_bar(0, sum(words.values()) / best)] if words else [],
        )
        for name, words in shares.items()
    ]
    return _bar_chart(f'"{message}"', rows)


def timeline(spans: Iterable[tuple[str, float, float]], caption: str, step: float = 0.01) -> View:
    """One bar for each `(label, start, end)`, in seconds.

    Times count from the earliest start, and are rounded to the nearest `step`.
    """
    spans = list(spans)
    origin = min((start for _, start, _ in spans), default=0)

    def rounded(moment: float) -> float:
        return round(step * round((moment - origin) / step), 6)

    shown = [(label, rounded(start), rounded(end)) for label, start, end in spans]
    whole = max((end for _, _, end in shown), default=0) or 1
    rows = [(label, f"{a} s to {b} s", [_bar(a / whole, b / whole)]) for label, a, b in shown]
    return _bar_chart(caption, rows)


def curve(series: Mapping[str, Mapping[int, Report]], caption: str, x_label: str) -> View:
    """Accuracy against a count on a logarithmic axis. The bands are 95% intervals."""
    counts = sorted({count for points in series.values() for count in points})
    width = math.log(counts[-1] / counts[0]) or 1
    x = {
        count: round(LEFT + (RIGHT - LEFT) * math.log(count / counts[0]) / width)
        for count in counts
    }
    # Grid lines and the labels of both axes come first, so that the curves are drawn over them.
    marks = [
        [
            element("path", d=f"M{LEFT} {_y_position(level)}H{RIGHT}", stroke="var(--line)"),
            element(
                "text", f"{level:.0%}", x=LEFT - 8, y=_y_position(level) + 4, text_anchor="end"
            ),
        ]
        for level in (0, 0.25, 0.5, 0.75, 1)
    ]
    marks.append([element("text", n, x=x[n], y=BOTTOM + 18, text_anchor="middle") for n in counts])
    marks.append([element("text", x_label, x=215, y=BOTTOM + 38, text_anchor="middle")])
    legend, lines = [], []
    for index, (name, points) in enumerate(series.items()):
        colour, dashes = LINE_STYLES[index % len(LINE_STYLES)]
        ordered = sorted(points.items(), key=lambda point: point[0])
        marks.append(
            _line_with_band([(x[count], report) for count, report in ordered], colour, dashes)
        )
        sample = {"none": "━━", "7 4": "╍╍", "2 4": "┅┅"}[dashes]
        legend.append(element("span", f"{sample} {name}", class_="key", style=f"color:{colour}"))
        lines.append(f"{name}: " + ", ".join(f"{r.accuracy:.0%} at {n}" for n, r in ordered))
    drawing = element("svg", marks, viewBox="0 0 400 244", role="img", aria_label=". ".join(lines))
    body = [element("p", prose(caption), class_="caption"), drawing, legend]
    return View("chart", "\n".join([caption, *lines]), body)


def _y_position(share: float) -> int:
    return round(BOTTOM - (BOTTOM - TOP) * share)


def _line_with_band(points: list[tuple[int, Report]], colour: str, dashes: str) -> list[Html]:
    middle = " ".join(f"{x},{_y_position(report.accuracy)}" for x, report in points)
    band = [f"{x},{_y_position(report.interval[1])}" for x, report in points]
    band += [f"{x},{_y_position(report.interval[0])}" for x, report in reversed(points)]
    stroke = {"stroke": colour, "stroke_width": 2, "stroke_dasharray": dashes}
    return [
        element("polygon", points=" ".join(band), fill=colour, opacity=0.14),
        element("polyline", points=middle, fill="none", **stroke),
        *(
            element("circle", cx=x, cy=_y_position(report.accuracy), r=3, fill=colour)
            for x, report in points
        ),
    ]


def _bar(start: float, end: float, kind: str | None = None) -> Html:
    return element("span", class_=kind, style=f"left:{start:.1%};width:{end - start:.1%}")


def _bar_chart(caption: str, rows: list[tuple[str, str, list[Html]]]) -> View:
    drawn = [
        element(
            "div",
            element("div", element("span", label), element("span", figure), class_="label"),
            element("div", spans, class_="track"),
            class_="row",
        )
        for label, figure, spans in rows
    ]
    text = "\n".join([caption, *(f"  {label}: {figure}" for label, figure, _ in rows)])
    return View("chart", text, [element("p", prose(caption), class_="caption"), drawn])
