"""The course's model as a transport."""

from collections.abc import AsyncGenerator
from dataclasses import replace
from functools import partial

from ...core.messages import Delta, Reply, Request, Usage
from ..pieces import OnPiece, pieces_then_reply
from .about import DOWNLOAD_MEGABYTES, NAME, REVISION
from .current import current_engine
from .engine import Completion, Engine, Job, OnText
from .errors import LocalModelError
from .pieces import PieceReader
from .prompt import CALL_END, CALL_START, call_opening, parse_reply, render_prompt

DEFAULT_MAX_TOKENS = 512


class LocalTransport:
    """Writes a request out as the model's prompt, and reads its calls from what comes back."""

    model = NAME

    def __init__(self, engine: Engine, max_tokens: int, on_text: OnText | None = None) -> None:
        if type(max_tokens) is not int or max_tokens < 1:
            raise LocalModelError(f"max_tokens must be 1 or more, not {max_tokens!r}.")
        self.engine = engine
        self.max_tokens = max_tokens
        self.on_text = on_text
        self.identity = f"{REVISION[:10]}-{max_tokens}"

    async def complete(self, request: Request) -> Reply:
        completion = await self.engine.generate(job_for(request, self.max_tokens), self.on_text)
        return _reply_from(completion, request)

    def stream(self, request: Request) -> AsyncGenerator[Delta | Reply]:
        """The words and the arguments as they are written. Closing it stops the model."""
        return pieces_then_reply(partial(self._complete_in_pieces, request))

    async def _complete_in_pieces(self, request: Request, on_piece: OnPiece) -> Reply:
        reads_calls = request.tool_choice != "none"
        reader = PieceReader(on_piece, _first_call_number(request), reads_calls)

        def on_text(text: str) -> None:
            reader.feed(text)
            if self.on_text:
                self.on_text(text)

        completion = await self.engine.generate(job_for(request, self.max_tokens), on_text)
        reply = _reply_from(completion, request)
        reader.finish(reply)
        return reply


def local_model(
    *, max_tokens: int = DEFAULT_MAX_TOKENS, on_text: OnText | None = None
) -> LocalTransport:
    """The course's model, Granite 4.0 350M. Its first request on a machine downloads it.

    It always writes the likeliest token, and nothing that it is asked leaves the machine. It
    cannot see images, and ignores a tool's `strict`.

    Args:
        max_tokens: The longest reply.
        on_text: Called with each piece of the raw text, as the model writes it.
    """
    return LocalTransport(current_engine(), max_tokens, on_text)


def download_model() -> None:
    """Fetch and prepare the course's model now, if this machine does not have it yet."""
    from .gguf_file import prepared_gguf

    print(f"{NAME} is a download of {DOWNLOAD_MEGABYTES} MB, needed once.", flush=True)
    print(f"It is ready, in {prepared_gguf().parent}")


def job_for(request: Request, max_tokens: int = DEFAULT_MAX_TOKENS) -> Job:
    """The model knows nothing of `tool_choice`. It is made to obey, by limiting its tokens."""
    job = Job(render_prompt(request), max_tokens)
    match request.tool_choice:
        case "none":
            return replace(job, banned=(CALL_START,))
        case "any":
            openings = tuple(call_opening(tool.name) for tool in request.tools)
            return replace(job, starts_with_one_of=openings)
        case {"name": name}:
            # Stopping after this call keeps it from going on to another tool.
            return replace(job, starts_with_one_of=(call_opening(name),), stop=(CALL_END,))
    return job


def _first_call_number(request: Request) -> int:
    return 1 + sum(len(each.calls) for each in request.messages if isinstance(each, Reply))


def _reply_from(completion: Completion, request: Request) -> Reply:
    reply = parse_reply(completion.text, _first_call_number(request))
    if request.tool_choice == "none" and reply.calls:
        reply = Reply(completion.text.strip())  # It spelt the banned token out in smaller ones.
    usage = Usage(completion.prompt_tokens, completion.output_tokens, completion.cached_tokens)
    reply = replace(reply, usage=usage, raw_text=completion.text)
    if completion.hit_limit:
        return replace(reply, cut_off=True)
    if not reply.text and not reply.calls:
        raise LocalModelError(f"{NAME} wrote an empty reply.", about_this_request=True)
    return reply
