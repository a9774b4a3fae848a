"""Count how often a chooser or a model picks the labelled tool. No handler runs."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from ..core.messages import CompletionTransport, Reply, Request, ToolChoice, ToolSpec
from ..core.tool import Tool, to_model_tools
from ..core.tool_choice import normalise_choice
from ..models.stand_ins.rules import Chooser
from .examples import Example

Tools = Sequence[Tool | ToolSpec]
Z_95 = 1.959964
CUT_OFF = "(cut off)"
"""The choice recorded for a reply that hit the token limit. An agent would run none of it."""


@dataclass(frozen=True, slots=True)
class Outcome:
    """What was expected for a request, and what was chosen.

    Attributes:
        expected: The labelled tool. Where several are right, it is the one that was chosen.
        problem: What is wrong with the reply, apart from its choice of tool.
        reply: The model's whole reply. A chooser has none.
        labelled: The example that was scored.
    """

    request: str
    expected: str | None
    chosen: str | None
    problem: str = field(default="", repr=False)
    reply: Reply | None = field(default=None, repr=False, compare=False)
    labelled: Example | None = field(default=None, repr=False, compare=False)

    @property
    def is_right(self) -> bool:
        return self.chosen == self.expected and not self.problem

    @property
    def example(self) -> Example:
        return self.labelled or Example(self.request, self.expected)


@dataclass(frozen=True, slots=True)
class NotScored:
    """A request that a model gave no usable reply to, and why."""

    is_right: ClassVar[bool] = False

    request: str
    expected: str | None
    reason: str
    example: Example = field(repr=False)


@dataclass(frozen=True, repr=False)
class Report:
    """The outcomes of one evaluation, and the figures that follow from them."""

    outcomes: Sequence[Outcome]
    not_scored: Sequence[NotScored] = ()

    @property
    def rows(self) -> list[Outcome | NotScored]:
        """Every request, scored or not."""
        return [*self.outcomes, *self.not_scored]

    @cached_property
    def misses(self) -> list[Outcome]:
        """The outcomes that are not right."""
        return [each for each in self.outcomes if not each.is_right]

    @cached_property
    def splits(self) -> dict[str, Report]:
        """A report on the scored requests of each split. Those with no split are under `""`."""
        outcomes = defaultdict(list)
        for each in self.outcomes:
            outcomes[each.example.split].append(each)
        return {name: Report(outcomes[name]) for name in sorted(outcomes)}

    @property
    def total(self) -> int:
        """How many requests were scored."""
        return len(self.outcomes)

    @property
    def right(self) -> int:
        """How many were routed as labelled."""
        return self.total - len(self.misses)

    @property
    def accuracy(self) -> float:
        """The share routed as labelled, from 0 to 1."""
        return self.right / self.total

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% Wilson interval of the accuracy."""
        return wilson_interval(self.right, self.total)

    @property
    def confusion(self) -> Counter[tuple[str | None, str | None]]:
        """How often each `(expected, chosen)` pair came up."""
        return Counter((each.expected, each.chosen) for each in self.outcomes)

    @property
    def confused_pairs(self) -> list[tuple[tuple[str | None, str | None], int]]:
        """The wrong pairs with their counts, commonest first."""
        pairs = self.confusion.most_common()
        return [((wanted, chosen), count) for (wanted, chosen), count in pairs if wanted != chosen]

    def __repr__(self) -> str:
        low, high = self.interval
        score = f"{self.right} of {self.total} right: {self.accuracy:.0%}"
        return f"{score} (95% interval {low:.0%} to {high:.0%})"


def wilson_interval(right: int, total: int) -> tuple[float, float]:
    """The range of true accuracies that fit a score of `right` out of `total`, at 95%."""
    centre = (right + Z_95**2 / 2) / (total + Z_95**2)
    spread = Z_95 * math.sqrt(right * (total - right) / total + Z_95**2 / 4) / (total + Z_95**2)
    return max(0.0, centre - spread), min(1.0, centre + spread)


async def evaluate(
    model: Chooser | CompletionTransport,
    tools: Tools | Callable[[Example], Tools],
    examples: Iterable[Example],
    *,
    system: str = "",
    tool_choice: ToolChoice = "auto",
) -> Report:
    """Score which tool `model` calls first for each example. For arguments, see `evaluate_calls`.

    Args:
        model: A chooser such as `choose_by_description`, or any transport.
        tools: The tools to offer, or a function that picks them for each example.
        examples: The labelled requests.
        system: The system prompt, for a transport.
        tool_choice: The choice to send, for a transport.
    """
    if callable(model) and tool_choice != "auto":
        raise ValueError("A chooser has no tool_choice. Wrap it: StandInTransport(chooser).")
    # A fixed list is converted once, because a chooser is fast and the list may be long.
    fixed_model_tools = None if callable(tools) else to_model_tools(tools)
    offered_names = set() if callable(tools) else {tool.name for tool in tools}
    outcomes = []
    for example in examples:
        if example.arguments or example.forbidden:
            raise ValueError("To score arguments or forbidden tools, use evaluate_calls.")
        if callable(tools):
            offered = tools(example)  # A shortlist may miss the labelled tool. That is a miss.
        else:
            offered = tools
            check_labels(example, offered_names)
        if callable(model):
            choice = model(example.request, fixed_model_tools or to_model_tools(offered))
            outcomes.append(outcome_of(example, choice["name"] if choice else None))
        else:
            mode = normalise_choice(tool_choice, [tool.name for tool in offered])
            reply = await model.complete(Request(system, example.messages, offered, mode))
            outcomes.append(outcome_of(example, chosen_tool(reply), reply))
    if not outcomes:
        raise ValueError("There are no examples to score.")
    return Report(outcomes)


def chosen_tool(reply: Reply) -> str | None:
    """The name in a reply's first call, or `None` if it has no calls."""
    if reply.cut_off:
        return CUT_OFF
    return reply.calls[0].name if reply.calls else None


def outcome_of(
    example: Example, chosen: str | None, reply: Reply | None = None, problem: str = ""
) -> Outcome:
    expected = chosen if chosen in example.also_right else example.tool
    return Outcome(example.request, expected, chosen, problem, reply, example)


def check_labels(example: Example, tool_names: Container[str]) -> None:
    """Refuse a label that names no tool, since it could never be met or broken."""
    for label in (example.tool, *example.also_right, *example.forbidden):
        if label is not None and label not in tool_names:
            raise ValueError(f"{example.request!r} is labelled {label!r}, which is not offered.")
