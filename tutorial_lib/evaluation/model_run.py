"""Score a real model's whole calls. It may refuse a request, or a tool's name."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from ..core.messages import CompletionTransport, Message, Reply, Request, ToolSpec
from ..core.tool import to_model_tools
from ..mcp.names import legal_names
from ..models import ProviderError
from ..models.setting import NamedModel
from ..models.stand_ins.ranking import chooser_among
from .errors import InputError
from .examples import Example
from .judge import Judge
from .pacing import DEFAULT_CONCURRENCY, ask_all
from .scoring import NotScored, Outcome, Report, Tools, check_labels, evaluate


async def evaluate_calls(
    model: CompletionTransport,
    tools: Tools,
    examples: Iterable[Example],
    *,
    system: str = "",
    concurrency: int = DEFAULT_CONCURRENCY,
    on_row: Callable[[Outcome | NotScored], None] | None = None,
    on_pause: Callable[[float], None] | None = None,
) -> Report:
    """Score the tool and the arguments of each reply. No handler runs.

    A request that the model refuses is listed in the report's `not_scored`. A failure that would
    meet every request, such as a wrong key, raises.

    Args:
        model: Any transport.
        tools: The tools to offer.
        examples: The labelled requests.
        system: The system prompt.
        concurrency: The most requests to have under way at once.
        on_row: Called with each result as it arrives, in any order.
        on_pause: Called with the seconds that a rate limit is about to be waited for.
    """
    examples = list(examples)
    if not examples:
        raise ValueError("There are no examples to score.")
    specs = [ToolSpec(tool.name, tool.description, tool.input_schema) for tool in tools]
    judge = Judge(specs)

    # A provider refuses a whole request over one illegal name, so such a tool is sent renamed.
    sent_names = legal_names(tool.name for tool in tools)
    for example in examples:
        check_labels(example, sent_names)
    own_names = {sent: own for own, sent in sent_names.items()}
    sent_tools = renamed_tools(tools, sent_names)

    # Examples that ask the same thing share one reply, so that it is paid for once.
    askers: defaultdict[str, list[int]] = defaultdict(list)
    for position, example in enumerate(examples):
        askers[repr(example.messages)].append(position)
    groups = list(askers.values())
    requests = []
    for first, *_ in groups:
        messages = [with_renamed_calls(each, sent_names) for each in examples[first].messages]
        requests.append(Request(system, messages, sent_tools))
    rows: dict[int, Outcome | NotScored] = {}

    def score(group: int, answer: Reply | ProviderError) -> None:
        for position in groups[group]:
            example = examples[position]
            if isinstance(answer, Reply):
                rows[position] = judge.outcome(example, with_renamed_calls(answer, own_names))
            else:
                rows[position] = NotScored(example.request, example.tool, str(answer), example)
            if on_row:
                on_row(rows[position])

    await ask_all(model, requests, score, concurrency, on_pause)
    in_order = [rows[position] for position in range(len(examples))]
    return Report(
        [row for row in in_order if isinstance(row, Outcome)],
        [row for row in in_order if isinstance(row, NotScored)],
    )


async def evaluate_by_words(tools: Tools, examples: Iterable[Example]) -> Report:
    """Score the word-matching stand-in. It makes one call, with no arguments worth checking."""
    plain = [replace(example, arguments=None, forbidden=()) for example in examples]
    choose = chooser_among(to_model_tools(tools))
    return await evaluate(lambda message, _: choose(message), tools, plain)


def recording_notes(model: NamedModel) -> dict[str, str]:
    """What an evaluation's recording says of its model. No other model may reuse its replies."""
    return {"model": model.model, "api": type(model).__name__, "identity": model.identity}


def require_a_score(report: Report) -> None:
    """Raise if the model refused every request, since there are then no figures to give."""
    if report.total == 0:
        first = report.not_scored[0]
        raise InputError(
            f"No request could be scored. The first was {first.request[:70]!r}: {first.reason}"
        )


def renamed_tools(tools: Tools, names: Mapping[str, str]) -> Tools:
    return [
        tool
        if names[tool.name] == tool.name
        else ToolSpec(names[tool.name], tool.description, tool.input_schema)
        for tool in tools
    ]


def with_renamed_calls[AnyMessage: Message](
    message: AnyMessage, names: Mapping[str, str]
) -> AnyMessage:
    if not isinstance(message, Reply):
        return message
    calls = tuple(replace(call, name=names.get(call.name, call.name)) for call in message.calls)
    return replace(message, calls=calls)
