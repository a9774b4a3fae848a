"""Boxes and arrows."""

from collections.abc import Mapping

from .display import View, element, prose


def flow(steps: Mapping[str, str], caption: str, back: str = "") -> View:
    """Steps in order, each a name and a note. `back` labels an arrow from the last to the first."""
    boxes = [
        element("div", element("b", name), " ", prose(note), class_="step")
        for name, note in steps.items()
    ]
    body = [
        element("p", prose(caption), class_="caption"),
        element("div", boxes, class_="steps looped" if back else "steps"),
        element("p", prose(back), class_="back") if back else None,
    ]
    lines = [f"{number}. {name} {note}" for number, (name, note) in enumerate(steps.items(), 1)]
    return View("flow", "\n".join([caption, *lines, back]).rstrip(), body)
