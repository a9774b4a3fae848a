"""One turn of a chat. The tools have no handlers, so the user types what each call returns."""

import json

from ....core.context import MemoryContextStore, with_unique_ids
from ....core.message_data import message_from_data, message_to_data
from ....core.messages import Message, Prompt, Reply, Request, ToolResult
from ....course.traces import call_text
from ....evaluation.examples import Example
from ....evaluation.judge import Judge
from ....evaluation.model_run import renamed_tools, with_renamed_calls
from ....evaluation.writing import earlier_entries
from ....mcp.names import legal_names
from ..calls import Json, Page
from .answering import SOURCES, ask, model_name
from .inputs import Inputs


async def take_turn(project: Json, answerer: Json, history: str, said: Json, page: Page) -> Json:
    """The `Turn` of workbench/types.d.ts that follows what the user said.

    Args:
        history: That of the turn before, or "[]" to start a conversation.
        said: A `message`, or the `results` of the last reply's calls.
    """
    inputs = Inputs(project)
    earlier = [message_from_data(data) for data in json.loads(history)]
    messages = [*earlier, *_as_messages(said, earlier)]

    sent_names = legal_names(inputs.tool_names)
    own_names = {sent: own for own, sent in sent_names.items()}
    sent_messages = [with_renamed_calls(message, sent_names) for message in messages]
    request = Request(inputs.system, sent_messages, renamed_tools(inputs.tools, sent_names))
    reply, source = await ask(answerer, page, request)
    reply = with_renamed_calls(reply, own_names)
    # A result names its call by id, and some servers leave ids out or repeat them.
    reply = with_unique_ids(reply, MemoryContextStore(messages), given={})

    model = model_name(answerer)
    problem = Judge(inputs.tools).outcome(Example("", None), reply).problem
    return {
        "said": said,
        "who": f"{model}, {SOURCES[source]}" if model else "Word matching, not a language model",
        "text": reply.text,
        "calls": [{"name": call.name, "text": call_text(call)} for call in reply.calls],
        "problem": "The reply was cut off at the token limit." if reply.cut_off else problem,
        "earlier": json.dumps(earlier_entries(earlier), ensure_ascii=False) if earlier else "",
        "history": json.dumps([message_to_data(each) for each in [*messages, reply]], default=dict),
    }


def _as_messages(said: Json, earlier: list[Message]) -> list[Message]:
    match said, earlier:
        case {"results": results}, [*_, Reply(calls=calls)]:
            return [ToolResult(call.id, text) for call, text in zip(calls, results, strict=True)]
    return [Prompt(said["message"].strip())]
