"""OpenAI's Chat Completions API, which Gemini, Mistral, Ollama, llama.cpp and vLLM also speak."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from ....core.messages import Message, Prompt, Reply, Request, ToolCall, ToolChoice, ToolResult
from ...pieces import OnPiece
from .base import Post, PostStreaming, WireFormat, read_call, rename_option
from .failures import Failure, context_full, empty_reply, refused, unfinished
from .history import accepted_name, with_accepted_ids
from .json_values import Json, arguments_text, data_url
from .openai_chat_stream import ChatAssembly, content_text
from .strict_schemas import OPENAI_RULES
from .usage import chat_usage

NAME = "openai-chat"

OPENAI_SUCCESSES = ("stop", "tool_calls", "function_call")
# Compatible servers also use these, or give no reason at all.
SUCCESSES = (*OPENAI_SUCCESSES, "eos", "eos_token", "end_turn", "stop_sequence", "tool_use", "")
# These fields only describe a reply. A request has no place for them.
NOT_SENT_BACK = ("role", "annotations", "refusal", "index")

WANTS_THE_NEWER_LIMIT = re.compile(r"max_completion_tokens")
WANTS_A_PLAIN_HISTORY = re.compile(r"length of 9|extra inputs are not permitted", re.I)
REFUSES_STREAM_OPTIONS = re.compile(r"stream_options|include_usage")


class ChatFormat(WireFormat):
    name = NAME
    path = "/chat/completions"
    strict_rules = OPENAI_RULES
    assembly = ChatAssembly

    async def exchange(
        self, request: Request, model: str, options: Mapping[str, Any], post: Post
    ) -> Reply:
        """Servers differ on two points, so a refusal over either gets one adjusted retry."""
        body = self.body(request, model, options)
        try:
            data = await post(body)
        except Failure as failure:
            retry = dict(body)
            if failure.mentions(WANTS_THE_NEWER_LIMIT):
                rename_option(retry, "max_tokens", "max_completion_tokens")
            elif failure.mentions(WANTS_A_PLAIN_HISTORY):
                retry = self.body(_with_plain_history(request), model, options)
            if retry == body or failure.about_this_request:
                raise
            data = await post(retry)
        return self.read_reply(data)

    async def _post_streaming(self, body: Json, post: PostStreaming, on_piece: OnPiece) -> Json:
        """A stream has token counts only if it is asked for them, which some servers refuse."""
        asking_for_usage = {"stream_options": {"include_usage": True}} | body
        try:
            return await super()._post_streaming(asking_for_usage, post, on_piece)
        except Failure as failure:
            if failure.status not in (400, 422) or not failure.mentions(REFUSES_STREAM_OPTIONS):
                raise
        return await super()._post_streaming(body, post, on_piece)

    def _conversation(self, system: str, messages: Sequence[Message]) -> Json:
        written: list[Json] = [{"role": "system", "content": system}] if system else []
        for _, neighbours in groupby(messages, lambda message: message.role):
            images: list[Json] = []
            for message in neighbours:
                if isinstance(message, Prompt):
                    written.append({"role": "user", "content": message.text})
                elif isinstance(message, ToolResult):
                    written.append(_tool_message(message))
                    images += _image_parts(message)
                elif message.text or message.calls:
                    written.append(_assistant_message(message))
            # A tool message holds only text, and nothing may come between one turn's results.
            if images:
                written.append({"role": "user", "content": images})
        return {"messages": written}

    def _tool(self, name: str, description: str, schema: Json, strict: bool) -> Json:
        function: Json = {"name": name, "description": description, "parameters": schema}
        if strict:
            function["strict"] = True
        return {"type": "function", "function": function}

    def _tool_choice(self, choice: ToolChoice) -> str | Json:
        if isinstance(choice, str):
            return "required" if choice == "any" else choice
        return {"type": "function", "function": {"name": choice["name"]}}

    def _apply_options(self, body: Json, request: Request, options: Mapping[str, Any]) -> None:
        rename_option(body, "max_output_tokens", "max_tokens")

    def _reply(self, data: Json) -> Reply:
        if data["choices"] == []:
            raise empty_reply()
        choice = data["choices"][0]
        ending = (choice.get("finish_reason") or "").lower()
        if ending == "content_filter":
            raise refused(ending)
        if ending == "model_length":
            raise context_full(ending)
        if choice.get("error") or (ending not in SUCCESSES and ending != "length"):
            raise unfinished(choice.get("error") or ending)
        message = choice.get("message") or {}
        if message.get("refusal"):
            raise refused(message["refusal"])
        # Calls are read from the message, whatever the ending says: servers mislabel it.
        calls = tuple(
            read_call(call.get("id"), call["function"]["name"], call["function"].get("arguments"))
            for call in message.get("tool_calls") or ()
        )
        attached = _attachments(message)
        native = {NAME: attached} if attached else None
        text = content_text(message.get("content"))
        return Reply(text, calls, ending == "length", native, usage=chat_usage(data.get("usage")))


def _tool_message(result: ToolResult) -> Json:
    content = result.content
    if result.images:
        content = f"{content}\n[This result's images follow in the next user message.]".lstrip()
    return {"role": "tool", "tool_call_id": result.call_id, "content": content}


def _image_parts(result: ToolResult) -> list[Json]:
    """A result's images, labelled so that the model does not take them for the user's."""
    if not result.images:
        return []
    label = f"Returned by the tool call {result.call_id}, and not sent by the user:"
    images = [{"type": "image_url", "image_url": {"url": data_url(each)}} for each in result.images]
    return [{"type": "text", "text": label}, *images]


def _attachments(message: Json) -> Json:
    """All of a message that must go back and that its plain text does not hold."""
    attached = _fields_to_send_back(message)
    if isinstance(attached.get("content"), str):
        del attached["content"]
    if "tool_calls" in attached:
        attached["tool_calls"] = [_fields_to_send_back(call) for call in attached["tool_calls"]]
    return attached


def _fields_to_send_back(fields: Json) -> Json:
    return {
        name: value
        for name, value in fields.items()
        if name not in NOT_SENT_BACK and value not in (None, [])
    }


def _assistant_message(reply: Reply) -> Json:
    attached = dict((reply.native or {}).get(NAME, {}))
    original_calls = attached.pop("tool_calls", [])
    if "content" in attached and content_text(attached["content"]) != reply.text:
        del attached["content"]  # The text was edited after it arrived.
    message = {"role": "assistant", "content": reply.text} | attached
    if len(original_calls) != len(reply.calls):
        # Calls were added or removed, so pair those that are left by their ids.
        by_id = {original.get("id"): original for original in original_calls}
        original_calls = [by_id.get(call.id, {}) for call in reply.calls]
    if reply.calls:
        message["tool_calls"] = list(map(_call, reply.calls, original_calls, strict=True))
    return message


def _call(call: ToolCall, original: Json) -> Json:
    """A call, with whatever the server attached to it, such as Gemini's thought signature."""
    function = {"name": accepted_name(call), "arguments": arguments_text(call)}
    return original | {
        "id": call.id,
        "type": "function",
        "function": original.get("function", {}) | function,
    }


def _with_plain_history(request: Request) -> Request:
    """The request without the ids and attachments that other servers left in its history."""
    messages = [
        replace(message, native=None) if isinstance(message, Reply) else message
        for message in with_accepted_ids(request.messages, NAME, replace_all=True)
    ]
    return replace(request, messages=messages)
