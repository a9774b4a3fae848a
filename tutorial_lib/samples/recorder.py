"""Put every request that the lessons replay to a real model, and write its replies down."""

import os
from collections.abc import AsyncIterator
from pathlib import Path

from ..agent import Agent
from ..messages import Prompt, Request
from ..models import OpenAIChatTransport, RecordingTransport, configured_model
from ..models.providers.base import ProviderTransport
from ..tool_choice import ToolChoice
from .experiments import CONDITIONS, run_condition
from .shop import Shop

UNANSWERABLE = "In one sentence, what does README.md say that Lantern is?"
ORDER_QUESTION = "Where is order B42?"
PROBES: list[tuple[str, ToolChoice]] = [
    ("Hello, how are you?", "any"),
    (ORDER_QUESTION, "none"),
    (ORDER_QUESTION, {"type": "tool", "name": "search_help"}),
]


def recording_model() -> ProviderTransport | None:
    """The configured model, with settings that make a small one repeatable and brief."""
    model = configured_model()
    # Only for a server of one's own: hosted reasoning models reject both settings.
    if isinstance(model, OpenAIChatTransport) and "@http" in os.environ["TOOLCOURSE_MODEL"]:
        model.options = {"temperature": 0, "max_tokens": 200}
    return model


async def record_course(model: ProviderTransport, path: Path, note: str) -> AsyncIterator[str]:
    """Record into `path`, going on from where it stopped. Yields a line for each finished part."""
    about = {"model": model.model, "api": type(model).__name__, "settings": model.options}
    recorder = RecordingTransport(model, path, about | {"note": note})
    await recorder.complete(Request("", [Prompt(UNANSWERABLE)]))
    tools = Shop().tools()
    for text, choice in PROBES:
        await recorder.complete(Request("", [Prompt(text)], tools, choice))
    await Agent(transport=recorder, tools=tools).run(ORDER_QUESTION)
    yield "The requests of lessons 1, 12 and 13: recorded"
    for name in CONDITIONS:
        yield f"{name}: {await run_condition(name, recorder)}"
